//! Prose that repeats what a string in the code said: a key, a path, a setting's default, a role, or a schedule.

use std::ops::Range;

use itertools::Itertools;

use super::{Clue, values};
use crate::java::{CodeChange, TokenKind};
use crate::javadoc::Prose;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words;

/// These tell the role that a caller needs from one that the method deals with.
const DEMANDS: &[&str] = &["require", "required", "need", "only", "restricted", "must"];

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let in_header = change.swaps_before_name().count();
    let swaps = change.hunks.iter().filter_map(|hunk| change.swap_in(hunk)).enumerate();
    let mut texts = swaps.filter(|(_, (old, new))| [old.kind, new.kind] == [TokenKind::Quoted; 2]);
    texts.find_map(|(at, (old, new))| {
        let (was, is) = (old.text.trim_matches('"'), new.text.trim_matches('"'));
        let timed = (at < in_header).then(|| schedule(prose, was, is)).flatten();
        let is_half_true = timed.as_ref().is_some_and(|splice| leaves_the_wrong_half_of_the_day(prose, splice));
        let splice = timed
            .or_else(|| if at < in_header { piece(change, prose, was, is) } else { key(change, prose, was, is) })?;
        let said = &prose.text()[splice.range.clone()];
        let message = format!("`{}` is now `{}`, but the text still says \"{said}\"", old.text, new.text);
        let clue = Clue::new(Rule::StaleValue, "value-text", message).strong_if(true);
        Some(if is_half_true { clue.beyond_an_edit() } else { clue.repaired(prose, [splice]) })
    })
}

fn is_in_piece(c: char) -> bool {
    c.is_alphanumeric() || "_.-".contains(c)
}

/// Where the text has this and nothing longer.
fn places(text: &str, piece: &str) -> impl Iterator<Item = Range<usize>> {
    let is_whole = |place: &Range<usize>| {
        !text[..place.start].trim_suffix("ROLE_").ends_with(is_in_piece)
            && !text[place.end..].trim_prefix('.').starts_with(is_in_piece)
    };
    text.match_indices(piece).map(|(at, piece)| at..at + piece.len()).filter(is_whole)
}

fn sole_place(text: &str, piece: &str) -> Option<Range<usize>> {
    places(text, piece).exactly_one().ok()
}

/// The one piece in which two strings differ.
fn swapped_piece<'a>(old: &'a str, new: &'a str) -> Option<(&'a str, &'a str)> {
    let [before, after] = [old, new].map(|text| text.split(|c| !is_in_piece(c)).collect_vec());
    let swaps = before.iter().zip(&after).filter(|(was, is)| was != is && before.len() == after.len());
    swaps.exactly_one().ok().map(|(was, is)| (*was, *is)).filter(|(was, is)| !was.is_empty() && !is.is_empty())
}

/// Where the text has what the code lost, unless it has the new one too.
fn stale_place(change: &CodeChange, prose: &Prose, was: &str, is: &str) -> Option<Range<usize>> {
    let is_lost = || change.new.tokens.iter().all(|token| places(token.text, was).next().is_none());
    sole_place(prose.text(), was).filter(|_| is_lost() && places(prose.text(), is).next().is_none())
}

/// A key or a path in the body, whether it is the whole string or stands in one.
fn key(change: &CodeChange, prose: &Prose, old: &str, new: &str) -> Option<Splice> {
    let is_plain = |text: &str| text.chars().all(|c| is_in_piece(c) || c == '/');
    let (was, is) = if is_plain(old) && is_plain(new) { (old, new) } else { swapped_piece(old, new)? };
    let [was, is] = [was, is].map(|text| if was.ends_with('.') { text.trim_end_matches('.') } else { text });
    // "Read-only" is English, and "1.5" any number.
    let is_key = |text: &str| {
        text.split(['.', '/', '_']).filter(|word| word.matches(char::is_alphabetic).count() > 1).count() > 1
    };
    // A column with its table, or in capitals, is the same column.
    let is_same =
        is.to_lowercase().strip_suffix(&was.to_lowercase()).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    let quoted = format!("\"{new}\"");
    let is_logged = || {
        ["trace", "debug", "info", "warn", "error"].iter().any(|level| change.new.has_sequence(&[level, "(", &quoted]))
    };
    let place =
        stale_place(change, prose, was, is).filter(|_| is_key(was) && is_key(is) && !is_same && !is_logged())?;
    let (before, after) = (&prose.text()[..place.start], &prose.text()[place.end..]);
    let is_in_a_longer_one = before.ends_with(['/', '#']) || after.starts_with(['/', '#', '(']);
    // In "a missing config.yml", `missing.yml` is one such file, and not the new name of the other.
    let is_an_instance = words::split(before).last() == words::split(is).first();
    (!is_in_a_longer_one && !is_an_instance).then(|| Splice::new(place, is))
}

