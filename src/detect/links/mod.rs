//! `{@link}` and `@see` references to members that were renamed, changed their signature, moved, or are gone.

mod accessors;
mod breaks;
pub mod classes;
pub mod imports;
pub mod mentions;
pub mod moves;
mod repair;
mod survivors;

use breaks::Signature;
pub use breaks::{Break, breaks};
use itertools::Itertools;
use moves::FindHome;
use repair::Link;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Fault;
use crate::java::{FindClass, Member};
use crate::javadoc::Comment;
use crate::javadoc::references::{self, Reference};

/// What references can no longer reach.
#[derive(Default)]
pub struct Lost {
    pub members: Vec<Break>,
    pub classes: Vec<classes::LostClass>,
}

/// Finds the references that some breaks affect.
pub struct Links<'a>(FxHashMap<&'a str, Vec<&'a Break>>);

impl<'a> Links<'a> {
    pub fn new(breaks: impl IntoIterator<Item = &'a Break>) -> Self {
        Self(breaks.into_iter().map(|broken| (broken.name(), broken)).into_group_map().into_iter().collect())
    }

    /// A quick test that rules out nearly every comment and file.
    pub fn may_affect(&self, text: &[u8]) -> bool {
        !self.0.is_empty()
            && references::members_in_file(text).iter().any(|(_, name)| self.0.contains_key(name.as_str()))
    }

    pub fn faults(&self, member: Member, comment: &Comment, classes: FindClass, homes: FindHome) -> Vec<Fault> {
        let mut faults = Vec::new();
        for (index, part) in comment.parts.iter().enumerate() {
            for reference in references::members(&part.text) {
                let name = &part.text[reference.name.clone()];
                let types = reference.parameters.clone().map(|list| split_types(&part.text[list]));
                let is_lost = |broken: &&&Break| {
                    let reaches = |signature: &Signature| signature.accepts(types.as_deref());
                    reaches(&broken.old)
                        && !broken.remaining.iter().any(reaches)
                        && !(reference.owner.is_empty() && broken.outer.iter().any(reaches))
                        && resolves(&reference, name, member, broken)
                        && !broken.has_a_twin(member.file, classes)
                };
                let lost: Vec<_> = self.0.get(name).into_iter().flatten().filter(is_lost).collect();
                let Some(broken) = lost.iter().min_by_key(|broken| broken.may_be_pulled_up) else { continue };
                let link = Link { reader: member, part: index, text: &part.text, reference };
                let fault = match broken.home(homes) {
                    Some(home) if home.is_above(broken, member.file, classes) => continue,
                    Some(home) => link.to_home(broken, &home).safe_if(home.is_evident && lost.len() == 1),
                    None if broken.may_be_pulled_up => continue,
                    None => {
                        let sure = lost.iter().filter(|other| !other.may_be_pulled_up);
                        let agreed = sure.map(|other| other.successor.as_ref().map(|next| &next.name)).all_equal();
                        link.to_successor(broken).safe_if(broken.is_evident && agreed)
                    }
                };
                faults.push(Fault { origin: broken.origin.clone(), ..fault });
            }
        }
        faults
    }
}

fn split_types(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let at_top_level = |c: char| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        c == ',' && depth == 0
    };
    list.split(at_top_level).filter(|ty| !ty.trim().is_empty()).collect()
}

/// Whether the reference, written on `member`, means the class that had the broken member.
fn resolves(reference: &Reference, name: &str, member: Member, broken: &Break) -> bool {
    let file = member.file;
    if reference.owner.is_empty() {
        // The search goes outwards, and stops at a class that has or may inherit a member of that name.
        let has_own = |class: Member| {
            file.declarations.iter().any(|other| other.parent == Some(class.index) && other.name == name)
        };
        let mut classes = member.ancestors().filter(|scope| scope.is_type());
        let found =
            classes.find(|&class| class.qualified_name() == broken.owner || has_own(class) || class.may_inherit());
        return found.is_some_and(|class| class.qualified_name() == broken.owner) && broken.is_at_home_in(file);
    }
    let qualified = format!("{}.{}", broken.package, broken.owner);
    let (first, rest) = split_first(&reference.owner);
    let local: FxHashSet<_> = file
        .declarations
        .iter()
        .filter(|class| class.is_type() && class.name == first)
        .map(|class| class.qualified_name())
        .collect();
    if !local.is_empty() {
        return local.len() == 1
            && local.iter().all(|class| format!("{class}{rest}") == broken.owner)
            && broken.is_at_home_in(file);
    }
    match file.import_of(first) {
        Some(import) => format!("{import}{rest}") == qualified,
        None => reference.owner == qualified || (file.sees_package(&broken.package) && reference.owner == broken.owner),
    }
}

/// `Map` and `.Entry`: only the first name of a path is looked up in the file's scope.
fn split_first(path: &str) -> (&str, &str) {
    path.split_at(path.find('.').unwrap_or(path.len()))
}
