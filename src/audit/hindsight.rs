//! What an audit believes. A text that has stood through reviews and releases is right more often than a fresh one,
//! so it takes a plain contradiction, or the name of a class that no longer exists.

use rustc_hash::FxHashSet;

use crate::detect::prose::Clue;
use crate::detect::{Case, Fault};
use crate::git::{ChangedFile, Commit};
use crate::java::erase;
use crate::javadoc::Prose;
use crate::settings::Sensitivity;
use crate::words;

pub struct Hindsight<'a> {
    /// The classes that once had a file in the repository, and have none today.
    gone: FxHashSet<&'a str>,
    /// At a higher sensitivity, an audit asks for no more evidence than `check`.
    is_strict: bool,
}

impl<'a> Hindsight<'a> {
    /// `living` names today's files; a class may have been rewritten in Kotlin.
    pub fn new(sensitivity: Sensitivity, commits: &'a [Commit], living: &FxHashSet<String>) -> Self {
        let past = commits.iter().flat_map(|commit| &commit.files).filter_map(ChangedFile::old_class);
        Self {
            gone: past.filter(|class| !living.contains(*class)).collect(),
            is_strict: matches!(sensitivity, Sensitivity::Quiet | Sensitivity::Normal),
        }
    }

    pub fn is_gone(&self, class: &str) -> bool {
        self.gone.contains(class)
    }

    pub fn weigh(&self, case: &Case, clue: Clue) -> Option<Clue> {
        // A class of one word, such as `Range`, may be gone while the word is still right.
        let is_lost =
            |name: &str| words::spans(name).len() > 1 && self.is_gone(name) && !case.change.pair.new.file.uses(name);
        // Whoever wrote the new type into one sentence has read the others.
        let is_reviewed = || {
            let result = case.change.result_change().map(|(old, new)| [old, new].map(erase));
            let says = |name: &str| case.comment.parts.iter().any(|part| Prose::new(part).names(name));
            clue.kind.starts_with("result") && result.is_some_and(|[old, new]| old != new && says(&new))
        };
        match clue.name.as_deref() {
            Some(name) if is_lost(name) => Some(Clue { is_strong: true, ..clue }),
            _ => (!self.is_strict || (clue.is_strong && !clue.is_arguable && !is_reviewed())).then_some(clue),
        }
    }

    /// A comment that only lacks tags says nothing false, and a linter finds those without any history.
    pub fn overlooks<'f>(&self, mut faults: impl Iterator<Item = &'f Fault>) -> bool {
        self.is_strict && faults.all(Fault::is_a_gap)
    }
}
