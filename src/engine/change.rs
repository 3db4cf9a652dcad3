//! Checks all files of one change, in parallel.

use std::sync::LazyLock;

use anyhow::Result;
use itertools::Itertools;

use super::drafts::for_each_draft;
use super::referrers::{Referrers, Searched};
use super::{Engine, FileCheck, Sources, Surroundings};
use crate::detect::displaced;
use crate::detect::links::classes::{self, ClassLinks};
use crate::detect::links::imports::DroppedImports;
use crate::detect::links::{self, Break, Links, Lost};
use crate::finding::{FileReport, Report, Skipped, display_path};
use crate::git::{ChangedFile, MissingBlob, Repository, Scope, Version};
use crate::java::{self, JavaFile, MAX_FILE_BYTES, Pair, Unreadable};
use crate::rule::Rule;
use crate::threads;

/// The files of a change, and the repository around them if there is one.
#[derive(Default)]
pub struct Change<'a> {
    pub files: Vec<ChangedFile>,
    pub deleted: Vec<ChangedFile>,
    pub repository: Option<(&'a Repository, &'a Scope)>,
}

/// A file that cannot be checked; unlike other errors, it does not stop the run.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Skip(String);

impl<'a> Change<'a> {
    pub fn of(repository: &'a Repository, scope: &'a Scope) -> Result<Self> {
        let (deleted, files) =
            repository.changed_files(scope)?.into_iter().partition(|file| file.new == Version::Absent);
        let mut change = Self { files, deleted, repository: Some((repository, scope)) };
        change.pair_renamed_classes();
        Ok(change)
    }

    /// `None` for a version that cannot be read, or is no Java.
    pub(super) fn parse(&self, version: &Version) -> Option<JavaFile> {
        JavaFile::parse(&self.read(version).ok()?).ok()
    }

    pub fn read(&self, version: &Version) -> Result<Vec<u8>> {
        let unreadable = |error: std::io::Error| Skip(format!("it cannot be read: {error}"));
        Ok(match (version, self.repository) {
            (Version::Blob(id), Some((repository, _))) => repository.blobs().read(*id)?,
            (Version::Disk(path), _) if std::fs::metadata(path).map_err(unreadable)?.len() > MAX_FILE_BYTES as u64 => {
                return Err(Unreadable::TooLarge.into());
            }
            (Version::Disk(path), _) => std::fs::read(path).map_err(unreadable)?,
            (Version::Bytes(bytes), _) => bytes.to_vec(),
            (Version::Conflicted, _) => return Err(Skip("it has a merge conflict that is not resolved".into()).into()),
            _ => Vec::new(),
        })
    }
}

#[derive(Default)]
struct Checked {
    report: Option<FileReport>,
    lost: Lost,
}

impl Engine {
    pub fn check(&self, change: &Change) -> Result<Report> {
        self.check_with(change, change.repository)
    }

    /// As [`Self::check`], but without a search for references in files outside the change.
    pub fn check_alone(&self, change: &Change) -> Result<Report> {
        self.check_with(change, None)
    }

    fn check_with(&self, change: &Change, searched: Searched) -> Result<Report> {
        let files = change.files.iter().filter(|file| self.checks.covers(&file.path)).collect_vec();
        let sources = Sources::new(change);
        let moves = LazyLock::new(|| change.moves());
        let homes = |broken: &Break| moves.home_of(broken);
        let check_file = |file: &ChangedFile, foreign: &Lost| {
            let neighbours = |tag: &str, classes: &[String]| sources.documenting(&file.path, tag, classes);
            // Classes are looked up for a comment that is in doubt, which mostly gets reworded next.
            let classes = |class: &str| {
                self.models.load_ahead();
                sources.class(class, &file.path)
            };
            let around = Surroundings { neighbours: &neighbours, classes: &classes, homes: &homes };
            self.check_file(change, file, around, foreign)
        };
        let mut results = in_parallel(&files, |file| check_file(file, &Lost::default()));

        let mut others = Vec::new();
        if !self.checks.disabled.contains(&Rule::LinkBroken) {
            let losses = results.iter().flatten().map(|checked| &checked.lost);
            let Referrers { lost, is_affected, outside } =
                Referrers::find(change, searched, &self.checks, &files, losses)?;
            let again =
                is_affected.iter().zip(&results).positions(|(is_affected, result)| *is_affected && result.is_ok());
            for (at, result) in in_parallel(&again.collect_vec(), |&at| (at, check_file(files[at], &lost))) {
                results[at] = result;
            }
            others = outside;
            results.extend(in_parallel(&others, |file| check_file(file, &lost)));
        }

        let mut report = Report { checked: files.len(), ..Report::default() };
        for (file, result) in files.into_iter().chain(&others).zip(results) {
            match result {
                Ok(checked) => report.files.extend(checked.report),
                Err(error) if error.is::<Skip>() || error.is::<Unreadable>() || error.is::<MissingBlob>() => {
                    report.skipped.push(Skipped { path: display_path(&file.path), reason: format!("{error:#}") });
                }
                Err(error) => return Err(error),
            }
        }
        report.files.sort_by(|a, b| a.source.path.cmp(&b.source.path));
        report.notes = self.notes();
        Ok(report)
    }

