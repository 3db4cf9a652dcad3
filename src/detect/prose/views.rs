//! A promise that the result cannot be changed, where the method now returns a collection that can.

use super::{Clue, speaks_of_result};
use crate::java::{CodeChange, Side};
use crate::javadoc::Prose;
use crate::rule::Rule;
use crate::words;

const MUTABLE: &[&str] =
    &["ArrayList", "LinkedList", "HashSet", "LinkedHashSet", "TreeSet", "HashMap", "LinkedHashMap", "TreeMap"];

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    // In "a list of immutable rows", it is not the list.
    let mut of_result = prose.stems.iter().take_while(|&stem| stem != "of").filter(|_| speaks_of_result(prose));
    let said = of_result.find(|stem| ["unmodifiable", "immutable"].contains(&stem.as_str()))?;
    let guards = |side: &Side| {
        let names = ["unmodifiable", "Immutable", "toUnmodifiable", "copyOf"];
        side.tokens.iter().any(|token| names.iter().any(|name| token.text.starts_with(name)))
    };
    let class = MUTABLE.iter().find(|class| change.new.has_sequence(&["return", "new", class]))?;
    let message = format!("the text says \"{said}\", but the method now returns a new `{class}`");
    (guards(&change.old) && !change.new.has("->") && !guards(&change.new) && !words::is_negated(prose.text()))
        .then(|| Clue::new(Rule::StaleBehaviour, "result-mutable", message).strong_if(true))
}
