//! Javadoc's stock phrases, each with the change to the code that plainly makes it false.

use itertools::Itertools;

use super::Clue;
use crate::java::{CodeChange, Member, Side};
use crate::javadoc::Prose;
use crate::rule::Rule;

/// The wordings, what the method does now, and the test for that.
type Stock = (&'static [&'static str], &'static str, fn(&CodeChange) -> bool);

const STOCK: &[Stock] = &[
    (&["default charset", "default encoding"], "now names a charset", |it| {
        names_one(it, "defaultCharset", "StandardCharsets")
    }),
    (&["default locale"], "now names a locale", |it| names_one(it, "getDefault", "Locale")),
    (&["default time zone", "default timezone"], "now names a zone", |it| names_one(it, "systemDefault", "ZoneOffset")),
    (&["override this method", "subclasses may override", "subclasses can override"], "is now `final`", became_final),
    (&["default implementation"], "is now abstract", became_abstract),
    (&["defaults to", "default is"], "no longer has a default", |it| it.old.has_default() && !it.new.has_default()),
    (&["is not closed", "does not close"], "now closes it", |it| closes(it, &it.new) && !mentions_closing(&it.old)),
    (&["and closes the"], "now leaves it open", |it| {
        closes(it, &it.old) && !mentions_closing(&it.new) && it.inserted().next().is_none()
    }),
];

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let mut happened = STOCK.iter().filter(|(.., is_so)| is_so(change));
    let (said, now) =
        happened.find_map(|(phrases, now, _)| Some((phrases.iter().find(|phrase| prose.says(phrase))?, now)))?;
    let is_qualified = ["unless", "instead"].iter().any(|stem| prose.has(stem))
        || prose.says("a default implementation")
        || (said.contains("override") && prose.text().contains('#'));
    let message = format!("the text says \"{said}\", but the method {now}");
    (!is_qualified).then(|| Clue::new(Rule::StaleBehaviour, "lock-gone", message).strong_if(true).beyond_an_edit())
}

/// The call for the platform's default gave way to one of the owner's constants.
fn names_one(change: &CodeChange, call: &str, owner: &str) -> bool {
    let mut constants = change.inserted().filter(|token| token.value().is_some());
    change.old.has(call)
        && !change.new.has(call)
        && constants.any(|constant| change.new.has_sequence(&[owner, ".", constant.text]))
}

fn became_final(change: &CodeChange) -> bool {
    let is_final =
        |member: Member| member.code().take(member.name_token.saturating_sub(member.tokens.start)).contains("final");
    is_final(change.pair.new) && !is_final(change.pair.old)
}

fn became_abstract(change: &CodeChange) -> bool {
    change.pair.new.body.is_empty() && !change.pair.old.body.is_empty() && !change.new.has("native")
}

/// Whether it closes the one parameter that can be closed; with several, the text may be about another.
fn closes(change: &CodeChange, side: &Side) -> bool {
    let is_closeable = |ty: &str| ["Stream", "Reader", "Writer", "Channel"].iter().any(|end| ty.ends_with(end));
    change.pair.new.parameters.iter().filter(|p| is_closeable(&p.ty)).exactly_one().is_ok_and(|stream| {
        side.has_sequence(&[&stream.name, ".", "close"]) || side.has_sequence(&["try", "(", &stream.name, ")"])
    })
}

/// A wrapper or a helper may do the closing.
fn mentions_closing(side: &Side) -> bool {
    side.has_sequence(&["try", "("]) || side.tokens.iter().any(|token| token.text.starts_with("close"))
}
