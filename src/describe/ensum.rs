//! Ensum: of several summaries, the one that QAcom's scores favour.
//!
//! The paper takes the best CF score and breaks ties by retrieval. On Javadoc that picks short, empty sentences and
//! loses to retrieval alone, so the weight of each score is tuned on the repository along with the thresholds.

use itertools::Itertools;
use rayon::prelude::*;

use super::template::Frames;
use super::{Documented, Method};
use crate::assure::{self, Quality, Retriever, Thresholds, WordMap};
use crate::java::{CodeChange, JavaFile, Pair};
use crate::javadoc::{Part, Prose, markup};
use crate::metrics::Bleu;
use crate::network::dot;
use crate::propose::editor;
use crate::words;

/// The BLEU-4 that what QAcom keeps should have, as in the paper.
const TARGET_BLEU: f32 = 0.4;
/// Thresholds that just reach the target on the tuning set fall short on other methods half the time.
const MARGIN: f32 = 0.08;
/// QAcom's α for summaries.
const IGNORE_RATE: f32 = 0.8;
/// The retrieval score asks this many similar methods, and the first few also propose.
const NEIGHBOURS: usize = 6;
const ADAPTED: usize = 3;
/// Tuning holds back one documented method in this many, and needs at least `MIN_TUNING` of them.
const TUNING_ONE_IN: usize = 8;
const MIN_TUNING: usize = 40;
const MAX_TUNING: usize = 1500;
/// For a corpus that is too small to tune on.
const PLAIN_THRESHOLDS: [f32; 3] = [0.5, 0.0, 0.0];
const PLAIN_WEIGHTS: Weights = Weights([0.2, 0.3, 0.5, 0.3]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumIter)]
pub enum Summarizer {
    #[strum(to_string = "a similar method")]
    Retrieval,
    #[strum(to_string = "a similar method, with its names changed")]
    Adaptation,
    #[strum(to_string = "the name and signature")]
    Template,
    #[strum(to_string = "the LLM")]
    Llm,
}

#[derive(Clone)]
pub struct Proposal {
    pub summarizer: Summarizer,
    pub text: String,
    pub quality: Quality,
    /// It speaks of something that a similar method has and this one lacks.
    is_foreign: bool,
}

impl Proposal {
    pub fn passes(&self, thresholds: Thresholds) -> bool {
        !self.is_foreign && thresholds.keeps(self.quality)
    }

    pub fn score(&self) -> f32 {
        self.quality.filtering.blend(0.5)
    }
}

/// Of precision, recall, the retrieval score, and being free of another method's words.
#[derive(Clone, Copy)]
pub struct Weights([f32; 4]);

impl Weights {
    pub fn pick(self, proposals: &[Proposal]) -> Option<&Proposal> {
        self.best(proposals).map(|at| &proposals[at])
    }

    fn best(self, proposals: &[Proposal]) -> Option<usize> {
        let score = |Proposal { quality, is_foreign, .. }: &Proposal| {
            dot(
                &self.0,
                &[
                    quality.filtering.precision,
                    quality.filtering.recall,
                    quality.retrieval.unwrap_or(0.0),
                    f32::from(!is_foreign),
                ],
            )
        };
        proposals.iter().map(score).position_max_by(f32::total_cmp)
    }
}

/// Some of a corpus described from the rest: the proposals for each method, and how good each really is.
pub struct Rehearsal(Vec<(Vec<Proposal>, Vec<Bleu>)>);

impl Rehearsal {
    /// `None` for a corpus that is too small to tune on.
    pub fn new(corpus: &[Documented]) -> Option<Self> {
        let (held, rest) = hold_out(corpus, TUNING_ONE_IN.max(corpus.len() / MAX_TUNING));
        let describer = (held.len() >= MIN_TUNING).then(|| Describer::untuned(rest))?;
        let case = |example: &Documented| {
            let proposals = describer.proposals(&example.method, None);
            let scores = proposals.iter().map(|proposal| example.bleu(&proposal.text)).collect();
            (proposals, scores)
        };
        Some(Self(held.par_iter().map(case).collect()))
    }

    fn picks(&self, weights: Weights) -> impl Iterator<Item = (&Proposal, Bleu)> {
        self.0
            .iter()
            .filter_map(move |(proposals, scores)| weights.best(proposals).map(|at| (&proposals[at], scores[at])))
    }

    pub fn weights(&self) -> Weights {
        Weights(assure::evolve(|weights| self.picks(Weights(weights)).map(|(_, bleu)| bleu).sum::<Bleu>().score()))
    }

    pub fn thresholds(&self, weights: Weights, method: assure::Method) -> Thresholds {
        let cases = self.picks(weights).filter(|(pick, _)| !pick.is_foreign).map(|(pick, bleu)| (pick.quality, bleu));
        Thresholds::tune(method, &cases.collect_vec(), TARGET_BLEU + MARGIN, assure::corpus_bleu)
    }
}

