//! The input that every network takes for one thing to be scored.

use std::hash::Hasher;

use fnv::FnvHasher;

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Row {
    /// Indexes into the network's embedding tables. Zero is padding.
    pub ids: Vec<u16>,
    pub numbers: Vec<f32>,
}

impl Row {
    /// Adds a feature, named by some words. Hashing the name saves shipping and loading a vocabulary.
    pub fn add(&mut self, name: &[&str]) {
        self.ids.push(Self::hash(name, u16::MAX));
    }

    /// A number from 1 to `buckets`, the same on every platform.
    pub fn hash(name: &[&str], buckets: u16) -> u16 {
        let mut hasher = FnvHasher::default();
        for word in name {
            hasher.write(word.as_bytes());
            hasher.write_u8(0xFF);
        }
        let hash = hasher.finish();
        1 + ((hash ^ (hash >> 32)) % u64::from(buckets)) as u16
    }
}

/// A count as a word for a feature's name, coarser as it grows.
pub fn bucket(count: usize) -> &'static str {
    match count {
        0..=4 => ["0", "1", "2", "3", "4"][count],
        5..=6 => "5",
        7..=10 => "7",
        11..=16 => "11",
        17..=32 => "17",
        33..=80 => "33",
        _ => "81",
    }
}
