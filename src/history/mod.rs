//! Walks a repository's past changes to Java files. Mining, `learn`, replay and `audit` all start here.

mod sample;

use anyhow::Result;
use bstr::ByteSlice;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
pub use sample::{Sample, Update};

use crate::git::{Blobs, ChangedFile, Commit, MissingBlob, Repository, Version};
use crate::java::{self, JavaFile, Pair};

/// One file of one commit, parsed on both sides.
pub struct PastChange<'a> {
    pub commit: &'a Commit,
    pub file: &'a ChangedFile,
    pub old: JavaFile,
    pub new: JavaFile,
}

impl PastChange<'_> {
    /// The methods and constructors whose code changed, and that have a doc comment on both sides.
    pub fn documented_changes(&self) -> Vec<Pair<'_>> {
        let documented = |pair: &Pair| pair.new.is_callable() && pair.old.doc.is_some() && pair.new.doc.is_some();
        java::pair(&self.old, &self.new).into_iter().filter(|pair| documented(pair) && pair.code_changed()).collect()
    }
}

/// A bar on standard error; hidden unless that is a terminal.
pub fn progress(steps: usize, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}, {eta} left").expect("the template is valid");
    ProgressBar::new(steps as u64).with_style(style).with_message(unit).with_finish(indicatif::ProgressFinish::AndClear)
}

fn bytes(blobs: &mut Blobs, id: git2::Oid) -> Result<Option<Vec<u8>>> {
    match blobs.read(id) {
        Err(error) if error.is::<MissingBlob>() => Ok(None),
        bytes => bytes.map(Some),
    }
}

/// `None` for a version that is lost or does not parse: it is history, and nobody can mend it.
pub fn read(blobs: &mut Blobs, id: git2::Oid) -> Result<Option<JavaFile>> {
    Ok(bytes(blobs, id)?.and_then(|bytes| JavaFile::parse(&bytes).ok()))
}

/// What `keep` makes of each file of a commit that [`read`] can read.
pub fn read_all<T: Send>(
    repository: &Repository,
    files: &[ChangedFile],
    keep: impl Fn(JavaFile) -> T + Sync,
) -> Result<Vec<T>> {
    let kept = |blobs: &mut Blobs, file: &ChangedFile| {
        let Version::Blob(id) = file.new else { return Ok(None) };
        Ok(read(blobs, id)?.map(&keep))
    };
    files.par_iter().map_init(|| repository.blobs(), kept).filter_map(Result::transpose).collect()
}

/// Which edited files a visit parses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edits {
    All,
    /// Those in which a doc comment changed.
    ToComments,
}

/// Found without lexing. A `/**` in a string only makes a span longer, so no edit is missed.
fn has_edited_doc(old: &[u8], new: &[u8]) -> bool {
    fn docs(source: &[u8]) -> impl Iterator<Item = &[u8]> {
        let spans = move |open, close| {
            source.find_iter(open).filter_map(move |start| Some(&source[start..start + source[start..].find(close)?]))
        };
        spans("/**", "*/").chain(spans("///", "\n"))
    }
    let kept: FxHashSet<_> = docs(new).collect();
    docs(old).any(|doc| !kept.contains(doc))
}

/// Visits the edited files of all commits in parallel, and returns each commit's results in order.
pub fn visit<T: Send>(
    repository: &Repository,
    commits: &[Commit],
    bar: &ProgressBar,
    edits: Edits,
    is_wanted: impl Fn(&ChangedFile) -> bool + Sync,
    visitor: impl Fn(&PastChange) -> Result<Vec<T>> + Sync,
) -> Result<Vec<Vec<T>>> {
    let visit_commit = |blobs: &mut Blobs, commit: &Commit| {
        let mut results = Vec::new();
        for file in commit.files.iter().filter(|file| file.old != file.new && is_wanted(file)) {
            let (&Version::Blob(old), &Version::Blob(new)) = (&file.old, &file.new) else { continue };
            let (Some(old), Some(new)) = (bytes(blobs, old)?, bytes(blobs, new)?) else { continue };
            if (edits == Edits::All || has_edited_doc(&old, &new))
                && let (Ok(old), Ok(new)) = (JavaFile::parse(&old), JavaFile::parse(&new))
            {
                results.extend(visitor(&PastChange { commit, file, old, new })?);
            }
        }
        bar.inc(1);
        Ok(results)
    };
    commits.par_iter().map_init(|| repository.blobs(), visit_commit).collect()
}
