//! The change to one declaration, as tokens and as words.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{CodeToken, FindClass, JavaFile, Lineage, ListChange, Member, Pair, Parameter, Role, Side};
use crate::diff::{self, Hunk};
use crate::words;

/// The most telling role that a word has among each kind of token.
#[derive(Clone, Copy, Debug, Default)]
pub struct WordUse {
    pub old: Option<Role>,
    pub new: Option<Role>,
    pub deleted: Option<Role>,
    pub inserted: Option<Role>,
}

impl WordUse {
    pub fn is_gone(self) -> bool {
        self.old.is_some() && self.new.is_none()
    }

    pub fn is_fresh(self) -> bool {
        self.old.is_none() && self.new.is_some()
    }

    pub fn is_changed(self) -> bool {
        self.old != self.new || self.deleted.is_some() != self.inserted.is_some()
    }
}

pub struct CodeChange<'a> {
    pub pair: Pair<'a>,
    pub old: Side<'a>,
    pub new: Side<'a>,
    /// Between the tokens of the two sides.
    pub hunks: Vec<Hunk>,
    pub parameters: ListChange,
    /// By the word's stem.
    words: FxHashMap<String, WordUse>,
    classes: FindClass<'a>,
}

impl<'a> CodeChange<'a> {
    pub fn new(pair: Pair<'a>) -> Self {
        let (old, new) = (Side::new(pair.old), Side::new(pair.new));
        let texts = |side: &Side<'a>| side.tokens.iter().map(|token| token.text).collect::<Vec<_>>();
        let hunks = diff::hunks(&texts(&old), &texts(&new));
        let mut words: FxHashMap<String, WordUse> = FxHashMap::default();
        let mut note = |side: &Side, range: Range<usize>, slot: fn(&mut WordUse) -> &mut Option<Role>| {
            for token in side.tokens[range].iter().filter(|token| token.role != Role::Syntax) {
                for stem in words::stems(token.text) {
                    let slot = slot(words.entry(stem).or_default());
                    *slot = Some(slot.map_or(token.role, |role| role.min(token.role)));
                }
            }
        };
        note(&old, 0..old.tokens.len(), |word| &mut word.old);
        note(&new, 0..new.tokens.len(), |word| &mut word.new);
        for hunk in &hunks {
            note(&old, hunk.old.clone(), |word| &mut word.deleted);
            note(&new, hunk.new.clone(), |word| &mut word.inserted);
        }
        Self { pair, old, new, hunks, parameters: ListChange::of_parameters(pair), words, classes: &|_| Vec::new() }
    }

    /// With the repository's other classes in view.
    pub fn among(self, classes: FindClass<'a>) -> Self {
        Self { classes, ..self }
    }

    /// Whether the type, as `file` spells it, is known to be a `supertype`.
    pub fn is_a(&self, ty: &str, supertype: &str, file: &JavaFile) -> bool {
        Lineage::of(ty, file, self.classes).includes(supertype)
    }

    pub fn exception(&self, ty: &str, file: &JavaFile) -> Option<Lineage> {
        Lineage::of_exception(ty, file, self.classes)
    }

    pub fn word(&self, stem: &str) -> WordUse {
        self.words.get(stem).copied().unwrap_or_default()
    }

    /// The stems that left the code or entered it, the most telling first.
    pub fn changed_words(&self) -> Vec<(&str, WordUse)> {
        let changed = self.words.iter().filter(|(stem, word)| word.old != word.new && !words::is_filler(stem));
        let mut changed: Vec<_> = changed.map(|(stem, &word)| (stem.as_str(), word)).collect();
        changed.sort_by_key(|&(stem, word)| (word.old.into_iter().chain(word.new).min(), stem));
        changed
    }

    pub fn deleted(&self) -> impl Iterator<Item = &CodeToken<'a>> {
        self.hunks.iter().flat_map(|hunk| &self.old.tokens[hunk.old.clone()])
    }

    pub fn inserted(&self) -> impl Iterator<Item = &CodeToken<'a>> {
        self.hunks.iter().flat_map(|hunk| &self.new.tokens[hunk.new.clone()])
    }

    /// The old and the new token, if the hunk puts exactly one for another.
    pub fn swap_in(&self, hunk: &Hunk) -> Option<(&CodeToken<'a>, &CodeToken<'a>)> {
        match (&self.old.tokens[hunk.old.clone()], &self.new.tokens[hunk.new.clone()]) {
            ([old], [new]) => Some((old, new)),
            _ => None,
        }
    }

    /// The new name that stands wherever a name stood which the method lost.
    pub fn successor_of(&self, name: &str) -> Option<&'a str> {
        let in_hunk = |hunk: &Hunk| {
            let (old, new) = (&self.old.tokens[hunk.old.clone()], &self.new.tokens[hunk.new.clone()]);
            let places = old.iter().positions(|token| token.text == name);
            places.map(move |at| {
                new.get(at).filter(|token| old.len() == new.len() && token.kind == old[at].kind).map(|token| token.text)
            })
        };
        self.hunks
            .iter()
            .flat_map(in_hunk)
            .all_equal_value()
            .ok()?
            .filter(|next| !self.old.has(next) && !self.new.has(name))
    }

    /// The tokens that were swapped one for one before the name, where the annotations are.
    pub fn swaps_before_name(&self) -> impl Iterator<Item = (&CodeToken<'a>, &CodeToken<'a>)> {
        let name = self.old.before_name().len();
        self.hunks.iter().take_while(move |hunk| hunk.old.end <= name).filter_map(|hunk| self.swap_in(hunk))
    }

    /// Whether the new code throws or declares an exception of this name.
    pub fn now_throws(&self, name: &str) -> bool {
        self.new.thrown().contains(&name) || self.pair.new.throws.iter().any(|ty| ty.ends_with(name))
    }

    /// The old and the new return type, if they differ.
    pub fn result_change(&self) -> Option<(&'a str, &'a str)> {
        let [old, new] = [self.pair.old, self.pair.new].map(|member| member.declaration().result.as_deref());
        old.zip(new).filter(|(old, new)| old != new)
    }

    /// An old parameter and the new one with its name, role or place.
    pub fn parameter_change(&self, name: &str) -> Option<(&'a Parameter, Option<&'a Parameter>)> {
        let find = |member: Member<'a>, name: &str| member.declaration().parameters.iter().find(|p| p.name == name);
        let successor = self.parameters.gone.iter().find(|(gone, _)| gone == name).and_then(|(_, next)| next.as_ref());
        Some((find(self.pair.old, name)?, find(self.pair.new, successor.map_or(name, |next| &next.name))))
    }

    /// Each old parameter whose name or type changed, or that is gone.
    pub fn changed_parameters(&self) -> impl Iterator<Item = (&'a Parameter, Option<&'a Parameter>)> {
        let all = self.pair.old.parameters.iter().filter_map(|parameter| self.parameter_change(&parameter.name));
        all.filter(|&(old, new)| Some(old) != new)
    }
}
