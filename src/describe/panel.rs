//! Every summarizer's proposals for a method, each with QAcom's scores and the other signs.

use itertools::Itertools;

use super::signs::{SIGNS, Setting};
use super::summarizers::{Draft, Summarizer, Summarizers};
use super::{Documented, Method};
use crate::assure::{Quality, Thresholds, WordMap};
use crate::metrics::Bleu;

/// QAcom's α for summaries.
const IGNORE_RATE: f32 = 0.8;

#[derive(Clone)]
pub struct Proposal {
    pub summarizer: Summarizer,
    pub text: String,
    pub quality: Quality,
    /// It may say what holds only for a similar method, or link to what is not there.
    pub is_doubtful: bool,
    pub signs: [f32; SIGNS],
}

impl Proposal {
    pub fn passes(&self, thresholds: Thresholds) -> bool {
        // QAcom knows the code's words, and a field's comment is worth having for the others.
        self.summarizer == Summarizer::Field || thresholds.keeps(self.quality)
    }

    pub fn score(&self) -> f32 {
        self.quality.filtering.blend(0.5)
    }
}

pub struct Panel {
    summarizers: Summarizers,
    word_map: WordMap,
}

impl Panel {
    pub fn new(corpus: Vec<Documented>) -> Self {
        let pairs = corpus.iter().map(|example| (example.method.words.clone(), example.wording.clone())).collect_vec();
        let (word_map, summarizers) = rayon::join(|| WordMap::train(&pairs, |_| true), || Summarizers::new(corpus));
        Self { summarizers, word_map }
    }

    /// Each summarizer's best comes before its others. `asked` is the LLM's.
    pub fn proposals(&self, method: &Method, asked: Option<String>) -> Vec<Proposal> {
        let mates = self.summarizers.mates(method);
        let mut drafts = self.summarizers.drafts(method, &mates);
        drafts.extend(asked.map(|text| Draft::new(Summarizer::Llm, text, None)));
        // The nearer methods count for far more.
        let weight = |draft: &Draft| match draft.source {
            Some((_, cosine)) if draft.summarizer == Summarizer::Adaptation => cosine.powi(4),
            _ => 0.0,
        };
        let references = drafts.iter().map(|draft| (&draft.wording, weight(draft))).into_grouping_map().sum();
        let references = references
            .into_iter()
            .filter(|(_, weight)| *weight > 0.0)
            .sorted_by_key(|(wording, _)| *wording)
            .collect_vec();
        let total = references.iter().map(|(_, weight)| weight).sum::<f32>().max(f32::EPSILON);
        let nearest = drafts.first().and_then(|draft| draft.source).map(|(_, cosine)| cosine);
        let code = method.words.iter().map(String::as_str).collect_vec();
        let setting = Setting::new(method, &mates);
        let proposal = |draft: &Draft| {
            let wording = &draft.wording;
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
            let signs = setting.signs(draft, quality, is_foreign, support);
            let is_doubtful = match (draft.summarizer, draft.source) {
                (Summarizer::Field | Summarizer::Llm, _) => false,
                (_, None) => !method.resolves_links(&draft.text, ""),
                (_, Some((Documented { method: lender, summary, .. }, _))) => {
                    let proven = if lender.home == method.home { summary } else { "" };
                    is_foreign
                        || method.garbles(summary, &draft.text)
                        || lender.is_unfounded_for(method, &draft.text)
                        || !method.resolves_links(&draft.text, proven)
                }
            };
            Proposal { summarizer: draft.summarizer, text: draft.text.clone(), quality, is_doubtful, signs }
        };
        drafts.iter().map(proposal).collect()
    }
}
