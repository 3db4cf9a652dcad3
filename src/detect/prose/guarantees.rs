//! A guarantee that the code has dropped: a result that cannot be changed, a lock, a wait, or a case that is no error.

use std::ops::Range;

use itertools::Itertools;

use super::{Clue, may_give_minus_one, speaks_of_result};
use crate::diff::Hunk;
use crate::java::{CodeChange, Role, Shape, Side};
use crate::javadoc::Prose;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words;

const MUTABLE: &[&str] =
    &["ArrayList", "LinkedList", "HashSet", "LinkedHashSet", "TreeSet", "HashMap", "LinkedHashMap", "TreeMap"];
const READ_ONLY: &[&str] = &["unmodifiable", "immutable"];
const NOTHING_HAPPENS: &[&str] = &["does nothing", "do nothing", "no-op", "no effect", "silently"];

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let clue = read_only(change, prose)
        .or_else(|| frozen(change, prose))
        .or_else(|| exposed(change, prose))
        .or_else(|| copied(change, prose))
        .or_else(|| locked(change, prose))
        .or_else(|| awaited(change, prose))
        .or_else(|| tolerated(change, prose));
    clue.map(|clue| clue.strong_if(true))
}

/// The places of its words. In "a list of immutable rows", they end before the rows.
fn about_the_result(prose: &Prose) -> Range<usize> {
    0..prose.stems.iter().take_while(|&stem| stem != "of").count() * usize::from(speaks_of_result(prose))
}

fn read_only(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let at = about_the_result(prose).find(|&at| READ_ONLY.contains(&&*prose.stems[at]))?;
    let guards = |side: &Side| side.tokens.iter().any(|token| is_guard(token.text));
    let class = MUTABLE.iter().find(|class| change.new.has_sequence(&["return", "new", class]))?;
    if !guards(&change.old) || guards(&change.new) || change.new.has("->") || words::is_negated(prose.text()) {
        return None;
    }
    let said = &prose.stems[at];
    let mut splices = vec![Splice::new(prose.spans[at].clone(), words::capitalize_like(&said[2..], prose.word(at)))];
    if prose.stems.get(at + 1).is_some_and(|noun| noun == "view") {
        splices.push(Splice::new(prose.spans[at + 1].clone(), "copy"));
    }
    let message = format!("the text says \"{said}\", but the method now returns a new `{class}`");
    let clue = Clue::new(Rule::StaleBehaviour, "result-mutable", message).swap_if(true);
    Some(if prose.is_in_code(at) { clue } else { clue.repaired(prose, splices) })
}

/// The reverse: the caller was told that it may change the result.
fn frozen(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let at = about_the_result(prose).find(|&at| {
        prose.follows(at, &["mutable", "modifiable"])
            && ["copy", "view", "list", "set", "map", "collection"].contains(&&*prose.stems[at])
    })? - 1;
    let guard = change.inserted().find(|token| token.role == Role::Returned && is_guard(token.text))?;
    let was_mutable = MUTABLE.iter().any(|class| change.old.has_sequence(&["return", "new", class]));
    let message = format!("the text says \"{}\", but the result now comes from `{}`", prose.stems[at], guard.text);
    (was_mutable && !change.new.has("new") && !words::is_negated(prose.text()))
        .then(|| Clue::new(Rule::StaleBehaviour, "result-mutable", message).beyond_an_edit())
}

/// The method returns a new object where it returned its own.
fn copied(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let (old, new) = (change.pair.old, change.pair.new);
    let says_this = prose.part.tag() == Some("return")
        && prose.stems.first().is_some_and(|stem| stem == "this")
        && (prose.stems.len() <= 2 || prose.has("chaining"));
    let is_new = || change.new.has_sequence(&["return", "new"]) && old.returns_itself() && !new.returns_itself();
    let message = "the text promises `this`, but the method now returns a new object";
    (says_this && is_new() && !change.new.has("this"))
        .then(|| Clue::new(Rule::StaleBehaviour, "result-mutable", message.to_owned()).beyond_an_edit())
}

