//! Prose that states a literal or a constant which the code has swapped for another.

use std::ops::Range;

use itertools::Itertools;

use super::{Clue, speaks_of_result, statuses};
use crate::diff::Hunk;
use crate::java::{CodeChange, CodeToken, Kind, Role, TokenKind};
use crate::javadoc::{Comment, Part, Prose};
use crate::propose::editor;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words;

/// In a longer method, a value that the text has too is often there by chance.
const SHORT_METHOD: usize = 60;

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    change.hunks.iter().enumerate().find_map(|(at, hunk)| {
        let (old, new) = (&change.old.tokens[hunk.old.clone()], &change.new.tokens[hunk.new.clone()]);
        // The text may quote the very call, `setStrict(true)`, whatever other values the method has.
        let call = change.old.tokens[hunk.old.start.saturating_sub(2)..hunk.old.end].iter().map(|token| token.text);
        let call = [call.collect(), vec![")"]].concat();
        let is_quoted = matches!(call[..], [_, "(", _, ")"])
            && prose.text().contains(&call.concat())
            && !change.new.has_sequence(&call);
        let old = old.iter().find(|token| (is_quoted || !change.new.has(token.text)) && is_stated(token, prose))?;
        // In `new URL(..)`, the capitals are a class's; and a text in an annotation is seldom what the method does.
        let is_in_header = hunk.old.start < change.old.before_name().len();
        let stated = places(old, prose);
        let is_stated_default = stated.iter().any(|run| follows_default(prose, run));
        let key = change.old.tokens[..hunk.old.start].iter().nth_back(1);
        let is_annotated_default =
            is_stated_default && key.is_some_and(|key| key.text.eq_ignore_ascii_case("defaultValue"));
        let is_element = change.new.has_default();
        // A variable only starts with its value, and the others keep their meaning.
        let is_variable =
            is_element || (change.pair.new.kind == Kind::Field && change.pair.new.name.contains(char::is_lowercase));
        let is_constant = old.kind == TokenKind::Word && !old.text.contains(char::is_lowercase);
        let is_start = ["default", "initial", "initially", "start"].iter().any(|stem| prose.has(stem));
        if change.old.has_sequence(&["new", old.text])
            || (is_constant && is_variable && !is_start)
            || (is_constant && is_in_header && stated.iter().all(|run| prose.follows(run.start, &["is", "are", "be"])))
            || (is_variable && !is_stated_default && stated.iter().all(|run| is_explained(prose, run)))
            || (is_element && is_flag(old) && !stated.iter().any(|run| is_default(prose, run)))
            || is_capacity(&change.old.tokens[..hunk.old.start])
            || (old.kind == TokenKind::Quoted && is_in_header && change.pair.new.is_callable() && !is_annotated_default)
        {
            return None;
        }
        let new = new.iter().find(|token| token.kind == old.kind && token.value().is_some())?;
        // Where a number and the unit or the operator beside it both changed, the amount may be the same: `> 0`, `>= 1`.
        let neighbours = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|other| change.hunks.get(other));
        let near = neighbours
            .filter(|other| other.old.start.abs_diff(hunk.old.end).min(other.old.end.abs_diff(hunk.old.start)) <= 3);
        let is_comparison = |token: &CodeToken| ["==", "!=", "<", ">", "<=", ">="].contains(&token.text);
        let is_restated = near
            .flat_map(|other| &change.new.tokens[other.new.clone()])
            .any(|token| is_comparison(token) || (token.kind != old.kind && token.value().is_some()))
            || change.new.tokens[hunk.new.clone()].iter().any(is_comparison)
            || (old.kind == TokenKind::Number && has_other_callee(change, hunk))
            || (old.kind == TokenKind::Word && change.new.has("!") != change.old.has("!"));
        let (kind, is_telling) = match (old.kind, old.text) {
            _ if old.has_same_value(new) || is_restated || is_bookkeeping(change, prose, old, new) => return None,
            // "True if it is empty, false otherwise" holds whichever the code gives.
            _ if is_flag(old) && is_stated(new, prose) && !is_quoted && !prose.has("default") => return None,
            (TokenKind::Number, _) if hunk.old.len() + hunk.new.len() > 2 => return None,
            (TokenKind::Number, "0" | "1") => {
                let is_count = old.text == "1" && new.text != "0";
                let counts = is_count && stated.iter().any(|run| counts_something(prose, run));
                let is_result = old.role == Role::Returned && speaks_of_result(prose);
                ("value-small", counts || (is_variable && is_stated_default) || is_result)
            }
            (TokenKind::Number, _) => ("value-number", true),
            // A message, or a fuller name for the same thing.
            (TokenKind::Quoted, text)
                if !prose.text().contains(text) && (new.text.contains(' ') || new.text.contains(&old.value()?)) =>
            {
                return None;
            }
            (TokenKind::Quoted, text) => {
                let value = old.value()?;
                let is_marked = prose.text().contains(text)
                    || (prose.names(&value) && (words::looks_like_code(&value) || !new.text.contains('.')))
                    || span_of(prose, &value).is_some();
                ("value-text", is_annotated_default || is_marked)
            }
            (_, "true" | "false") => ("value-flag", is_quoted || prose.has("default") || prose.has("alway")),
            // A constant that was only renamed, or that now stands for a default, has the same value.
            _ if (words::are_related(old.text, new.text) && !prose.names(old.text)) || new.text.contains("DEFAULT") => {
                return None;
            }
            (_, name) => {
                // As a plain word, it must give way to another of its own kind.
                let is_one_word = !name.contains('_') && !new.text.contains('_') && hunk.old.len() == hunk.new.len();
                ("value-constant", is_one_word || prose.names(name) || prose.text().contains(&name.replace('_', "-")))
            }
        };
        let is_plain_swap =
            hunk.old.len() <= 3 && hunk.new.len() <= 3 && (is_quoted || is_stated_default || !is_stated(new, prose));
        let message = format!("`{}` in the code is now `{}`, but the text has the old value", old.text, new.text);
        let is_arguable = kind == "value-small"
            || (change.new.tokens.len() > SHORT_METHOD
                && !is_quoted
                && kind != "value-number"
                && !prose.has("default"))
            || (kind == "value-constant" && !prose.text().contains(old.text) && words::unit(old.text).is_none());
        let clue = Clue::new(Rule::StaleValue, kind, message).arguable_if(is_arguable);
        let clue = clue.strong_if(is_plain_swap && is_telling);
        let is_half = stated.iter().any(|run| is_glossed(prose, run, old, new))
            || change.pair.new.comment().is_some_and(|comment| advises_new_flag(change, &comment));
        Some(match is_half {
            true => clue.beyond_an_edit(),
            false => clue.repaired(prose, sole_swap(prose, old, new).unwrap_or_default()),
        })
    })
}

