//! Prose that gives the order of a result, where the method's one change is to turn that round.

use itertools::Itertools;

use super::Clue;
use crate::java::CodeChange;
use crate::javadoc::Prose;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words;

/// Each pair has the rising order first.
const IN_CODE: &[[&str; 2]] =
    &[["ASC", "DESC"], ["asc", "desc"], ["ascending", "descending"], ["naturalOrder", "reverseOrder"]];
const DIRECTIONS: &[[&str; 2]] = &[["ascending", "descending"], ["increasing", "decreasing"]];
const ENDS: &[[&str; 2]] =
    &[["oldest", "newest"], ["lowest", "highest"], ["smallest", "largest"], ["earliest", "latest"]];

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    matches!(prose.part.category(), "summary" | "return").then_some(())?;
    let place = |pairs: &'static [[&str; 2]], at: usize| {
        pairs.iter().find_map(|pair| Some((at, pair, pair.iter().position(|word| *word == prose.stems[at])?)))
    };
    let said = (0..prose.stems.len()).filter(|&at| !prose.is_in_code(at));
    let said = said.filter_map(|at| place(DIRECTIONS, at).or_else(|| place(ENDS, at))).collect_vec();
    // "The ten latest posts" are a selection, and "increasing the counter" is no order at all.
    let gives_order = |at: usize| {
        let is_followed_by = |stem: &str| prose.stems.get(at + 1).is_some_and(|next| next == stem);
        match place(ENDS, at) {
            Some((_, &[low, high], _)) => {
                is_followed_by("first")
                    || [(low, high), (high, low)].iter().any(|(a, b)| prose.says(&format!("{a} to {b}")))
            }
            None => prose.stems[at].ends_with("scending") || is_followed_by("order"),
        }
    };
    // The text may be about another key, or about both directions.
    (!prose.text().contains(", then ") && said.iter().filter(|(at, ..)| place(DIRECTIONS, *at).is_some()).count() < 2)
        .then_some(())?;
    let &(first, _, direction) = said.iter().find(|(at, ..)| gives_order(*at))?;
    (old_direction(change)? == direction).then_some(())?;
    let message = format!("the order is reversed, but the text still says \"{}\"", prose.stems[first]);
    let clue = Clue::new(Rule::StaleValue, "call-swapped", message).strong_if(true);
    let turned = |&(at, pair, side): &(usize, &[&str; 2], usize)| {
        Splice::new(prose.spans[at].clone(), words::capitalize_like(pair[1 - side], prose.word(at)))
    };
    // Any other aside may explain the old order.
    let is_whole = said.iter().all(|(at, ..)| gives_order(*at))
        && (said.len() > 1 || !prose.text()[prose.spans[first].end..].contains(['(', ',']));
    Some(if is_whole { clue.repaired(prose, said.iter().map(turned)) } else { clue.beyond_an_edit() })
}

/// 0 where the order was rising, and 1 where it was falling.
fn old_direction(change: &CodeChange) -> Option<usize> {
    let edited = change.deleted().chain(change.inserted()).map(|token| token.text).take(5).collect_vec();
    let has = |start: &str| change.old.tokens.iter().any(|token| token.text.starts_with(start));
    match edited[..] {
        _ if has("thenComparing") => None,
        [was, is] if !change.new.has(was) => {
            IN_CODE.iter().find_map(|&pair| [pair, [pair[1], pair[0]]].iter().position(|order| *order == [was, is]))
        }
        _ if edited.iter().sorted().eq(&["(", ")", ".", "reversed"]) && has("comparing") => {
            Some(usize::from(change.old.has("reversed")))
        }
        _ => None,
    }
}
