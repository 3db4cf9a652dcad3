//! How Ensum weighs the signs of a good summary, and how it learns that from the repository's own.

use itertools::Itertools;

use super::summarizers::{Draft, Summarizer};
use super::{Documented, Method};
use crate::assure::Quality;
use crate::metrics::Bleu;
use crate::network::{dot, log_softmax};
use crate::words;

const SIGNS: usize = 25;
const STEPS: usize = 60;
const RATE: f32 = 0.1;
/// Holds the weights near the usual ones.
const PULL: f32 = 3e-4;

#[derive(Clone, Copy)]
pub struct Signs {
    values: [f32; SIGNS],
    usual_score: f32,
}

/// Each sign stands with its usual weight, which was fitted on three of the validation projects.
///
/// `support` is the weight of the similar methods that give these very words, and of those that share its phrases.
pub fn signs(method: &Method, draft: &Draft, quality: Quality, is_foreign: bool, support: [f32; 2]) -> Signs {
    let said = words::stems(&draft.text);
    let length = said.len() as f32 / 10.0;
    let (source, cosine) = draft.source.map_or((None, 0.0), |(example, cosine)| (Some(example), cosine));
    let is = |test: &dyn Fn(&Documented) -> bool| f32::from(source.is_some_and(test));
    let own = method.words.iter().map(|word| words::singular(word)).collect_vec();
    let share_said = |name: &str, said: &[String]| {
        let stems = words::stems(name);
        stems.iter().filter(|stem| said.contains(stem)).count() as f32 / stems.len().max(1) as f32
    };
    let strays = source.iter().flat_map(|example| &example.method.words).map(|word| words::singular(word));
    let strays = strays.filter(|stem| said.contains(stem) && !own.contains(stem) && !words::is_filler(stem)).count();
    let is_at_home = is(&|example| example.method.home == method.home);
    let is_namesake = is(&|example| example.method.verb == method.verb && example.method.noun == method.noun);
    let parameters = |method: &Method| method.header.split_once('(').map(|(_, list)| list.to_owned());
    let signs = [
        (6.8, quality.filtering.precision),
        (3.7, quality.filtering.recall),
        (5.9, quality.retrieval.unwrap_or(0.0)),
        (4.0, f32::from(!is_foreign)),
        (1.5, cosine),
        (1.5, support[0]),
        (1.6, support[1]),
        (1.9, support[1] * length),
        (-2.0, length),
        (2.0, cosine * length),
        (1.5, is_at_home),
        (2.3, is_at_home * length),
        (-0.3, is_namesake),
        (2.2, is_namesake * length),
        (4.4, source.map_or(0.0, |example| is_at_home / example.method.place.abs_diff(method.place).max(1) as f32)),
        (1.3, is(&|example| example.method.verb == method.verb)),
        (3.5, is(&|example| example.method.noun == method.noun)),
        (4.5, is(&|example| parameters(&example.method) == parameters(method))),
        (4.0, is(&|example| example.method.returns == method.returns)),
        (-3.7, is(&|example| example.summary != draft.text)),
        (3.3, share_said(&method.noun, &said)),
        (-0.3, source.map_or(1.0, |example| share_said(&example.method.noun, &words::stems(&example.summary)))),
        (-5.2, (strays as f32).ln_1p()),
        (1.7, f32::from(matches!(draft.summarizer, Summarizer::Template | Summarizer::Llm))),
        (14.0, f32::from(draft.summarizer == Summarizer::Field)),
    ];
    Signs {
        values: signs.map(|(_, value)| value),
        usual_score: signs.iter().map(|(weight, value)| weight * value).sum(),
    }
}

/// How far the repository's own weights are from the usual ones.
#[derive(Clone, Copy, Default)]
pub struct Weights([f32; SIGNS]);

impl Weights {
    pub fn score(&self, signs: &Signs) -> f32 {
        signs.usual_score + dot(&self.0, &signs.values)
    }

    /// Raises the corpus BLEU that is expected where each case's proposal is drawn by its score.
    pub fn learn(cases: &[Vec<(Signs, Bleu)>]) -> Self {
        let (mut weights, mut scales) = (Self::default(), [1e-12; SIGNS]);
        for step in 1..=STEPS {
            let slope = weights.slope(cases);
            for ((weight, scale), slope) in weights.0.iter_mut().zip(&mut scales).zip(slope) {
                let slope = slope - PULL * *weight;
                *scale += slope * slope;
                *weight += RATE * slope / (*scale / step as f32).sqrt();
            }
        }
        weights
    }

    fn slope(&self, cases: &[Vec<(Signs, Bleu)>]) -> [f32; SIGNS] {
        let chances_in = |case: &Vec<(Signs, Bleu)>| {
            log_softmax(&case.iter().map(|(signs, _)| self.score(signs)).collect_vec())
                .into_iter()
                .map(f32::exp)
                .collect_vec()
        };
        let chances = cases.iter().map(chances_in).collect_vec();
        let gain = Bleu::gain_in(cases.iter().flatten().map(|&(_, bleu)| bleu).zip(chances.iter().flatten().copied()));
        let mut slope = [0.0; SIGNS];
        for (case, chances) in cases.iter().zip(&chances) {
            let gains = case.iter().map(|&(_, bleu)| gain(bleu)).collect_vec();
            let expected = dot(chances, &gains);
            for (((signs, _), chance), gain) in case.iter().zip(chances).zip(gains) {
                slope
                    .iter_mut()
                    .zip(signs.values)
                    .for_each(|(slope, value)| *slope += chance * (gain - expected) * value);
            }
        }
        slope
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn learns_the_sign_that_marks_the_better_text_against_its_usual_weight() {
        let reference = words::split("gives the size of the pool in connections");
        let proposal = |text: &str, mark: f32, usual_score| {
            (Signs { values: [mark; SIGNS], usual_score }, Bleu::new(&words::split(text), &reference))
        };
        let case = vec![
            proposal("gives the size of the cache in whole bytes", 0.0, 2.0),
            proposal("gives the size of the pool in use", 1.0, 0.0),
        ];
        let weights = Weights::learn(&vec![case.clone(); 10]);
        assert!(weights.score(&case[1].0) > weights.score(&case[0].0));
    }
}
