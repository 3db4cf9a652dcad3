//! Prose that names a parameter which the method no longer has.

use std::ops::Range;

use itertools::Itertools;

use super::Clue;
use crate::java::CodeChange;
use crate::javadoc::{Prose, markup, mentions};
use crate::propose::editor;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words;

pub fn clues(change: &CodeChange, prose: &Prose) -> Vec<Clue> {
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
        } else if speaks_of_it(prose, name) && words::stems(name).iter().any(|stem| change.word(stem).new.is_none()) {
            clues.push(clue(if is_rename { "parameter-renamed-word" } else { "parameter-word" }));
        }
    }
    clues
}

/// In plain words. "Runs a full round" is about any round, and "build.xml" about a file.
fn speaks_of_it(prose: &Prose, name: &str) -> bool {
    prose.places_of(name).iter().any(|run| {
        let is_any =
            run.len() == 1 && (run.start.saturating_sub(1)..=run.start).any(|at| prose.follows(at, &["a", "an"]));
        !is_any && !prose.is_in_code(run.start) && !prose.text()[prose.bytes(run)].contains('.')
    })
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
