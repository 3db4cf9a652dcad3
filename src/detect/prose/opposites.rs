//! Prose that keeps a word for which the code now has the opposite.

use itertools::Itertools;

use super::{Clue, speaks_of_result, values};
use crate::diff::Hunk;
use crate::java::{CodeChange, Kind, Role, Shape, TokenKind};
use crate::javadoc::Prose;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words;

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let (old, new) = (change.pair.old.declaration(), change.pair.new.declaration());
    // Elsewhere in a body, `first` for `last` is mostly how the work is done, not what comes of it.
    let in_body = |hunk: &Hunk| {
        let (was, is) = change.swap_in(hunk)?;
        // Other edits may turn it round again, and `Math.min` gives a maximum.
        let is_telling = change.hunks.len() == 1
            && was.kind == TokenKind::Word
            && (was.role == Role::Returned || was.value().is_some())
            && !change.old.has_sequence(&["Math", ".", was.text]);
        (is_telling && old.parameters.iter().all(|p| p.name != was.text)).then_some((
            Rule::StaleValue,
            was.text,
            is.text,
        ))
    };
    let renamed = (old.name != new.name).then_some((Rule::StaleName, &*old.name, &*new.name));
    let own = prose.part.argument().and_then(|name| change.parameter_change(name));
    let own = own.and_then(|(was, is)| Some((Rule::StaleName, &*was.name, &*is?.name)));
    // Further sentences and other tags use such words for other things.
    let is_about_the_deed = matches!(prose.part.category(), "summary" | "return");
    let of_method = renamed.into_iter().chain(change.hunks.iter().filter_map(in_body)).filter(|_| is_about_the_deed);
    let mut swaps = own.into_iter().chain(of_method);
    swaps.find_map(|swap| reversed(change, prose, swap)).or_else(|| negated(change, prose))
}

fn reversed(change: &CodeChange, prose: &Prose, (rule, old, new): (Rule, &str, &str)) -> Option<Clue> {
    let spellings = words::reversal(old, new)?;
    let is_kept = rule == Rule::StaleValue && spellings.iter().any(|(was, _)| change.word(was).new.is_some());
    if is_kept {
        return None;
    } else if spellings.iter().any(|(_, is)| prose.has(is)) {
        return crossed(prose, &spellings, [old, new]).filter(|_| rule == Rule::StaleName);
    }
    let opposite = |at: usize| {
        let (word, (was, is)) = (prose.word(at), spellings.iter().find(|(was, _)| prose.stems[at] == *was)?);
        let is = if word.len() > was.len() { words::plural(is) } else { (*is).to_owned() };
        Some(Splice::new(prose.spans[at].clone(), words::capitalize_like(&is, word)))
    };
    let is_prose = |at: &usize| {
        prose.stands_alone(&(*at..at + 1)) && !prose.is_in_code(*at) && prose.word(*at).contains(char::is_lowercase)
    };
    let splices = (0..prose.stems.len()).filter(is_prose).filter_map(opposite).collect_vec();
    let word = &prose.text()[splices.first()?.range.clone()];
    let message = format!("`{old}` is now `{new}`, but the text still says \"{}\"", word.to_lowercase());
    let kind = if rule == Rule::StaleName { "name-noun" } else { "value-constant" };
    // Another verb takes other prepositions, and a flag's `true` means something else.
    let is_plain =
        splices.len() == 1 && !prose.has("true") && (prose.part.tag().is_some() || splices[0].range.start > 0);
    Some(Clue::new(rule, kind, message).strong_if(true).repaired(prose, splices.into_iter().filter(|_| is_plain)))
}

/// "`true` if it is enabled, `false` if it is disabled", on what is now `isDisabled`.
fn crossed(prose: &Prose, spellings: &[(&str, &str)], [old, new]: [&str; 2]) -> Option<Clue> {
    let place = |word: &str| prose.stems.iter().positions(|stem| stem == word).exactly_one().ok();
    let (yes, no) = place("true").zip(place("false")).filter(|_| speaks_of_result(prose))?;
    let (was, is) = spellings.iter().find_map(|(was, is)| place(was).zip(place(is)))?;
    let splices = [(was, is), (is, was)].map(|(at, other)| Splice::new(prose.spans[at].clone(), prose.word(other)));
    ([yes, was, no, is].is_sorted() && !words::is_negated(prose.text()))
        .then(|| opposite_result(old, new).repaired(prose, splices))
}

/// `isEmpty` became `isNotEmpty`.
fn negated(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let (old, new) = (&change.pair.old.name, &change.pair.new.name);
    let plain = |name: &str| words::stems(name).into_iter().filter(|stem| !words::is_negated(stem)).collect_vec();
    let is_test = change.pair.new.returns().is_some_and(|ty| Shape::of(ty) == Shape::Flag)
        && (speaks_of_result(prose) || prose.has("whether"));
    let is_flipped = is_test && words::is_negated(old) != words::is_negated(new) && plain(old) == plain(new);
    let says_it = || {
        prose.has(&plain(old).pop().unwrap_or_default()) && words::is_negated(prose.text()) == words::is_negated(old)
    };
    (is_flipped && says_it()).then(|| opposite_result(old, new).swap_if(false))
}

/// "Enabled by default", where a flag now starts as `false`, and the reverse.
pub fn switched_default(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    const STATES: [[&str; 2]; 2] = [["disabled", "enabled"], ["off", "on"]];
    let field = change.pair.new;
    let (old, new) = change.swap_in(change.hunks.iter().exactly_one().ok()?)?;
    let was =
        ["false", "true"].iter().position(|flag| change.old.has_sequence(&["=", flag, ";"]) && old.text == *flag)?;
    (field.kind == Kind::Field && values::is_flag(new)).then_some(())?;
    let place = |states: &[&'static str; 2]| {
        let run = prose.places_of(&format!("{} by default", states[was])).into_iter().exactly_one().ok()?;
        Some((run.start, states[1 - was]))
    };
    let (at, state) = STATES.iter().find_map(place)?;
    // "Logging is enabled" is not about the state of `quiet`, or of `skipLogging`.
    let is_said = |word: &String| {
        ["enable", "enabled", "is", "use"].contains(&word.as_str())
            || prose.stems[..at].iter().any(|stem| stem.starts_with(word))
    };
    (at == 0 || (prose.follows(at, &["is", "are"]) && words::stems(&field.name).iter().all(is_said))).then_some(())?;
    let message =
        format!("`{}` is now `{}`, but the text still says \"{} by default\"", old.text, new.text, prose.stems[at]);
    let clue = Clue::new(Rule::StaleValue, "value-flag", message).strong_if(true);
    // What follows, or names a value, mostly tells how to get the other state.
    let is_plain = at + 3 == prose.stems.len() && !prose.has(new.text);
    let splice = Splice::new(prose.spans[at].clone(), words::capitalize_like(state, prose.word(at)));
    Some(if is_plain { clue.repaired(prose, [splice]) } else { clue.beyond_an_edit() })
}

fn opposite_result(old: &str, new: &str) -> Clue {
    let message = format!("`{old}` is now `{new}`, but the text still describes the opposite result");
    Clue::new(Rule::StaleName, "name-noun", message).strong_if(true)
}
