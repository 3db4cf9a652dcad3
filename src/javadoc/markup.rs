//! The markup inside one part's text: code spans, names and HTML.

use std::ops::Range;

use super::references::{self, Reference};
use crate::text::is_identifier_char;
use crate::words;

const SPANS: &[(&str, &str)] =
    &[("{@code ", "}"), ("{@literal ", "}"), ("<code>", "</code>"), ("<tt>", "</tt>"), ("<var>", "</var>"), ("`", "`")];
/// Older Javadoc sets a parameter's name in italics or bold; anything longer in them is prose.
const NAME_SPANS: &[(&str, &str)] = &[("<i>", "</i>"), ("<em>", "</em>"), ("<b>", "</b>"), ("'", "'"), ("\"", "\"")];
/// Things that often share a parameter's name, and keep theirs: "the `limit` query parameter".
const NAMESAKES: &[&str] =
    &["field", "property", "header", "column", "attribute", "query parameter", "request parameter"];
const SQL: &[&str] = &["SELECT", "FROM", "WHERE", "UPDATE", "SET", "INSERT", "INTO", "DELETE", "ORDER", "BY"];

/// The contents of the code spans, in order.
pub fn code_spans(text: &str) -> Vec<Range<usize>> {
    let lower = text.to_ascii_lowercase();
    let mut spans = Vec::new();
    let mut from = 0;
    while let Some(at) = lower[from..].find(['{', '<', '`']).map(|at| from + at) {
        from = at + 1;
        if let Some((open, close)) = SPANS.iter().find(|(open, _)| lower[at..].starts_with(open)) {
            let start = at + open.len();
            let Some(end) = lower[start..].find(close).map(|length| start + length) else { break };
            spans.push(start..end);
            from = end + close.len();
        }
    }
    spans
}

/// Where the identifiers are.
pub fn identifiers(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (at, c) in text.char_indices().filter(|&(_, c)| is_identifier_char(c)) {
        match found.last_mut() {
            Some(last) if last.end == at => last.end += c.len_utf8(),
            _ => found.push(at..at + c.len_utf8()),
        }
    }
    found
}

/// Where the text surely speaks of the variable `name`, and not of an English word or a member with that name.
pub fn variable_mentions(text: &str, name: &str, code_has: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
    if !text.contains(name) {
        return Vec::new();
    }
    let (spans, references) = (code_spans(text), references::members(text));
    let is_mention = |range: &Range<usize>| {
        let (before, after) = (&text[..range.start], &text[range.end..]);
        let span =
            spans.get(spans.partition_point(|span| span.end <= range.start)).filter(|span| span.start <= range.start);
        let in_string = match span {
            Some(span) => {
                text[span.start..range.start].matches('"').count() % 2 == 1
                    || (before.ends_with('\'') && after.starts_with('\''))
            }
            None => before
                .strip_suffix('"')
                .is_some_and(|before| code_has(&format!("\"{name}\"")) || introduces_a_namesake(before)),
        };
        // A path, a command, an option, an annotation or a file name is no expression, whatever words it has.
        let is_other_code = span.is_some_and(|span| {
            let extension = after
                .strip_prefix('.')
                .map(|rest| rest.split(|c| !is_identifier_char(c) && c != '(').next().unwrap_or_default());
            let is_file = extension.is_some_and(|end| {
                (2..=4).contains(&end.len()) && !end.contains('(') && end != "size" || end == "properties"
            });
            let rest = text[range.end.min(span.end)..span.end].strip_prefix(' ').unwrap_or_default();
            let next = rest.trim_start_matches('-').split(|c| !is_identifier_char(c)).next().unwrap_or_default();
            let is_operand = code_has(next)
                || (!rest.starts_with('-') && (words::is_filler(next) || ["instanceof", "mod", "div"].contains(&next)));
            let is_command =
                range.start == span.start && name.len() > 2 && next.starts_with(char::is_lowercase) && !is_operand;
            is_command
                || text[span.clone()].starts_with(['/', '@'])
                || text[span.clone()].contains("://")
                || text[span.clone()]
                    .split_once(" /")
                    .is_some_and(|(verb, _)| verb.len() > 2 && verb.chars().all(|c| c.is_ascii_uppercase()))
                || text[span.clone()].split(' ').filter(|word| SQL.contains(word)).count() > 1
                || before.ends_with("--")
                || before.ends_with('?')
                || is_file
        });
        // `end-start` is a difference, and `retry-limit` a name of something else.
        let joined = [
            before.strip_suffix('-').and_then(|rest| rest.rsplit(|c| !is_identifier_char(c)).next()),
            after.strip_prefix('-').and_then(|rest| rest.split(|c| !is_identifier_char(c)).next()),
        ];
        let is_compound = span.is_some()
            && joined.into_iter().flatten().any(|word| word.starts_with(char::is_alphabetic) && !code_has(word));
        let is_member = before.ends_with(['.', '#', '@', '/', '&']) || after.starts_with('(') || is_namesake(after);
        let is_html = before.ends_with('<') && after.starts_with('>') && name.contains(char::is_lowercase);
        let emphasised = NAME_SPANS.iter().any(|(open, close)| before.ends_with(open) && after.starts_with(close));
        let in_reference = last_before(&references, range.start).is_some_and(|link| range.start < link.range.end);
        let is_code = span.is_some() || emphasised || is_plainly_code(name);
        is_code && !(is_member || is_other_code || is_compound || is_html || in_string || in_reference)
    };
    identifiers(text).into_iter().filter(|range| text[range.clone()] == *name).filter(is_mention).collect()
}

