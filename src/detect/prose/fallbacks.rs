//! Prose that gives the old value for "there is none", where the method now returns another.

use std::ops::Range;

use itertools::Itertools;

use super::nulls::{empty_value, is_empty, is_in_a_condition, throws_instead, without_alternative};
use super::{Clue, may_give_minus_one, speaks_of_result};
use crate::diff::Hunk;
use crate::java::{CodeChange, CodeToken, Kind, Role, Shape, TokenKind, erase};
use crate::javadoc::Prose;
use crate::propose::editor;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words;

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    [sentinel_result, constant_for_null, unwrapped_optional].iter().find_map(|find| find(change, prose))
}

/// Whether the words from here on are what the method returns in some case.
fn is_an_outcome(prose: &Prose, word: usize) -> bool {
    speaks_of_result(prose)
        && prose.follows(word, &["or", "return", "otherwise"])
        && !is_in_a_condition(prose, word)
        && !prose.has("unlike")
}

/// "or null if there is none", where that very `null` gave way to a constant.
fn constant_for_null(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let outcomes = prose.stems.iter().positions(|stem| stem == "null").filter(|&at| is_an_outcome(prose, at));
    let null = prose.spans[outcomes.exactly_one().ok()?].clone();
    let mut stand_ins = change.hunks.iter().filter_map(|hunk| stand_in(change, hunk));
    let now = stand_ins.all_equal_value().ok().filter(|_| !change.new.returns_null())?;
    let message = format!("the text promises `null`, but the method now returns `{}` in its place", now.code);
    let clue = Clue::new(Rule::StaleNull, "null-gone", message).strong_if(true).swap_if(true);
    let splice = Splice::new(editor::with_markup(prose.text(), null), now.markup);
    Some(clue.repaired(prose, [splice]))
}

#[derive(PartialEq)]
struct StandIn {
    code: String,
    markup: String,
}

/// The constant that a hunk puts for a returned `null`. An empty value has its own wording.
fn stand_in(change: &CodeChange, hunk: &Hunk) -> Option<StandIn> {
    let (member, new) = (change.pair.new, &change.new.tokens[hunk.new.clone()]);
    let is_returned_null = |token: &CodeToken| token.text == "null" && token.role == Role::Returned;
    let value = new.last().filter(|last| last.value().is_some_and(|value| !value.is_empty()) && !is_empty(last))?;
    let field = || member.file.members().find(|field| field.kind == Kind::Field && field.name == value.text);
    let code: String = new.iter().map(|token| token.text).collect();
    let (ty, markup) = match new {
        [class, dot, _] if dot.text == "." && class.text.starts_with(char::is_uppercase) => {
            (Some(class.text.to_owned()), format!("{{@link {}#{}}}", class.text, value.text))
        }
        [_] => match field().filter(|field| value.kind == TokenKind::Word && field.parent == member.parent) {
            Some(field) => (field.result.as_deref().map(erase), format!("{{@link #{code}}}")),
            None => (None, format!("{{@code {code}}}")),
        },
        _ => return None,
    };
    // As a call's argument, only a value of the result's own type is a default.
    let is_the_result = change.old.gives_null() || (ty.is_some() && ty == member.returns().map(erase));
    let is_compared = ["==", "!="].contains(&change.old.tokens[..hunk.old.start].last()?.text);
    let is_swapped = matches!(&change.old.tokens[hunk.old.clone()], [old] if is_returned_null(old));
    (is_swapped && is_the_result && !is_compared).then_some(StandIn { code, markup })
}

/// "or empty if there is none", where the result is no `Optional` now, nor anything else that can be empty.
fn unwrapped_optional(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let (old, new) = change.result_change()?;
    let may_be_empty = match Shape::of(new) {
        Shape::Number | Shape::Flag => false,
        Shape::Text => change.new.has("\"\"") || !(change.new.returns_null() || throws_instead(change)),
        Shape::Other => {
            new.contains('<')
                || change.new.tokens.iter().any(is_empty)
                || change.new.has_sequence(&["new", new, "(", ")"])
        }
        _ => true,
    };
    let (run, bytes) = empty_outcome(prose).filter(|_| Shape::of(old) == Shape::Optional && !may_be_empty)?;
    let message = format!("the text promises an empty result, but `{old}` is now `{new}`");
    let clue = Clue::new(Rule::StaleType, "result-shape", message).strong_if(true);
    Some(match change.new.returns_null() {
        true => clue.swap_if(true).repaired(prose, [Splice::new(bytes, "{@code null}")]),
        false => clue.repaired(prose, without_alternative(prose, run).filter(|_| throws_instead(change))),
    })
}

/// The words and the bytes of "empty", "an empty optional" or `Optional.empty()`.
fn empty_outcome(prose: &Prose) -> Option<(Range<usize>, Range<usize>)> {
    let phrases = ["an empty optional", "an empty result", "empty optional", "optional empty", "empty"];
    let mut runs = phrases.iter().flat_map(|phrase| prose.places_of(phrase));
    // "Blank or empty" describes a value.
    let is_whole = |run: &Range<usize>| match prose.stems.get(run.end) {
        Some(next) => ["if", "when", "for", "otherwise"].contains(&&**next),
        None => run.len() > 1,
    };
    let run = runs.find(|run| is_an_outcome(prose, run.start) && is_whole(run))?;
    let (text, bytes) = (prose.text(), prose.bytes(&run));
    let end = text.len() - text[bytes.end..].trim_prefix("()").len();
    Some((run, editor::with_markup(text, bytes.start..end)))
}

/// "or -1 if there is none", where that very statement now returns `null` or an empty optional.
fn sentinel_result(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let (at, _) = prose.text().match_indices("-1").exactly_one().ok()?;
    let is_gone = (change.old.has_sequence(&["return", "-1", ";"]) && !may_give_minus_one(&change.new))
        || change.result_change().is_some_and(|(old, new)| {
            [old, new].map(Shape::of) == [Shape::Number, Shape::Optional] && !change.new.has("-1")
        });
    (is_gone && speaks_of_result(prose) && prose.states("-1") && !prose.has("null")).then_some(())?;
    let (now, value) = match empty_value(change) {
        Some(value) => ("an empty value", format!("an empty {value}")),
        None if change.new.gives_null() && !change.old.gives_null() => ("`null`", "{@code null}".to_owned()),
        None => return None,
    };
    let message = format!("the text promises `-1`, but the method now returns {now} in its place");
    let splice = Splice::new(editor::with_markup(prose.text(), at..at + "-1".len()), value);
    let lead = words::split(&prose.text()[..splice.range.start]).pop();
    let clue = Clue::new(Rule::StaleNull, "null-new", message).strong_if(true).swap_if(true);
    // "A negative value (-1)" says it twice.
    let is_alternative = lead.is_some_and(|word| ["or", "return", "returns", "otherwise"].contains(&&*word));
    Some(if is_alternative { clue.repaired(prose, [splice]) } else { clue.beyond_an_edit() })
}
