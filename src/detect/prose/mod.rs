//! Clues that a sentence or a description speaks of something that the change took away.
//!
//! A strong clue is a finding by itself. A weak one is only evidence for the learned detector, and gives the
//! reason when that fires.

mod amounts;
mod calls;
mod exception;
mod guarantees;
mod mentions;
mod names;
mod nulls;
mod opposites;
mod quotes;
mod routes;
mod types;
mod units;
mod values;

use super::Rule;
use crate::java::CodeChange;
use crate::javadoc::Prose;
use crate::propose::editor;
use crate::text::Splice;

#[derive(Clone, Debug)]
pub struct Clue {
    pub rule: Rule,
    /// Tells the rule's kinds of evidence apart, for the learned detector.
    pub kind: &'static str,
    pub is_strong: bool,
    /// One name or value in the text is wrong, and putting the new one in its place makes the text right.
    pub is_swap: bool,
    /// A reader could take the text either way, as an ordinary word or a type that still fits.
    pub is_arguable: bool,
    /// The identifier that the text still has.
    pub name: Option<String>,
    /// The stale word or name in lower case, which other parts of the comment may repeat.
    pub word: Option<String>,
    /// The whole new text, where the clue itself shows it.
    pub repair: Option<String>,
    pub message: String,
}

impl Clue {
    fn new(rule: Rule, kind: &'static str, message: String) -> Self {
        let is_swap = matches!(rule, Rule::StaleName | Rule::StaleValue);
        Self {
            rule,
            kind,
            is_strong: false,
            is_swap,
            is_arguable: false,
            name: None,
            word: None,
            repair: None,
            message,
        }
    }

    fn arguable_if(self, is_arguable: bool) -> Self {
        Self { is_arguable, ..self }
    }

    fn naming(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self.saying(name) }
    }

    fn saying(self, word: &str) -> Self {
        Self { word: Some(word.to_lowercase()), ..self }
    }

    fn repaired(self, prose: &Prose, splices: impl IntoIterator<Item = Splice>) -> Self {
        let splices: Vec<_> = splices.into_iter().collect();
        Self { repair: if splices.is_empty() { None } else { editor::edited(prose, &splices) }, ..self }
    }

    fn swap_if(self, is_swap: bool) -> Self {
        Self { is_swap, ..self }
    }

    /// Whether, on its own, the text is still true more often than not.
    pub fn is_faint(&self) -> bool {
        const FAINT: &[&str] = &[
            "result-other",
            "param-other",
            "name-verb",
            "name-dropped",
            "name-moved",
            "name-vanished",
            "throw-gone",
            "value-constant",
            "value-text",
            "parameter-renamed-word",
        ];
        !self.is_strong && FAINT.contains(&self.kind)
    }

    fn strong_if(self, is_strong: bool) -> Self {
        Self { is_strong, ..self }
    }
}

/// Tells whether a name that left the method is still somewhere in its file.
pub type StillUsed<'a> = &'a dyn Fn(&str) -> bool;

/// Strong clues first.
pub fn clues(change: &CodeChange, prose: &Prose, still_used: StillUsed) -> Vec<Clue> {
    let mut clues = [
        Vec::from_iter(units::clue(change, prose)),
        types::clues(change, prose),
        Vec::from_iter(opposites::clue(change, prose)),
        names::clues(change, prose),
        Vec::from_iter(routes::clue(change, prose).or_else(|| value_clue(change, prose))),
        mentions::clues(change, prose, still_used),
        nulls::clues(change, prose),
        Vec::from_iter(exception::clue(change, prose)),
        Vec::from_iter(guarantees::clue(change, prose).or_else(|| calls::clue(change, prose))),
    ]
    .concat();
    clues.sort_by_key(|clue| !clue.is_strong);
    clues
}

/// A clue that the text states a value which the code had.
pub fn value_clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    match amounts::compare(change, prose) {
        amounts::Verdict::Stale(clue) => Some(clue),
        amounts::Verdict::Same => None,
        amounts::Verdict::Unknown => quotes::clue(change, prose).or_else(|| values::clue(change, prose)),
    }
}

/// Whether the part says what the method gives back.
fn speaks_of_result(prose: &Prose) -> bool {
    match prose.part.tag() {
        Some(tag) => tag == "return",
        None => {
            prose.has("return")
                || prose.has("returned")
                || prose.text().starts_with("{@return")
                || prose.text().starts_with("Get")
        }
    }
}
