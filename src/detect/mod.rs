//! Why a comment looks stale: rules for what syntax shows, and clues in the prose for the learned detector.

pub mod defaults;
mod deprecated;
pub mod displaced;
mod inherited;
pub mod inline;
pub mod learned;
pub mod links;
mod params;
pub mod prose;
mod returns;
mod throws;

use crate::git::Origin;
use crate::java::{CodeChange, FindClass, Pair};
use crate::javadoc::{Comment, Edit, Part, PartKind};
use crate::rule::Rule;

/// A changed declaration with its comment.
pub struct Case<'a> {
    pub change: CodeChange<'a>,
    /// The comment as it is now.
    pub comment: Comment,
    /// The comment before the change.
    pub previous: Option<Comment>,
}

impl<'a> Case<'a> {
    pub fn new(pair: Pair<'a>, classes: FindClass<'a>) -> Option<Self> {
        Self::with_comment(pair, pair.new.comment(), classes)
    }

    /// With another comment than the new declaration's own.
    pub fn with_comment(pair: Pair<'a>, comment: Option<Comment>, classes: FindClass<'a>) -> Option<Self> {
        Some(Self { comment: comment?, previous: pair.old.comment(), change: CodeChange::new(pair).among(classes) })
    }

    /// Whether the developer left the wording alone.
    pub fn is_untouched(&self) -> bool {
        self.previous
            .as_ref()
            .is_some_and(|old| old.parts == self.comment.parts || old.wording() == self.comment.wording())
    }

    /// Whether the comment documents with tags of its own, so that a missing one is a gap and not its style.
    fn uses_tags(&self) -> bool {
        let is_test = self.change.pair.new.is_test();
        // An editor leaves a bare `@throws` by itself, and a test's tells no caller anything.
        let counts = |part: &Part| match part.tag() {
            Some("return" | "throws") => !is_test && !part.description().is_empty(),
            tag => tag == Some("param"),
        };
        self.comment.parts.iter().any(counts) && !self.comment.inherits()
    }

    /// The part before which a new tag goes: the first of a kind that Javadoc's conventions put after it.
    fn place_for(&self, tag: &str) -> Option<usize> {
        let rank = |tag: &str| ["param", "return", "throws"].iter().position(|&known| known == tag);
        let parts = &self.comment.parts;
        let last_earlier =
            parts.iter().rposition(|part| part.tag().and_then(rank).is_some_and(|r| Some(r) <= rank(tag)));
        match last_earlier {
            Some(at) => Some(at + 1).filter(|&next| next < parts.len()),
            None => parts.iter().position(|part| part.kind == PartKind::Tag && rank(part.category()).is_some()),
        }
    }
}

/// One reason to doubt a comment.
#[derive(Clone, Debug)]
pub struct Fault {
    pub rule: Rule,
    pub message: String,
    /// Syntax proves that the change made the comment false.
    pub is_certain: bool,
    pub confidence: f32,
    /// The repair, as far as the rule itself knows it.
    pub edits: Vec<Edit>,
    /// The edits need no judgement, so a plain `fix` applies them.
    pub is_safe: bool,
    pub need: Option<Need>,
    /// It only repeats another part's stale word, and counts only if it can be mended along with that.
    pub is_echo: bool,
    /// The part that is wrong; absent where one is missing.
    pub part: Option<usize>,
    /// Known only in an audit.
    pub origin: Option<Origin>,
}

/// Words that a rule cannot supply.
#[derive(Clone, Debug)]
pub enum Need {
    /// A new text for this part.
    Rewording(usize),
    /// A description for a new tag such as `@param size`, which goes before a part or takes one's place.
    Tag { head: String, before: Option<usize>, replaces: Option<usize> },
    /// A `@deprecated` tag that points to this member.
    Deprecation { target: String },
}

impl Need {
    /// The part that the words replace.
    fn part(&self) -> Option<usize> {
        match *self {
            Self::Rewording(part) => Some(part),
            Self::Tag { replaces, .. } => replaces,
            Self::Deprecation { .. } => None,
        }
    }
}

/// How often a likely rule is right, where no model says.
const LIKELY: f32 = 0.8;

impl Fault {
    fn certain(rule: Rule, message: String) -> Self {
        Self { is_certain: true, confidence: 1.0, ..Self::likely(rule, message) }
    }

    pub fn likely(rule: Rule, message: String) -> Self {
        Self {
            rule,
            message,
            is_certain: false,
            confidence: LIKELY,
            edits: Vec::new(),
            is_safe: false,
            need: None,
            is_echo: false,
            part: None,
            origin: None,
        }
    }

    fn suggesting(self, edits: impl IntoIterator<Item = Edit>) -> Self {
        let edits: Vec<_> = edits.into_iter().collect();
        let part = edits.iter().find_map(|edit| match edit {
            Edit::Splice { part, .. } | Edit::Remove { part } => Some(*part),
            Edit::AddTag { .. } => None,
        });
        Self { edits, part, ..self }
    }

    fn safe_if(self, needs_no_judgement: bool) -> Self {
        Self { is_safe: self.is_certain && needs_no_judgement, ..self }
    }

    pub fn needing(self, need: Need) -> Self {
        Self { part: need.part(), need: Some(need), ..self }
    }

    /// Whether a tag is missing, and nothing that the comment says is in doubt.
    pub fn is_a_gap(&self) -> bool {
        matches!(self.need, Some(Need::Tag { replaces: None, .. })) || self.rule == Rule::DeprecatedAdded
    }

    /// Whether it says the same as the other, or more: that the name which lacks a tag has one under its old name.
    pub fn supersedes(&self, other: &Self) -> bool {
        let names_it =
            || other.message.split('`').nth(1).is_some_and(|name| self.message.contains(&format!("`{name}`")));
        let is_same_doubt =
            self.part.is_some() && (self.part, self.rule) == (other.part, other.rule) && !other.is_certain;
        self.message == other.message || is_same_doubt || (other.is_a_gap() && self.is_certain && names_it())
    }

    /// Whether this fault already deals with the part.
    pub fn covers(&self, part: usize) -> bool {
        self.need.as_ref().and_then(Need::part) == Some(part) || self.edits.contains(&Edit::Remove { part })
    }
}

/// The faults that the declaration's header and its tags show.
pub fn tag_faults(case: &Case) -> Vec<Fault> {
    let faults = [params::check, returns::check, throws::check, deprecated::check, inherited::check]
        .map(|check| check(case))
        .concat();
    // Javadoc counts the paragraphs below a tag as its own, but their author often meant them for the method.
    let takes_more = |edit: &Edit| matches!(*edit, Edit::Remove { part } if case.comment.has_paragraphs(part));
    let cautious = |fault: Fault| Fault { is_safe: fault.is_safe && !fault.edits.iter().any(takes_more), ..fault };
    faults.into_iter().map(cautious).collect()
}

/// Each part that says what the method does, with the clues against it.
pub fn evidence<'a>(
    change: &'a CodeChange<'a>,
    comment: &'a Comment,
    still_used: prose::StillUsed,
) -> Vec<learned::Evidence<'a>> {
    let parts = comment.parts.iter().enumerate().filter(|(_, part)| part.describes_behaviour()).take(MAX_PARTS);
    let examine = |(index, part)| {
        let subject = crate::rank::features::Subject::new(change, part);
        learned::Evidence { index, clues: prose::clues(change, &subject.prose, still_used), subject }
    };
    parts.map(examine).collect()
}

/// Sentences and tags past this many in one comment are checked by the tag rules only.
const MAX_PARTS: usize = 100;
