//! Prose that states a literal or a constant which the code has swapped for another.

use super::{Clue, speaks_of_result};
use crate::java::{CodeChange, CodeToken, Role, TokenKind};
use crate::javadoc::Prose;
use crate::rule::Rule;
use crate::words;

pub fn clues(change: &CodeChange, prose: &Prose) -> Vec<Clue> {
    let swaps = change.hunks.iter().enumerate().filter_map(|(at, hunk)| {
        let (old, new) = (&change.old.tokens[hunk.old.clone()], &change.new.tokens[hunk.new.clone()]);
        // The text may quote the very call, `setStrict(true)`, whatever other values the method has.
        let call = change.old.tokens[hunk.old.start.saturating_sub(2)..hunk.old.end].iter().map(|token| token.text);
        let call = [call.collect(), vec![")"]].concat();
        let is_quoted = matches!(call[..], [_, "(", _, ")"])
            && prose.text().contains(&call.concat())
            && !change.new.has_sequence(&call);
        let old = old.iter().find(|token| (is_quoted || !change.new.has(token.text)) && is_stated(token, prose))?;
        // In `new URL(..)`, the capitals are a class's; and a text in an annotation is not what the method does.
        let is_in_header = change.old.tokens[hunk.old.start..].iter().any(|token| token.role == Role::Name);
        if change.old.has_sequence(&["new", old.text])
            || (old.kind == TokenKind::Quoted && is_in_header && change.pair.new.is_callable())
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
            || change.new.tokens[hunk.new.clone()].iter().any(is_comparison);
        let (kind, is_telling) = match (old.kind, old.text) {
            _ if old.has_same_value(new) || is_restated => return None,
            (TokenKind::Number, _) if hunk.old.len() + hunk.new.len() > 2 => return None,
            (TokenKind::Number, "0" | "1") => ("value-small", old.role == Role::Returned && speaks_of_result(prose)),
            (TokenKind::Number, _) => ("value-number", true),
            // A message, or a fuller name for the same thing.
            (TokenKind::Quoted, text)
                if !prose.text().contains(text) && (new.text.contains(' ') || new.text.contains(&old.value()?)) =>
            {
                return None;
            }
            (TokenKind::Quoted, text) => ("value-text", prose.text().contains(text) || prose.names(&old.value()?)),
            (_, "true" | "false") => ("value-flag", is_quoted || prose.has("default") || prose.has("alway")),
            // A constant that was only renamed, or that now stands for a default, has the same value.
            _ if (words::are_related(old.text, new.text) && !prose.names(old.text)) || new.text.contains("DEFAULT") => {
                return None;
            }
            (_, name) => {
                let is_one_word = !name.contains('_') && !new.text.contains('_');
                ("value-constant", is_one_word || prose.names(name) || prose.text().contains(&name.replace('_', "-")))
            }
        };
        let is_plain_swap = hunk.old.len() <= 3 && hunk.new.len() <= 3 && (is_quoted || !is_stated(new, prose));
        let message = format!("`{}` in the code is now `{}`, but the text has the old value", old.text, new.text);
        let is_arguable = kind == "value-small"
            || (kind == "value-constant" && !prose.text().contains(old.text) && words::unit(old.text).is_none());
        Some(Clue::new(Rule::StaleValue, kind, message).arguable_if(is_arguable).strong_if(is_plain_swap && is_telling))
    });
    swaps.take(1).collect()
}

fn is_stated(token: &CodeToken, prose: &Prose) -> bool {
    let Some(value) = token.value() else { return false };
    let is_whole = |words: &std::ops::Range<usize>| {
        let bytes = prose.bytes(words);
        let in_decimal =
            prose.text()[bytes.end..].strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_numeric));
        prose.identifier(words.start).start == bytes.start
            && prose.identifier(words.end - 1).end == bytes.end
            && !in_decimal
            && (token.kind != TokenKind::Number || prose.text()[..bytes.start].ends_with('-') == value.starts_with('-'))
    };
    // An exception's message often repeats the comment, and is reworded freely.
    let is_message = token.kind == TokenKind::Quoted && value.contains(' ') && !prose.text().contains(token.text);
    !is_message && prose.find(&words::stems(&value)).iter().any(is_whole)
}
