//! Prose that states a literal or a constant which the code has swapped for another.

use super::{Clue, speaks_of_result};
use crate::detect::Rule;
use crate::java::{CodeChange, CodeToken, Role, TokenKind};
use crate::javadoc::Prose;
use crate::words;

pub fn clues(change: &CodeChange, prose: &Prose) -> Vec<Clue> {
    let swaps = change.hunks.iter().filter_map(|hunk| {
        let (old, new) = (&change.old.tokens[hunk.old.clone()], &change.new.tokens[hunk.new.clone()]);
        let old = old.iter().find(|token| !change.new.has(token.text) && is_stated(token, prose))?;
        let new = new.iter().find(|token| {
            token.kind == old.kind
                && token.value().is_some_and(|value| {
                    Some(words::split(&value)) != old.value().as_deref().map(words::split)
                        || (old.kind == TokenKind::Quoted && token.text != old.text)
                })
        })?;
        let is_plain_swap = hunk.old.len() <= 3 && hunk.new.len() <= 3 && !is_stated(new, prose);
        let (kind, is_telling) = match (old.kind, old.text) {
            (TokenKind::Number, "0" | "1") => ("value-small", old.role == Role::Returned && speaks_of_result(prose)),
            (TokenKind::Number, _) => ("value-number", true),
            (TokenKind::Quoted, text) => ("value-text", prose.text().contains(text) || prose.names(&old.value()?)),
            (_, "true" | "false") => ("value-flag", prose.has("default") || prose.has("alway")),
            // A constant that was only renamed, or that now stands for a default, has the same value.
            _ if words::are_related(old.text, new.text) && !prose.names(old.text) || new.text.contains("DEFAULT") => {
                return None;
            }
            _ => (
                "value-constant",
                prose.names(old.text)
                    || !old.text.contains('_') && words::stems(new.text).len() == 1
                    || prose.text().contains(&old.text.replace('_', "-")),
            ),
        };
        let message = format!("`{}` in the code is now `{}`, but the text has the old value", old.text, new.text);
        Some(Clue::new(Rule::StaleValue, kind, message).strong_if(is_plain_swap && is_telling))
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
    };
    // An exception's message often repeats the comment, and is reworded freely.
    let is_message = token.kind == TokenKind::Quoted && value.contains(' ') && !prose.text().contains(token.text);
    !is_message && prose.find(&words::stems(&value)).iter().any(is_whole)
}
