//! Hides a tenth of a repository's summaries, and measures how well they are written again from the rest.

use anyhow::{Context, Result};
use itertools::Itertools;
use strum::IntoEnumIterator;

use super::{Table, mean};
use crate::assure::{self, corpus_bleu};
use crate::describe::{Describer, Documented, Proposal, Rehearsal, Summarizer, hold_out};
use crate::javadoc::markup;
use crate::metrics;

pub fn table(corpus: &[Documented]) -> Result<Table> {
    let too_few = || format!("{} documented methods are too few to measure with", corpus.len());
    let (hidden, rest) = hold_out(corpus, 10);
    let rehearsal = Rehearsal::new(&rest).with_context(too_few)?;
    let weights = rehearsal.weights();
    let describer = Describer::untuned(rest);
    let proposals = hidden.iter().map(|example| describer.proposals(&example.method, None)).collect_vec();

    let mut table =
        Table::new("Hidden summaries", &["written by", "methods", "preserved", "BLEU-4", "METEOR", "ROUGE-L"]);
    let mut add = |name: String, write: &dyn Fn(&[Proposal]) -> Option<String>| {
        let written = hidden
            .iter()
            .zip(&proposals)
            .filter_map(|(example, proposals)| Some((example, write(proposals)?)))
            .collect_vec();
        let bleu = corpus_bleu(&written.iter().map(|(example, text)| example.bleu(text)).collect_vec());
        let average = |metric: fn(&[String], &[String]) -> f32| {
            mean(
                written
                    .iter()
                    .map(|(example, text)| metric(&markup::wording(text), &markup::wording(&example.summary))),
            )
        };
        table.add(
            name,
            written.len(),
            [written.len() as f32 / hidden.len() as f32, bleu, average(metrics::meteor), average(metrics::rouge_l)],
        );
    };
    for summarizer in Summarizer::iter().filter(|&summarizer| summarizer != Summarizer::Llm) {
        // Having no summary counts as an empty one, so that all rows above the gates cover the same methods.
        add(summarizer.to_string(), &|all| {
            Some(all.iter().find(|one| one.summarizer == summarizer).map(|one| one.text.clone()).unwrap_or_default())
        });
    }
    add("Ensum".to_owned(), &|all| Some(weights.pick(all).map(|pick| pick.text.clone()).unwrap_or_default()));
    for method in assure::Method::iter() {
        let thresholds = rehearsal.thresholds(weights, method);
        add(format!("Ensum with {method}"), &|all| {
            weights.pick(all).filter(|pick| pick.passes(thresholds)).map(|pick| pick.text.clone())
        });
    }
    Ok(table)
}
