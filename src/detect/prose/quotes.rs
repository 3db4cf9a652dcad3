//! A code span that quotes an expression in which the code has since changed a bound or a literal.

use itertools::Itertools;

use super::Clue;
use crate::java::{self, CodeChange, CodeToken};
use crate::javadoc::Prose;
use crate::rule::Rule;
use crate::text::Splice;

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let in_span = |span: &std::ops::Range<usize>| {
        let quote = &prose.text()[span.clone()];
        let tokens = Some(java::lex(quote).code).filter(|tokens| tokens.len() >= 3)?;
        let texts = tokens.iter().map(|token| token.text(quote)).collect_vec();
        let start = change.old.find_sequence(&texts).filter(|_| !change.new.has_sequence(&texts))?;
        // An edit right beside it may make up for this one: `a < b` and `a <= b - 1`.
        let touches = |hunk: &&crate::diff::Hunk| hunk.old.start <= start + texts.len() && start <= hunk.old.end;
        let hunk = change.hunks.iter().filter(touches).exactly_one().ok()?;
        let (_, new) = change.swap_in(hunk).filter(|(old, new)| differs(old, new))?;
        let place = tokens.get(hunk.old.start.checked_sub(start)?)?.range();
        let now = [&quote[..place.start], new.text, &quote[place.end..]].concat();
        let clue = Clue::new(
            Rule::StaleValue,
            "value-text",
            format!("the text quotes `{quote}`, but the code now has `{now}`"),
        );
        Some(clue.strong_if(true).repaired(prose, [Splice::new(span.clone(), now)]))
    };
    prose.code_spans().find_map(in_span)
}

/// An operator that is turned round mostly comes with swapped branches, and a name may stand for the old value.
fn differs(old: &CodeToken, new: &CodeToken) -> bool {
    let is_literal = |token: &CodeToken| token.value().is_some() && !token.text.starts_with(char::is_uppercase);
    matches!((old.text, new.text), ("<", "<=") | ("<=", "<") | (">", ">=") | (">=", ">"))
        || (old.kind == new.kind && is_literal(old) && is_literal(new) && !old.has_same_value(new))
}
