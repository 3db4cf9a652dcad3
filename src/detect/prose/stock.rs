//! Javadoc's stock phrases, each with the change to the code that plainly makes it false.

use super::Clue;
use crate::java::{CodeChange, Member, Side};
use crate::javadoc::Prose;
use crate::rule::Rule;

/// The wordings, what the code does now, and the test for that.
type Stock = (&'static [&'static str], &'static str, fn(&CodeChange) -> bool);

const STOCK: &[Stock] = &[
    (&["default charset", "default encoding"], "now names a charset", |change| {
        names_one(change, "defaultCharset", "StandardCharsets")
    }),
    (&["default locale"], "now names a locale", |change| names_one(change, "getDefault", "Locale")),
    (&["default time zone", "default timezone"], "now names a zone", |change| {
        names_one(change, "systemDefault", "UTC")
    }),
    (&["may override", "can override", "should override"], "is now `final`", |change| {
        is_final(change.pair.new) && !is_final(change.pair.old)
    }),
    (&["default implementation"], "is now abstract", |change| {
        change.pair.new.body.is_empty() && !change.pair.old.body.is_empty() && !change.new.has("native")
    }),
    (&["defaults to", "default is"], "no longer has a default", |change| {
        has_default(&change.old) && !has_default(&change.new)
    }),
    (&["default implementation throws"], "no longer throws", |change| {
        change.pair.old.body_code().get(1) == Some(&"throw")
            && !change.new.has("throw")
            && change.new.tokens.iter().all(|token| !token.text.to_lowercase().contains("unsupported"))
    }),
    (&["is not closed", "does not close"], "now closes it", |change| {
        closes_a_parameter(change, &change.new) && !closes_a_parameter(change, &change.old)
    }),
    (&["and closes the"], "now leaves it open", |change| {
        closes_a_parameter(change, &change.old)
            && change.inserted().next().is_none()
            && !closes_a_parameter(change, &change.new)
    }),
];

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    STOCK.iter().find_map(|(phrases, now, is_so)| {
        let said = phrases.iter().find(|phrase| prose.says(phrase)).filter(|_| is_so(change))?;
        let message = format!("the text says \"{said}\", but the method {now}");
        Some(Clue::new(Rule::StaleBehaviour, "lock-gone", message).strong_if(true).beyond_an_edit())
    })
}

/// The call for the platform's default gave way to a constant.
fn names_one(change: &CodeChange, call: &str, owner: &str) -> bool {
    change.old.has(call)
        && !change.new.has(call)
        && change.new.has(owner)
        && change.inserted().any(|token| token.value().is_some())
}

fn is_final(member: Member) -> bool {
    member.code().take(member.name_token.saturating_sub(member.tokens.start)).any(|token| token == "final")
}

/// As an annotation's element does.
fn has_default(side: &Side) -> bool {
    side.has_sequence(&["(", ")", "default"])
}

/// With more than one parameter that could be closed, the text may be about another.
fn closes_a_parameter(change: &CodeChange, side: &Side) -> bool {
    let is_closeable = |ty: &str| ["Stream", "Reader", "Writer", "Channel"].iter().any(|end| ty.ends_with(end));
    let [name] =
        change.pair.new.parameters.iter().filter(|p| is_closeable(&p.ty)).map(|p| &*p.name).collect::<Vec<_>>()[..]
    else {
        return false;
    };
    side.has_sequence(&[name, ".", "close"]) || side.has_sequence(&["try", "(", name, ")"])
}
