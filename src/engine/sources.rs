//! The repository's other files, for what one file cannot tell: a class's supertypes, and words for a new tag.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Change;
use crate::git::{ChangedFile, Listing};
use crate::java::JavaFile;

/// A name that more files share than this, such as `Builder`, is not worth the search.
const MAX_NAMESAKES: usize = 8;
/// For wording, this many files nearby, and of the change on either side, are searched, and a few are parsed.
const MAX_SEARCHED: usize = 150;
const MAX_PARSED: usize = 8;

/// Listed on first use, which a commit without a doubtful comment never comes to.
pub struct Sources<'a> {
    change: &'a Change<'a>,
    listing: OnceLock<Listing>,
    classes: Mutex<FxHashMap<String, Vec<Parsed>>>,
}

type Parsed = (PathBuf, Arc<JavaFile>);

impl<'a> Sources<'a> {
    pub fn new(change: &'a Change<'a>) -> Self {
        Self { change, listing: OnceLock::new(), classes: Mutex::default() }
    }

    pub fn listed(change: &'a Change<'a>, listing: Listing) -> Self {
        Self { listing: listing.into(), ..Self::new(change) }
    }

    /// The files that are named after a class, the nearest to `path` first.
    pub fn class(&self, name: &str, path: &Path) -> Vec<Arc<JavaFile>> {
        let parse = |file: ChangedFile| Some((file.path, Arc::new(self.change.parse(&file.new)?)));
        let mut classes = self.classes.lock().unwrap_or_else(PoisonError::into_inner);
        let found =
            classes.entry(name.to_owned()).or_insert_with(|| self.named(name).into_iter().filter_map(parse).collect());
        let nearest = found.iter().sorted_by_key(|(home, _)| Reverse(shared_folders(home, path)));
        nearest.map(|(_, file)| Arc::clone(file)).collect()
    }

    /// Other files that have a tag: those of the `classes` first, then the change's, then the nearest.
    pub fn documenting(&self, path: &Path, tag: &str, classes: &[String]) -> Vec<JavaFile> {
        let around = self.listing().around(path, 2 * MAX_SEARCHED);
        let place = self.change.files.partition_point(|file| file.path.as_os_str() < path.as_os_str());
        let named = classes.iter().flat_map(|class| self.named(class)).collect_vec();
        let nearest = around
            .iter()
            .sorted_by_cached_key(|file| (Reverse(shared_folders(&file.path, path)), file.path.iter().count()));
        let searched = itertools::chain!(
            &named,
            self.change.files[..self.change.files.len().min(place + MAX_SEARCHED)].iter().tail(2 * MAX_SEARCHED),
            nearest.take(MAX_SEARCHED)
        );
        let searched = searched.filter(|file| file.path != path).unique_by(|file| &file.path);
        let has_tag = |bytes: &Vec<u8>| {
            memchr::memmem::find_iter(bytes, tag)
                .any(|at| bytes.get(at + tag.len()).is_some_and(u8::is_ascii_whitespace))
        };
        let found = searched.filter_map(|file| self.change.read(&file.new).ok()).filter(has_tag);
        found.take(MAX_PARSED).filter_map(|bytes| JavaFile::parse(&bytes).ok()).collect()
    }

    fn named(&self, class: &str) -> Vec<ChangedFile> {
        let name = format!("{class}.java");
        let listed = self.listing().ending_with(&name);
        let found = self.change.files.iter().filter(|file| file.path.ends_with(&name)).chain(&listed);
        Some(found.unique_by(|file| &file.path).cloned().collect_vec())
            .filter(|found| found.len() <= MAX_NAMESAKES)
            .unwrap_or_default()
    }

    pub fn listing(&self) -> &Listing {
        let list = || self.change.repository.and_then(|(repository, scope)| repository.list(scope, &[]).ok());
        self.listing.get_or_init(|| list().unwrap_or_default())
    }
}

fn shared_folders(a: &Path, b: &Path) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
