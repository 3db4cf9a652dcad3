//! The members of a file that may stand for one that it lost.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::java::{JavaFile, Kind, Member, Pair, erase};
use crate::words;

/// Of a file's new methods, this many are searched for one that stands for a lost member.
const MAX_FRESH: usize = 200;

pub(super) struct Survivors<'a> {
    /// The methods whose name the old file did not have.
    fresh: Vec<Member<'a>>,
    /// The indexes of the classes that declare a constructor.
    pub constructed: FxHashSet<usize>,
}

impl<'a> Survivors<'a> {
    pub fn new(old: &JavaFile, new: &'a JavaFile) -> Self {
        let fresh = new.members().filter(|member| member.kind == Kind::Method && !old.uses(&member.name));
        let constructed = new.members().filter(|member| member.kind == Kind::Constructor).filter_map(|it| it.parent);
        Self { fresh: fresh.take(MAX_FRESH).collect(), constructed: constructed.collect() }
    }

    fn fresh_in(&self, class: Member) -> impl Iterator<Item = Member<'a>> {
        self.fresh.iter().copied().filter(move |method| method.parent == Some(class.index))
    }

    /// The new factory that stands for a constructor, or the new getter for a variable.
    pub fn front_door(&self, class: Member, hidden: Member) -> Option<Member<'a>> {
        let is_static = |member: Member| member.code().take_while(|&token| token != member.name).contains(&"static");
        let stands_for_it = |method: &Member| match hidden.kind {
            Kind::Field => method.name == format!("get{}", words::capitalize(&hidden.name)) && !is_static(hidden),
            Kind::Constructor => method.returns().is_some_and(|ty| erase(ty) == class.name) && is_static(*method),
            _ => false,
        };
        let fits = |method: &Member| {
            method.visibility >= hidden.visibility && method.erased_parameters() == hidden.erased_parameters()
        };
        self.fresh_in(class).filter(stands_for_it).filter(fits).exactly_one().ok()
    }

    /// Whether a method's code changed, and a new one is named after it.
    pub fn is_split(&self, pair @ Pair { old, .. }: Pair, class: Member) -> bool {
        let is_named_after_it =
            |other: Member| words::split(&old.name).iter().all(|word| words::split(&other.name).contains(word));
        !pair.has_same_body() && self.fresh_in(class).any(is_named_after_it)
    }
}
