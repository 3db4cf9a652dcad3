//! Ensum: of several summaries, the one that QAcom's scores and other signs favour.
//!
//! The paper takes the best CF score and breaks ties by retrieval. On Javadoc that picks short, empty sentences and
//! loses to retrieval alone. So a network weighs the signs, and a correction to it is learned on the repository along
//! with the thresholds.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::panel::{Panel, Proposal};
use super::summarizers::Summarizer;
use super::weights::{Signs, Weights};
use super::{Documented, Method};
use crate::assure::{self, Thresholds};
use crate::network::{Network, Row};
use crate::threads;

/// The BLEU-4 that what QAcom keeps should have, as in the paper.
const TARGET_BLEU: f32 = 0.4;
/// Thresholds that just reach the target on the tuning set fall short on other methods half the time.
const MARGIN: f32 = 0.08;
/// Tuning holds back one of this many folds at a time, until it has `MAX_TUNING` methods.
const FOLDS: usize = 8;
const MAX_TUNING: usize = 1500;
const MIN_CORPUS: usize = 300;
/// For a smaller corpus.
const PLAIN_THRESHOLDS: [f32; 3] = [0.5, 0.0, 0.0];
/// A field's comment is true of its accessors and says more than their names, which BLEU does not reward.
const FIELD_BONUS: f32 = 3.0;

/// The proposals for one method, as the network sees them.
pub struct Ballot {
    pub proposals: Vec<Proposal>,
    signs: Vec<Signs>,
}

impl Ballot {
    pub fn new(network: &Network, proposals: Vec<Proposal>) -> Result<Self> {
        let rows = proposals.iter().map(|one| Row { ids: Vec::new(), numbers: one.signs.into() }).collect_vec();
        let scores = if rows.is_empty() { Vec::new() } else { network.score(&rows)? };
        let signs = proposals.iter().zip(scores).map(|(one, score)| Signs {
            values: one.signs,
            usual_score: score + if one.summarizer == Summarizer::Field { FIELD_BONUS } else { 0.0 },
        });
        Ok(Self { signs: signs.collect(), proposals })
    }

    /// What Ensum would write if it had to.
    pub fn best(&self, weights: &Weights) -> Option<&Proposal> {
        self.ranking(weights).next()
    }

    /// The best that is not doubtful, which is what QAcom gets to see.
    pub fn offer(&self, weights: &Weights) -> Option<&Proposal> {
        self.ranking(weights).find(|proposal| !proposal.is_doubtful)
    }

    fn ranking(&self, weights: &Weights) -> impl Iterator<Item = &Proposal> {
        let scored = self.signs.iter().map(|signs| weights.score(signs)).zip(&self.proposals);
        scored.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, proposal)| proposal)
    }

    /// One for each method of a fold, from the rest of the corpus.
    pub fn for_fold(
        network: &Network,
        corpus: &[Documented],
        fold: usize,
        folds: usize,
    ) -> Result<Vec<(Documented, Self)>> {
        let (held, rest) = hold_out(corpus, fold, folds);
        let panel = Panel::new(rest);
        let case = |example: Documented| {
            let ballot = Self::new(network, panel.proposals(&example.method, None))?;
            Ok((example, ballot))
        };
        threads::side_by_side(held, threads::cores(), case).into_iter().collect()
    }
}

/// Some of a corpus described from the rest.
pub struct Rehearsal(Vec<(Documented, Ballot)>);

impl Rehearsal {
    /// `None` for a corpus that is too small to tune on.
    pub fn new(network: &Network, corpus: &[Documented]) -> Result<Option<Self>> {
        let folds = FOLDS.max(corpus.len() / MAX_TUNING);
        let cases = (0..folds).map(|fold| Ballot::for_fold(network, corpus, fold, folds)).flatten_ok().take(MAX_TUNING);
        (corpus.len() >= MIN_CORPUS).then(|| cases.try_collect().map(Self)).transpose()
    }

    pub fn weights(&self) -> Weights {
        let scored = |(example, ballot): &(Documented, Ballot)| {
            ballot.signs.iter().zip(&ballot.proposals).map(|(&signs, one)| (signs, example.bleu(&one.text))).collect()
        };
        Weights::learn(&self.0.par_iter().map(scored).collect::<Vec<_>>())
    }

    pub fn thresholds(&self, weights: &Weights, method: assure::Method) -> Thresholds {
        let picks = self.0.iter().filter_map(|(example, ballot)| Some((example, ballot.offer(weights)?)));
        let cases = picks.map(|(example, pick)| (pick.quality, example.bleu(&pick.text)));
        Thresholds::tune(method, &cases.collect_vec(), TARGET_BLEU + MARGIN, assure::corpus_bleu)
    }
}

/// One of some random folds, the same on every run, and the others.
pub fn hold_out(corpus: &[Documented], fold: usize, folds: usize) -> (Vec<Documented>, Vec<Documented>) {
    let mut rng = fastrand::Rng::with_seed(corpus.len() as u64);
    corpus.iter().cloned().partition(|_| rng.usize(..folds) == fold)
}

pub struct Describer<'a> {
    network: &'a Network,
    panel: Panel,
    weights: Weights,
    thresholds: Thresholds,
}

impl<'a> Describer<'a> {
    /// Tuned on the corpus itself.
    pub fn new(network: &'a Network, corpus: Vec<Documented>) -> Result<Self> {
        let rehearsal = Rehearsal::new(network, &corpus)?;
        let weights = rehearsal.as_ref().map_or_default(Rehearsal::weights);
        let plain = Thresholds { method: assure::Method::Qacom, least: PLAIN_THRESHOLDS };
        let thresholds = rehearsal.map_or(plain, |rehearsal| rehearsal.thresholds(&weights, plain.method));
        Ok(Self { network, panel: Panel::new(corpus), weights, thresholds })
    }

    /// The best summary, unless QAcom withholds it. `asked` is the LLM's.
    pub fn describe(&self, method: &Method, asked: Option<String>) -> Result<Option<Proposal>> {
        let ballot = Ballot::new(self.network, self.panel.proposals(method, asked))?;
        // The thresholds were tuned without the LLM, and measure likeness to the project's wording, not truth.
        let fallback = ballot.proposals.iter().find(|proposal| proposal.summarizer == Summarizer::Llm);
        Ok(ballot.offer(&self.weights).filter(|pick| pick.passes(self.thresholds)).or(fallback).cloned())
    }
}
