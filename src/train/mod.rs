//! Makes every input of training, with the same code that makes them in use. `models/training` holds the networks.

pub mod augment;
pub mod corpus;
pub mod export;
pub mod mine;
pub mod siblings;
pub mod summaries;
pub mod tables;

use std::hash::{Hash, Hasher};

/// The same for the same value in every run.
pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    value.hash(&mut hasher);
    hasher.finish() >> 8
}
