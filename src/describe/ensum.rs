//! Ensum: of several summaries, the one with the best CF score, with ties broken by the retrieval score.

use itertools::Itertools;
use rayon::prelude::*;

use super::template::Frames;
use super::{Documented, Method};
use crate::assure::{self, Quality, Retriever, Thresholds, WordMap};
use crate::java::{CodeChange, JavaFile, Pair};
use crate::javadoc::{Part, Prose, markup};
use crate::metrics::Bleu;
use crate::propose::editor;
use crate::words;

/// The BLEU-4 that what QAcom keeps should have, as in the paper.
pub const TARGET_BLEU: f32 = 0.4;
/// Thresholds that just reach the target on the tuning set fall short on other methods half the time.
const MARGIN: f32 = 0.06;
/// QAcom's α and λ for summaries.
const IGNORE_RATE: f32 = 0.8;
const RECALL_WEIGHT: f32 = 0.5;
/// Tuning holds back one documented method in this many, and needs at least `MIN_TUNING` of them.
const TUNING_ONE_IN: usize = 8;
const MIN_TUNING: usize = 40;
const MAX_TUNING: usize = 1500;
/// For a corpus that is too small to tune on.
const PLAIN_THRESHOLDS: [f32; 3] = [0.5, 0.0, 0.0];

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
}

impl Proposal {
    pub fn score(&self) -> f32 {
        self.quality.filtering.blend(RECALL_WEIGHT)
    }
}

pub struct Describer {
    corpus: Vec<Documented>,
    retriever: Retriever,
    word_map: WordMap,
    frames: Frames,
    thresholds: Thresholds,
}

impl Describer {
    /// With thresholds that are tuned on the corpus itself.
    pub fn new(corpus: Vec<Documented>) -> Self {
        let tuned = Self::tuning_cases(&corpus).map(|cases| Self::tune(assure::Method::Qacom, &cases));
        let untuned = Self::untuned(corpus);
        Self { thresholds: tuned.unwrap_or(untuned.thresholds), ..untuned }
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
            thresholds: Thresholds { method: assure::Method::Qacom, least: PLAIN_THRESHOLDS },
            corpus,
        }
    }

    /// Describes some of the corpus from the rest: each pick's quality scores, and how good it really is.
    pub fn tuning_cases(corpus: &[Documented]) -> Option<Vec<(Quality, Bleu)>> {
        let one_in = TUNING_ONE_IN.max(corpus.len() / MAX_TUNING);
        let (held, rest) = Self::hold_out(corpus, one_in).filter(|(held, _)| held.len() >= MIN_TUNING)?;
        let describer = Self::untuned(rest);
        let case = |example: &Documented| {
            let pick = Self::pick(describer.proposals(&example.method, None))?;
            Some((pick.quality, example.bleu(&pick.text)))
        };
        Some(held.par_iter().filter_map(case).collect())
    }

    /// A random one in `one_in`, the same on every run, and the others.
    pub fn hold_out(corpus: &[Documented], one_in: usize) -> Option<(Vec<Documented>, Vec<Documented>)> {
        let mut rng = fastrand::Rng::with_seed(corpus.len() as u64);
        Some(corpus.iter().cloned().partition::<Vec<_>, _>(|_| rng.usize(..one_in) == 0))
            .filter(|(held, _)| !held.is_empty())
    }

    pub fn tune(method: assure::Method, cases: &[(Quality, Bleu)]) -> Thresholds {
        Thresholds::tune(method, cases, TARGET_BLEU + MARGIN, assure::corpus_bleu)
    }

    /// The best summary, unless QAcom withholds it. `asked` is the LLM's.
    pub fn describe(&self, method: &Method, asked: Option<String>) -> Option<Proposal> {
        let proposals = self.proposals(method, asked);
        // The thresholds were tuned without the LLM, and measure likeness to the project's wording, not truth.
        let fallback = proposals.iter().find(|proposal| proposal.summarizer == Summarizer::Llm).cloned();
        Self::pick(proposals).filter(|pick| self.thresholds.keeps(pick.quality)).or(fallback)
    }

    pub fn pick(proposals: Vec<Proposal>) -> Option<Proposal> {
        let rank = |proposal: &Proposal| (proposal.score(), proposal.quality.retrieval.unwrap_or(0.0));
        proposals.into_iter().max_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal))
    }

    pub fn proposals(&self, method: &Method, asked: Option<String>) -> Vec<Proposal> {
        let nearest = self.retriever.nearest(&method.terms, 1).first().map(|&(at, _)| &self.corpus[at]);
        let texts = [
            (Summarizer::Retrieval, nearest.map(|example| example.summary.clone())),
            (
                Summarizer::Adaptation,
                nearest.filter(|example| example.method.verb == method.verb).map(|example| adapt(example, method)),
            ),
            (Summarizer::Template, self.frames.summary(method)),
            (Summarizer::Llm, asked),
        ];
        let code = method.words.iter().map(String::as_str).collect_vec();
        let proposal = |(summarizer, text): (Summarizer, Option<String>)| {
            let text = text?;
            let wording = markup::wording(&text);
            let said = wording.iter().map(String::as_str).collect_vec();
            let quality = Quality::new(
                &self.word_map,
                &code,
                &said,
                IGNORE_RATE,
                nearest.map(|example| example.bleu(&text).smoothed()),
            );
            Some(Proposal { summarizer, text, quality })
        };
        texts.into_iter().filter_map(proposal).collect()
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