/// Whether the text goes on to what the value does, as "false, logging errors" and "MD5, as 32 digits" do.
fn is_glossed(prose: &Prose, run: &Range<usize>, old: &CodeToken, new: &CodeToken) -> bool {
    let rest = &prose.text()[prose.bytes(run).end..];
    let gap = prose.spans.get(run.end).map_or("", |next| &rest[..next.start - prose.bytes(run).end]);
    (is_default(prose, run) && is_stated(new, prose))
        || match old.kind {
            TokenKind::Quoted if rest.starts_with(" or later") => !new.text.contains(char::is_numeric),
            TokenKind::Quoted => words::split(rest).iter().any(|word| word.starts_with(char::is_numeric)),
            // A count that turns negative has become a sign for "none" or "no limit".
            TokenKind::Number if new.text.starts_with('-') && !old.text.starts_with('-') && gap == " " => {
                prose.word(run.end).ends_with('s')
            }
            TokenKind::Number => statuses::is_named(prose, old.text) || glosses_a_name(prose, run),
            _ if is_flag(old) => is_default(prose, run) && gap.contains([',', ';', ':', '(']),
            _ => gap.contains('—') || gap.contains(',') && prose.follows(run.end + 1, &["which"]),
        }
}

/// In "level Bronze (3)", the name goes with the number.
fn glosses_a_name(prose: &Prose, run: &Range<usize>) -> bool {
    let (text, bytes) = (prose.text(), prose.bytes(run));
    run.start > 1
        && text[..bytes.start].ends_with('(')
        && text[bytes.end..].starts_with(')')
        && prose.word(run.start - 1).starts_with(char::is_uppercase)
        && (prose.word(run.start - 1).len() == 1 || prose.word(run.start - 1).contains(char::is_lowercase))
        && !prose.is_in_code(run.start - 1)
}

