//! Edits that developers across many projects made after the same event, such as `null` to `Optional`.

use std::ops::Range;
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::events::{self, Slot};
use super::{Step, phrase};
use crate::java::CodeChange;
use crate::javadoc::{Prose, markup};
use crate::text::Splice;
use crate::{diff, words};

const MAX_STEPS: usize = 40;
const MAX_PATTERN_WORDS: usize = 8;
const MAX_HUNKS: usize = 3;

/// Where to edit, and what to write there.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pattern {
    /// `*` for the whole description, `^` and `$` for its ends, `<word` and `>word` for the places before and
    /// after a word, or `=some words` to replace those.
    pub place: String,
    /// `‹type›` quotes a slot as code, and `«type»` as words.
    pub text: String,
}

impl Pattern {
    /// The patterns that would have made a developer's edit.
    pub fn explaining(change: &CodeChange, old: &Prose, new: &Prose) -> Vec<Self> {
        let slots = events::slots(change, old.part);
        let pattern = |place: String, run: Range<usize>| Some(Self { place, text: template(new, run, &slots)? });
        let mut patterns = Vec::from_iter(pattern("*".to_owned(), 0..new.stems.len()));
        let hunks = diff::hunks(&old.stems, &new.stems);
        for hunk in hunks.iter().filter(|hunk| hunks.len() <= MAX_HUNKS && hunk.old.len() <= MAX_PATTERN_WORDS) {
            let at = hunk.old.start;
            let places = match &old.stems[hunk.old.clone()] {
                [] => vec![
                    at.checked_sub(1).map_or("^".to_owned(), |before| format!(">{}", old.stems[before])),
                    old.stems.get(at).map_or("$".to_owned(), |after| format!("<{after}")),
                ],
                stems => vec![format!("={}", stems.join(" "))],
            };
            patterns.extend(places.into_iter().filter_map(|place| pattern(place, hunk.new.clone())));
        }
        patterns
    }

    /// The words that the pattern replaces; an empty run where it inserts.
    pub fn locate(&self, prose: &Prose) -> Option<Range<usize>> {
        let (kind, stems) = self.place.split_at(1);
        let count = prose.stems.len();
        let first = || prose.stems.iter().position(|stem| stem == stems);
        match kind {
            "*" => Some(0..count),
            _ if count == 0 => None,
            "^" => Some(0..0),
            "$" => Some(count..count),
            "<" => first().map(|at| at..at),
            ">" => first().map(|at| at + 1..at + 1),
            _ => {
                let length = stems.split(' ').count();
                let at = prose
                    .stems
                    .windows(length)
                    .position(|window| window.iter().map(String::as_str).eq(stems.split(' ')))?;
                Some(at..at + length)
            }
        }
    }

    fn splices(&self, prose: &Prose, slots: &[Slot]) -> Option<Vec<Splice>> {
        let run = self.locate(prose)?;
        let fill = |text: String, slot: &Slot| {
            text.replace(&format!("‹{}›", slot.name), &slot.text)
                .replace(&format!("«{}»", slot.name), &phrase::spelled_out(&slot.text))
        };
        let mut new = if self.text.is_ascii() { self.text.clone() } else { slots.iter().fold(self.text.clone(), fill) };
        if new.contains(['‹', '«']) {
            return None;
        }
        let text = prose.text();
        let is_capital = prose.spans.first().is_some_and(|first| text[first.clone()].starts_with(char::is_uppercase));
        if run.start == 0 && is_capital && !prose.is_in_code(0) {
            new = words::capitalize(&new);
        }
        let word = |at: usize| phrase::with_markup(text, prose.identifier(at));
        let splice = match &self.place[..1] {
            "*" => {
                let start = prose.part.text[..prose.part.description_start()].trim_end().len();
                Splice::new(
                    start..text.strip_suffix('.').filter(|_| !new.is_empty()).unwrap_or(text).len().max(start),
                    format!(" {new}"),
                )
            }
            "=" if new.is_empty() => return Some(phrase::delete(prose, &run)),
            "=" => {
                let bytes = prose.bytes(&run);
                let is_bare = new.chars().all(char::is_alphanumeric);
                Splice::new(if is_bare && run.len() == 1 { bytes } else { phrase::with_markup(text, bytes) }, new)
            }
            "^" | "<" => {
                let (at, first) = (word(run.start).start, prose.spans[run.start].clone());
                if at == first.start
                    && run.start == 0
                    && is_capital
                    && !words::looks_like_code(&text[prose.identifier(0)])
                {
                    Splice::new(first, format!("{new} {}", words::decapitalize(prose.word(0))))
                } else {
                    Splice::new(at..at, format!("{new} "))
                }
            }
            _ => Splice::new(word(run.start - 1).end..word(run.start - 1).end, format!(" {new}")),
        };
        // Words put into the middle of a link would break it.
        let splits_code = run.start > 0
            && run.start < prose.stems.len()
            && prose.is_in_code(run.start - 1)
            && prose.is_in_code(run.start);
        (!(splits_code && splice.text.contains(' '))).then(|| vec![splice])
    }
}

