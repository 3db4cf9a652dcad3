//! Times and sizes, which the code and the text may give in different units: `30_000` and "30 seconds".

use std::ops::Range;

use itertools::Itertools;

use super::Clue;
use crate::java::{CodeChange, CodeToken, Side, TokenKind};
use crate::javadoc::Prose;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words::{self, Unit};

pub enum Verdict {
    Stale(Clue),
    /// The code has the text's amount still, perhaps in other terms.
    Same,
    Unknown,
}

/// A whole number in the code, or a product of several.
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
}

pub fn compare(change: &CodeChange, prose: &Prose) -> Verdict {
    let stated_at = |at: usize| {
        let (count, unit) = (prose.stems[at].parse::<u64>().ok()?, words::unit(prose.stems.get(at + 1)?)?);
        let is_whole = prose.stands_alone(&(at..at + 1)) || prose.stands_alone(&(at..at + 2));
        Some((at, unit, count.checked_mul(unit.scale).filter(|_| is_whole && count > 0)?))
    };
    let stated = (0..prose.stems.len()).filter_map(stated_at).collect_vec();
    if stated.is_empty() {
        return Verdict::Unknown;
    }
    let (old, new) = (amounts(&change.old), amounts(&change.new));
    let (mut splices, mut message, mut is_restated) = (Vec::new(), None, false);
    for (at, unit, size) in stated {
        let is_stated = |amount: &Amount| amount.size_like(unit) == Some(size);
        let Some(place) = old.iter().position(is_stated) else { continue };
        if new.iter().any(is_stated) {
            is_restated |= new.iter().all(|amount| amount.count != old[place].count);
        } else if let Some(now) = new.get(place).filter(|now| old.len() == new.len() && now.count > 0) {
            let Some(text) = written(now, &old[place], prose, at, unit) else { continue };
            let said = &prose.text()[prose.bytes(&(at..at + 2))];
            let code =
                |side: &Side, amount: &Amount| side.tokens[amount.tokens.clone()].iter().map(|t| t.text).join(" ");
            let [was, is] = [code(&change.old, &old[place]), code(&change.new, now)];
            let swap = if was == is {
                "the code has another unit".to_owned()
            } else {
                format!("`{was}` in the code is now `{is}`")
            };
            message.get_or_insert(format!("{swap}, but the text still says \"{said}\""));
            splices.push(Splice::new(prose.bytes(&(at..at + 2)), text));
        }
    }
    match message {
        Some(message) => Verdict::Stale(
            Clue::new(Rule::StaleValue, "value-number", message).strong_if(true).repaired(prose, splices),
        ),
        None if is_restated => Verdict::Same,
        None => Verdict::Unknown,
    }
}

/// The amount in the text's own unit, unless it is no whole number of those or the code changed its unit.
fn written(now: &Amount, before: &Amount, prose: &Prose, at: usize, stated: &'static Unit) -> Option<String> {
    let (size, own) = (now.size_like(stated)?, now.unit_like(stated)?);
    let unit = if size % stated.scale == 0 && now.unit == before.unit { stated } else { own };
    let (count, gap) = (size / unit.scale, &prose.text()[prose.spans[at].end..prose.spans[at + 1].start]);
    let is_short = prose.stems[at + 1] != stated.name();
    Some(match count {
        _ if is_short && unit == stated => format!("{count}{gap}{}", prose.word(at + 1)),
        _ if gap == "-" => format!("{count}-{}", unit.name()),
        _ => format!(
            "{count}{}{}",
            if gap.is_empty() { " " } else { gap },
            if count == 1 { unit.name().to_owned() } else { words::plural(unit.name()) }
        ),
    })
}

fn amounts(side: &Side) -> Vec<Amount> {
    let tokens = &side.tokens;
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let number = |token: &CodeToken| token.value().filter(|_| token.kind == TokenKind::Number)?.parse::<u64>().ok();
    let amount = |start: usize| {
        let back = |steps: usize| text(start.wrapping_sub(steps));
        let factors = (start..).step_by(2).take_while(|&at| at == start || text(at - 1) == "*");
        let factors: Vec<_> = factors.map(|at| number(tokens.get(at)?)).collect::<Option<_>>()?;
        let end = start + 2 * factors.len() - 1;
        let name = match (back(1), text(end), text(end + 2)) {
            (_, ",", ".") => text(end + 3),
            (_, ",", ")") if text(end + 1).starts_with(char::is_uppercase) => text(end + 1),
            // `SECONDS.toMillis(30)`
            ("(", ")", _) if back(2).starts_with("to") => back(4),
            ("(", ")", _) | ("=", ";", _) => back(2),
            _ => "",
        };
        Some(Amount {
            count: factors.into_iter().try_fold(1, u64::checked_mul)?,
            unit: words::unit(name),
            tokens: start..end,
        })
    };
    (0..tokens.len())
        .filter(|&at| tokens[at].kind == TokenKind::Number && text(at.wrapping_sub(1)) != "*")
        .filter_map(amount)
        .collect()
}
