//! Prose that calls the method a stub, where it has come to do its work.

use super::Clue;
use crate::java::{CodeChange, Role};
use crate::javadoc::Prose;
use crate::rule::Rule;

const REFUSALS: &[&str] =
    &["not supported", "not yet supported", "not implemented", "not yet implemented", "always throws"];
const IDLENESS: &[&str] = &["does nothing", "no-op"];

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let (new, old) = (&change.new, change.pair.old);
    let mut body = old.code().skip(old.body.start.checked_sub(old.tokens.start)? + 1);
    // With a branch, or with the parent's code, the text may still hold for some calls.
    let phrases = match body.next()? {
        "}" if !new.has("if") => IDLENESS,
        "throw" if !new.has("throw") => REFUSALS,
        _ => return None,
    };
    let works = !new.has("super") && new.tokens.iter().any(|token| matches!(token.role, Role::Body | Role::Returned));
    let is_qualified = ["if", "when", "unless", "instead"].iter().any(|stem| prose.has(stem));
    let said = phrases.iter().find(|phrase| prose.says(phrase)).filter(|_| works && !is_qualified)?;
    let message = format!("the text says \"{said}\", but the method is no longer a stub");
    Some(Clue::new(Rule::StaleBehaviour, "lock-gone", message).strong_if(true).beyond_an_edit())
}
