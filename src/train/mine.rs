//! Collects training samples from a repository's history.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::fingerprint;
use crate::git::{HistoryRange, Repository};
use crate::history::{self, Edits, Sample};

/// A larger commit is an import or a mechanical sweep.
const MAX_FILES: usize = 300;
/// So that one refactoring cannot outweigh a hundred other commits.
const MAX_SAMPLES_A_COMMIT: usize = 40;
/// One in this many untouched comments is kept; training weighs each by as much, to restore the real rate.
pub const UNTOUCHED_ONE_IN: u64 = 4;

pub fn mine(repository: &Repository, range: &HistoryRange, edits: Edits) -> Result<Vec<Sample>> {
    let mut commits = repository.history(range)?;
    commits.retain(|commit| commit.files.len() <= MAX_FILES);
    let samples = history::visit(
        repository,
        &commits,
        &history::progress(commits.len(), "commits"),
        edits,
        |_| true,
        |change| Ok(change.documented_changes().into_iter().map(|pair| Sample::new(change.commit, pair)).collect()),
    )?;
    let identity = |sample: &Sample| fingerprint((&sample.old_code, &sample.new_code, &sample.old_doc));
    let mut seen = FxHashSet::default();
    let capped = samples.into_iter().flat_map(|mut samples| {
        // Capping without a look at the label keeps the rate of updates true.
        samples.sort_by_key(|sample| fingerprint(&sample.method));
        samples.into_iter().take(MAX_SAMPLES_A_COMMIT)
    });
    let is_drawn = |sample: &Sample| edits == Edits::All && identity(sample) % UNTOUCHED_ONE_IN == 0;
    let sampled = capped.filter(|sample| sample.new_doc.is_some() || is_drawn(sample));
    Ok(sampled.filter(|sample| seen.insert(identity(sample))).collect())
}
