//! Each file's earlier versions along the first-parent line, through renames.

use std::path::Path;

use git2::Oid;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::finding::FileReport;
use crate::git::{ChangedFile, Commit, HistoryRange, Repository, Version};

pub struct Lineages<'a> {
    commits: &'a [Commit],
    /// The changes that left a file at each path, newest first, with the index of their commit.
    by_path: FxHashMap<&'a Path, Vec<(usize, &'a ChangedFile)>>,
}

impl<'a> Lineages<'a> {
    pub fn new(commits: &'a [Commit]) -> Self {
        let mut by_path: FxHashMap<&Path, Vec<_>> = FxHashMap::default();
        for (index, commit) in commits.iter().enumerate() {
            commit.files.iter().for_each(|file| by_path.entry(&file.path).or_default().push((index, file)));
        }
        Self { commits, by_path }
    }

    /// Each commit that edited or moved the file, newest first.
    pub fn changes(&self, path: &Path) -> impl Iterator<Item = (&'a Commit, &'a ChangedFile)> {
        let change_from = |path: &Path, first: usize| {
            let changes = self.by_path.get(path)?;
            let mut earlier = &changes[changes.partition_point(|(index, _)| *index < first)..];
            // A file that was removed and put back goes on with its past.
            while let [(_, added), (_, removed), rest @ ..] = earlier
                && (&added.old, &added.new) == (&Version::Absent, &removed.old)
            {
                earlier = rest;
            }
            earlier.first().copied()
        };
        let changes =
            std::iter::successors(change_from(path, 0), move |(index, file)| change_from(&file.old_path, index + 1));
        let changes = changes.take_while(|(_, file)| matches!(file.old, Version::Blob(_)));
        changes.map(|(index, file)| (&self.commits[index], file))
    }

    /// Each commit that edited the file, newest first, with the content before it.
    pub fn of(&self, path: &Path) -> impl Iterator<Item = (&'a Commit, Oid)> {
        self.changes(path).filter_map(|(commit, file)| match file.old {
            Version::Blob(id) if file.old != file.new => Some((commit, id)),
            _ => None,
        })
    }
}

/// Where a merge brought the change, and only one of its commits touched the file, names that commit instead.
pub fn look_behind_merges(repository: &Repository, report: &mut FileReport) {
    let origins =
        report.findings.iter_mut().filter_map(|finding| finding.origin.as_mut()).filter(|origin| origin.is_merge);
    for (merge, origins) in origins.into_group_map_by(|origin| origin.commit.clone()) {
        let range = HistoryRange {
            after: Some(format!("{merge}^")),
            head: Some(merge),
            path: Some(report.source.path.clone()),
            ..HistoryRange::default()
        };
        if let Ok([commit]) = repository.history(&range).as_deref() {
            origins.into_iter().for_each(|origin| *origin = commit.origin(std::mem::take(&mut origin.old_code)));
        }
    }
}
