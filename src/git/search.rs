//! Lists files beyond those of the change.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use itertools::Itertools;

use super::raw::{self, ChangedFile, Version};
use super::{Repository, Scope};

impl Repository {
    /// All Java files of a commit.
    pub fn files_at(&self, commit: &str) -> Result<Vec<ChangedFile>> {
        self.list(&Scope::Range { base: commit.to_owned(), head: commit.to_owned() }, &[])?.files()
    }

    /// As [`Self::list`], but no path means no file, and there may be more than a command line holds.
    pub(super) fn list_exactly(&self, scope: &Scope, paths: &[&Path]) -> Result<Vec<ChangedFile>> {
        let listed = paths.chunks(200).map(|paths| self.list(scope, paths)?.files());
        let mut files = listed.flatten_ok().collect::<Result<Vec<_>>>()?;
        self.decode_from_disk(&mut files)?;
        Ok(files)
    }

    /// Paths that the user typed, from the top of the work tree.
    pub fn relative_paths(&self, typed: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let root = self.root.canonicalize()?;
        let relative = |path: &PathBuf| {
            let full = path.canonicalize().with_context(|| format!("cannot find {}", path.display()))?;
            Ok(full
                .strip_prefix(&root)
                .with_context(|| format!("{} is outside the repository", path.display()))?
                .to_owned())
        };
        typed.iter().map(relative).collect()
    }

    /// The Java files at or below some paths that git does not ignore, and any that is named itself.
    pub fn on_disk(&self, paths: &[PathBuf]) -> Result<Vec<ChangedFile>> {
        let named = paths.iter().map(PathBuf::as_path).filter(|path| self.root.join(path).is_file()).collect_vec();
        let others = ["ls-files", "-z", "--others", "--exclude-standard", "--full-name", "--", raw::JAVA_FILES];
        let (mut files, untracked) = (self.list(&Scope::WorkTree { base: None }, &[])?.files()?, self.git(&others)?);
        let from_disk = |path| ChangedFile::new(path, Version::Absent, Version::Disk(self.root.join(path)));
        let untracked = untracked.split_str("\0").filter(|path| !path.is_empty());
        files.extend(
            untracked
                .filter_map(|path| path.to_path().ok())
                .filter(|path| !self.root.join(path).is_symlink())
                .map(from_disk),
        );
        files.retain(|file| file.is_within(paths) && !named.contains(&file.path.as_path()));
        files.extend(named.into_iter().map(from_disk));
        self.decode_from_disk(&mut files)?;
        Ok(files)
    }
}