/// `${pool.size:8}` and `hasRole('ADMIN')`, where one piece was swapped.
fn piece(change: &CodeChange, prose: &Prose, old: &str, new: &str) -> Option<Splice> {
    let (was, is) = swapped_piece(old, new)?;
    let is_key = [':', '}'].iter().any(|end| old.contains(&format!("${{{was}{end}"))) && was.contains('.');
    let is_default = old.contains("${") && old.contains(&format!(":{was}}}"));
    let is_role = old.contains(&format!("'{was}'")) && !was.contains(char::is_lowercase) && was.len() > 2;
    let place = stale_place(change, prose, was, is)?;
    let words = prose.spans.iter().positions(|span| place.contains(&span.start)).collect_vec();
    let run = *words.first()?..words.last()? + 1;
    let is_demanded = prose.stems.iter().any(|stem| DEMANDS.contains(&stem.as_str()));
    let is_meant = is_key || (is_default && values::is_default(prose, &run)) || (is_role && is_demanded);
    // "8 threads" takes another noun for one.
    (is_meant && was != "1" && is != "1").then(|| Splice::new(place, is))
}

/// A cron expression that the text quotes, or whose hour or step it gives.
fn schedule(prose: &Prose, old: &str, new: &str) -> Option<Splice> {
    let [before, after] = [old, new].map(|text| text.split(' ').collect_vec());
    (before.len() == 6 && after.len() == 6 && old.contains('*')).then_some(())?;
    if let Some(place) = sole_place(prose.text(), old) {
        return Some(Splice::new(place, new));
    }
    let (field, (was, is)) = before.iter().zip(&after).enumerate().filter(|(_, (a, b))| a != b).exactly_one().ok()?;
    if let (Some((_, was)), Some((_, is))) = (was.split_once('/'), is.split_once('/')) {
        let unit = words::plural(["second", "minute", "hour"].get(field)?);
        let place = sole_place(prose.text(), &format!("{was} {unit}")).filter(|_| is != "1")?;
        let is_step = prose.text()[..place.start].to_lowercase().ends_with("every ");
        return is_step.then(|| Splice::new(place, format!("{is} {unit}")));
    }
    let minute = before[1].parse().ok().filter(|_| field == 2)?;
    let [was, is] = [was.parse().ok()?, is.parse().ok()?].map(|hour| times_of_day(hour, minute));
    let is_mended = is.iter().any(|time| sole_place(prose.text(), time).is_some());
    was.iter()
        .zip(&is)
        .find_map(|(was, is)| Some(Splice::new(sole_place(prose.text(), was)?, is)))
        .filter(|_| !is_mended)
}

/// "Nightly at 2 AM" must not become "nightly at 2 PM".
fn leaves_the_wrong_half_of_the_day(prose: &Prose, time: &Splice) -> bool {
    let is_after_noon = |time: &str| time.contains(['p', 'P']);
    ["night", "nightly", "morning", "afternoon", "evening"].iter().any(|half| prose.has(half))
        && is_after_noon(&prose.text()[time.range.clone()]) != is_after_noon(&time.text)
}

/// The ways to write it, the longer ones first.
fn times_of_day(hour: u8, minute: u8) -> Vec<String> {
    let dial = (u32::from(hour) + 11) % 12 + 1;
    let times = [format!("{dial}:{minute:02}")].into_iter().chain((minute == 0).then(|| dial.to_string()));
    let halves = if hour < 12 { [" AM", " am", "am", " a.m"] } else { [" PM", " pm", "pm", " p.m"] };
    let on_the_dial = times.cartesian_product(halves).map(|(time, half)| time + half);
    on_the_dial.chain([format!("{hour:02}:{minute:02}"), format!("{hour}:{minute:02}")]).collect()
}
