//! Turns edits to lower-case words into text, with the case and the markup that their place calls for.

use std::ops::Range;

use itertools::Itertools;

use super::super::{Step, phrase, swaps};
use super::script::Edit;
use crate::java::{CodeChange, TokenKind};
use crate::javadoc::Prose;
use crate::text::Splice;
use crate::words;

/// `None` where an edit would leave a name that the code does not have.
pub fn text(change: &CodeChange, prose: &Prose, edits: &[Edit]) -> Option<String> {
    let mut step = swaps::arguments(change, prose).into_iter().next().unwrap_or_default();
    for edit in edits {
        let splices = within_name(change, prose, edit).or_else(|| as_words(change, prose, edit))?;
        step = step.and(&Step { splices, origins: Vec::new() })?;
    }
    step.apply(prose)
}

/// The new code's identifier that consists of these words.
fn identifier<'a>(change: &CodeChange<'a>, wanted: &[impl AsRef<str>]) -> Option<&'a str> {
    let names = change.new.tokens.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.text);
    let letters = wanted.iter().map(AsRef::as_ref).join("");
    names.unique().find(|name| name.replace('_', "").eq_ignore_ascii_case(&letters))
}

/// The words of the identifier that holds a word.
fn name_around(prose: &Prose, word: usize) -> Range<usize> {
    let bytes = prose.identifier(word);
    prose.spans.partition_point(|span| span.start < bytes.start)
        ..prose.spans.partition_point(|span| span.end <= bytes.end)
}

fn is_name(prose: &Prose, word: usize) -> bool {
    let name = &prose.text()[prose.identifier(word)];
    prose.is_in_code(word) || words::looks_like_code(name) || (word > 0 && name.starts_with(char::is_uppercase))
}

/// Where the edit turns a name in the text into one of the new code.
fn within_name(change: &CodeChange, prose: &Prose, Edit { run, words }: &Edit) -> Option<Vec<Splice>> {
    let touched = [run.start, run.start.saturating_sub(usize::from(run.is_empty()))];
    touched.into_iter().filter(|&word| word < prose.spans.len() && is_name(prose, word)).find_map(|word| {
        let name = Some(name_around(prose, word)).filter(|name| name.start <= run.start && run.end <= name.end)?;
        let kept = |words: Range<usize>| words.map(|at| prose.word(at)).collect_vec();
        let wanted = [kept(name.start..run.start), words.clone(), kept(run.end..name.end)].concat();
        let is_capital = prose.word(name.start).starts_with(char::is_uppercase);
        let found = identifier(change, &wanted)?;
        let recased = if is_capital { words::capitalize(found) } else { words::decapitalize(found) };
        let new = if change.new.has(&recased) { &recased } else { found };
        Some(vec![Splice::new(prose.bytes(&name), new)])
    })
}

fn as_words(change: &CodeChange, prose: &Prose, Edit { run, words }: &Edit) -> Option<Vec<Splice>> {
    let text = prose.text();
    let cuts_a_name = |at: usize| at < prose.spans.len() && name_around(prose, at).start < at;
    if cuts_a_name(run.start) || cuts_a_name(run.end) {
        return None;
    }
    let type_name = identifier(change, words).filter(|name| words.len() > 1 && name.starts_with(char::is_uppercase));
    let mut new = type_name.map_or_else(|| words.join(" "), str::to_owned);
    if run.start == 0 && prose.part.description().starts_with(char::is_uppercase) && !is_name(prose, 0) {
        new = words::capitalize(&new);
    }
    let splices = if words.is_empty() {
        phrase::delete(prose, run)
    } else if !run.is_empty() {
        vec![Splice::new(phrase::with_markup(text, prose.bytes(run)), new)]
    } else if prose.spans.is_empty() {
        vec![Splice::new(text.len()..text.len(), format!(" {new}"))]
    } else if run.start == 0 {
        let first = phrase::with_markup(text, prose.identifier(0));
        let kept =
            if is_name(prose, 0) { text[first.clone()].to_owned() } else { words::decapitalize(&text[first.clone()]) };
        vec![Splice::new(first, format!("{new} {kept}"))]
    } else {
        let rest =
            &text[prose.spans[run.start - 1].end..prose.spans.get(run.start).map_or(text.len(), |next| next.start)];
        let closed = ["}", "</code>", "</tt>", "`"].iter().find_map(|close| Some(rest.find(close)? + close.len()));
        let at = prose.spans[run.start - 1].end + closed.unwrap_or(0);
        vec![Splice::new(at..at, format!(" {new}"))]
    };
    // Prose has no place inside a link or a code span, and neither has a gap.
    let is_inside = |at: usize| {
        prose.code_spans().any(|span| {
            span.start < at
                && at < span.end
                && !splices.iter().any(|s| s.range.start <= span.start && span.end <= s.range.end)
        })
    };
    let stays_outside = splices.iter().all(|splice| !is_inside(splice.range.start) && !is_inside(splice.range.end));
    stays_outside.then_some(splices)
}
