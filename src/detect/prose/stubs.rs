//! Prose that calls the method a stub, where it has come to do its work.

use std::ops::Range;

use super::Clue;
use crate::java::{CodeChange, Kind, Role, Side};
use crate::javadoc::Prose;
use crate::rule::Rule;

const REFUSALS: &[&str] =
    &["not supported", "not yet supported", "not implemented", "not yet implemented", "always throws"];
const IDLENESS: &[&str] = &["does nothing", "no-op"];
/// The words that may lead up to such a phrase where it is about the method itself.
const ITSELF: &[&str] =
    &["this", "the", "default", "method", "operation", "implementation", "is", "a", "currently", "by"];
/// A stub may log, check its arguments, or refuse in another way.
const IDLE_CALLS: &[&str] = &["log", "require", "check", "assert", "unsupported"];

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let (new, old) = (&change.new, change.pair.old);
    let mut body = old.code().skip(old.body.start.checked_sub(old.tokens.start)? + 1);
    // With a branch, the text may still hold for some calls.
    let phrases = match body.next().filter(|_| old.kind == Kind::Method && prose.part.tag().is_none())? {
        "}" if !new.has("if") => IDLENESS,
        "throw" if !new.has("throw") => REFUSALS,
        _ => return None,
    };
    let is_about_it = |run: &Range<usize>| prose.stems[..run.start].iter().all(|stem| ITSELF.contains(&&**stem));
    let is_qualified = ["if", "when", "unless", "instead"].iter().any(|stem| prose.has(stem));
    let said = phrases.iter().find(|phrase| prose.places_of(phrase).iter().any(is_about_it))?;
    let message = format!("the text says \"{said}\", but the method is no longer a stub");
    (works(new) && !is_qualified)
        .then(|| Clue::new(Rule::StaleBehaviour, "lock-gone", message).strong_if(true).beyond_an_edit())
}

fn works(side: &Side) -> bool {
    let in_body = side.tokens.iter().filter(|token| matches!(token.role, Role::Body | Role::Returned));
    let is_idle = |name: &str| IDLE_CALLS.iter().any(|start| name.to_lowercase().starts_with(start));
    !side.has("super")
        && !in_body.clone().any(|token| is_idle(token.text))
        && in_body.clone().any(|token| token.value().is_none() && token.text != "null")
}
