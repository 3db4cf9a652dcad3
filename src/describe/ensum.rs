//! Ensum: of several summaries, the one that QAcom's scores and other signs favour.
//!
//! The paper takes the best CF score and breaks ties by retrieval. On Javadoc that picks short, empty sentences and
//! loses to retrieval alone, so the weights are learned on the repository along with the thresholds.

use itertools::Itertools;
use rayon::prelude::*;

use super::summarizers::{Draft, Summarizer, Summarizers};
use super::weights::{self, Signs, Weights};
use super::{Documented, Method};
use crate::assure::{self, Quality, Thresholds, WordMap};
use crate::javadoc::markup;
use crate::metrics::Bleu;

/// The BLEU-4 that what QAcom keeps should have, as in the paper.
const TARGET_BLEU: f32 = 0.4;
/// Thresholds that just reach the target on the tuning set fall short on other methods half the time.
const MARGIN: f32 = 0.08;
/// QAcom's α for summaries.
const IGNORE_RATE: f32 = 0.8;
/// Tuning holds back one of this many folds at a time, until it has `MAX_TUNING` methods.
const FOLDS: usize = 8;
const MAX_TUNING: usize = 1500;
const MIN_CORPUS: usize = 300;
/// For a smaller corpus.
const PLAIN_THRESHOLDS: [f32; 3] = [0.5, 0.0, 0.0];

#[derive(Clone)]
pub struct Proposal {
    pub summarizer: Summarizer,
    pub text: String,
    pub quality: Quality,
    /// It speaks of something that a similar method has and this one lacks.
    is_foreign: bool,
    signs: Signs,
}

impl Proposal {
    pub fn passes(&self, thresholds: Thresholds) -> bool {
        // QAcom knows the code's words, and a field's comment is worth having for the others.
        self.summarizer == Summarizer::Field || (!self.is_foreign && thresholds.keeps(self.quality))
    }

    pub fn score(&self) -> f32 {
        self.quality.filtering.blend(0.5)
    }

    pub fn best<'a>(proposals: &'a [Self], weights: &Weights) -> Option<&'a Self> {
        proposals.iter().rev().max_by(|a, b| weights.score(&a.signs).total_cmp(&weights.score(&b.signs)))
    }
}

/// Some of a corpus described from the rest: each method with its proposals.
pub struct Rehearsal(Vec<(Documented, Vec<Proposal>)>);

impl Rehearsal {
    /// `None` for a corpus that is too small to tune on.
    pub fn new(corpus: &[Documented]) -> Option<Self> {
        let folds = FOLDS.max(corpus.len() / MAX_TUNING);
        let describe_fold = |fold| {
            let (held, rest) = hold_out(corpus, fold, folds);
            let describer = Describer::untuned(rest);
            let case = |example: Documented| {
                let proposals = describer.proposals(&example.method, None);
                (example, proposals)
            };
            held.into_par_iter().map(case).collect::<Vec<_>>()
        };
        (corpus.len() >= MIN_CORPUS).then(|| Self((0..folds).flat_map(describe_fold).take(MAX_TUNING).collect()))
    }

    pub fn weights(&self) -> Weights {
        let scored = |(example, proposals): &(Documented, Vec<Proposal>)| {
            proposals.iter().map(|proposal| (proposal.signs, example.bleu(&proposal.text))).collect()
        };
        Weights::learn(&self.0.par_iter().map(scored).collect::<Vec<_>>())
    }

    pub fn thresholds(&self, weights: &Weights, method: assure::Method) -> Thresholds {
        let picks =
            self.0.iter().filter_map(|(example, proposals)| Some((example, Proposal::best(proposals, weights)?)));
        let cases =
            picks.filter(|(_, pick)| !pick.is_foreign).map(|(example, pick)| (pick.quality, example.bleu(&pick.text)));
        Thresholds::tune(method, &cases.collect_vec(), TARGET_BLEU + MARGIN, assure::corpus_bleu)
    }
}

