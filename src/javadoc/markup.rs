//! The markup inside one part's text: code spans and HTML.

use std::ops::Range;

use crate::text::is_identifier_char;
use crate::words;

pub(super) const SPANS: &[(&str, &str)] =
    &[("{@code ", "}"), ("{@literal ", "}"), ("<code>", "</code>"), ("<tt>", "</tt>"), ("<var>", "</var>"), ("`", "`")];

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