/// Where the text surely speaks of its own class's field or method `name`, outside a link.
pub fn member_mentions(text: &str, name: &str, code_has: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
    let (spans, links) = (code_spans(text), references::members(text));
    let is_call = |range: &Range<usize>| {
        text[range.clone()] == *name
            && text[range.end..].starts_with('(')
            && !text[..range.start].ends_with(['.', '#', '"', '/'])
            && (words::looks_like_code(name) || spans.binary_search_by_key(&range.start, |span| span.start).is_ok())
    };
    let is_own = |range: &Range<usize>| {
        let before = &text[..range.start];
        let unmarked = SPANS.iter().find_map(|(open, _)| before.strip_suffix(open)).unwrap_or(before);
        let link = last_before(&links, range.start);
        !["::", "'s ", "?", "--"].iter().any(|mark| unmarked.ends_with(mark))
            && link.is_none_or(|link| link.range.end.max(link.label.end) <= range.start)
    };
    let plain = if is_plainly_code(name) { variable_mentions(text, name, code_has) } else { Vec::new() };
    identifiers(text).into_iter().filter(is_call).chain(plain).filter(is_own).collect()
}

/// A short word in capitals is as often an acronym as a constant.
fn is_plainly_code(name: &str) -> bool {
    words::looks_like_code(name) || (name.len() > 5 && name.chars().all(|c| c.is_ascii_uppercase()))
}

fn last_before(links: &[Reference], at: usize) -> Option<&Reference> {
    links[..links.partition_point(|link| link.range.start <= at)].last()
}

/// "The JSON key is"
fn introduces_a_namesake(before: &str) -> bool {
    let before = before.trim_end().trim_suffix(" is").trim_suffix(" named").trim_suffix(" called");
    NAMESAKES.iter().chain(&["key"]).any(|noun| before.ends_with(noun))
}

/// Whether the text after a name makes it something else than a variable.
pub fn is_namesake(after: &str) -> bool {
    let unmarked = SPANS.iter().find_map(|(_, close)| after.strip_prefix(close)).unwrap_or(after);
    let mut rests = NAMESAKES.iter().filter_map(|noun| unmarked.strip_prefix(' ')?.strip_prefix(noun));
    rests.any(|rest| !rest.starts_with(char::is_alphanumeric))
}

/// The ranges that are markup and say nothing: HTML tags, entities, and the names of inline tags.
pub fn syntax(text: &str) -> Vec<Range<usize>> {
    let range_at = |(at, mark): (usize, &str)| {
        let rest = &text[at + mark.len()..];
        let name = rest.trim_start_matches(['/', '@']);
        let after = name.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
        let name = &name[..name.len() - after.len()];
        let length = match mark {
            "{" if rest.starts_with('@') => 0,
            "&" if after.starts_with(';') => 1,
            "<" if is_html_element(name) && after.starts_with(['>', ' ', '/']) => after.find('>')? + 1,
            _ => return None,
        };
        Some(at..text.len() - after.len() + length)
    };
    let mut ranges: Vec<_> = text.match_indices(['<', '{', '&']).filter_map(range_at).collect();
    ranges.dedup_by(|next, previous| next.start < previous.end);
    ranges
}

fn is_html_element(name: &str) -> bool {
    const ELEMENTS: &[&str] = &[
        "a",
        "b",
        "blockquote",
        "br",
        "code",
        "dd",
        "dl",
        "dt",
        "em",
        "h2",
        "h3",
        "h4",
        "i",
        "li",
        "ol",
        "p",
        "pre",
        "strong",
        "sub",
        "sup",
        "table",
        "td",
        "th",
        "tr",
        "tt",
        "u",
        "ul",
        "var",
    ];
    // A single capital is a type variable: `List<A>`.
    let name = if name.len() > 1 { name.to_ascii_lowercase() } else { name.to_owned() };
    ELEMENTS.binary_search(&name.as_str()).is_ok()
}

/// Where the words are that are not markup.
pub fn word_spans(text: &str) -> Vec<Range<usize>> {
    let mut syntax = syntax(text).into_iter().peekable();
    let mut spans = words::spans(text);
    spans.retain(|span| {
        while syntax.next_if(|markup| markup.end <= span.start).is_some() {}
        syntax.peek().is_none_or(|markup| span.start < markup.start)
    });
    spans
}

/// What the text says, whatever its case, punctuation and markup.
pub fn wording(text: &str) -> Vec<String> {
    word_spans(text).into_iter().map(|span| text[span].to_lowercase()).collect()
}

/// Whether braces, parentheses and code elements open and close as evenly as in `original`.
pub fn is_balanced_like(text: &str, original: &str) -> bool {
    let excess = |text: &str| {
        let pairs = [("{", "}"), ("(", ")"), ("<code>", "</code>"), ("<tt>", "</tt>"), ("<a ", "</a>"), ("<", ">")];
        let excess =
            pairs.map(|(open, close)| text.matches(open).count() as isize - text.matches(close).count() as isize);
        (excess, text.matches('`').count() % 2)
    };
    excess(text) == excess(original)
}

/// Whether the text can stand in a comment without ending it or breaking the build, and holds no control codes.
pub fn is_inert(text: &str) -> bool {
    !text.contains("*/") && !text.contains("\\u") && !text.contains(is_control)
}

/// Characters that steer a terminal or reorder what a reader sees.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}
