//! A share that the code gives as a fraction and the text in percent: `0.1` or `1.1`, and "10%".

use itertools::Itertools;

use super::Clue;
use crate::java::{CodeChange, CodeToken, TokenKind};
use crate::javadoc::Prose;
use crate::rule::Rule;
use crate::text::Splice;

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let text = prose.text();
    let ends = ["%", " %", " percent"].iter().flat_map(|sign| text.match_indices(sign)).map(|(at, _)| at);
    let numbers = ends.map(|end| text[..end].trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').len()..end);
    // A second share may be the rest of the first.
    let number = numbers.filter(|number| !number.is_empty()).exactly_one().ok()?;
    let stated = &text[number.clone()];
    let is_stated = |token: &CodeToken| Share::of(token).is_some_and(|share| share.percent == stated);
    let (old, new) = change.hunks.iter().filter_map(|hunk| change.swap_in(hunk)).find(|(old, _)| is_stated(old))?;
    let (was, is) = Share::of(old).zip(Share::of(new)).filter(|_| !change.new.tokens.iter().any(is_stated))?;
    let message = format!("`{}` in the code is now `{}`, but the text still says \"{stated}%\"", old.text, new.text);
    let clue = Clue::new(Rule::StaleValue, "value-number", message).strong_if(true);
    // A half may be what is taken or what is left.
    Some(match was.is_added == is.is_added && (was.is_added || stated != "50") {
        true => clue.repaired(prose, [Splice::new(number, is.percent)]),
        false => clue.beyond_an_edit(),
    })
}

struct Share {
    percent: String,
    /// To the whole, as in `price * 1.1`.
    is_added: bool,
}

impl Share {
    fn of(token: &CodeToken) -> Option<Self> {
        let value = token.value().filter(|value| token.kind == TokenKind::Number && value.contains('.'))?;
        let factor = value.parse::<f64>().ok().filter(|factor| (0.0..2.0).contains(factor))?;
        let percent = (factor.fract() * 1e8).round() / 1e6;
        Some(Self { percent: percent.to_string(), is_added: factor > 1.0 })
    }
}