/// A random one in `one_in`, the same on every run, and the others.
pub fn hold_out(corpus: &[Documented], one_in: usize) -> (Vec<Documented>, Vec<Documented>) {
    let mut rng = fastrand::Rng::with_seed(corpus.len() as u64);
    corpus.iter().cloned().partition(|_| rng.usize(..one_in) == 0)
}

pub struct Describer {
    corpus: Vec<Documented>,
    retriever: Retriever,
    word_map: WordMap,
    frames: Frames,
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
            describer.thresholds = rehearsal.thresholds(describer.weights, assure::Method::Qacom);
        }
        describer
    }

    pub fn untuned(corpus: Vec<Documented>) -> Self {
        let pairs = corpus
            .iter()
            .map(|example| (example.method.words.clone(), markup::wording(&example.summary)))
            .collect_vec();
        let terms = corpus.iter().map(|example| example.method.terms.clone()).collect_vec();
        Self {
            retriever: Retriever::new(&terms),
            word_map: WordMap::train(&pairs, |_| true),
            frames: Frames::learn(&corpus),
            weights: PLAIN_WEIGHTS,
            thresholds: Thresholds { method: assure::Method::Qacom, least: PLAIN_THRESHOLDS },
            corpus,
        }
    }

    /// The best summary, unless QAcom withholds it. `asked` is the LLM's.
    pub fn describe(&self, method: &Method, asked: Option<String>) -> Option<Proposal> {
        let proposals = self.proposals(method, asked);
        // The thresholds were tuned without the LLM, and measure likeness to the project's wording, not truth.
        let fallback = proposals.iter().find(|proposal| proposal.summarizer == Summarizer::Llm);
        self.weights.pick(&proposals).filter(|pick| pick.passes(self.thresholds)).or(fallback).cloned()
    }

    /// Each summarizer's best comes before its others.
    pub fn proposals(&self, method: &Method, asked: Option<String>) -> Vec<Proposal> {
        let nearest = self
            .retriever
            .nearest(&method.terms, NEIGHBOURS)
            .into_iter()
            .map(|(at, cosine)| (&self.corpus[at], cosine))
            .collect_vec();
        let adapted = nearest.iter().map(|(example, _)| adapt(example, method)).collect_vec();
        let references = adapted
            .iter()
            .map(|text| markup::wording(text))
            .zip(nearest.iter().map(|(_, cosine)| cosine.powi(4)))
            .collect_vec();
        let code = method.words.iter().map(String::as_str).collect_vec();
        let proposal = |(summarizer, text, source): (Summarizer, String, Option<&Documented>)| {
            let wording = markup::wording(&text);
            // The nearer methods count for far more, and the whole is only as sure as the nearest is near.
            let agreement: f32 =
                references.iter().map(|(other, weight)| weight * Bleu::new(&wording, other).smoothed()).sum();
            let retrieval = nearest
                .first()
                .map(|(_, cosine)| cosine * agreement / references.iter().map(|(_, weight)| weight).sum::<f32>());
            let quality = Quality::new(
                &self.word_map,
                &code,
                &wording.iter().map(String::as_str).collect_vec(),
                IGNORE_RATE,
                retrieval,
            );
            let is_foreign =
                source.is_some_and(|example| example.method.is_foreign_to(method, &example.summary, &text));
            Proposal { summarizer, text, quality, is_foreign }
        };
        let retrieved =
            nearest.first().map(|&(example, _)| (Summarizer::Retrieval, example.summary.clone(), Some(example)));
        let adaptations = nearest
            .iter()
            .zip(&adapted)
            .take(ADAPTED)
            .map(|(&(example, _), text)| (Summarizer::Adaptation, text.clone(), Some(example)));
        let written = [(Summarizer::Template, self.frames.summary(method)), (Summarizer::Llm, asked)];
        let written = written.into_iter().filter_map(|(summarizer, text)| Some((summarizer, text?, None)));
        itertools::chain!(retrieved, adaptations, written).map(proposal).collect()
    }
}

impl Documented {
    pub fn bleu(&self, text: &str) -> Bleu {
        Bleu::new(&markup::wording(text), &markup::wording(&self.summary))
    }
}

/// Treats the method as a change to the example, and updates the example's summary for it.
fn adapt(example: &Documented, method: &Method) -> String {
    let [old, new] = [&example.method.header, &method.header].map(|header| JavaFile::parse_member(header));
    let change = CodeChange::new(Pair { old: old.sole_member(), new: new.sole_member() });
    let summary = editor::mirrored(&change, &Prose::new(&Part::alone(&example.summary)));
    let classes =
        markup::identifiers(&summary).into_iter().filter(|name| summary[name.clone()] == example.method.class);
    let is_class = |name: &std::ops::Range<usize>| name.start > 0 || words::looks_like_code(&example.method.class);
    let splices = classes.filter(is_class).map(|name| crate::text::Splice::new(name, &method.class)).collect_vec();
    crate::text::splice(&summary, &splices)
}