/// The method hands out the mutable collection that it used to copy or wrap.
fn exposed(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let is_promise = |at: &usize| match &*prose.stems[*at] {
        "copy" | "snapshot" => prose.follows(*at, &["a", "defensive", "shallow"]) && *at <= 3,
        stem => READ_ONLY.contains(&stem),
    };
    let said = &prose.stems[about_the_result(prose).find(is_promise)?];
    let member = change.pair.new;
    let (["{", "return", name, ";", "}"] | ["{", "return", "this", ".", name, ";", "}"]) = member.body_code()[..]
    else {
        return None;
    };
    let was_guarded =
        change.deleted().any(|token| is_guard(token.text) || MUTABLE.contains(&token.text) || token.text == "clone");
    (was_guarded && !words::is_negated(prose.text())).then_some(())?;
    // The guard may have moved to where the field is set.
    let code = member.file.code().collect_vec();
    let mut values = code.array_windows().filter(|[target, sign, _, _]| (*target, *sign) == (name, "=")).peekable();
    let is_mutable = match &**said {
        // Whatever the field holds, it is no copy; but nobody can tell that of one that never changes.
        "copy" | "snapshot" => !code.iter().any(|token| is_guard(token)),
        _ => values.peek().is_some() && values.all(|[_, _, new, class]| *new == "new" && MUTABLE.contains(class)),
    };
    let message = format!("the text says \"{said}\", but the method now returns the field `{name}` itself");
    is_mutable.then(|| Clue::new(Rule::StaleBehaviour, "result-mutable", message))
}

fn is_guard(name: &str) -> bool {
    ["unmodifiable", "Immutable", "toUnmodifiable", "copyOf"].iter().any(|start| name.starts_with(start))
}

/// Only the word itself counts: there are other ways to be thread-safe.
fn locked(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let is_said =
        ["method is synchronized", "method is {@code synchronized}"].iter().any(|it| prose.text().contains(it));
    let is_gone = change.old.has("synchronized") && !change.new.has("synchronized") && change.hunks.len() == 1;
    (is_said && is_gone).then(|| Clue::new(Rule::StaleBehaviour, "lock-gone", "it is no longer `synchronized`".into()))
}

/// The method hands out the future that it used to wait for.
fn awaited(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let (old, new) = change.result_change()?;
    let is_deferred = Shape::of(old) != Shape::Deferred && Shape::of(new) == Shape::Deferred;
    let waited = change.deleted().any(|token| ["join", "get", "block", "await"].contains(&token.text));
    let is_handed_off =
        waited || change.inserted().any(|token| token.text.ends_with("Async") || token.text == "submit");
    let phrases = ["blocks until", "blocking until", "waits until", "waits for", "synchronously"];
    // "The worker waits for a connection" goes on doing so.
    let is_own = |run: &Range<usize>| {
        run.start == 0
            || run.len() == 1
            || prose.word(run.start) == "blocking"
            || prose.follows(run.start, &["and", "then", "method", "call", "it"])
    };
    let said = phrases.iter().find(|phrase| prose.places_of(phrase).iter().any(is_own))?;
    let message = format!("the text says \"{said}\", but the method now returns a `{new}` without waiting");
    (is_deferred && is_handed_off && !words::is_negated(prose.text()))
        .then(|| Clue::new(Rule::StaleBehaviour, "lock-gone", message).beyond_an_edit())
}

/// The one `return -1;`, `return false;` or `return;` that the text tells of became a `throw`.
fn tolerated(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let said = |hunk: &Hunk| {
        let [old, new] = [&change.old.tokens[hunk.old.start..], &change.new.tokens[hunk.new.start..]];
        if (old.first()?.text, new.first()?.text) != ("return", "throw") {
            return None;
        }
        let statement: Vec<_> = old.iter().map(|token| token.text).take_while(|&text| text != ";").collect();
        let value = statement[1..].concat();
        let is_said = match &*value {
            "" => NOTHING_HAPPENS.iter().any(|phrase| prose.text().to_lowercase().contains(phrase)),
            "-1" | "false" => speaks_of_result(prose) && prose.states(&value),
            _ => false,
        };
        // `return found;` may give the same value.
        let returns = change.new.tokens.iter().filter(|token| token.text == "return").count();
        let is_only_way = match &*value {
            "false" => returns == 1 && change.new.has_sequence(&["return", "true", ";"]),
            "-1" => !may_give_minus_one(&change.new),
            _ => true,
        };
        let is_gone = !change.new.has_sequence(&[&statement[..], &[";"]].concat());
        (is_said && is_gone && is_only_way && !prose.has("throw")).then(|| format!("return {value}"))
    };
    let statement = change.hunks.iter().find_map(said)?;
    let message = format!("the text tells of `{};`, where the method now throws", statement.trim_end());
    Some(Clue::new(Rule::StaleBehaviour, "now-throws", message))
}
