//! The files of a commit or of the index.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::raw::{self, ChangedFile, Version};
use super::{Repository, Scope};

/// What git printed. Taking every entry apart would cost more than git takes to list them, and a commit needs few.
#[derive(Default)]
pub struct Listing {
    /// A mode and an id among other fields, a tab, a path and a NUL for each file, in the order of the paths.
    entries: Vec<u8>,
    /// The work tree, where the files are read from there.
    root: Option<PathBuf>,
}

impl Repository {
    /// The files at or below some paths; without any, at least all Java files.
    pub fn list(&self, scope: &Scope, paths: &[&Path]) -> Result<Listing> {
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
        let root = matches!(scope, Scope::WorkTree { .. }).then(|| self.root.clone());
        Ok(Listing { entries: self.git(&args)?, root })
    }

    /// With the files of other languages.
    pub fn list_all(&self, scope: &Scope) -> Result<Listing> {
        self.list(scope, &[Path::new("")])
    }
}

fn is_java(entry: &&[u8]) -> bool {
    entry.starts_with(b"100") && entry.ends_with(b".java")
}

fn path_in(entry: &[u8]) -> &[u8] {
    entry.split_once_str("\t").map_or(entry, |(_, path)| path)
}

impl Listing {
    /// The Java files, each as a change that leaves it alone.
    pub fn files(&self) -> Result<Vec<ChangedFile>> {
        self.entries.split_str("\0").filter(is_java).map(|entry| self.file(entry)).collect()
    }

    /// The Java files whose path ends with these folders and this name.
    pub fn ending_with(&self, name: &str) -> Vec<ChangedFile> {
        let entry =
            |at: usize| &self.entries[self.entries[..at].rfind_byte(0).map_or(0, |end| end + 1)..at + name.len()];
        let ending = format!("{name}\0");
        let found = self.entries.find_iter(&ending).filter(|&at| matches!(self.entries[..at], [.., b'/' | b'\t']));
        found.map(entry).filter(is_java).flat_map(|entry| self.file(entry)).collect()
    }

    /// Up to `count` Java files on either side of a path, which takes in its folder first.
    pub fn around(&self, path: &Path, count: usize) -> Vec<ChangedFile> {
        let entries = self.entries.split_str("\0").filter(is_java).collect_vec();
        let place = entries.partition_point(|entry| path_in(entry) < path.as_os_str().as_encoded_bytes());
        let around = &entries[place.saturating_sub(count)..entries.len().min(place + count)];
        around.iter().flat_map(|entry| self.file(entry)).collect()
    }

    /// The names of the files in any language of the JVM, without their extensions.
    pub fn stems(&self) -> FxHashSet<String> {
        let stem = |entry: &[u8]| {
            let (stem, extension) = path_in(entry).to_path().ok()?.file_name()?.to_str()?.split_once('.')?;
            ["java", "kt", "scala", "groovy"].contains(&extension).then(|| stem.to_owned())
        };
        self.entries.split_str("\0").filter_map(stem).collect()
    }

    fn file(&self, entry: &[u8]) -> Result<ChangedFile> {
        let (fields, path) = entry.split_once_str("\t").context("git listed a file without its name")?;
        let (fields, path) = (fields.to_str()?, path.to_path()?);
        let id = fields.split(' ').max_by_key(|field| field.len()).unwrap_or_default();
        let version = match &self.root {
            Some(root) => Version::Disk(root.join(path)),
            None => Version::Blob(raw::object_id(id)?),
        };
        Ok(ChangedFile { mode: fields[..6].to_owned(), ..ChangedFile::new(path, version.clone(), version) })
    }
}