/// One of some random folds, the same on every run, and the others.
pub fn hold_out(corpus: &[Documented], fold: usize, folds: usize) -> (Vec<Documented>, Vec<Documented>) {
    let mut rng = fastrand::Rng::with_seed(corpus.len() as u64);
    corpus.iter().cloned().partition(|_| rng.usize(..folds) == fold)
}

pub struct Describer {
    summarizers: Summarizers,
    word_map: WordMap,
    weights: Weights,
    thresholds: Thresholds,
}

impl Describer {
    /// Tuned on the corpus itself.
    pub fn new(corpus: Vec<Documented>) -> Self {
        let rehearsal = Rehearsal::new(&corpus);
        let mut describer = Self::untuned(corpus);
        if let Some(rehearsal) = rehearsal {
            describer.weights = rehearsal.weights();
            describer.thresholds = rehearsal.thresholds(&describer.weights, assure::Method::Qacom);
        }
        describer
    }

    pub fn untuned(corpus: Vec<Documented>) -> Self {
        let pair = |example: &Documented| (example.method.words.clone(), markup::wording(&example.summary));
        Self {
            word_map: WordMap::train(&corpus.iter().map(pair).collect_vec(), |_| true),
            summarizers: Summarizers::new(corpus),
            weights: Weights::default(),
            thresholds: Thresholds { method: assure::Method::Qacom, least: PLAIN_THRESHOLDS },
        }
    }

    /// The best summary, unless QAcom withholds it. `asked` is the LLM's.
    pub fn describe(&self, method: &Method, asked: Option<String>) -> Option<Proposal> {
        let proposals = self.proposals(method, asked);
        // The thresholds were tuned without the LLM, and measure likeness to the project's wording, not truth.
        let fallback = proposals.iter().find(|proposal| proposal.summarizer == Summarizer::Llm);
        Proposal::best(&proposals, &self.weights).filter(|pick| pick.passes(self.thresholds)).or(fallback).cloned()
    }

    /// Each summarizer's best comes before its others.
    pub fn proposals(&self, method: &Method, asked: Option<String>) -> Vec<Proposal> {
        let mut drafts = self.summarizers.drafts(method);
        drafts.extend(asked.map(|text| Draft { summarizer: Summarizer::Llm, text, source: None }));
        let wordings = drafts.iter().map(|draft| markup::wording(&draft.text)).collect_vec();
        // The nearer methods count for far more.
        let weight = |draft: &Draft| match draft.source {
            Some((_, cosine)) if draft.summarizer == Summarizer::Adaptation => cosine.powi(4),
            _ => 0.0,
        };
        let references = wordings.iter().zip(drafts.iter().map(weight)).into_grouping_map().sum();
        let references = references
            .into_iter()
            .filter(|(_, weight)| *weight > 0.0)
            .sorted_by_key(|(wording, _)| *wording)
            .collect_vec();
        let total = references.iter().map(|(_, weight)| weight).sum::<f32>().max(f32::EPSILON);
        let nearest = drafts.first().and_then(|draft| draft.source).map(|(_, cosine)| cosine);
        let code = method.words.iter().map(String::as_str).collect_vec();
        let proposal = |(draft, wording): (&Draft, &Vec<String>)| {
            let support = |likeness: &dyn Fn(&[String]) -> f32| {
                references.iter().map(|(other, weight)| weight * likeness(other)).sum::<f32>() / total
            };
            let support =
                [support(&|other| f32::from(other == wording)), support(&|other| Bleu::new(wording, other).smoothed())];
            // The whole is only as sure as the nearest method is near.
            let retrieval = nearest.map(|cosine| cosine * support[1]);
            let said = wording.iter().map(String::as_str).collect_vec();
            let quality = Quality::new(&self.word_map, &code, &said, IGNORE_RATE, retrieval);
            let is_foreign = draft
                .source
                .is_some_and(|(example, _)| example.method.is_foreign_to(method, &example.summary, &draft.text));
            let signs = weights::signs(method, draft, quality, is_foreign, support);
            Proposal { summarizer: draft.summarizer, text: draft.text.clone(), quality, is_foreign, signs }
        };
        drafts.iter().zip(&wordings).map(proposal).collect()
    }
}
