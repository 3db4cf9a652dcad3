//! `{@link}` and `@see` references to members that were renamed, changed their signature, or are gone.

mod accessors;
mod breaks;
pub mod classes;
pub mod mentions;

pub use breaks::{Break, breaks};
use breaks::{Signature, is_spelled};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fault, Rule};
use crate::java::{FindClass, JavaFile, Member, simple_name};
use crate::javadoc::references::{self, Reference};
use crate::javadoc::{Comment, Edit, markdown, markup};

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

    pub fn faults(&self, member: Member, comment: &Comment, classes: FindClass) -> Vec<Fault> {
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
                if let Some(broken) = lost.first() {
                    let agreed = lost.iter().map(|other| other.successor.as_ref().map(|next| &next.name)).all_equal();
                    let fault = fault(broken, member.file, (index, &part.text), &reference);
                    faults.push(Fault { origin: broken.origin.clone(), ..fault.safe_if(broken.is_evident && agreed) });
                }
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

fn fault(broken: &Break, file: &JavaFile, (part, text): (usize, &str), reference: &Reference) -> Fault {
    let verdict = if broken.is_certain { Fault::certain } else { Fault::likely };
    let written = &text[reference.range.clone()];
    let Some(successor) = &broken.successor else {
        let fault = verdict(Rule::LinkBroken, format!("`{written}` refers to a member that is gone"));
        let is_whole_tag = text.starts_with("@see ") && reference.range.start == "@see ".len();
        return fault.suggesting(is_whole_tag.then_some(Edit::Remove { part }));
    };
    let list = reference.parameters.clone().zip(successor.parameters.as_ref());
    let list = list.map(|(list, parameters)| format!("({})", respell(&text[list], parameters, broken, file)));
    let target = format!("{}{}", successor.name, list.unwrap_or_default());
    let target = if text[..reference.range.start].ends_with('[') { markdown::escaped(&target) } else { target };
    let in_label = markup::identifiers(&text[reference.label.clone()]).into_iter();
    let in_label = in_label.map(|word| reference.label.start + word.start..reference.label.start + word.end);
    let echoes = in_label.filter(|word| {
        text[word.clone()] == broken.old.name
            && (text[reference.label.clone()].trim() == broken.old.name
                || crate::words::looks_like_code(&broken.old.name)
                || text[word.end..].starts_with('('))
    });
    // A label that repeats the signature is replaced whole.
    let label = text[reference.label.clone()].trim_start();
    let repeats_it = reference.parameters.is_some() && label == &text[reference.name.start..reference.range.end];
    let edits = match repeats_it {
        true => vec![Edit::replace(part, reference.label.end - label.len()..reference.label.end, &target)],
        false => echoes.map(|word| Edit::replace(part, word, &successor.name)).collect(),
    };
    let fate =
        if broken.is_evident { format!("now `{target}`") } else { format!("gone; `{target}` has taken its place") };
    verdict(Rule::LinkBroken, format!("`{written}` refers to a member that is {fate}")).suggesting(
        edits.into_iter().chain([Edit::replace(part, reference.name.start..reference.range.end, target.clone())]),
    )
}

/// The new parameter list in the old one's style, keeping the spelling of each type that stays.
fn respell(old: &str, parameters: &[[String; 2]], broken: &Break, file: &JavaFile) -> String {
    let mut written = split_types(old);
    let is_qualified = |ty: &&str| ty.trim().starts_with(char::is_lowercase) && ty.trim_end_matches('.').contains('.');
    let qualifies = written.iter().any(is_qualified);
    let spell = |spellings: &[String; 2]| match written.iter().position(|ty| is_spelled(spellings, ty)) {
        Some(at) => written.remove(at).trim().to_owned(),
        None => {
            let ty = &spellings[0];
            let base = ty.trim_end_matches(['[', ']', '.']);
            let import = broken.imports.iter().find(|import| simple_name(import) == base);
            let missing = import.filter(|import| {
                qualifies || (!file.imports.contains(import) && **import != format!("{}.{base}", file.package))
            });
            missing.map_or_else(|| ty.clone(), |import| format!("{import}{}", &ty[base.len()..]))
        }
    };
    parameters.iter().map(spell).join(if old.contains(',') && !old.contains(", ") { "," } else { ", " })
}
