//! A renamed member's old name in the prose of its file's other comments: "Calls `flushAll()` first."

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Break;
use crate::detect::{Fault, Rule};
use crate::java::{Member, Pair};
use crate::javadoc::{Edit, markup};
use crate::words;

/// Each fault, with the declaration whose comment has it.
pub fn check<'a>(pairs: &[Pair<'a>], breaks: &[Break]) -> Vec<(Member<'a>, Fault)> {
    let Some(file) = pairs.first().map(|pair| pair.new.file) else { return Vec::new() };
    // A constructor is renamed with its class.
    let is_constructor = |broken: &Break| {
        broken.successor.as_ref().is_some_and(|next| broken.owner.rsplit('.').next() == Some(&next.name))
    };
    // A bean's property keeps the name of its accessors.
    let is_property =
        |name: &str| ["get", "set"].iter().any(|verb| file.uses(&format!("{verb}{}", words::capitalize(name))));
    let is_lost = |broken: &&Break| !is_constructor(broken) && !file.uses(broken.name()) && !is_property(broken.name());
    let by_name = breaks.iter().filter(is_lost).into_group_map_by(|broken| broken.name());
    let sole_successor = |(old, overloads): (&'_ str, Vec<&Break>)| {
        let successors =
            overloads.iter().map(|broken| Some(&broken.successor.as_ref().filter(|_| broken.is_evident)?.name));
        Some((old.to_owned(), successors.into_iter().all_equal_value().ok()??.clone()))
    };
    let mut renamed: FxHashMap<_, _> = by_name.into_iter().filter_map(sole_successor).collect();
    // A key or a column may go on under the old name.
    if !renamed.is_empty() {
        file.code().filter_map(|token| token.strip_circumfix('"', '"')).for_each(|text| drop(renamed.remove(text)));
    }
    let is_affected = |pair: &&Pair| {
        let names_one = |doc: &str| markup::identifiers(doc).into_iter().any(|name| renamed.contains_key(&doc[name]));
        !renamed.is_empty() && pair.new.doc_text().is_some_and(names_one)
    };
    let faults = |&pair: &Pair<'a>| stale_names(pair, &renamed).into_iter().map(move |fault| (pair.new, fault));
    pairs.iter().filter(is_affected).flat_map(faults).collect()
}

fn stale_names(reader: Pair, renamed: &FxHashMap<String, String>) -> Vec<Fault> {
    let Some((before, comment)) = reader.old.comment().zip(reader.new.comment()) else { return Vec::new() };
    let parts = comment.parts.iter().enumerate();
    let mut faults = Vec::new();
    for (index, part) in parts.filter(|(_, part)| part.describes_behaviour() && before.parts.contains(part)) {
        let names = markup::identifiers(&part.text).into_iter().map(|name| &part.text[name]).unique();
        // The rules for a method's own name and parameters know those better.
        let is_own = |name: &&str| reader.old.name == *name || reader.old.parameters.iter().any(|p| p.name == *name);
        for (old, new) in names.filter(|name| !is_own(name)).filter_map(|name| renamed.get_key_value(name)) {
            let places = markup::member_mentions(&part.text, old, |word| reader.new.file.uses(word));
            let places = places.into_iter().filter(|place| place.start >= part.description_start());
            let edits = places.map(|place| Edit::replace(index, place, new)).collect_vec();
            if !edits.is_empty() {
                let fault = Fault::likely(Rule::StaleMention, format!("the text names `{old}`, which is now `{new}`"));
                faults.push(fault.suggesting(edits));
            }
        }
    }
    faults
}
