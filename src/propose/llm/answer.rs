//! Reads what the LLM wrote. Anything that could do harm in a comment is dropped.

use std::ops::Range;

use itertools::Itertools;

use crate::javadoc::{Part, markup};
use crate::text::{self, Splice};
use crate::{diff, words};

const OPEN: &str = "<answer>";
pub const CLOSE: &str = "</answer>";
/// An answer may be twice as long as the old part, and this many words more.
const MORE_WORDS: usize = 40;
const MAX_REASON_WORDS: usize = 40;

#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    Text(String),
    Unchanged,
}

impl Answer {
    pub fn text(self) -> Option<String> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

/// The reply without its reasoning, and whether the model marked where the answer is.
fn payload<'a>(reply: &'a str) -> (&'a str, bool) {
    let last = |text: &str, mark: &str| text.to_ascii_lowercase().rfind(mark);
    let after = |text: &str, mark: &str| last(text, mark).map_or(0, |at| at + mark.len());
    let reply = &reply[after(reply, "</think>")..];
    let reply = &reply[..last(reply, "<think>").unwrap_or(reply.len())];
    let between = |text: &'a str, open, close| {
        let before = &text[..text.to_ascii_lowercase().find(close)?];
        Some(&before[after(before, open)..])
    };
    // The prompt has the old text between these marks, and some models echo them.
    let answer = between(reply, OPEN, CLOSE);
    let marked = between(answer.unwrap_or(reply), "<part>", "</part>").or(answer);
    let fenced = || Some(reply.split("```").nth(1)?.split_once('\n')?.1);
    marked.or_else(fenced).map_or((&reply[after(reply, OPEN)..], false), |inner| (inner, true))
}

/// "UNCHANGED", also with a reason or in other words.
fn says_unchanged(text: &str) -> bool {
    let said = words::split(text).join(" ");
    text.trim_start().starts_with("UNCHANGED")
        || ["unchanged", "none", "no change", "no changes", "no change needed", "no changes needed"].contains(&&*said)
}

/// The model speaks of itself, as in a refusal or a remark on its work.
fn is_personal(text: &str) -> bool {
    let mut words = text.split([' ', '(', ',']).tuple_windows();
    words.any(|(word, next)| {
        (word == "I" && next.starts_with(char::is_lowercase))
            || ["I'", "I’"].iter().any(|start| word.starts_with(start))
            || word.eq_ignore_ascii_case("sorry")
    })
}

/// A line without the stars and slashes of a doc comment.
fn undecorated(line: &str) -> &str {
    let line = line.trim();
    let line = ["/**", "///", "* "].iter().find_map(|lead| line.strip_prefix(lead)).unwrap_or(line);
    if line == "*" { "" } else { line.trim_suffix("*/").trim() }
}

/// The lines that may hold the new text: without headings, remarks on it, and a quote of the old text beside it.
fn answer_lines<'a>(payload: &'a str, old: &Part, old_words: &[String]) -> Vec<&'a str> {
    let is_remark = |line: &str| {
        ["Explanation:", "Reason:", "Note:"].iter().any(|start| line.starts_with(start) && !old.text.contains(start))
    };
    let lines = payload.lines().map(undecorated).filter(|line| !line.is_empty() && !line.ends_with(':'));
    let mut lines = lines.filter(|line| !is_remark(line)).collect_vec();
    let is_echo = |line: &&str| words::split(line) == old_words;
    let is_rewrite = |line: &&str| {
        let new = Part::alone(line);
        let is_alike = old.tag().is_some() || diff::similarity(old_words, &words::split(line)) >= 0.6;
        (new.tag(), new.argument()) == (old.tag(), old.argument()) && is_alike && !is_echo(line)
    };
    if lines.iter().any(is_rewrite) {
        lines.retain(|line| !is_echo(line));
    }
    lines
}

