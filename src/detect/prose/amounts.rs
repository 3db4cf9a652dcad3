//! Times and sizes, which the code and the text may give in different units: `30_000` and "30 seconds".

use std::ops::Range;

use itertools::Itertools;

use super::Clue;
use crate::diff::Hunk;
use crate::java::{CodeChange, CodeToken, Side, TokenKind};
use crate::javadoc::Prose;
use crate::propose::editor;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words::{self, Unit};

/// In tokens: enough for `5 * 60 * 1000`.
const SMALL_EDIT: usize = 7;

pub enum Verdict {
    Stale(Clue),
    /// The code has the text's amount still, perhaps in other terms.
    Same,
    Unknown,
}

/// A whole number in the code, or a product or a shift of several.
struct Amount {
    count: u64,
    unit: Option<&'static Unit>,
    tokens: Range<usize>,
}

impl Amount {
    /// A large bare number is taken for milliseconds or bytes.
    fn unit_like(&self, stated: &Unit) -> Option<&'static Unit> {
        let usual = || ["ms", "byte"].into_iter().filter_map(words::unit).find(|unit| unit.quantity == stated.quantity);
        self.unit.or_else(|| usual().filter(|_| self.count >= 1000)).filter(|unit| unit.quantity == stated.quantity)
    }

    fn size_like(&self, stated: &Unit) -> Option<u64> {
        self.count.checked_mul(self.unit_like(stated)?.scale)
    }

    /// A bare number has the unit of the one whose place it took.
    fn size_after(&self, before: &Self, stated: &Unit) -> Option<u64> {
        let measured = if self.unit.is_some() { self } else { before };
        self.count.checked_mul(measured.unit_like(stated)?.scale)
    }
}

/// A number and its unit in the text.
struct Stated {
    number: Range<usize>,
    /// The index of the unit's word.
    word: usize,
    unit: &'static Unit,
    size: u64,
}

impl Stated {
    fn ending_at(prose: &Prose, word: usize) -> Option<Self> {
        let (text, unit) = (prose.text(), words::unit(&prose.stems[word])?);
        let end = prose.spans[word.checked_sub(1)?].end;
        // "Every minute" leaves its number out; "every second row" and "every day at noon" give no span.
        let ends_its_phrase = prose.stems.get(word + 1).is_none_or(|next| {
            text[prose.spans[word].end..].starts_with([',', ';', '.']) || ["and", "until", "while"].contains(&&**next)
        });
        if prose.follows(word, &["every"])
            && prose.word(word) == unit.name()
            && unit.quantity == "time"
            && ends_its_phrase
        {
            return Some(Self { number: end..end, word, unit, size: unit.scale });
        }
        if let Some(count @ 1..) = words::NUMBER_NAMES.iter().position(|name| *name == prose.stems[word - 1]) {
            let number = prose.spans[word - 1].clone();
            // "In one second" is mostly a rate, and "at least one second" a bound.
            let is_span = prose.follows(word - 1, &["for", "after", "every", "to", "is", "wait", "sleep", "last"]);
            return is_span.then(|| Self { number, word, unit, size: count as u64 * unit.scale });
        }
        let start = text[..end].trim_end_matches(|c: char| c.is_ascii_digit() || ".,".contains(c)).len();
        let has_thousands = text[start..end]
            .split(',')
            .skip(1)
            .all(|group| group.split('.').next().is_some_and(|digits| digits.len() == 3));
        let count =
            text[start..end].replace(',', "").parse::<f64>().ok().filter(|&count| count > 0.0 && has_thousands)?;
        let is_whole = !text[..start].ends_with(|c: char| c.is_alphanumeric() || "-/_".contains(c));
        is_whole.then(|| Self { number: start..end, word, unit, size: (count * unit.scale as f64).round() as u64 })
    }

    /// In the text's own unit, unless the code changed its unit. `None` where that takes an unwieldy number.
    fn rewritten(&self, prose: &Prose, before: &Amount, now: &Amount) -> Option<[Splice; 2]> {
        let unit = now.unit.filter(|_| now.unit != before.unit).unwrap_or(self.unit);
        let size = now.size_after(before, self.unit)?;
        // "0.5 seconds" is usual, and "0.25 hours" is not.
        let unit = if ["minute", "hour", "day", "week"].contains(&unit.name()) { unit.within(size) } else { unit };
        let count = size as f64 / unit.scale as f64;
        let (word, was_one) = (prose.word(self.word), self.size == self.unit.scale);
        let number = words::number_like(&count.to_string(), &prose.text()[self.number.clone()]);
        let number = if self.number.is_empty() { format!(" {number}") } else { number };
        let is_plural = word.to_lowercase() != prose.stems[self.word];
        let is_spelled_out = prose.stems[self.word] == self.unit.name();
        let is_joined = prose.text()[..prose.spans[self.word].start].ends_with('-');
        let one = if unit == self.unit { &word[..word.len() - usize::from(is_plural)] } else { unit.name() };
        // "A 5 minute pause" stays singular, and "ms" as it is.
        let takes_plural =
            is_plural || ((was_one || unit != self.unit) && !is_joined && (is_spelled_out || unit != self.unit));
        let name = if takes_plural && count != 1.0 { words::plural(one) } else { one.to_owned() };
        (u128::from(size) * 100)
            .is_multiple_of(unit.scale.into())
            .then(|| [Splice::new(self.number.clone(), number), Splice::new(prose.spans[self.word].clone(), name)])
    }
}

