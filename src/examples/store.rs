//! The examples that `learn` collects from a repository's history.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::git::{HistoryRange, Repository};
use crate::history::{self, PastChange, Sample};
use crate::request::Request;
use crate::settings::Checks;
use crate::storage;
use crate::words;

const FORMAT: u32 = 1;
/// The newest are kept: they have the project's present style, and all are read when the LLM is first asked.
const MAX_EXAMPLES: usize = 2000;
const MAX_EXAMPLES_A_COMMIT: usize = 8;
const MAX_CODE_BYTES: usize = 4000;
/// History is read in steps of this many commits, to stop once there are enough examples.
const STEP: usize = 2000;

#[derive(Debug, Serialize, Deserialize)]
pub struct Store {
    format: u32,
    /// The newest commit that has been read.
    pub head: Option<String>,
    /// Which history and files that was; if it is another now, all is read again.
    #[serde(default)]
    view: String,
    /// The newest first.
    pub examples: Vec<Request>,
}

impl Default for Store {
    fn default() -> Self {
        Self { format: FORMAT, head: None, view: String::new(), examples: Vec::new() }
    }
}

impl Store {
    /// Whether it was learned from the files that the settings cover now. It may hold code that they exclude.
    fn fits(&self, coverage: &str) -> bool {
        self.view.is_empty() || self.view.starts_with(coverage)
    }
}

/// Inside the repository's own folder, where it is never committed and all work trees share it.
pub fn path_in(repository: &Repository) -> PathBuf {
    repository.common_dir.join("docmend").join("examples.json")
}

/// Empty if there is no such file.
pub fn read(path: &Path) -> Result<Store> {
    Ok(storage::read_versioned(path, FORMAT)?.unwrap_or_default())
}

pub fn examples(path: &Path, coverage: &str) -> Result<Vec<Request>> {
    let store = read(path)?;
    ensure!(store.fits(coverage), "the settings cover other files now; run `docmend learn`");
    Ok(store.examples)
}

/// Adds what is new since the last run, and returns how many examples that was and how many there are.
///
/// Each run writes a whole store that is right for the commit it names, so two at once need no lock.
pub fn learn(repository: &Repository, checks: &Checks, path: &Path) -> Result<(usize, usize)> {
    let known = Some(read(path)?).filter(|known| known.fits(&checks.coverage)).unwrap_or_default();
    let head = repository.commit_id("HEAD")?;
    // The file lists the commits at which a shallow clone ends.
    let ends = std::fs::read_to_string(repository.common_dir.join("shallow")).unwrap_or_default();
    let view = format!("{} {ends}", checks.coverage);
    let after = known.head.filter(|commit| known.view == view && repository.commit_id(commit).is_ok());
    let commits = repository.history(&HistoryRange { head: Some(head.clone()), after, ..HistoryRange::default() })?;
    let bar = history::progress(commits.len(), "commits");
    let mut found: Vec<Request> = Vec::new();
    let identity =
        |example: &Request| (words::split(&example.old_comment), example.new_comment.as_deref().map(words::split));
    for step in commits.chunks(STEP) {
        let updates = history::visit(
            repository,
            step,
            &bar,
            history::Edits::ToComments,
            |file| checks.covers(&file.path),
            |change| Ok(examples_in(change)),
        )?;
        found.extend(updates.into_iter().flat_map(|commit| commit.into_iter().take(MAX_EXAMPLES_A_COMMIT)));
        found = found.into_iter().unique_by(identity).take(MAX_EXAMPLES).collect();
        if found.len() == MAX_EXAMPLES {
            break;
        }
    }
    let old: FxHashSet<_> = known.examples.iter().map(identity).collect();
    let added = found.iter().filter(|example| !old.contains(&identity(example))).count();
    let examples = found.into_iter().chain(known.examples).unique_by(identity).take(MAX_EXAMPLES).collect_vec();
    let total = examples.len();
    storage::write_atomically(
        path,
        &serde_json::to_vec(&Store { format: FORMAT, head: Some(head), view, examples })?,
        None,
    )?;
    Ok((added, total))
}

/// The updates in one past change that are worth showing.
pub fn examples_in(change: &PastChange) -> Vec<Request> {
    let pairs = change.documented_changes().into_iter().filter(|pair| pair.old.doc_text() != pair.new.doc_text());
    let short = pairs.filter(|pair| pair.old.source().len().max(pair.new.source().len()) <= MAX_CODE_BYTES);
    short.flat_map(|pair| Sample::new(change.commit, pair).rewrites("")).filter(follows_the_code).collect()
}

/// Any other update is a matter of taste that happened to come with the change.
fn follows_the_code(update: &Request) -> bool {
    update.with_subject(|subject| {
        subject.is_on_topic() || {
            let rewrite = subject.rewrite(update.new_comment.as_deref().unwrap_or_default());
            subject.changed_words(&rewrite).iter().any(|stem| subject.change.word(stem).is_changed())
        }
    })
}
