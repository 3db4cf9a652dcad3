//! Finds the files that refer to a member or a class, without reading every file on every commit.
//!
//! An index in the git folder lists the references in the files of one commit. Only the files that differ from
//! that commit are read, and the index moves on when they become many. It is a cache: it can always be deleted.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bstr::ByteSlice;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::raw::{self, ChangedFile, Version};
use super::{Repository, Scope};
use crate::javadoc::references;
use crate::{storage, threads};

/// Past this many files that differ, reading them costs more than writing the index again.
const MAX_DIFFERING: usize = 40;

/// A commit's id, and then for each file with references: its path, and those between spaces. A NUL ends each.
struct Index(Vec<u8>);

/// In place of the references of a file that the clone lacked.
const UNREAD: &[u8] = b"?";

impl Index {
    fn fields(&self) -> impl Iterator<Item = &[u8]> {
        self.0.split_str("\0")
    }

    fn files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.fields().skip(1).tuples().filter_map(|(path, references)| Some((path.to_path().ok()?, references)))
    }
}

impl Repository {
    fn index_path(&self) -> PathBuf {
        self.common_dir.join("docmend").join("references-v2")
    }

    /// The Java files that may hold one of the references, such as `Pool#grow` or `Pool`, unless a change added it.
    pub fn files_referring(&self, scope: &Scope, references: &FxHashSet<String>) -> Result<Vec<ChangedFile>> {
        let wanted: FxHashSet<&[u8]> = references.iter().map(String::as_bytes).collect();
        let holds_one = |references: &[u8]| references.split_str(" ").any(|reference| wanted.contains(reference));
        let commit = if let Scope::Range { head, .. } = scope { head } else { "HEAD" };
        let (index, differing) = self.reference_index(commit)?;
        let has_arrived = |path: &Path, references: &[u8]| references == UNREAD && self.root.join(path).exists();
        let indexed = index
            .files()
            .filter(|(path, references)| holds_one(references) || has_arrived(path, references))
            .map(|(path, _)| path);
        let read =
            differing.iter().filter(|file| self.references_in(file).is_ok_and(|references| holds_one(&references)));
        let paths = indexed.chain(read.map(|file| file.path.as_path())).unique().collect_vec();
        self.list_exactly(scope, &paths)
    }

    /// Builds the index ahead of the first commit that needs it.
    pub fn prepare_references(&self) -> Result<()> {
        self.reference_index("HEAD").map(drop)
    }

    /// An index, and the files in which `commit` differs from it.
    fn reference_index(&self, commit: &str) -> Result<(Index, Vec<ChangedFile>)> {
        let stored = Index(std::fs::read(self.index_path()).unwrap_or_default());
        let indexed = stored.fields().next().and_then(|id| id.to_str().ok()).filter(|id| raw::object_id(id).is_ok());
        let compare = |id: &str| {
            self.git(
                &[&["diff-tree", "-r", "--no-renames"], raw::OPTIONS, &[id, commit, "--", raw::JAVA_FILES]].concat(),
            )
            .ok()
        };
        let differing = indexed.and_then(compare).map(|output| raw::entries(&output)).transpose()?;
        let (commit, kept, unread) = match differing {
            Some(differing) if differing.len() <= MAX_DIFFERING => return Ok((stored, differing)),
            Some(differing) => (self.commit_id(commit)?, stored, differing),
            None => {
                let Ok(commit) = self.commit_id(commit) else { return Ok((Index(Vec::new()), Vec::new())) };
                let all = self.files_at(&commit)?;
                (commit, Index(Vec::new()), all)
            }
        };
        let outdated: FxHashSet<&Path> = unread.iter().map(|file| file.path.as_path()).collect();
        let read = threads::side_by_side(unread.iter().collect(), threads::cores(), |file| {
            (file.path.as_path(), self.references_in(file))
        });
        let fresh = read.iter().map(|(path, references)| (*path, references.as_deref().unwrap_or(UNREAD)));
        let files = kept
            .files()
            .filter(|(path, _)| !outdated.contains(path))
            .chain(fresh)
            .filter(|(_, references)| !references.is_empty());
        let fields = files.flat_map(|(path, references)| [path.as_os_str().as_encoded_bytes(), references]);
        let index = Index(bstr::join("\0", [commit.as_bytes()].into_iter().chain(fields)));
        // In a read-only repository the search still works, only slowly.
        let _ = storage::write_atomically(&self.index_path(), &index.0, storage::permissions(0o644));
        Ok((index, Vec::new()))
    }

    /// A file that a partial or sparse clone lacks is not downloaded for this.
    fn references_in(&self, file: &ChangedFile) -> Result<Vec<u8>> {
        let Version::Blob(id) = file.new else { return Ok(Vec::new()) };
        Ok(references::to_other_files(&self.blobs().read_local(id)?).join(" ").into_bytes())
    }
}
