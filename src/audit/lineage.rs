//! Each file's earlier versions along the first-parent line, through renames and into the branches that were merged.

use std::path::Path;

use git2::Oid;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::finding::FileReport;
use crate::git::{ChangedFile, Commit, HistoryRange, Repository, Version};

/// The changes that left a file at each path, newest first, with the index of their commit.
struct Changes<'a> {
    commits: &'a [Commit],
    by_path: FxHashMap<&'a Path, Vec<(usize, &'a ChangedFile)>>,
}

impl<'a> Changes<'a> {
    fn new(commits: &'a [Commit]) -> Self {
        let mut by_path: FxHashMap<&Path, Vec<_>> = FxHashMap::default();
        for (index, commit) in commits.iter().enumerate() {
            commit.files.iter().for_each(|file| by_path.entry(&file.path).or_default().push((index, file)));
        }
        Self { commits, by_path }
    }

    /// From the commit with this index on.
    fn at(&self, path: &Path, first: usize) -> &[(usize, &'a ChangedFile)] {
        let changes = self.by_path.get(path).map_or(&[][..], Vec::as_slice);
        &changes[changes.partition_point(|(index, _)| *index < first)..]
    }

    /// The commits that lead from a merged file's old content to its new one, where one branch alone made that.
    fn behind(&self, merged: &ChangedFile) -> Option<Vec<(&'a Commit, &'a ChangedFile)>> {
        let (mut steps, mut first, mut path, mut content) = (Vec::new(), 0, &merged.path, &merged.new);
        while let Some(&(index, file)) = self.at(path, first).iter().find(|(_, file)| file.new == *content) {
            steps.push((&self.commits[index], file));
            (first, path, content) = (index + 1, &file.old_path, &file.old);
            if *content == merged.old && (*path == merged.old_path || *content == Version::Absent) {
                return Some(steps);
            }
        }
        (merged.old == Version::Absent).then_some(steps)
    }
}

pub struct Lineages<'a> {
    line: Changes<'a>,
    branches: Changes<'a>,
}

impl<'a> Lineages<'a> {
    pub fn new(line: &'a [Commit], branches: &'a [Commit]) -> Self {
        Self { line: Changes::new(line), branches: Changes::new(branches) }
    }

    /// Each commit that edited or moved the file, newest first.
    pub fn changes(&self, path: &Path) -> impl Iterator<Item = (&'a Commit, &'a ChangedFile)> {
        let change_from = |path: &Path, first: usize| {
            let mut earlier = self.line.at(path, first);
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
        let in_detail = |(index, file): (usize, &'a ChangedFile)| {
            let commit = &self.line.commits[index];
            let steps = commit.is_merge.then(|| self.branches.behind(file)).flatten().filter(|steps| !steps.is_empty());
            steps.unwrap_or_else(|| vec![(commit, file)])
        };
        changes.flat_map(in_detail).take_while(|(_, file)| matches!(file.old, Version::Blob(_)))
    }

    /// Each commit that edited the file, newest first, with the content before it.
    pub fn of(&self, path: &Path) -> impl Iterator<Item = (&'a Commit, Oid)> {
        self.changes(path).filter_map(|(commit, file)| match file.old {
            Version::Blob(id) if file.old != file.new => Some((commit, id)),
            _ => None,
        })
    }
}

/// git sees no rename where most lines changed too, as they do with a new indent; the file's name shows it.
pub fn pair_moved_files(commit: &mut Commit) {
    let name = |file: &ChangedFile| file.path.file_name().map(ToOwned::to_owned);
    let ends = commit.files.iter().positions(|file| file.old == Version::Absent || file.new == Version::Absent);
    let mut paired = FxHashSet::default();
    for namesakes in ends.into_group_map_by(|&at| name(&commit.files[at])).into_values() {
        let [a, b] = namesakes[..] else { continue };
        let (added, deleted) = if commit.files[a].old == Version::Absent { (a, b) } else { (b, a) };
        let ChangedFile { old_path, old, new, .. } = commit.files[deleted].clone();
        if commit.files[added].old == Version::Absent && new == Version::Absent {
            (commit.files[added].old_path, commit.files[added].old) = (old_path.clone(), old);
            paired.insert(old_path);
        }
    }
    commit.files.retain(|file| !paired.contains(&file.path));
}

/// Where both sides of a merge changed the file, and only one commit of the branch did, names that commit instead.
pub fn look_behind_merges(repository: &Repository, since: Option<&String>, report: &mut FileReport) {
    let origins =
        report.findings.iter_mut().filter_map(|finding| finding.origin.as_mut()).filter(|origin| origin.is_merge);
    for (merge, origins) in origins.into_group_map_by(|origin| origin.commit.clone()) {
        let range = HistoryRange {
            after: Some(format!("{merge}^")),
            head: Some(merge),
            since: since.cloned(),
            path: Some(report.source.path.clone()),
            ..HistoryRange::default()
        };
        if let Ok([commit]) = repository.history(&range).as_deref() {
            origins.into_iter().for_each(|origin| *origin = commit.origin(std::mem::take(&mut origin.old_code)));
        }
    }
}