pub fn compare(change: &CodeChange, prose: &Prose) -> Verdict {
    let words = 0..prose.stems.len().min(editor::MAX_WORDS);
    let stated = words.filter_map(|word| Stated::ending_at(prose, word)).collect_vec();
    if stated.is_empty() {
        return Verdict::Unknown;
    }
    let (old, new) = (amounts(&change.old), amounts(&change.new));
    let (mut splices, mut message, mut is_restated) = (Vec::new(), None, false);
    for stated in &stated {
        let is_stated = |amount: &&Amount| amount.size_like(stated.unit) == Some(stated.size);
        let is_kept = new.iter().any(|amount| is_stated(&amount));
        let Some(before) = old.iter().find(is_stated) else {
            is_restated |= is_kept;
            continue;
        };
        if is_kept {
            is_restated |= new.iter().all(|amount| amount.count != before.count);
        } else if let Some(now) = successor(change, before, &new) {
            // A bare number a thousand times as large is the same time on a finer clock.
            let (least, most) = (before.count.min(now.count), before.count.max(now.count));
            let is_finer = stated.unit.quantity == "time"
                && [1_000, 1_000_000].iter().any(|&factor| least.checked_mul(factor) == Some(most));
            let is_converted = now.unit.is_none() && (before.unit.is_some() || is_finer);
            // `ofMinutes(1).plusSeconds(30)`
            let goes_on = change.new.tokens.get(now.tokens.end + 2).is_some_and(|call| call.text.starts_with("plus"));
            if is_converted || goes_on {
                is_restated = true;
            } else if now.size_after(before, stated.unit).is_some() {
                message.get_or_insert_with(|| explain(change, [before, now], prose, stated));
                splices.push(stated.rewritten(prose, before, now));
            }
        }
    }
    let Some(message) = message else { return if is_restated { Verdict::Same } else { Verdict::Unknown } };
    let splices = splices.into_iter().collect::<Option<Vec<_>>>().unwrap_or_default().concat();
    Verdict::Stale(Clue::new(Rule::StaleValue, "value-number", message).strong_if(true).repaired(prose, splices))
}

/// The amount that stands where `before` stood, after a small edit to it or to its unit.
fn successor<'a>(change: &CodeChange, before: &Amount, new: &'a [Amount]) -> Option<&'a Amount> {
    let shifted = |at: usize| {
        let earlier = change.hunks[..change.hunks.partition_point(|hunk| hunk.old.start < at)].last();
        earlier.map_or(Some(at), |hunk| Some(at.checked_sub(hunk.old.end)? + hunk.new.end))
    };
    let start = shifted(before.tokens.start)?;
    let is_small =
        |hunk: &Hunk| hunk.old.len().max(hunk.new.len()) <= SMALL_EDIT || hunk.old.start != before.tokens.start;
    new.iter().find(|now| now.tokens.start == start && now.count > 0).filter(|_| change.hunks.iter().all(is_small))
}

fn explain(change: &CodeChange, [before, now]: [&Amount; 2], prose: &Prose, stated: &Stated) -> String {
    let code = |side: &Side, amount: &Amount| {
        side.tokens[amount.tokens.clone()].iter().map(|token| token.text).join(" ").replace("< <", "<<")
    };
    let (was, is) = (code(&change.old, before), code(&change.new, now));
    let swap = if was == is {
        format!("`{was}` in the code has another unit")
    } else {
        format!("`{was}` in the code is now `{is}`")
    };
    let number = if stated.number.is_empty() { "every" } else { &prose.text()[stated.number.clone()] };
    format!("{swap}, but the text still says \"{number} {}\"", prose.word(stated.word))
}

fn amounts(side: &Side) -> Vec<Amount> {
    let tokens = &side.tokens;
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let number = |token: &CodeToken| token.value().filter(|_| token.kind == TokenKind::Number)?.parse::<u64>().ok();
    let amount = |start: usize| {
        let back = |steps: usize| text(start.wrapping_sub(steps));
        let factors = (start..).step_by(2).take_while(|&at| at == start || text(at - 1) == "*");
        let factors: Vec<_> = factors.map(|at| number(tokens.get(at)?)).collect::<Option<_>>()?;
        let mut end = start + 2 * factors.len() - 1;
        let mut count = factors.into_iter().try_fold(1, u64::checked_mul)?;
        if (text(end), text(end + 1)) == ("<", "<") {
            count = count.checked_mul(2u64.checked_pow(number(tokens.get(end + 2)?)?.try_into().ok()?)?)?;
            end += 3;
            // These bind tighter than a shift, or go on with it.
            if ["<", "+", "-", "*"].contains(&text(end)) {
                return None;
            }
        }
        let name = match (back(1), text(end), text(end + 2)) {
            (_, ",", ".") => text(end + 3),
            // `fixedRate = 5, timeUnit = MINUTES`
            (_, ",", "=") if text(end + 1).to_lowercase().ends_with("unit") => {
                text(if text(end + 4) == "." { end + 5 } else { end + 3 })
            }
            (_, ",", ")") if text(end + 1).starts_with(char::is_uppercase) => text(end + 1),
            // `SECONDS.toMillis(30)`
            ("(", ")", _) if back(2).starts_with("to") => back(4),
            ("(", ")", _) | ("=", ";", _) => back(2),
            _ => "",
        };
        Some(Amount { count, unit: words::unit(name), tokens: start..end })
    };
    let is_operand = |at: usize| matches!([2, 1].map(|back| text(at.wrapping_sub(back))), [_, "*"] | ["<", "<"]);
    (0..tokens.len()).filter(|&at| tokens[at].kind == TokenKind::Number && !is_operand(at)).filter_map(amount).collect()
}
