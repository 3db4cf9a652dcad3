//! What a change took from the links in other files than the one that lost it, and which files those are.

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::change::{Change, in_parallel};
use crate::detect::links::classes::{self, LostClass};
use crate::detect::links::{Break, Lost};
use crate::git::{ChangedFile, Repository, Scope};
use crate::java::JavaFile;
use crate::javadoc::references;
use crate::settings::Checks;

pub type Searched<'a> = Option<(&'a Repository, &'a Scope)>;

/// Losses, and the files that may refer to them.
#[derive(Default)]
pub struct Referrers {
    pub lost: Lost,
    /// For each of the change's files that was asked about.
    pub is_affected: Vec<bool>,
    pub outside: Vec<ChangedFile>,
}

impl Referrers {
    /// Only in a `searched` repository can a class be known to be gone.
    pub fn find<'a>(
        change: &Change,
        searched: Searched,
        checks: &Checks,
        files: &[&ChangedFile],
        losses: impl Iterator<Item = &'a Lost> + Clone,
    ) -> Result<Self> {
        let members = losses.clone().flat_map(|lost| &lost.members).filter(|broken| broken.is_shared);
        let members = members.cloned().collect_vec();
        let counts = |class: &&LostClass| if class.is_deleted() { searched.is_some() } else { class.is_shared };
        let mut classes = losses.flat_map(|lost| &lost.classes).filter(counts).cloned().collect_vec();
        let names = classes.iter().map(LostClass::name).chain(change.deleted.iter().filter_map(ChangedFile::class));
        let wanted: FxHashSet<_> =
            names.map(String::from).chain(members.iter().map(Break::qualified_reference)).collect();
        if wanted.is_empty() {
            return Ok(Self::default());
        }

        let referring = searched.map(|(repository, scope)| repository.files_referring(scope, &wanted)).transpose()?;
        let changed: FxHashSet<_> = change.files.iter().chain(&change.deleted).map(|file| &file.path).collect();
        let is_outside = |file: &ChangedFile| !changed.contains(&file.path) && checks.covers(&file.path);
        let outside = referring.into_iter().flatten().filter(is_outside).collect_vec();
        let found = in_parallel(&files.iter().copied().chain(&outside).collect_vec(), |file| {
            let references = references::to_other_files(&change.read(&file.new).unwrap_or_default());
            references.into_iter().filter(|reference| wanted.contains(reference)).collect_vec()
        });
        let linked: FxHashSet<&str> = found.iter().flatten().map(String::as_str).collect();

        let deleted = change.deleted.iter().filter(|file| file.class().is_some_and(|name| linked.contains(name)));
        let parsed = deleted.filter_map(|file| change.parse(&file.old));
        classes.extend(parsed.flat_map(|old| classes::lost(&old, &JavaFile::default(), &[])));
        classes.retain(|class| linked.contains(class.name()));
        let is_affected = found[..files.len()].iter().map(|references| !references.is_empty()).collect();
        Ok(Self {
            lost: Lost { members, classes: without_the_living(change, searched, classes)? },
            is_affected,
            outside,
        })
    }
}

/// A class may live on in another file, another module or another language.
fn without_the_living(change: &Change, searched: Searched, mut classes: Vec<LostClass>) -> Result<Vec<LostClass>> {
    if classes.is_empty() {
        return Ok(classes);
    }
    let declared = in_parallel(&change.files, |file| classes::declared(&change.read(&file.new).unwrap_or_default()));
    let declared: FxHashSet<_> = declared.into_iter().flatten().collect();
    let listing = searched.map(|(repository, scope)| repository.list_all(scope)).transpose()?.unwrap_or_default();
    let stems = std::cell::LazyCell::new(|| listing.stems());
    classes.retain(|class| {
        !(class.may_live_on() && declared.contains(class.name()))
            && !(class.is_deleted() && stems.contains(class.name()))
            && listing.ending_with(&class.file_name()).is_empty()
    });
    Ok(classes)
}
