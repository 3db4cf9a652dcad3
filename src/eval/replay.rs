//! Replays history: takes each change to a documented method, puts the old Javadoc back, and sees what is flagged.

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use super::{Table, share};
use crate::engine::{Change, Engine};
use crate::finding::{Finding, display_path};
use crate::git::{HistoryRange, Repository, Scope};
use crate::history::{self, PastChange, Sample};
use crate::java::{self, JavaFile};
use crate::text::{self, Splice};
use crate::words;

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

pub fn replay(engine: &Engine, repository: &Repository, range: &HistoryRange) -> Result<Vec<Replayed>> {
    let commits = repository.history(range)?;
    let bar = history::progress(commits.len(), "commits");
    let replayed = history::visit(
        repository,
        &commits,
        &bar,
        history::Edits::All,
        |file| engine.checks.covers(&file.path),
        |change| replay_file(engine, repository, change),
    )?;
    Ok(replayed.into_iter().flatten().collect())
}

fn replay_file(engine: &Engine, repository: &Repository, change: &PastChange) -> Result<Vec<Replayed>> {
    let changed = change.documented_changes();
    if changed.is_empty() {
        return Ok(Vec::new());
    }
    let restore = |pair: java::Pair| Some(Splice::new(pair.new.doc.clone()?, pair.old.doc_text()?));
    let splices = java::pair(&change.old, &change.new).into_iter().filter_map(restore).collect_vec();
    let Ok(restored) = JavaFile::parse(&text::encode(&text::splice(&change.new.text, &splices))) else {
        return Ok(Vec::new());
    };
    // Wording is borrowed from the folder as it was before the commit, which cannot hold the answer.
    let parent = format!("{}^", change.commit.id);
    let before = Scope::Range { base: parent.clone(), head: parent };
    let around = Change { files: Vec::new(), repository: Some((repository, &before)) };
    let (path, neighbours) =
        (display_path(&change.file.path), |text: &str| around.neighbours(&change.file.old_path, text));
    let findings = engine.compare(&path, &change.old, &restored, &neighbours, &Default::default())?.0.findings();
    let replayed = |pair: java::Pair| {
        let is_its_doc = |finding: &&Finding| {
            finding.member == pair.new.index
                && restored.declarations[finding.member].doc.as_ref() == Some(&finding.range)
        };
        Replayed { sample: Sample::new(change, pair), finding: findings.iter().find(is_its_doc).cloned() }
    };
    Ok(changed.into_iter().map(replayed).collect())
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
