//! Prose that says whether a parameter may be zero, where its guard has come to say the opposite.

use itertools::Itertools;

use super::Clue;
use crate::java::{CodeChange, Side};
use crate::javadoc::Prose;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words;

/// For a tag, its words where zero is refused, and where it is taken. The first of each kind is the one to write.
const WORDINGS: &[(&str, &[&str], &[&str])] = &[
    (
        "param",
        &["must be positive", "must be greater than zero", "must be greater than 0"],
        &["must not be negative", "must be non-negative", "cannot be negative"],
    ),
    ("throws", &["is zero or negative", "is negative or zero", "is not positive"], &["is negative"]),
];

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let (_, refusing, taking) = WORDINGS.iter().find(|(tag, ..)| prose.part.tag() == Some(tag))?;
    let names = change.pair.new.parameters.iter().map(|parameter| parameter.name.as_str());
    let is_topic = |name: &&str| match prose.part.tag() {
        Some("param") => prose.part.argument() == Some(name),
        _ => prose.says(name),
    };
    let name = names.filter(is_topic).exactly_one().ok()?;
    let (refused, refuses) = (refuses_zero(&change.old, name)?, refuses_zero(&change.new, name)?);
    let (stale, right) = if refuses { (taking, refusing) } else { (refusing, taking) };
    let said = |phrases: &[&str]| phrases.iter().find_map(|phrase| prose.places_of(phrase).pop());
    (refused != refuses).then_some(())?;
    let clue = |message| Clue::new(Rule::StaleValue, "value-small", message).strong_if(true);
    let gives_it_a_meaning = prose.stems.array_windows().any(|[zero, verb]| {
        ["zero", "0"].contains(&&**zero) && ["disable", "mean", "turn", "for", "to"].contains(&&**verb)
    });
    if refuses && gives_it_a_meaning && prose.part.tag() == Some("param") && !prose.has("from") && !prose.has("than") {
        return Some(
            clue(format!("zero is now refused for `{name}`, but the text gives it a meaning")).beyond_an_edit(),
        );
    }
    let run = said(stale).filter(|run| said(right).is_none_or(|other| other.end < run.end))?;
    let (bytes, verb) = (prose.bytes(&run), if refuses { "refused" } else { "taken" });
    let message = format!("zero is now {verb} for `{name}`, but the text says \"{}\"", &prose.text()[bytes.clone()]);
    let splice = Splice::new(bytes, words::capitalize_like(right[0], prose.word(run.start)));
    Some(clue(message).repaired(prose, [splice]))
}

/// By the one comparison of the name, if that guards a `throw` or is a precondition.
fn refuses_zero(side: &Side, name: &str) -> Option<bool> {
    let code = side.tokens.iter().map(|token| token.text).collect_vec();
    let compares = |[left, sign]: &[&str; 2]| *left == name && ["<", "<=", "==", ">", ">="].contains(sign);
    let at = code.array_windows().positions(compares).exactly_one().ok()?;
    match code[at.checked_sub(2)?..] {
        ["if", "(", _, sign, bound, ")", "throw", ..] | ["if", "(", _, sign, bound, ")", "{", "throw", ..] => {
            match (sign, bound) {
                ("<=", "0") | ("<", "1") => Some(true),
                ("<", "0") => Some(false),
                _ => None,
            }
        }
        ["checkArgument" | "isTrue", "(", _, sign, bound, "," | ")", ..] => match (sign, bound) {
            (">", "0") | (">=", "1") => Some(true),
            (">=", "0") => Some(false),
            _ => None,
        },
        _ => None,
    }
}
