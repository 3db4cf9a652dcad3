//! QAcom's collaborative filtering: which words of a text the code accounts for, and which it calls for.

use std::fmt;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// How many text words a code word maps to.
const NEIGHBOURS: usize = 10;

struct Mapping {
    /// With spaces between them, so that loading the table is one copy for each line.
    words: Box<str>,
    /// How often the corpus's texts hold none of `words` where the code holds the word.
    ignore_rate: f32,
}

/// Maps each code word to the text words that occur most like it across a corpus.
#[derive(Default)]
pub struct WordMap(FxHashMap<Box<str>, Mapping>);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scores {
    /// Low where the text has surplus words.
    pub precision: f32,
    /// Low where it misses words.
    pub recall: f32,
}

impl Scores {
    /// The CF score.
    pub fn blend(self, recall_weight: f32) -> f32 {
        (1.0 - recall_weight) * self.precision + recall_weight * self.recall
    }
}

impl WordMap {
    /// Each pair is the words of some code and of its text. Words that `is_kept` refuses are left out.
    pub fn train(pairs: &[(Vec<String>, Vec<String>)], is_kept: impl Fn(&str) -> bool + Sync) -> Self {
        let counts = |words: &'_ [String]| words.iter().filter(|word| is_kept(word)).cloned().counts();
        let texts = pairs.iter().map(|(_, text)| counts(text)).collect_vec();
        let mut norms: FxHashMap<&str, f32> = FxHashMap::default();
        for (word, &count) in texts.iter().flatten() {
            *norms.entry(word).or_default() += (count * count) as f32;
        }
        let mut postings: FxHashMap<String, Vec<(usize, usize)>> = FxHashMap::default();
        for (pair, (code, _)) in pairs.iter().enumerate() {
            counts(code).into_iter().for_each(|(word, count)| postings.entry(word).or_default().push((pair, count)));
        }
        let mapping = |(code_word, found): (String, Vec<(usize, usize)>)| {
            let mut products: FxHashMap<&str, f32> = FxHashMap::default();
            for &(pair, count) in &found {
                texts[pair]
                    .iter()
                    .for_each(|(word, other)| *products.entry(word).or_default() += (count * other) as f32);
            }
            // The code word's own norm is the same for every neighbour, so it does not change their order.
            let cosines = products.into_iter().map(|(word, product)| (product / norms[word].sqrt(), word));
            let nearest = cosines.k_smallest_by(NEIGHBOURS, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
            let words = nearest.map(|(_, word)| word).collect_vec();
            let ignored = found.iter().filter(|(pair, _)| !words.iter().any(|word| texts[*pair].contains_key(*word)));
            (
                code_word.into(),
                Mapping { ignore_rate: ignored.count() as f32 / found.len() as f32, words: words.join(" ").into() },
            )
        };
        Self(postings.into_iter().collect_vec().into_par_iter().map(mapping).collect())
    }

    /// Reads what [`fmt::Display`] wrote.
    pub fn parse(table: &str) -> Self {
        let entry = |line: &str| {
            let [word, rate, words] = line.split('\t').collect_array()?;
            Some((word.into(), Mapping { words: words.into(), ignore_rate: rate.parse().ok()? }))
        };
        Self(table.lines().filter_map(entry).collect())
    }

    /// Recall leaves out the code words whose ignore rate is at least `alpha`. A word that the corpus lacks maps to itself.
    pub fn scores(&self, code: &[&str], text: &[&str], alpha: f32) -> Scores {
        let maps_to = |from: &str, to: &str| {
            self.0.get(from).map_or(from == to, |known| known.words.split(' ').any(|word| word == to))
        };
        let expected =
            code.iter().filter(|word| self.0.get(**word).is_none_or(|known| known.ignore_rate < alpha)).collect_vec();
        let share = |hits: usize, all: usize| hits as f32 / all.max(1) as f32;
        Scores {
            precision: share(text.iter().filter(|to| code.iter().any(|from| maps_to(from, to))).count(), text.len()),
            recall: share(
                expected.iter().filter(|from| text.iter().any(|to| maps_to(from, to))).count(),
                expected.len(),
            ),
        }
    }
}

impl fmt::Display for WordMap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut entries = self.0.iter().sorted_by_key(|(word, _)| *word);
        entries.try_for_each(|(word, mapping)| writeln!(out, "{word}\t{:.2}\t{}", mapping.ignore_rate, mapping.words))
    }
}
