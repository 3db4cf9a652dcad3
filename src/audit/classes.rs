//! The classes that history renamed, moved or deleted, for the links that still have their old names.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::lineage::Lineages;
use crate::detect::links::classes::{self, LostClass};
use crate::git::{ChangedFile, Commit, Listing, Repository, Version};
use crate::history;
use crate::java::{self, JavaFile};

pub(super) struct Search<'a> {
    pub repository: &'a Repository,
    pub listing: &'a Listing,
    pub linked: &'a FxHashSet<String>,
    /// The linked classes that no file declares any more.
    pub gone: FxHashSet<&'a String>,
}

impl Search<'_> {
    /// Those with a successor among `today`'s files come first.
    pub fn lost(&self, commits: &[Commit], lineages: &Lineages, today: &[ChangedFile]) -> Result<Vec<LostClass>> {
        let linked_name = |file: &ChangedFile| file.old_class().and_then(|name| self.linked.get(name));
        let moves = today.iter().flat_map(|source| {
            let is_lost = move |name: &String| source.class() == Some(name) || self.gone.contains(name);
            let moves = lineages.changes(&source.path).filter(|(_, file)| file.old_path != file.path);
            moves.filter(move |(_, file)| linked_name(file).is_some_and(is_lost)).map(|past| (past, &source.new))
        });
        let all = commits.iter().flat_map(|commit| commit.files.iter().map(move |file| (commit, file)));
        let ends = all.filter(|(_, file)| linked_name(file).is_some_and(|name| self.gone.contains(name)));
        let ends = ends.unique_by(|(_, file)| file.old_class()).map(|past| (past, &Version::Absent));

        let compare = |((commit, file), today): ((&Commit, &ChangedFile), &Version)| {
            let mut blobs = self.repository.blobs();
            let mut read = |version: &Version| match *version {
                Version::Blob(id) => history::read(&mut blobs, id),
                _ => Ok(Some(JavaFile::default())),
            };
            let Some((old, new)) = read(&file.old)?.zip(read(today)?) else { return Ok(Vec::new()) };
            let is_its_own = |class: &LostClass| class.is_shared && file.old_class() == Some(class.name());
            let lost = classes::lost(&old, &new, &java::pair(&old, &new)).into_iter().filter(is_its_own);
            let lost = lost.filter(|class| self.listing.ending_with(&class.file_name()).is_empty());
            let lost = lost.filter(|class| !class.is_deleted() || *today == Version::Absent);
            Ok(lost.map(|class| class.since(commit.origin(String::new()))).collect())
        };
        let found: Vec<_> = moves.chain(ends).collect_vec().into_par_iter().map(compare).collect::<Result<_>>()?;
        Ok(found.concat())
    }
}
