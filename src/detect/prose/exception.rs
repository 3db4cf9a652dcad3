//! A `@throws` tag for an unchecked exception whose `throw` statement is gone.

use itertools::Itertools;

use super::Clue;
use crate::diff::Hunk;
use crate::java::{CodeChange, CodeToken, Parameter, Role, erase};
use crate::javadoc::Prose;
use crate::rule::Rule;

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let name = prose.part.argument().filter(|_| prose.part.tag() == Some("throws")).map(erase)?;
    let is_gone = change.old.thrown().contains(&name.as_str())
        && !change.new.has(&name)
        && change.new.thrown().len() < change.old.thrown().len();
    let is_call = |pair: &&[CodeToken]| {
        // In `throw invalid(n)`, a factory makes the exception.
        let is_factory = pair[0].role == Role::Exception && pair[0].text.starts_with(char::is_lowercase);
        pair[1].text == "("
            && (matches!(pair[0].role, Role::Body | Role::Returned)
                || is_factory
                || ["this", "super"].contains(&pair[0].text))
    };
    let calls: Vec<_> = change.new.tokens.windows(2).filter(is_call).map(|pair| pair[0].text).collect();
    // The JVM throws these without a statement or a call.
    let is_implicit = ["NullPointer", "OutOfBounds", "Arithmetic", "ClassCast", "NegativeArray"]
        .iter()
        .any(|kind| name.contains(kind));
    let clue = Clue::new(Rule::StaleBehaviour, "throw-gone", format!("the method no longer throws `{name}` itself"));
    let returns_instead = |hunk: &Hunk| {
        change.old.tokens[hunk.old.clone()].iter().any(|token| token.text == name)
            && matches!(change.new.tokens[hunk.new.clone()], [keyword, _] if keyword.text == "return")
    };
    let is_last_source =
        (calls.is_empty() && !change.pair.new.body.is_empty()) || change.hunks.iter().any(returns_instead);
    // The parameter that the tag is about may be `null` now.
    let is_welcome = |parameter: &Parameter| {
        let is_handled = ["==", "!="].iter().any(|test| change.new.has_sequence(&[&parameter.name, test, "null"]));
        // A call on that branch may be a helper that throws.
        let branch = change.new.find_sequence(&[&parameter.name, "==", "null", ")"]);
        let branch =
            branch.into_iter().flat_map(|at| &change.new.tokens[at + 4..]).skip_while(|token| token.text == "{");
        let may_throw = change.new.has("throw") || branch.map(|token| token.text).nth(1) == Some("(");
        change.old.takes_null(&parameter.name) == Some(false)
            && change.new.takes_null(&parameter.name).unwrap_or(is_handled && !may_throw)
    };
    let named = change.pair.new.parameters.iter().filter(|p| prose.says(&p.name));
    if is_gone && name == "NullPointerException" && named.exactly_one().is_ok_and(is_welcome) {
        return Some(clue.strong_if(true));
    }
    // A call that is new may be the helper that throws it now.
    (is_gone && calls.iter().all(|call| change.old.has(call) || *call == "orElse")).then_some(())?;
    let was_only_for_absence =
        change.old.has("orElseThrow") && !change.new.has("orElseThrow") && !change.old.has("throw");
    Some(match was_only_for_absence && (change.result_change().is_some() || change.new.has("orElse")) {
        true => Clue { repair: Some(String::new()), ..clue.strong_if(true).swap_if(true) },
        false => clue.strong_if(is_last_source && !is_implicit),
    })
}
