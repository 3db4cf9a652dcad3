//! Lists files beyond those of the change.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::raw::{self, ChangedFile, Version};
use super::{Repository, Scope};

impl Repository {
    /// All Java files of a commit.
    pub fn files_at(&self, commit: &str) -> Result<Vec<ChangedFile>> {
        self.list(&Scope::Range { base: commit.to_owned(), head: commit.to_owned() }, &[])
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
        self.list_exactly(scope, &paths.filter(|path| !path.as_os_str().is_empty()).unique().collect_vec())
    }

    /// The names of a commit's files in any language of the JVM, without their extensions.
    pub fn file_stems(&self, commit: &str) -> Result<FxHashSet<String>> {
        let listing = self.git(&["ls-tree", "-r", "-z", "--full-tree", "--name-only", commit])?;
        let stem = |path: &[u8]| {
            let (stem, extension) = path.to_path().ok()?.file_name()?.to_str()?.split_once('.')?;
            ["java", "kt", "scala", "groovy"].contains(&extension).then(|| stem.to_owned())
        };
        Ok(listing.split_str("\0").filter_map(stem).collect())
    }

    /// As [`Self::list`], but no path means no file, and there may be more than a command line holds.
    pub(super) fn list_exactly(&self, scope: &Scope, paths: &[&Path]) -> Result<Vec<ChangedFile>> {
        paths.chunks(200).map(|paths| self.list(scope, paths)).flatten_ok().collect()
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
        let (mut files, untracked) = (self.list(&Scope::WorkTree { base: None }, &[])?, self.git(&others)?);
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

    /// The Java files at or below some paths, each as a change that leaves it alone.
    pub fn list(&self, scope: &Scope, paths: &[&Path]) -> Result<Vec<ChangedFile>> {
        let (command, magic) = match scope {
            Scope::Range { head, .. } => (vec!["ls-tree", "-r", "-z", "--full-tree", "--end-of-options", head], ""),
            _ => (vec!["ls-files", "-s", "-z", "--full-name", "--"], ":(top,literal)"),
        };
        let mut args: Vec<OsString> = command.into_iter().map(Into::into).collect();
        if paths.is_empty() && !magic.is_empty() {
            args.push(raw::JAVA_FILES.into());
        }
        for path in paths {
            args.extend(Some(OsString::from_iter([magic.as_ref(), path.as_os_str()])).filter(|spec| !spec.is_empty()));
        }
        let mut files = Vec::new();
        for entry in
            self.git(&args)?.split_str("\0").filter(|entry| entry.starts_with(b"100") && entry.ends_with(b".java"))
        {
            let (fields, path) = entry.split_once_str("\t").context("git listed a file without its name")?;
            let (fields, path) = (fields.to_str()?, path.to_path()?);
            let id = fields.split(' ').max_by_key(|field| field.len()).unwrap_or_default();
            let version = match scope {
                Scope::WorkTree { .. } => Version::Disk(self.root.join(path)),
                _ => Version::Blob(raw::object_id(id)?),
            };
            files
                .push(ChangedFile { mode: fields[..6].to_owned(), ..ChangedFile::new(path, version.clone(), version) });
        }
        Ok(files)
    }
}
