//! Learns how a repository's taste in summaries differs from the usual one.

use itertools::Itertools;

use super::signs::SIGNS;
use crate::metrics::Bleu;
use crate::network::{dot, log_softmax};

const STEPS: usize = 60;
const RATE: f32 = 0.1;
/// Holds the weights near zero.
const PULL: f32 = 3e-4;

#[derive(Clone, Copy)]
pub struct Signs {
    pub values: [f32; SIGNS],
    /// By the network.
    pub usual_score: f32,
}

/// What the repository adds to the usual score for each sign.
#[derive(Clone, Copy)]
pub struct Weights([f32; SIGNS]);

impl Default for Weights {
    fn default() -> Self {
        Self([0.0; SIGNS])
    }
}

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
    use crate::words;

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
