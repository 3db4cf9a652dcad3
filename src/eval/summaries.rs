//! Hides a tenth of a repository's summaries, and measures how well they are written again from the rest.

use anyhow::{Context, Result};
use itertools::Itertools;
use strum::IntoEnumIterator;

use super::{Table, mean};
use crate::assure::{self, corpus_bleu};
use crate::describe::{Ballot, Documented, Proposal, Rehearsal, Summarizer, hold_out};
use crate::javadoc::markup;
use crate::metrics;
use crate::network::Network;

const FOLDS: usize = 10;
/// A tenth of a small repository is too few to measure by, so further tenths are hidden in turn up to this many.
const ENOUGH: usize = 1000;

/// A method whose summary was hidden, and what was written for it.
struct Hidden {
    example: Documented,
    proposals: Vec<Proposal>,
    pick: Option<Proposal>,
    offer: Option<Proposal>,
    /// The gates that let the offer through.
    passed: Vec<assure::Method>,
}

fn hide(network: &Network, corpus: &[Documented], fold: usize) -> Result<Vec<Hidden>> {
    let too_few = || format!("{} documented methods are too few to measure with", corpus.len());
    let rehearsal = Rehearsal::new(network, &hold_out(corpus, fold, FOLDS).1)?.with_context(too_few)?;
    let weights = rehearsal.weights();
    let gates = assure::Method::iter().map(|method| rehearsal.thresholds(&weights, method)).collect_vec();
    let hidden = |(example, ballot): (Documented, Ballot)| {
        let [pick, offer] = [ballot.best(&weights), ballot.offer(&weights)].map(Option::<&_>::cloned);
        let passed = gates.iter().filter(|&&gate| offer.as_ref().is_some_and(|offer| offer.passes(gate)));
        Hidden { passed: passed.map(|gate| gate.method).collect(), example, proposals: ballot.proposals, pick, offer }
    };
    Ok(Ballot::for_fold(network, corpus, fold, FOLDS)?.into_iter().map(hidden).collect())
}

pub fn table(network: &Network, corpus: &[Documented]) -> Result<Table> {
    let folds = 0..(ENOUGH * FOLDS).div_ceil(corpus.len().max(1)).min(FOLDS);
    let hidden: Vec<_> = folds.map(|fold| hide(network, corpus, fold)).flatten_ok().collect::<Result<_>>()?;
    let mut table =
        Table::new("Hidden summaries", &["written by", "methods", "preserved", "BLEU-4", "METEOR", "ROUGE-L"]);
    let mut add = |name: String, write: &dyn Fn(&Hidden) -> Option<String>| {
        let written = hidden.iter().filter_map(|one| Some((&one.example, write(one)?))).collect_vec();
        let bleu = corpus_bleu(&written.iter().map(|(example, text)| example.bleu(text)).collect_vec());
        let average = |metric: fn(&[String], &[String]) -> f32| {
            mean(written.iter().map(|(example, text)| metric(&markup::wording(text), &example.wording)))
        };
        table.add(
            name,
            written.len(),
            [written.len() as f32 / hidden.len() as f32, bleu, average(metrics::meteor), average(metrics::rouge_l)],
        );
    };
    // Having no summary counts as an empty one, so that all rows above the gates cover the same methods.
    let text = |proposal: Option<&Proposal>| proposal.map_or_default(|proposal| proposal.text.clone());
    for summarizer in Summarizer::iter().filter(|&summarizer| summarizer != Summarizer::Llm) {
        add(summarizer.to_string(), &|one| {
            Some(text(one.proposals.iter().find(|draft| draft.summarizer == summarizer)))
        });
    }
    add("Ensum".to_owned(), &|one| Some(text(one.pick.as_ref())));
    for method in assure::Method::iter() {
        add(format!("Ensum with {method}"), &|one| one.passed.contains(&method).then(|| text(one.offer.as_ref())));
    }
    Ok(table)
}
