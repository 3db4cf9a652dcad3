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

    /// The Java files that may hold one of the words. This reads every file, so it is for rare events.
    pub fn files_naming(&self, scope: &Scope, words: &[&str]) -> Result<Vec<ChangedFile>> {
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let (place, prefix) = match scope {
            Scope::Range { head, .. } => (vec![head.as_str()], format!("{head}:")),
            // The work tree is quicker to search than the index, and the files that differ are added below.
            _ => (Vec::new(), String::new()),
        };
        let args = [
            &["grep", "-l", "-z", "-w", "-F", "--full-name", "--no-color", "-f", "-"][..],
            &place,
            &["--", raw::JAVA_FILES],
        ];
        // git fails where nothing matches.
        let mut found = self.git_with_input(&args.concat(), words.join("\n").as_bytes()).unwrap_or_default();
        if *scope == Scope::Staged {
            found.extend(self.git(&["diff-files", "--name-only", "-z", "--no-relative", "--", raw::JAVA_FILES])?);
        }
        let paths = found.split_str("\0").filter_map(|path| path.strip_prefix(prefix.as_bytes())?.to_path().ok());
        self.list_exactly(scope, &paths.filter(|path| !path.is_empty()).unique().collect_vec())
    }

    /// As [`Self::list`], but no path means no file, and there may be more than a command line holds.
    pub(super) fn list_exactly(&self, scope: &Scope, paths: &[&Path]) -> Result<Vec<ChangedFile>> {
        paths.chunks(200).map(|paths| self.list(scope, paths)?.files()).flatten_ok().collect()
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
        Ok(files)
    }
}