/// A new text for `old`; `None` if the reply holds none that is safe and of the same kind.
pub fn read_update(reply: &str, old: &Part) -> Option<Answer> {
    let (payload, is_marked) = payload(reply);
    let old_words = words::split(&old.text);
    let lines = answer_lines(payload, old, &old_words);
    let text = match lines[..] {
        [only] => only.to_owned(),
        _ if is_marked && lines.iter().skip(1).all(|line| !line.starts_with('@')) => lines.join(" "),
        // Among chatter, or in a whole comment, the answer is the line that is most like the old part.
        _ => {
            let is_the_tag = |line: &str| {
                old.tag().is_some() && old.description().is_empty() && line.starts_with(&format!("{} ", old.text))
            };
            let likeness =
                |line: &&str| if is_the_tag(line) { 1.0 } else { diff::similarity(&old_words, &words::split(line)) };
            let best = lines.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            best.filter(|line| likeness(line) >= 0.4)?.to_owned()
        }
    };
    // `Here it is: "…"`
    let text = text.split_once(": \"").filter(|_| !is_marked).map_or(text.clone(), |(lead, rest)| {
        if old.text.contains(": \"") || lead.starts_with('@') { text.clone() } else { format!("\"{rest}") }
    });
    let quoted =
        ['"', '`'].iter().find_map(|&quote| text.strip_circumfix(quote, quote).filter(|inner| !inner.contains(quote)));
    let new = Part::alone(quoted.unwrap_or(&text));
    let new_words = words::split(&new.text);
    if says_unchanged(&new.text)
        || new.description() == "UNCHANGED"
        || (new_words == old_words && !old_words.is_empty())
    {
        return Some(Answer::Unchanged);
    }
    // A marked answer may be the description alone.
    if is_marked && new.tag().is_none() && old.tag().is_some() && old.argument().is_none() {
        let tag = old.text.split(' ').next().unwrap_or_default();
        return read_update(&format!("{OPEN}{tag} {}{CLOSE}", new.text), old);
    }
    // A refusal or a remark shares little with the part.
    let is_about_it =
        (is_marked || old.tag().is_some() || old_words.is_empty() || diff::similarity(&old_words, &new_words) >= 0.3)
            && (!is_personal(&new.text) || is_personal(&old.text));
    let is_fit =
        new.tag() == old.tag() && !new.description().is_empty() && new_words.len() <= 2 * old_words.len() + MORE_WORDS;
    (is_about_it && is_fit && is_harmless(&new.text, &old.text) && closes_its_elements(&new.text, &old.text))
        .then(|| Answer::Text(escaped(&with_code_tags(&new.text, &old.text), &old.text)))
}

/// Javadoc rejects an element that is left open. The old part may open one that a later part closes.
fn closes_its_elements(text: &str, old: &str) -> bool {
    let excess = |text: &str, name: &str| {
        let [open, close] = ["<", "</"].map(|mark| text.matches(&format!("{mark}{name}>")).count());
        open as isize - close as isize
    };
    ["b", "code", "em", "i", "pre", "strong", "tt", "var"]
        .iter()
        .all(|name| [0, excess(old, name)].contains(&excess(text, name)))
}

/// Javadoc shows backticks and Markdown's stars as they are, and cannot link to `null`.
fn with_code_tags(text: &str, old: &str) -> String {
    let text = &if old.contains("**") { text.to_owned() } else { without_bold(text) };
    let text = if old.contains('`') { text.to_owned() } else { without_backticks(&text.replace("``", "`")) };
    let unlinked = |text: String, value| text.replace(&format!("{{@link {value}}}"), &format!("{{@code {value}}}"));
    ["null", "true", "false"].into_iter().fold(text, unlinked)
}

/// Leaves `**/*.java` and `2 ** n` alone.
fn without_bold(text: &str) -> String {
    let is_bold = |&(open, close): &(usize, usize)| {
        let inner = &text[open + 2..close];
        !text[..open].ends_with(|c| c != ' ')
            && inner.starts_with(char::is_alphabetic)
            && inner.ends_with(char::is_alphanumeric)
    };
    let pairs = text.match_indices("**").map(|(at, _)| at).tuples().filter(is_bold);
    text::splice(
        text,
        &pairs.flat_map(|(open, close)| [open, close]).map(|at| Splice::new(at..at + 2, "")).collect_vec(),
    )
}

/// A `///` comment gets them back when it is edited.
fn without_backticks(text: &str) -> String {
    let is_ticked = |span: &Range<usize>| {
        text[..span.start].ends_with('`') && markup::is_balanced_like(&text[span.clone()].replace(['<', '>'], ""), "")
    };
    let spans = markup::code_spans(text).into_iter().filter(is_ticked);
    let splices = spans.map(|span| Splice::new(span.start - 1..span.end + 1, format!("{{@code {}}}", &text[span])));
    text::splice(text, &splices.collect_vec())
}

