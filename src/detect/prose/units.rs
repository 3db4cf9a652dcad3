//! Prose that gives a parameter's or a result's old unit.

use super::{Clue, speaks_of_result};
use crate::java::{CodeChange, Shape, erase};
use crate::javadoc::Prose;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words::{self, Unit};

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let (old, new) = (change.pair.old.declaration(), change.pair.new.declaration());
    let is_summary = prose.part.tag().is_none();
    let of_parameters = change.changed_parameters().filter_map(|(old, new)| {
        let new = new.filter(|_| is_summary || prose.part.argument() == Some(&old.name))?;
        Some(([&old.name, &new.name], [&old.ty, &new.ty]))
    });
    let types = old.result.as_ref().zip(new.result.as_ref()).filter(|_| is_summary || speaks_of_result(prose));
    let of_method = types.map(|(was, is)| ([&old.name, &new.name], [was, is]));
    // A summary may be about another number that the method still takes.
    let is_still_taken = |unit: &Unit| {
        let keeps_it = |p: &crate::java::Parameter| {
            Shape::of(&p.ty) == Shape::Number
                && old.parameters.contains(p)
                && words::unit(&p.name).is_none_or(|own| own == unit)
        };
        is_summary && old.name == new.name && new.parameters.iter().any(keeps_it)
    };
    let find = |([old_name, new_name], [old_type, new_type]): ([&String; 2], [&String; 2])| {
        let is_duration = Shape::of(old_type) == Shape::Number && erase(new_type) == "Duration";
        let renamed = words::unit(old_name).zip(words::unit(new_name)).filter(|(was, is)| was != is);
        if !is_duration && renamed.is_none() {
            return None;
        }
        // In "30 seconds", the unit is that number's.
        let is_bare = |at: &usize| *at == 0 || !prose.stems[at - 1].starts_with(char::is_numeric);
        let is_word = |at: &usize| prose.stands_alone(&(*at..at + 1)) && !prose.is_in_code(*at);
        let mut said = (0..prose.stems.len())
            .filter(is_bare)
            .filter(is_word)
            .filter_map(|at| Some((at, words::unit(&prose.stems[at])?)));
        let (at, unit) =
            said.next().filter(|(_, unit)| said.all(|(_, other)| other == *unit) && !is_still_taken(unit))?;
        let word = prose.word(at);
        if is_duration && unit.quantity == "time" && word.ends_with('s') {
            let message = format!("`{old_type}` is now `Duration`, but the text still says \"{word}\"");
            return Some(Clue::new(Rule::StaleType, "unit-gone", message).repaired(prose, without_unit(prose, at)));
        }
        let (_, now) = renamed.filter(|(was, _)| *was == unit)?;
        let message = format!("`{old_name}` is now `{new_name}`, but the text still says \"{word}\"");
        let name = if word.ends_with('s') { words::plural(now.name()) } else { now.name().to_owned() };
        let is_same = |other: &usize| prose.word(*other) == word && is_bare(other) && is_word(other);
        let splices = (at..prose.stems.len()).filter(is_same).map(|at| Splice::new(prose.spans[at].clone(), &name));
        Some(Clue::new(Rule::StaleName, "unit-other", message).repaired(prose, splices))
    };
    of_parameters.chain(of_method).find_map(find).map(|clue| clue.strong_if(true))
}

/// Takes out ", in milliseconds" or "(in milliseconds)".
fn without_unit(prose: &Prose, at: usize) -> Option<Splice> {
    let bytes = prose.bytes(&(at.checked_sub(1).filter(|&before| before > 0 && prose.word(before) == "in")?..at + 1));
    let (before, after) = (prose.text()[..bytes.start].trim_end(), &prose.text()[bytes.end..]);
    let (open, close) = match (before.chars().last()?, after.chars().next()) {
        ('(', Some(')')) | (',', Some(',')) => (1, 1),
        ('(', _) => return None,
        (mark, _) => (usize::from(mark == ','), 0),
    };
    Some(Splice::new(before[..before.len() - open].trim_end().len()..bytes.end + close, ""))
}
