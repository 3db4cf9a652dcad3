//! Mined samples as a set of distinct updates to single parts.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fingerprint;
use crate::history::Sample;
use crate::jsonl;
use crate::request::Request;
use crate::words;

/// So that one sweeping commit cannot teach its own habit as a rule.
const MAX_UPDATES_A_COMMIT: usize = 12;

/// A file of samples is named after its repository.
pub fn project(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The same for two updates that turn the same words into the same words.
pub fn edit_of(update: &Request) -> u64 {
    fingerprint([&update.old_comment, update.new_comment.as_deref().unwrap_or_default()].map(words::split))
}

/// The update that undoes this one.
pub fn backwards(update: Request) -> Request {
    Request {
        old_code: update.new_code,
        new_code: update.old_code,
        old_comment: update.new_comment.unwrap_or_default(),
        new_comment: Some(update.old_comment),
        ..update
    }
}

/// Each has its answer in `new_comment`. An edit that an earlier file holds is not repeated.
pub fn updates(paths: &[PathBuf]) -> Result<Vec<Request>> {
    let mut seen = FxHashSet::default();
    let mut per_commit: FxHashMap<String, usize> = FxHashMap::default();
    let mut updates = Vec::new();
    for path in paths {
        let samples: Vec<Sample> = jsonl::read(path)?;
        let found: Vec<_> = samples.par_iter().map(|sample| sample.rewrites(&project(path))).collect();
        for (sample, request) in
            samples.iter().zip(found).flat_map(|(sample, found)| found.into_iter().map(move |r| (sample, r)))
        {
            let count = per_commit.entry(sample.commit.clone()).or_default();
            if *count < MAX_UPDATES_A_COMMIT && seen.insert(edit_of(&request)) {
                *count += 1;
                updates.push(request);
            }
        }
    }
    Ok(updates)
}