/// The words of `run` as they are written, with each slot's words replaced by its name.
fn template(prose: &Prose, run: Range<usize>, slots: &[Slot]) -> Option<String> {
    if run.is_empty() {
        return Some(String::new());
    }
    let bytes = phrase::with_markup(prose.text(), prose.bytes(&run));
    let mut splices: Vec<Splice> = Vec::new();
    for slot in slots {
        for found in prose.places_of(&slot.text).iter().filter(|found| run.start <= found.start && found.end <= run.end)
        {
            let range = prose.bytes(found);
            let written = &prose.text()[range.clone()];
            let is_code =
                written == slot.text && (prose.is_in_code(found.start) || written.contains(char::is_uppercase));
            let mut name = if is_code { format!("‹{}›", slot.name) } else { format!("«{}»", slot.name) };
            if words::split(written) != words::split(&slot.text) {
                name.push('s');
            }
            let splice = Splice::new(range.start - bytes.start..range.end - bytes.start, name);
            if !splices.iter().any(|other| other.overlaps(&splice)) {
                splices.push(splice);
            }
        }
    }
    let written = &prose.text()[bytes];
    let text = crate::text::splice(written, &splices);
    let is_usable =
        written.is_ascii() && markup::is_balanced_like(written, "") && text.split(' ').count() <= MAX_PATTERN_WORDS;
    is_usable.then(|| {
        if run.start == 0 && !words::looks_like_code(&text[..text.find(' ').unwrap_or(text.len())]) {
            words::decapitalize(&text)
        } else {
            text
        }
    })
}

/// Patterns by the part's category and the event, each with how often it was right where it applied.
pub struct Patterns {
    table: String,
    by_trigger: FxHashMap<String, Lines>,
}

/// One trigger's lines in the table. A commit needs few, so each is parsed on first use.
struct Lines {
    bytes: Range<usize>,
    parsed: OnceLock<Vec<(Pattern, f32)>>,
}

impl Patterns {
    pub fn trigger(category: &str, event: &str) -> String {
        format!("{category} {event}")
    }

    /// Takes lines of trigger, place, text and rate, separated by tabs, in the order of their triggers.
    pub fn new(table: String) -> Self {
        let (mut by_trigger, mut end) = (FxHashMap::default(), 0);
        for (trigger, lines) in &table.split_inclusive('\n').chunk_by(|line| line.split('\t').next()) {
            let start = end;
            end += lines.map(str::len).sum::<usize>();
            by_trigger
                .insert(trigger.unwrap_or_default().to_owned(), Lines { bytes: start..end, parsed: OnceLock::new() });
        }
        Self { table, by_trigger }
    }

    fn after(&self, trigger: &str) -> Option<&[(Pattern, f32)]> {
        let entry = |line: &str| {
            let [_, place, text, rate] = line.split('\t').collect_array()?;
            let pattern = Pattern { place: place.to_owned(), text: text.to_owned() };
            place.starts_with(['*', '^', '$', '<', '>', '=']).then_some((pattern, rate.parse().ok()?))
        };
        let lines = self.by_trigger.get(trigger)?;
        Some(lines.parsed.get_or_init(|| self.table[lines.bytes.clone()].lines().filter_map(entry).collect()))
    }

    /// The likeliest first.
    pub(super) fn steps(&self, change: &CodeChange, prose: &Prose) -> Vec<Step> {
        let slots = events::slots(change, prose.part);
        let triggers =
            events::of_part(change, prose.part).into_iter().map(|event| Self::trigger(prose.part.category(), &event));
        let found = triggers
            .filter_map(|trigger| self.after(&trigger))
            .flatten()
            .filter(|(pattern, _)| pattern.locate(prose).is_some());
        let step = |(pattern, rate): &(Pattern, f32)| {
            let origins = vec![
                format!("pattern {} {}", pattern.place, pattern.text),
                format!("pattern {} rate {:.0}", &pattern.place[..1], 2.0 * rate.log2()),
            ];
            Some(Step { splices: pattern.splices(prose, &slots)?, origins })
        };
        found
            .sorted_by(|a, b| b.1.total_cmp(&a.1))
            .unique_by(|(pattern, _)| pattern)
            .filter_map(step)
            .take(MAX_STEPS)
            .collect()
    }
}
