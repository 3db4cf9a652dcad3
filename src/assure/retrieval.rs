//! Finds the nearest documents by the cosine of their bags of words, with rare words counting for more.

use itertools::Itertools;
use rustc_hash::FxHashMap;

/// A word in more documents than this tells little, and looking through them all would make search quadratic.
const MAX_POSTINGS: usize = 1500;

pub struct Retriever {
    /// For each word: its weight, and its documents with its share of their unit vectors.
    postings: FxHashMap<String, (f32, Vec<(u32, f32)>)>,
}

impl Retriever {
    pub fn new(documents: &[Vec<String>]) -> Self {
        let mut postings: FxHashMap<String, (f32, Vec<(u32, f32)>)> = FxHashMap::default();
        let frequency = documents.iter().flat_map(|words| words.iter().unique()).counts();
        for (word, count) in frequency {
            postings.insert(word.clone(), ((1.0 + documents.len() as f32 / count as f32).ln(), Vec::new()));
        }
        let mut retriever = Self { postings };
        for (document, words) in documents.iter().enumerate() {
            for (word, share) in retriever.vector(words) {
                retriever
                    .postings
                    .get_mut(word)
                    .into_iter()
                    .for_each(|(_, found)| found.push((document as u32, share)));
            }
        }
        retriever
    }

    fn vector<'a>(&self, words: &'a [String]) -> Vec<(&'a str, f32)> {
        let unseen = self.postings.len().max(2) as f32;
        let weight = |(count, word): (usize, &'a String)| {
            (word.as_str(), (count as f32).sqrt() * self.postings.get(word).map_or(unseen.ln(), |known| known.0))
        };
        let weights = words.iter().sorted().dedup_with_count().map(weight).collect_vec();
        let norm = weights.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        weights.into_iter().map(|(word, weight)| (word, weight / norm)).collect()
    }

    pub fn cosine(&self, words: &[String], others: &[String]) -> f32 {
        let others: FxHashMap<_, _> = self.vector(others).into_iter().collect();
        self.vector(words).into_iter().filter_map(|(word, share)| Some(share * others.get(word)?)).sum()
    }

    /// Indexes of documents with their cosines, the nearest first.
    pub fn nearest(&self, words: &[String], count: usize) -> Vec<(usize, f32)> {
        let mut cosines: FxHashMap<u32, f32> = FxHashMap::default();
        for (word, share) in self.vector(words) {
            for (document, other) in self.postings.get(word).into_iter().flat_map(|(_, found)| found).take(MAX_POSTINGS)
            {
                *cosines.entry(*document).or_default() += share * other;
            }
        }
        let nearest = cosines.into_iter().k_smallest_by(count, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        nearest.map(|(document, cosine)| (document as usize, cosine)).collect()
    }
}
