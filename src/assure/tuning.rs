//! QAcom's thresholds, and the differential evolution that tunes them.

use crate::metrics::Bleu;

use super::{Scores, WordMap};

const POPULATION: usize = 30;
const GENERATIONS: usize = 60;
const MUTATION: f32 = 0.6;
const CROSSOVER: f32 = 0.8;

/// The point of the unit cube that makes `objective` greatest. The same objective gives the same point.
pub fn evolve<const N: usize>(objective: impl Fn([f32; N]) -> f32) -> [f32; N] {
    let mut rng = fastrand::Rng::with_seed(1);
    // Zero lets everything through, which is often near the best, and random points seldom come close to it.
    let start = |member: usize| std::array::from_fn(|_| rng.f32() * member as f32 / POPULATION as f32);
    let mut population: Vec<([f32; N], f32)> =
        (0..POPULATION).map(start).map(|point| (point, objective(point))).collect();
    for member in (0..POPULATION).cycle().take(GENERATIONS * POPULATION) {
        let [base, a, b] = [(); 3].map(|()| population[rng.usize(..POPULATION)].0);
        let forced = rng.usize(..N);
        let trial = std::array::from_fn(|at| match at == forced || rng.f32() < CROSSOVER {
            true => (base[at] + MUTATION * (a[at] - b[at])).clamp(0.0, 1.0),
            false => population[member].0[at],
        });
        let value = objective(trial);
        if value >= population[member].1 {
            population[member] = (trial, value);
        }
    }
    population.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or([0.0; N], |(point, _)| point)
}

/// What is known of a text's quality without the right answer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quality {
    pub filtering: Scores,
    /// BLEU-4 against the text of the nearest code; absent without a corpus.
    pub retrieval: Option<f32>,
    /// The share of its words that are not repeats: Test-NMT's sign of over-translation.
    pub variety: f32,
}

impl Quality {
    pub fn new(map: &WordMap, code: &[&str], text: &[&str], alpha: f32, retrieval: Option<f32>) -> Self {
        let distinct: Vec<_> = itertools::Itertools::unique(text.iter().copied()).collect();
        Self {
            filtering: map.scores(code, &distinct, alpha),
            retrieval,
            variety: distinct.len() as f32 / text.len().max(1) as f32,
        }
    }
}

/// The three ways to assure quality that the Ensum paper compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumIter)]
pub enum Method {
    #[strum(to_string = "CF")]
    Filtering,
    #[strum(to_string = "Test-NMT")]
    TestNmt,
    #[strum(to_string = "QAcom")]
    Qacom,
}

#[derive(Clone, Copy, Debug)]
pub struct Thresholds {
    pub method: Method,
    /// For precision, recall and retrieval.
    pub least: [f32; 3],
}

impl Thresholds {
    pub fn keeps(self, quality: Quality) -> bool {
        let ([precision, recall, retrieval], scores) = (self.least, quality.filtering);
        let passes_filtering = scores.precision >= precision && scores.recall >= recall;
        match self.method {
            Method::Filtering => passes_filtering,
            Method::TestNmt => scores.recall * quality.variety >= recall,
            Method::Qacom => passes_filtering && quality.retrieval.is_none_or(|score| score >= retrieval),
        }
    }

    /// Keeps as many texts as it can while `measure` of those kept stays at `target`.
    pub fn tune<T: Copy>(method: Method, cases: &[(Quality, T)], target: f32, measure: impl Fn(&[T]) -> f32) -> Self {
        let objective = |least| {
            let kept: Vec<T> =
                cases.iter().filter(|(quality, _)| Self { method, least }.keeps(*quality)).map(|case| case.1).collect();
            // Below the target, coming closer to it is the only progress.
            let shortfall = target - measure(&kept);
            if shortfall > 0.0 { -shortfall } else { kept.len() as f32 }
        };
        Self { method, least: evolve(objective) }
    }
}

pub fn corpus_bleu(texts: &[Bleu]) -> f32 {
    texts.iter().copied().sum::<Bleu>().score()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_threshold_that_keeps_the_most_at_the_target() {
        let case = |step: usize| {
            let filtering = Scores { precision: step as f32 / 100.0, recall: 1.0 };
            (Quality { filtering, ..Quality::default() }, step >= 60)
        };
        let cases: Vec<_> = (0..100).map(case).collect();
        let share_right = |kept: &[bool]| kept.iter().filter(|&&right| right).count() as f32 / kept.len().max(1) as f32;
        let thresholds = Thresholds::tune(Method::Qacom, &cases, 0.8, share_right);
        assert_eq!(cases.iter().filter(|(quality, _)| thresholds.keeps(*quality)).count(), 50);
    }
}
