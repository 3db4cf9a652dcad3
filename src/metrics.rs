//! How close a text is to the one that a developer wrote. Texts are compared as [`crate::words::split`] gives them.

use itertools::Itertools;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The fewest words to insert, delete or replace.
pub fn edit_distance(a: &[String], b: &[String]) -> usize {
    strsim::generic_levenshtein(&a.iter().collect_vec(), &b.iter().collect_vec())
}

/// BLEU's counts, which add up over a corpus.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bleu {
    /// For n-grams of one to four words: how many the reference has too, and how many there are.
    grams: [[usize; 2]; 4],
    reference_length: usize,
}

impl Bleu {
    pub fn new(text: &[String], reference: &[String]) -> Self {
        let grams = std::array::from_fn(|order| {
            let mut wanted: FxHashMap<_, usize> = FxHashMap::with_capacity_and_hasher(reference.len(), FxBuildHasher);
            reference.windows(order + 1).for_each(|gram| *wanted.entry(gram).or_default() += 1);
            let mut hits = 0;
            for gram in text.windows(order + 1) {
                if let Some(left @ 1..) = wanted.get_mut(gram) {
                    (*left, hits) = (*left - 1, hits + 1);
                }
            }
            [hits, text.len().saturating_sub(order)]
        });
        Self { grams, reference_length: reference.len() }
    }

    /// For training: hits and all for each length of n-gram, and the reference's length.
    pub fn counts(self) -> Vec<u16> {
        self.grams.as_flattened().iter().chain([&self.reference_length]).map(|&count| count as u16).collect()
    }

    /// BLEU-4 without smoothing: zero if no four words in a row match.
    pub fn score(self) -> f32 {
        self.with_added(0)
    }

    /// With one added to the counts of longer n-grams, so that short texts can be told apart.
    pub fn smoothed(self) -> f32 {
        self.with_added(1)
    }

    /// What a text adds to the log of the score of a corpus, whose texts each count by a weight.
    pub fn gain_in(corpus: impl Iterator<Item = (Self, f32)>) -> impl Fn(Self) -> f32 {
        let (mut totals, mut wanted) = ([[f32::EPSILON; 2]; 4], 0.0);
        for (bleu, weight) in corpus {
            let counts = totals.as_flattened_mut().iter_mut().zip(bleu.grams.as_flattened());
            counts.for_each(|(total, &count)| *total += weight * count as f32);
            wanted += weight * bleu.reference_length as f32;
        }
        // The penalty for brevity sets in gradually here, so that a search does not swing about its edge.
        let (length, shortness) = (totals[0][1], wanted / totals[0][1]);
        let by_word = shortness / length / (1.0 + (100.0 * (1.0 - shortness)).exp());
        move |bleu| {
            let by_order =
                bleu.grams.iter().zip(totals).map(|(own, all)| own[0] as f32 / all[0] - own[1] as f32 / all[1]);
            by_order.sum::<f32>() / 4.0 + by_word * bleu.grams[0][1] as f32
        }
    }

    fn with_added(self, added: usize) -> f32 {
        let precision = |(order, [hits, all]): (usize, [usize; 2])| {
            let added = if order == 0 { 0 } else { added };
            (hits + added) as f32 / (all + added).max(1) as f32
        };
        let brevity = (1.0 - self.reference_length as f32 / self.grams[0][1].max(1) as f32).min(0.0).exp();
        brevity * self.grams.into_iter().enumerate().map(precision).product::<f32>().powf(0.25)
    }
}

impl std::iter::Sum for Bleu {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, one| Self {
            grams: std::array::from_fn(|order| [0, 1].map(|field| sum.grams[order][field] + one.grams[order][field])),
            reference_length: sum.reference_length + one.reference_length,
        })
    }
}

/// METEOR with exact and stemmed matches; it has no list of synonyms.
pub fn meteor(text: &[String], reference: &[String]) -> f32 {
    let stemmer = Stemmer::create(Algorithm::English);
    let stemmed = |words: &[String]| words.iter().map(|word| stemmer.stem(word).into_owned()).collect_vec();
    let mut partners: Vec<Option<usize>> = vec![None; text.len()];
    let mut taken = vec![false; reference.len()];
    for (words, wanted) in [(text, reference), (&stemmed(text), &stemmed(reference))] {
        for at in 0..words.len() {
            let fits = |other: &usize| taken.get(*other) == Some(&false) && wanted[*other] == words[at];
            let following = at.checked_sub(1).and_then(|before| partners[before]).map(|other| other + 1);
            if partners[at].is_none()
                && let Some(other) = following.into_iter().chain(0..wanted.len()).find(fits)
            {
                (partners[at], taken[other]) = (Some(other), true);
            }
        }
    }
    let matches = partners.iter().flatten().count() as f32;
    let joined =
        partners.windows(2).filter(|pair| pair[0].is_some() && pair[0].map(|other| other + 1) == pair[1]).count()
            as f32;
    let mean = matches / (0.9 * reference.len() as f32 + 0.1 * text.len() as f32);
    if matches == 0.0 { 0.0 } else { mean * (1.0 - 0.5 * ((matches - joined) / matches).powi(3)) }
}

/// The F1 of the longest common subsequence.
pub fn rouge_l(text: &[String], reference: &[String]) -> f32 {
    let mut lengths = vec![0; reference.len() + 1];
    for word in text {
        let mut diagonal = 0;
        for (at, other) in reference.iter().enumerate() {
            let best = if word == other { diagonal + 1 } else { lengths[at].max(lengths[at + 1]) };
            diagonal = std::mem::replace(&mut lengths[at + 1], best);
        }
    }
    2.0 * lengths[reference.len()] as f32 / (text.len() + reference.len()).max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::split;

    #[test]
    fn agrees_with_values_worked_out_by_hand() {
        let (text, reference) = (split("the cat sat on the red mats"), split("the cat sat on the mat"));
        let near = |value: f32, wanted: f32| assert!((value - wanted).abs() < 1e-4, "{value} is not {wanted}");
        assert_eq!(edit_distance(&text, &reference), 2);
        near(Bleu::new(&text, &reference).score(), (5.0f32 / 7.0 * 4.0 / 6.0 * 3.0 / 5.0 * 2.0 / 4.0).powf(0.25));
        near(rouge_l(&text, &reference), 10.0 / 13.0);
        near(meteor(&text, &reference), 6.0 / 6.1 * (1.0 - 0.5 / 27.0));
        near(Bleu::new(&reference[..4], &reference).score(), (-0.5f32).exp());
    }
}
