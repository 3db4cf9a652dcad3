//! Prose that names a parameter, a type or a member which the method no longer has.

use std::ops::Range;

use itertools::Itertools;

use super::{Clue, StillUsed};
use crate::java::{CodeChange, CodeToken, Role, TokenKind};
use crate::javadoc::{Prose, markup, mentions, references};
use crate::propose::editor;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words;

pub fn clues(change: &CodeChange, prose: &Prose, still_used: StillUsed) -> Vec<Clue> {
    let mut clues = Vec::new();
    for (name, successor) in change.parameters.gone.iter().filter(|(name, _)| prose.part.argument() != Some(name)) {
        let is_rename = successor.as_ref().is_some_and(|next| next.is_rename);
        let clue = |kind| {
            Clue::new(Rule::StaleMention, kind, format!("the text speaks of `{name}`, which is no longer a parameter"))
        };
        let places = mentions::of_variable(prose.text(), name, |word| change.old.has(word));
        if !places.is_empty() {
            let is_only_one = change.parameters.gone.len() == 1 && successor.is_none();
            let repair = places.into_iter().exactly_one().ok().filter(|_| is_only_one);
            let repair = repair.and_then(|place| without_last_item(change, prose, place));
            // The rule for parameters deals with a plain rename.
            clues.extend((!is_rename).then(|| {
                clue("parameter-named").strong_if(!change.new.has(name)).repaired(prose, repair.into_iter().flatten())
            }));
        } else if prose.says(name) && words::stems(name).iter().any(|stem| change.word(stem).new.is_none()) {
            clues.push(clue(if is_rename { "parameter-renamed-word" } else { "parameter-word" }));
        }
    }
    let is_in_body = |role| matches!(role, Role::Body | Role::Returned | Role::Exception);
    let gone = change.deleted().filter(|token| token.kind == TokenKind::Word && is_in_body(token.role));
    let is_own = |name: &str| {
        change.pair.old.parameters.iter().any(|p| p.name == name) || ["null", "true", "false"].contains(&name)
    };
    let mut gone = gone.map(|token| token.text).filter(|name| !change.new.has(name) && !is_own(name)).unique();
    // The rule for links knows better what became of a member of this class.
    let is_own_link = |name: &str| {
        references::members(prose.text())
            .into_iter()
            .any(|link| link.owner.is_empty() && prose.text()[link.name] == *name)
    };
    let is_broken_link = |name: &str| !still_used(name) && is_own_link(name);
    if let Some(name) = gone.find(|name| prose.text().contains(name) && prose.names(name) && !is_broken_link(name)) {
        let (kind, place) = if still_used(name) { ("name-moved", "method") } else { ("name-vanished", "file") };
        let message = format!("the text names `{name}`, which the {place} no longer uses");
        // The method's one change is to make or expect another class.
        let swap = change.hunks.iter().exactly_one().ok().and_then(|hunk| change.swap_in(hunk));
        let is_class = |token: &CodeToken| token.text.starts_with(char::is_uppercase) && token.value().is_none();
        let is_swapped = swap.is_some_and(|(old, new)| {
            is_class(old)
                && is_class(new)
                && !prose.names(new.text)
                && !prose.has("unlike")
                && !change.is_a(new.text, name, change.pair.new.file)
                && (change.new.has_sequence(&["new", new.text]) || change.new.has_sequence(&[new.text, ".", "class"]))
                && old.role != Role::Exception
        });
        let clue = Clue::new(Rule::StaleMention, kind, message).naming(name);
        let clue = clue.strong_if(is_swapped).swap_if(is_swapped).arguable_if(is_swapped);
        clues.push(if is_swapped && [", so ", ", which "].iter().any(|mark| prose.text().contains(mark)) {
            clue.beyond_an_edit()
        } else {
            clue
        });
    }
    clues
}

/// "`a`, `b` or `c` is null" without its last item.
fn without_last_item(change: &CodeChange, prose: &Prose, name: Range<usize>) -> Option<[Splice; 2]> {
    let (text, item) = (prose.text(), editor::with_markup(prose.text(), name));
    let (list, conjunction) =
        [" or ", " and "].iter().find_map(|it| Some((text[..item.start].strip_suffix(it)?, it)))?;
    let list = list.trim_suffix(',');
    let (earlier, last) = list.rsplit_once(", ")?;
    let ends_with_a_parameter = |end: usize| {
        let mut spans = prose.code_spans().filter(|span| editor::with_markup(text, (*span).clone()).end == end);
        spans.any(|span| change.pair.new.parameters.iter().any(|p| p.name == text[span.clone()]))
    };
    (markup::wording(last).len() <= 3 && ends_with_a_parameter(earlier.len()) && ends_with_a_parameter(list.len()))
        .then(|| [Splice::new(earlier.len()..earlier.len() + 2, *conjunction), Splice::new(list.len()..item.end, "")])
}