    /// `foreign` is what the change's other files lost.
    fn check_file(
        &self,
        change: &Change,
        source: &ChangedFile,
        around: Surroundings,
        foreign: &Lost,
    ) -> Result<Checked> {
        let (new, old) = (change.read(&source.new)?, JavaFile::parse(&change.read(&source.old)?));
        let new = JavaFile::parse_after(old.as_ref().unwrap_or(&JavaFile::default()), &new)?;
        let old = old.map_err(|cause| Skip(format!("its previous version cannot be compared: {cause}")))?;
        let path = display_path(&source.path);

        let blank = || FileCheck::new(self, &path, &new, around);
        let pairs = java::pair(&old, &new);
        let (mut check, mut lost) = compare(blank(), [&old, &new], &pairs, foreign)?;
        if !source.drafts.is_empty() {
            let drafts = source.drafts.iter().filter_map(|version| change.parse(version));
            for_each_draft(drafts, &new, &pairs, |draft, pairs, written| {
                check.adopt(compare(blank().only(written), [draft, &new], pairs, foreign)?.0);
                Ok(())
            })?;
        }
        for version in &source.merged {
            if let Ok(theirs) = JavaFile::parse(&change.read(version)?) {
                let (their_check, their_loss) = compare(
                    FileCheck::new(self, &path, &theirs, around),
                    [&old, &theirs],
                    &java::pair(&old, &theirs),
                    foreign,
                )?;
                check.subtract(&their_check);
                lost.members.retain(|broken| !their_loss.members.contains(broken));
                lost.classes.retain(|class| !their_loss.classes.contains(class));
            }
        }
        let findings = check.findings();
        if findings.is_empty() {
            return Ok(Checked { report: None, lost });
        }
        new.verify()?;
        Ok(Checked { report: Some(FileReport { source: source.clone(), file: new, findings }), lost })
    }
}

/// One file's own faults, and what references to it may have lost.
fn compare<'a>(
    mut check: FileCheck<'a>,
    [old, new]: [&JavaFile; 2],
    pairs: &[Pair],
    foreign: &Lost,
) -> Result<(FileCheck<'a>, Lost)> {
    pairs.iter().try_for_each(|&pair| check.add_change(pair))?;
    check.add_changed_values(pairs);
    check.add_displaced(displaced::check(old, new, pairs));
    let lost = Lost { members: links::breaks(old, pairs), classes: classes::lost(old, new, pairs) };
    check.add_renamed_members(pairs, &lost.members);
    check.add_links(&Links::new(lost.members.iter().chain(&foreign.members)));
    // Whether a class is gone, or only out of this file, shows in the others.
    let own = lost.classes.iter().filter(|class| !class.is_deleted());
    let reimported = classes::reimported(old, new);
    check.add_class_links(&ClassLinks::new(own.chain(&foreign.classes).chain(&reimported)), Some(old));
    check.add_dropped_imports(&DroppedImports::new(old, new, pairs));
    Ok((check, lost))
}

pub(super) fn in_parallel<T: Sync, R: Send>(items: &[T], task: impl Fn(&T) -> R + Sync) -> Vec<R> {
    threads::side_by_side(items.iter().collect(), if items.len() > 1 { threads::cores() } else { 1 }, task)
}