/// A parameter's name in a check's message, or a singleton's stock name, is no value that a text would state.
fn is_bookkeeping(change: &CodeChange, prose: &Prose, old: &CodeToken, new: &CodeToken) -> bool {
    let is_a_name = |text: &str| change.pair.old.parameters.iter().any(|p| p.name == text.trim_matches('"'));
    (new.text == "INSTANCE" && !prose.text().contains(old.text))
        || (is_a_name(old.text) && change.old.has_sequence(&[old.text.trim_matches('"'), ",", old.text]))
}

pub(super) fn is_flag(token: &CodeToken) -> bool {
    ["true", "false"].contains(&token.text)
}

/// "Switch this to true" is advice for the old default, which a swap of that would leave behind.
pub fn advises_new_flag(change: &CodeChange, comment: &Comment) -> bool {
    let advises = |part: &Part, flag: &str| {
        part.tag().is_none() && ["to", "to return"].iter().any(|lead| Prose::new(part).says(&format!("{lead} {flag}")))
    };
    change.inserted().any(|token| is_flag(token) && comment.parts.iter().any(|part| advises(part, token.text)))
}

/// `minusMonths(12)` and `minusYears(1)`
fn has_other_callee(change: &CodeChange, hunk: &Hunk) -> bool {
    let before = [&change.old.tokens[..hunk.old.start], &change.new.tokens[..hunk.new.start]];
    matches!(before, [[.., old, open], [.., new, _]] if open.text == "(" && old.text != new.text)
}

/// Whether what follows is the argument of `new ArrayList<>(`, which no caller can observe.
fn is_capacity(before: &[CodeToken]) -> bool {
    let created = before.iter().rev().take(12).take_while_inclusive(|token| token.text != "new").collect_vec();
    let is_call = |token: &&CodeToken| token.text == "(";
    matches!(created[..], [open, .., class, new] if new.text == "new" && is_call(&open) && GROWING.contains(&class.text))
        && !created[1..].iter().any(is_call)
}

/// The number after one of these is part of a name.
const NUMBERED: &[&str] = &["java", "jdk", "rfc", "jep", "jsr", "section", "chapter", "issue"];
const GROWING: &[&str] = &["ArrayList", "ArrayDeque", "HashMap", "HashSet", "LinkedHashMap", "StringBuilder"];

/// Swaps a literal where the text states it once, or once as the default. A flag must be the default.
fn sole_swap(prose: &Prose, old: &CodeToken, new: &CodeToken) -> Option<Vec<Splice>> {
    let (was, is) = (old.value()?, new.value()?);
    if let Some(span) = span_of(prose, &was).filter(|_| old.kind == TokenKind::Quoted) {
        return Some(vec![Splice::new(span, is)]);
    }
    if old.kind == TokenKind::Quoted && prose.text().contains(old.text) {
        let is_plain = is.chars().all(|c| c.is_alphanumeric() || "-_. /:".contains(c));
        let (at, _) = prose.text().match_indices(old.text).exactly_one().ok().filter(|_| is_plain)?;
        return Some(vec![Splice::new(at..at + old.text.len(), new.text)]);
    }
    let is_literal = |run: &Range<usize>| match old.kind {
        TokenKind::Word => {
            let is_spelled_as_code =
                prose.text()[prose.bytes(run)] == *old.text && !new.text.contains(char::is_lowercase);
            (["true", "false"].contains(&new.text) || is_spelled_as_code) && is_default(prose, run)
        }
        TokenKind::Quoted => is.chars().all(char::is_alphanumeric) && is_default(prose, run),
        _ => true,
    };
    let runs = places(old, prose).into_iter().filter(is_literal).collect_vec();
    let run = runs.iter().filter(|run| runs.len() == 1 || is_default(prose, run)).exactly_one().ok()?;
    // "All 3 attempts fail" takes another sentence for one.
    if is == "1" && prose.follows(run.start, &["all"]) {
        return None;
    }
    Some(match old.kind {
        TokenKind::Word if !old.text.contains(char::is_lowercase) => vec![Splice::new(prose.bytes(run), new.text)],
        TokenKind::Number if prose.text()[prose.bytes(run)].contains(',') => {
            editor::replace(prose, run, &was, &words::with_thousands(&is))
        }
        TokenKind::Number if prose.word(run.start).starts_with(char::is_alphabetic) => {
            let mut splices = editor::replace(prose, run, &was, &is);
            splices[0].text = words::number_like(&is, prose.word(run.start));
            splices
        }
        _ => editor::replace(prose, run, &was, &is),
    })
}

