//! A renamed or removed member's name in the prose and the examples of its file's comments: "Calls `flushAll()` first."

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Break;
use crate::detect::{Fault, Rule};
use crate::java::{JavaFile, Member, Pair, erase, simple_name};
use crate::javadoc::{Edit, markup, mentions};
use crate::text::is_identifier_char;
use crate::words;

struct Renamed {
    /// Absent where the member is gone.
    name: Option<String>,
    /// The simple names of the classes that have it.
    owners: Vec<String>,
}

/// Each fault, with the declaration whose comment has it.
pub fn check<'a>(pairs: &[Pair<'a>], breaks: &[Break]) -> Vec<(Member<'a>, Fault)> {
    let Some(file) = pairs.first().map(|pair| pair.new.file) else { return Vec::new() };
    // A constructor is renamed with its class.
    let is_constructor =
        |broken: &Break| broken.successor.as_ref().is_some_and(|next| simple_name(&broken.owner) == next.name);
    // A bean's property keeps the name of its accessors.
    let is_property =
        |name: &str| ["get", "set"].iter().any(|verb| file.uses(&format!("{verb}{}", words::capitalize(name))));
    let is_lost = |broken: &&Break| {
        !broken.may_be_pulled_up && !is_constructor(broken) && !file.uses(broken.name()) && !is_property(broken.name())
    };
    let by_name = breaks.iter().filter(is_lost).into_group_map_by(|broken| broken.name());
    let sole_successor = |(old, overloads): (&'_ str, Vec<&Break>)| {
        let fate = |broken: &&Break| match &broken.successor {
            Some(next) => broken.is_evident.then(|| Some(next.name.clone())),
            None => broken.is_certain.then_some(None),
        };
        let name = overloads.iter().map(fate).all_equal_value().ok()??;
        let owners = overloads.iter().map(|broken| simple_name(&broken.owner)).map_into().collect();
        Some((old.to_owned(), Renamed { name, owners }))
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

fn stale_names(reader: Pair, renamed: &FxHashMap<String, Renamed>) -> Vec<Fault> {
    let Some((before, comment)) = reader.old.comment().zip(reader.new.comment()) else { return Vec::new() };
    let (file, mut faults) = (reader.new.file, Vec::new());
    for (index, part) in comment.parts.iter().enumerate().filter(|(_, part)| before.parts.contains(part)) {
        let names = markup::identifiers(&part.text).into_iter().map(|name| &part.text[name]).unique();
        for (old, Renamed { name: new, owners }) in names.filter_map(|name| renamed.get_key_value(name)) {
            // The rules for a method's own name and parameters know those better.
            let is_own = reader.old.name == *old || reader.old.parameters.iter().any(|p| p.name == *old);
            let mut places =
                if is_own && part.describes_behaviour() { Vec::new() } else { calls(&part.text, old, owners, file) };
            if !is_own && part.describes_behaviour() {
                places.extend(mentions::of_member(&part.text, old, |word| file.uses(word)));
            }
            if new.is_none() && part.describes_behaviour() {
                places.extend(among_constants(&part.text, old, file));
            }
            places.retain(|place| place.start >= part.description_start());
            let fault =
                |fate: &str| Fault::likely(Rule::StaleMention, format!("the text names `{old}`, which is {fate}"));
            faults.extend((!places.is_empty()).then(|| {
                match new {
                    Some(new) => fault(&format!("now `{new}`"))
                        .suggesting(places.into_iter().map(|place| Edit::replace(index, place, new))),
                    None => Fault { part: Some(index), ..fault("gone") },
                }
            }));
        }
    }
    faults
}

/// Where an example calls the method on what is surely one of its `owners`: `Client.builder().retries(3)`.
fn calls(text: &str, name: &str, owners: &[String], file: &JavaFile) -> Vec<Range<usize>> {
    let is_on_an_owner = |before: &str| {
        let before = before.strip_suffix('.')?.trim_end();
        let mut depth = 0;
        let receiver = before.trim_end_matches(|c| {
            depth += i32::from(c == ')') - i32::from(c == '(');
            depth > 0 || c == '('
        });
        let word = receiver.rsplit(|c| !is_identifier_char(c)).next()?;
        let results =
            file.members().filter(|member| member.name == word).filter_map(|member| member.returns().map(erase));
        let results = results.filter(|_| receiver.len() < before.len()).collect_vec();
        let is_it = |owner: &String| {
            owner.eq_ignore_ascii_case(word) || results.contains(owner) || text.contains(&format!("{owner} {word} ="))
        };
        owners.iter().any(is_it).then_some(())
    };
    let is_call = |place: &Range<usize>| {
        text[place.clone()] == *name
            && text[place.end..].starts_with('(')
            && is_on_an_owner(&text[..place.start]).is_some()
    };
    markup::identifiers(text).into_iter().filter(is_call).collect()
}

/// A short name in capitals is a constant, and no acronym, where the text lists others of its file.
fn among_constants(text: &str, name: &str, file: &JavaFile) -> Option<Range<usize>> {
    let is_constant = |word: &str| word.len() > 2 && !word.contains(char::is_lowercase);
    let names = markup::identifiers(text).into_iter().filter(|place| !text[..place.start].ends_with(['#', '.']));
    let (own, others): (Vec<_>, Vec<_>) =
        names.filter(|place| is_constant(&text[place.clone()])).partition(|place| text[place.clone()] == *name);
    let is_listed =
        |member: Member| member.is_enum_constant() && others.iter().any(|at| text[at.clone()] == member.name);
    own.into_iter().next().filter(|_| file.members().any(is_listed))
}
