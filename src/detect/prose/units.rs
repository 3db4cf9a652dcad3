//! Prose that gives a parameter's or a result's old unit.

use itertools::Itertools;

use super::{Clue, speaks_of_result};
use crate::java::{CodeChange, Parameter, Shape, erase};
use crate::javadoc::Prose;
use crate::rule::Rule;
use crate::text::{self, Splice};
use crate::words::{self, Unit};

const TIMES: &[&str] = &["Duration", "Instant", "Date", "LocalDateTime", "OffsetDateTime", "ZonedDateTime"];
const EPOCHS: &[&str] = &[" since the epoch", " since epoch", " since the Unix epoch", " since 1970"];

/// The old and the new name of a parameter or of the method, and the same for its type.
type Measured<'a> = ([&'a String; 2], [&'a String; 2]);

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let (old, new) = (change.pair.old.declaration(), change.pair.new.declaration());
    let is_summary = prose.part.category() == "summary";
    // A summary may be about a number that the method still takes or gives.
    let is_number = |ty: &str| Shape::of(ty) == Shape::Number;
    let keeps_a_number = new.parameters.iter().any(|p| is_number(&p.ty) && old.parameters.contains(p))
        || (old.name == new.name && new.returns().is_some_and(is_number));
    let of_parameter = |(old, new): (&'_ Parameter, Option<&'_ Parameter>)| {
        let new = new.filter(|_| (is_summary && !keeps_a_number) || prose.part.argument() == Some(&old.name))?;
        stale_unit(prose, ([&old.name, &new.name], [&old.ty, &new.ty]))
    };
    let of_method = || {
        let types = old.result.as_ref().zip(new.result.as_ref());
        let (was, is) = types
            .filter(|_| speaks_of_result(prose) || (is_summary && (old.name != new.name || !new.is_callable())))?;
        stale_unit(prose, ([&old.name, &new.name], [was, is]))
    };
    change.changed_parameters().find_map(of_parameter).or_else(of_method).map(|clue| clue.strong_if(true))
}

fn stale_unit(prose: &Prose, ([old_name, new_name], [old_type, new_type]): Measured) -> Option<Clue> {
    let is_time = Shape::of(old_type) == Shape::Number && TIMES.contains(&&*erase(new_type));
    let named = words::unit(new_name).filter(|&is| words::unit(old_name) != Some(is));
    if !is_time && named.is_none() {
        return None;
    }
    let (at, unit) = units_in(prose).exactly_one().ok()?;
    let word = prose.word(at);
    if is_time && unit.quantity == "time" {
        let message = format!("`{old_type}` is now `{new_type}`, but the text still says \"{word}\"");
        let has_epoch = |text: &str| EPOCHS.iter().any(|epoch| text.contains(epoch));
        let clue = Clue::new(Rule::StaleType, "unit-gone", message).swap_if(has_epoch(prose.text()));
        let cut = without_unit(prose, at);
        let rest = cut.as_ref().map_or(prose.text().to_owned(), |cut| text::splice(prose.text(), [cut]));
        // "Or -1 for none" and "since the epoch" make no sense without the number.
        let is_left_dangling = rest.contains("-1") || has_epoch(&rest);
        let is_plain = |_: &Splice| has_no_figure(&rest) && !rest.contains(" since ");
        return Some(if is_left_dangling { clue.beyond_an_edit() } else { clue.repaired(prose, cut.filter(is_plain)) });
    }
    // In `dayLength` and `quotaPerDay`, the day is no unit.
    let ends_in_unit =
        words::split(new_name).last().is_some_and(|last| words::unit(last).is_some_and(|is| last != is.name()));
    let is_stale = |is: &&Unit| {
        words::unit(old_name).map_or(ends_in_unit && is.quantity == unit.quantity && *is != unit, |was| was == unit)
    };
    let name = words::plural(named.filter(is_stale)?.name());
    let name = if at == 0 { words::capitalize_like(&name, word) } else { name };
    let message = format!("`{old_name}` is now `{new_name}`, but the text still says \"{word}\"");
    let (clue, splice) =
        (Clue::new(Rule::StaleName, "unit-other", message), Splice::new(prose.spans[at].clone(), name));
    Some(if has_no_figure(prose.text()) { clue.repaired(prose, [splice]) } else { clue.beyond_an_edit() })
}

/// A bound such as "at most 60" is in the old unit too, and needs a person.
fn has_no_figure(text: &str) -> bool {
    words::split(text).iter().all(|word| !word.starts_with(char::is_numeric) || word == "0")
}

/// The words that say what a value is counted in: "in seconds" and, in the value's own tag, "the number of seconds".
fn units_in(prose: &Prose) -> impl Iterator<Item = (usize, &'static Unit)> {
    let unit_at = |at: usize| {
        let unit = words::unit(&prose.stems[at]).filter(|unit| !prose.word(at).eq_ignore_ascii_case(unit.name()))?;
        let is_led = match at.checked_sub(1).map(|before| prose.stems[before].as_str()) {
            Some("in") => true,
            _ if prose.text()[prose.spans[at].end..].starts_with(')')
                && prose.text()[..prose.spans[at].start].ends_with('(') =>
            {
                true
            }
            Some("of" | "the" | "many") | None => prose.part.tag().is_some(),
            Some(_) => false,
        };
        (is_led && prose.stands_alone(&(at..at + 1)) && !prose.is_in_code(at)).then_some((at, unit))
    };
    (0..prose.stems.len()).filter_map(unit_at)
}

/// Takes out ", in milliseconds" or "(in milliseconds)", but not from "measured in milliseconds".
fn without_unit(prose: &Prose, at: usize) -> Option<Splice> {
    let bytes = prose.bytes(
        &(at.checked_sub(1)
            .filter(|&before| before > 0 && prose.word(before) == "in" && !prose.word(before - 1).ends_with("ed"))?
            ..at + 1),
    );
    let after = &prose.text()[bytes.end..];
    let mut without_epoch = EPOCHS.iter().filter_map(|epoch| after.strip_prefix(epoch));
    let after = without_epoch.find(|rest| !rest.starts_with([' ', '-'])).unwrap_or(after);
    let (before, end) = (prose.text()[..bytes.start].trim_end(), prose.text().len() - after.len());
    let (open, close) = match (before.chars().last()?, after.chars().next()) {
        ('(', Some(')')) | (',', Some(',')) => (1, 1),
        ('(', _) => return None,
        (mark, _) => (usize::from(mark == ','), 0),
    };
    Some(Splice::new(before[..before.len() - open].trim_end().len()..end + close, ""))
}
