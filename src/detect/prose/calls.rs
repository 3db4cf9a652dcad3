//! Prose that tells what a well-known call does, where the method's one change is to make another.

use itertools::Itertools;

use super::{Clue, speaks_of_result};
use crate::java::{CodeChange, Role};
use crate::javadoc::Prose;
use crate::propose::editor;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words;

/// Calls that can stand for each other, each with the words that describe it.
const FAMILIES: &[&[(&str, &str)]] = &[
    &[("anyMatch", "any"), ("allMatch", "all"), ("noneMatch", "none")],
    &[("equals", "case sensitive"), ("equalsIgnoreCase", "case insensitive")],
    &[("equals", "considering case"), ("equalsIgnoreCase", "ignoring case")],
    &[("compareTo", "considering case"), ("compareToIgnoreCase", "ignoring case")],
    &[("compareTo", "case sensitive"), ("compareToIgnoreCase", "case insensitive")],
    &[("indexOf", "first occurrence"), ("lastIndexOf", "last occurrence")],
    &[("startsWith", "starts with"), ("endsWith", "ends with")],
    &[
        ("trace", "trace level"),
        ("debug", "debug level"),
        ("info", "info level"),
        ("warn", "warn level"),
        ("error", "error level"),
    ],
];

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let hunk = change.hunks.iter().exactly_one().ok()?;
    let (old, new) = change.swap_in(hunk)?;
    if change.new.has(old.text) || change.new.tokens.get(hunk.new.end)?.text != "(" || old.role == Role::Name {
        return None;
    }
    let in_family = |family: &&[(&str, &'static str)]| {
        let phrase = |name: &str| family.iter().find(|(call, _)| *call == name).map(|(_, phrase)| *phrase);
        phrase(old.text).filter(|was| prose.says(was)).zip(phrase(new.text))
    };
    // `toMillis` and `toNanos`
    let in_units = || {
        let (was, is) = words::unit(old.text).zip(words::unit(new.text))?;
        let is_result = old.role == Role::Returned && speaks_of_result(prose) && old.text.starts_with("to");
        (is_result && was != is && was.quantity == is.quantity).then(|| (was.name(), is.name()))
    };
    let (was, is) = FAMILIES.iter().find_map(in_family).or_else(in_units)?;
    let (lost, gained) = (words::stems(was), words::stems(is));
    let run = prose.find(&lost).into_iter().exactly_one().ok().filter(|_| prose.find(&gained).is_empty())?;
    let said = &prose.text()[prose.bytes(&run)];
    let message = format!("`{}` is now `{}`, but the text still says \"{said}\"", old.text, new.text);
    let clue = Clue::new(Rule::StaleValue, "call-swapped", message).strong_if(true);
    // "Any" becomes "all" only with other verbs, and after "not" means something else.
    if old.text.ends_with("Match") {
        return prose.follows(run.start, &["if", "whether"]).then(|| clue.swap_if(false).beyond_an_edit());
    }
    let at = lost.iter().zip(&gained).position(|(a, b)| a != b)?;
    let word = run.start + at;
    let is_shouted = !prose.word(word).contains(char::is_lowercase);
    let splices = if is_shouted && old.text == lost[at] {
        vec![Splice::new(prose.spans[word].clone(), gained[at].to_uppercase())]
    } else {
        editor::replace(prose, &(word..word + 1), &lost[at], &gained[at])
    };
    Some(clue.repaired(prose, splices))
}
