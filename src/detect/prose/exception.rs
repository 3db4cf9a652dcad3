//! A `@throws` tag for an unchecked exception whose `throw` statement is gone.

use itertools::Itertools;

use super::Clue;
use crate::diff::Hunk;
use crate::java::{CodeChange, CodeToken, Parameter, Role, Shape, erase};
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
    // A tag with several causes may be left with one.
    let dropping_the_tag = |clue: Clue| match prose.has("or") && !calls.is_empty() {
        true => clue.strong_if(true).beyond_an_edit(),
        false => Clue { repair: Some(String::new()), ..clue.strong_if(true).swap_if(true) },
    };
    let named = change.pair.new.parameters.iter().filter(|p| prose.says(&p.name)).collect_vec();
    if is_gone && name == "NullPointerException" && named.iter().copied().any(is_welcome) {
        return Some(if named.len() == 1 { dropping_the_tag(clue) } else { clue.strong_if(true).beyond_an_edit() });
    }
    // A call that is new may be the helper that throws it now.
    let falls_back = change.inserted().any(|token| token.text == "orElse");
    let old_body = is_gone.then(|| change.pair.old.body_code())?;
    let was_called = |call: &str| old_body.array_windows().any(|code| *code == [call, "("]);
    calls.iter().all(|call| was_called(call) || (falls_back && *call == "orElse")).then_some(())?;
    let checks =
        |call: &&str| ["assert", "check", "require", "valid", "notNull"].iter().any(|verb| call.starts_with(verb));
    let is_empty_instead = change.deleted().any(|token| token.text == "orElseThrow")
        && (falls_back || change.result_change().is_some_and(|(_, new)| Shape::of(new) == Shape::Optional))
        && !calls.iter().any(checks);
    Some(if is_empty_instead || (is_last_source && !is_implicit) { dropping_the_tag(clue) } else { clue })
}