/// Javadoc rejects a bare `<` or `&`: `List<Tag>` goes into a code span, and any other becomes an entity.
fn escaped(text: &str, old: &str) -> String {
    let bare = |text: &str| {
        let mut markup = [markup::code_spans(text), markup::syntax(text)].concat();
        markup.extend(text.match_indices("{@link").filter_map(|(at, _)| Some(at..at + text[at..].find('}')?)));
        markup.push(0..Part::alone(text).description_start());
        let marks = text.match_indices(['<', '&']).map(|(at, _)| at).filter(|&at| !text[at..].starts_with("&#"));
        marks.filter(|at| !markup.iter().any(|range| range.contains(at))).collect_vec()
    };
    let escape = |at: usize| {
        let start = text[..at].trim_end_matches(text::is_identifier_char).len();
        let mut depth = 0;
        let length = text[at..].find(|c| {
            depth += i32::from(c == '<') - i32::from(c == '>');
            depth == 0
        });
        match length {
            Some(0) => Splice::new(at..at + 1, "&amp;"),
            Some(length) if text[start..].starts_with(char::is_uppercase) => {
                Splice::new(start..at + length + 1, format!("{{@code {}}}", &text[start..=at + length]))
            }
            _ => Splice::new(at..at + 1, "&lt;"),
        }
    };
    if !bare(old).is_empty() {
        return text.to_owned();
    }
    let splices = bare(text).into_iter().map(escape);
    text::splice(text, &splices.dedup_by(Splice::overlaps).collect_vec())
}

/// It stays inside the comment, and brings no tag, mention, address or active HTML that the old text lacked.
fn is_harmless(text: &str, old: &str) -> bool {
    let count = |text: &str| {
        let lower = text.to_lowercase();
        let at_words = text.match_indices('@').filter(|(at, _)| *at > 0 && !text[..*at].ends_with('{')).count();
        let active = [
            "://",
            "```",
            "<script",
            "<iframe",
            "<img",
            "<a ",
            "<style",
            "<svg",
            "<!--",
            "docmend:",
            "todo",
            "<|",
            "[description",
        ];
        [at_words].into_iter().chain(active.map(|mark| lower.matches(mark).count())).collect_vec()
    };
    let has_attributes = |text: &str| {
        text.split('<').skip(1).any(|tag| {
            tag.split('>').next().is_some_and(|tag| tag.starts_with(char::is_alphabetic) && tag.contains('='))
        })
    };
    let adds_nothing = count(text).into_iter().zip(count(old)).all(|(new, old)| new <= old)
        && (!has_attributes(text) || has_attributes(old));
    let braces = |text: &str| text.matches('{').count() as isize - text.matches('}').count() as isize;
    markup::is_inert(text)
        && !text.starts_with(['/', '*'])
        && !text.contains('\u{FFFD}')
        && adds_nothing
        && braces(text) == braces(old)
}

/// Lines such as `2: it now throws`, as indexes below `count` with their reasons; `None` for any other reply.
pub fn read_doubts(reply: &str, count: usize) -> Option<Vec<(usize, String)>> {
    let doubt = |line: &str| {
        let line = line.trim_start_matches([' ', '-', '*']).trim_start_matches("Part ");
        let (number, reason) = line.split_once([':', '.', ')'])?;
        let index =
            number.trim_matches([' ', '*']).parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < count)?;
        let reason = reason.trim_start_matches('*').split_whitespace().take(MAX_REASON_WORDS).join(" ");
        (!reason.is_empty() && markup::is_inert(&reason)).then_some((index, reason))
    };
    let payload = payload(reply).0;
    let listed = payload.lines().filter_map(doubt).unique_by(|(index, _)| *index).collect_vec();
    let is_read = !listed.is_empty() || says_unchanged(payload);
    let doubts = listed.into_iter().filter(|(_, reason)| !says_unchanged(reason));
    is_read.then(|| doubts.map(|(index, reason)| (index, format!("the LLM says: {reason}"))).collect())
}

/// A number from 1 to `count`, as an index.
pub fn read_number(reply: &str, count: usize) -> Option<usize> {
    let number: usize =
        payload(reply).0.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()?;
    number.checked_sub(1).filter(|&index| index < count)
}