fn follows_default(prose: &Prose, run: &Range<usize>) -> bool {
    prose.stems[run.start.saturating_sub(3)..run.start].iter().any(|stem| stem == "default")
}

pub(super) fn is_default(prose: &Prose, run: &Range<usize>) -> bool {
    follows_default(prose, run) || prose.stems[run.start..].iter().take(run.len() + 2).any(|stem| stem == "default")
}

/// "-1 for no limit", or an end of "from 1 to 9".
fn is_explained(prose: &Prose, run: &Range<usize>) -> bool {
    let next = prose.stems.get(run.end).map_or("", String::as_str);
    let is_range = (prose.has("from") && prose.has("to")) || (prose.has("between") && prose.has("and"));
    ["for", "mean", "disable", "indicate"].contains(&next)
        || prose.follows(run.start, &["least"])
        || (is_range && prose.follows(run.start, &["from", "to", "between", "and"]))
}

/// The one code span that holds just this value, if that is more than a word. A name such as TLSv1.2 needs no span.
fn span_of(prose: &Prose, value: &str) -> Option<Range<usize>> {
    let is_versioned =
        value.starts_with(char::is_uppercase) && value.ends_with(char::is_numeric) && !value.contains(' ');
    let bare = prose.places_of(value).into_iter().filter(|run| is_versioned && prose.stands_alone(run));
    let spans = prose.code_spans().cloned().chain(bare.map(|run| prose.bytes(&run))).unique();
    spans.filter(|span| prose.text()[span.clone()] == *value && words::split(value).len() > 1).exactly_one().ok()
}

fn is_stated(token: &CodeToken, prose: &Prose) -> bool {
    !places(token, prose).is_empty()
}

fn counts_something(prose: &Prose, number: &Range<usize>) -> bool {
    // "The two files" are the arguments.
    let is_given = prose.follows(number.start, &["the", "these", "given"]);
    !is_given && prose.stems.get(number.end).is_some_and(|noun| words::is_counted(noun))
}

/// The runs of words that state the token's value.
fn places(token: &CodeToken, prose: &Prose) -> Vec<Range<usize>> {
    let Some(value) = token.value() else { return Vec::new() };
    let has_its_sign = |run: &Range<usize>| {
        token.kind != TokenKind::Number
            || prose.text()[..prose.bytes(run).start].ends_with('-') == value.starts_with('-')
    };
    // An exception's message often repeats the comment, and is reworded freely.
    let is_message = token.kind == TokenKind::Quoted && value.contains(' ') && !prose.text().contains(token.text);
    let mut runs = prose.places_of(&value);
    let spelled = words::number_name(&value).filter(|_| token.kind == TokenKind::Number && value != "1");
    runs.extend(spelled.iter().flat_map(|name| prose.places_of(name)).filter(|run| counts_something(prose, run)));
    let grouped = (token.kind == TokenKind::Number).then(|| words::with_thousands(&value));
    if let Some(grouped) = grouped.filter(|grouped| *grouped != value) {
        runs.extend(prose.places_of(&grouped).into_iter().filter(|run| prose.text()[prose.bytes(run)] == grouped));
    }
    let is_aside = |run: &Range<usize>| {
        (is_an_example(prose, run) || (token.kind == TokenKind::Number && is_of_something_else(prose, run)))
            && !follows_default(prose, run)
    };
    runs.retain(|run| !is_message && !is_aside(run) && prose.stands_alone(run) && has_its_sign(run));
    runs
}

/// An example within a sentence ends at the next comma or parenthesis.
fn is_an_example(prose: &Prose, run: &Range<usize>) -> bool {
    let mut marks = ["for example", "such as", "e.g."].iter().flat_map(|mark| prose.places_of(mark));
    marks.any(|mark| {
        mark.end <= run.start
            && (mark.start == 0 || !prose.text()[prose.bytes(&(mark.end..run.end))].contains([',', ')', ';']))
    })
}

/// A number that names something, limits what a value may be, or stands in a table of examples.
fn is_of_something_else(prose: &Prose, run: &Range<usize>) -> bool {
    let before = prose.stems[..run.start].iter().map(String::as_str).collect_vec();
    let figures = prose.stems.iter().filter(|stem| stem.starts_with(char::is_numeric));
    prose.follows(run.start, NUMBERED)
        || matches!(
            before[..],
            [.., "be", "a", "power" | "multiple", "of"] | [.., "since", "version"] | [.., "added", "in", "version"]
        )
        || (prose.part.category() == "sentence" && figures.count() > 3)
}
