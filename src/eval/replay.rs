//! Replays history: takes each change to a documented method, puts the old Javadoc back, and sees what is flagged.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Table, share};
use crate::engine::{Change, Engine};
use crate::finding::Finding;
use crate::git::{ChangedFile, Commit, HistoryRange, Repository, Scope, Version};
use crate::history::{self, Edits, PastChange, Sample};
use crate::java::{self, JavaFile, Pair};
use crate::text::{self, Splice};
use crate::words;

/// The files of this many commits are held at once.
const STEP: usize = 128;

#[derive(Serialize)]
pub struct Replayed {
    #[serde(flatten)]
    pub sample: Sample,
    pub finding: Option<Finding>,
}

impl Replayed {
    pub fn is_update(&self) -> bool {
        self.sample.new_doc.is_some()
    }

    /// The suggestion has the developer's own words.
    fn is_exact(&self) -> bool {
        let suggestion = self.finding.as_ref().and_then(|finding| finding.suggestion.as_ref());
        suggestion
            .zip(self.sample.new_doc.as_ref())
            .is_some_and(|(ours, theirs)| words::split(&ours.text) == words::split(theirs))
    }
}

/// One file of a commit, with its old comments put back.
struct Restored {
    file: ChangedFile,
    /// Each documented method that changed, and where its comment is in the restored text.
    changes: Vec<(Sample, Option<Range<usize>>)>,
}

pub fn replay(engine: &Engine, repository: &Repository, range: &HistoryRange) -> Result<Vec<Replayed>> {
    let commits = repository.history(range)?;
    let bar = history::progress(commits.len(), "commits");
    let is_wanted = |file: &ChangedFile| engine.checks.covers(&file.path);
    let mut replayed = Vec::new();
    for step in commits.chunks(STEP) {
        let restored =
            history::visit(repository, step, &bar, Edits::All, is_wanted, |change| Ok(vec![restore(change)]))?;
        let found = engine.for_each(&step.iter().zip(restored).collect_vec(), |(commit, files)| {
            replay_commit(engine, repository, commit, files)
        })?;
        replayed.extend(found.into_iter().flatten());
    }
    Ok(replayed)
}

fn restore(change: &PastChange) -> Restored {
    let put_back = |pair: Pair| Some(Splice::new(pair.new.doc.clone()?, pair.old.doc_text()?));
    let splices = java::pair(&change.old, &change.new).into_iter().filter_map(put_back).collect_vec();
    let bytes: Arc<[u8]> = text::encode(&text::splice(&change.new.text, &splices))[..].into();
    let changed = change.documented_changes();
    let parsed = if changed.is_empty() { None } else { JavaFile::parse(&bytes).ok() };
    let with_place = |pair: Pair| {
        let doc = parsed.as_ref()?.declarations.get(pair.new.index)?.doc.clone();
        Some((Sample::new(change.commit, pair), doc))
    };
    let changes = changed.into_iter().filter_map(with_place).collect();
    Restored { file: ChangedFile { new: Version::Bytes(bytes), ..change.file.clone() }, changes }
}

fn replay_commit(
    engine: &Engine,
    repository: &Repository,
    commit: &Commit,
    files: &[Restored],
) -> Result<Vec<Replayed>> {
    if files.iter().all(|restored| restored.changes.is_empty()) {
        return Ok(Vec::new());
    }
    // Wording is borrowed from each folder as it was before the commit, which cannot hold the answer.
    let parent = format!("{}^", commit.id);
    let before = Scope::Range { base: parent.clone(), head: parent };
    let changed = files.iter().map(|restored| restored.file.clone()).collect();
    let report =
        engine.check_alone(&Change { files: changed, repository: Some((repository, &before)), ..Change::default() })?;
    let findings: FxHashMap<_, _> =
        report.located().map(|(file, finding)| ((&file.source.path, &finding.range), finding)).collect();
    let replayed = files.iter().flat_map(|Restored { file, changes }| {
        changes.iter().map(|(sample, doc)| Replayed {
            sample: sample.clone(),
            finding: doc.as_ref().and_then(|doc| findings.get(&(&file.path, doc))).copied().cloned(),
        })
    });
    Ok(replayed.collect())
}

pub fn table(replayed: &[Replayed]) -> Table {
    let (updated, untouched): (Vec<_>, Vec<_>) = replayed.iter().partition(|one| one.is_update());
    let title = format!("Replay of {} updated and {} untouched comments", updated.len(), untouched.len());
    let mut table =
        Table::new(title, &["findings", "count", "share caught", "alarms per 100", "precision", "share fixed exactly"]);
    let mut add = |name: String, counts: &dyn Fn(&Finding) -> bool| {
        let is_flagged = |one: &&Replayed| one.finding.as_ref().is_some_and(counts);
        let flagged = replayed.iter().filter(is_flagged).collect_vec();
        let figures = [
            share(updated.iter().map(is_flagged)),
            100.0 * share(untouched.iter().map(is_flagged)),
            share(flagged.iter().map(|one| one.is_update())),
            share(updated.iter().map(|one| is_flagged(one) && one.is_exact())),
        ];
        table.add(name, flagged.len(), figures);
    };
    add("all".to_owned(), &|_| true);
    add("certain".to_owned(), &|finding| finding.certain);
    let rules =
        replayed.iter().flat_map(|one| &one.finding).flat_map(|finding| &finding.reasons).map(|reason| reason.rule);
    for rule in rules.sorted().dedup() {
        add(rule.to_string(), &|finding| finding.reasons.iter().any(|reason| reason.rule == rule));
    }
    table
}

/// Recall and precision of the findings with at least some confidence.
pub fn recall_and_precision(replayed: &[Replayed], least: f32) -> (f32, f32) {
    let is_flagged = |one: &&Replayed| one.finding.as_ref().is_some_and(|finding| finding.confidence >= least);
    let updates = replayed.iter().filter(|one| one.is_update());
    (share(updates.map(|one| is_flagged(&one))), share(replayed.iter().filter(is_flagged).map(Replayed::is_update)))
}
