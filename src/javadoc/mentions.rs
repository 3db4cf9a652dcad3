//! Where a text means a name from the code, and not an English word or something else that is spelled alike.

use std::ops::Range;

use itertools::Itertools;

use super::markup::{SPANS, code_spans, identifiers};
use super::references::{self, Reference};
use crate::text::is_identifier_char;
use crate::words;

/// Older Javadoc sets a parameter's name in italics or bold; anything longer in them is prose.
const NAME_SPANS: &[(&str, &str)] = &[("<i>", "</i>"), ("<em>", "</em>"), ("<b>", "</b>"), ("'", "'"), ("\"", "\"")];
/// Things that often share a parameter's name, and keep theirs: "the `limit` query parameter".
const NAMESAKES: &[&str] =
    &["field", "property", "header", "column", "attribute", "claim", "cookie", "query parameter", "request parameter"];
/// "A `label` element" is markup, where "the `first` element" may be the argument.
const MARKUP: &[&str] = &["element", "tag"];
const SQL: &[&str] = &["SELECT", "FROM", "WHERE", "UPDATE", "SET", "INSERT", "INTO", "DELETE", "ORDER", "BY"];
const PRIMITIVES: &[&str] = &["boolean", "byte", "char", "double", "float", "int", "long", "short", "var"];
const OPERATORS: &[&str] = &["div", "extends", "instanceof", "mod", "super"];

/// Where the text surely speaks of the variable `name`, and not of an English word or a member with that name.
pub fn of_variable(text: &str, name: &str, code_has: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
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
                    || (introduces_a_namesake(without_opener(before)) && code_has(&format!("\"{name}\"")))
            }
            None => before
                .strip_suffix('"')
                .is_some_and(|before| code_has(&format!("\"{name}\"")) || introduces_a_namesake(before)),
        };
        let is_other_code = span.is_some_and(|span| {
            !is_in_an_expression(
                &text[span.clone()],
                range.start - span.start..range.end.min(span.end) - span.start,
                &code_has,
            )
        });
        let is_member =
            before.ends_with(['.', '#', '@', '/', '&']) || after.starts_with('(') || is_namesake(before, after);
        let is_html = before.ends_with('<') && after.starts_with('>') && name.contains(char::is_lowercase);
        let emphasised = NAME_SPANS.iter().any(|(open, close)| before.ends_with(open) && after.starts_with(close));
        let in_reference = last_before(&references, range.start).is_some_and(|link| range.start < link.range.end);
        let is_code = span.is_some() || emphasised || is_plainly_code(name);
        is_code && !(is_member || is_other_code || is_html || in_string || in_reference)
    };
    identifiers(text).into_iter().filter(|range| text[range.clone()] == *name).filter(is_mention).collect()
}

/// Where plain prose has a type variable of one letter as a noun: "the first T in the list", but not "linear in N".
pub fn of_type_variable(text: &str, name: &str) -> Vec<Range<usize>> {
    let spans = code_spans(text);
    let is_noun = |range: &Range<usize>| {
        let after = &text[range.end..];
        let next = after.strip_prefix(' ').and_then(|rest| rest.split(' ').next());
        text[range.clone()] == *name
            && ["a ", "an ", "each ", "every ", "first ", "last ", "type "]
                .iter()
                .any(|lead| text[..range.start].ends_with(&format!(" {lead}")))
            && (next.is_some_and(words::is_filler) || ["", "."].contains(&after) || after.starts_with(", "))
            && !spans.iter().any(|span| span.contains(&range.start))
    };
    let is_no_word = name.len() == 1 && !["A", "I"].contains(&name);
    identifiers(text).into_iter().filter(|range| is_no_word && is_noun(range)).collect()
}

/// A path, a command, a query, a header, an element or a file name is no expression, whatever words it has.
fn is_in_an_expression(span: &str, place: Range<usize>, code_has: impl Fn(&str) -> bool) -> bool {
    let (before, name, after) = (&span[..place.start], &span[place.clone()], &span[place.end..]);
    let first_word = |text: &'_ str| text.split(|c| !is_identifier_char(c)).next().unwrap_or_default().to_owned();
    let last_word = |text: &'_ str| text.rsplit(|c| !is_identifier_char(c)).next().unwrap_or_default().to_owned();
    let is_foreign = |word: &str| word.starts_with(char::is_alphabetic) && !code_has(word);

    let extension = after.strip_prefix('.').map(|rest| (first_word(rest), rest));
    let is_file = extension.is_some_and(|(end, rest)| {
        ((2..=4).contains(&end.len()) && end != "size" && !rest[end.len()..].starts_with('(')) || end == "properties"
    });
    // `end-start` is a difference, and `retry-limit` and `text/plain` are names of something else.
    let joined = [before.strip_suffix(['-', '/']).map(last_word), after.strip_prefix(['-', '/']).map(first_word)];
    let is_compound = joined.iter().flatten().any(|word| is_foreign(word));
    // In Java, two plain words stand side by side only beside a keyword.
    let is_plain =
        |word: &str| word.starts_with(char::is_lowercase) && !words::is_filler(word) && !OPERATORS.contains(&word);
    let are_words = |(left, right): (&str, &str)| {
        let (left, right) = (last_word(left), first_word(right.trim_start_matches('-')));
        is_plain(&left)
            && is_plain(&right)
            && !PRIMITIVES.contains(&&*left)
            && (is_foreign(&left) || is_foreign(&right))
    };
    let has_option = after.strip_prefix(" -").is_some_and(|rest| is_foreign(&first_word(rest.trim_prefix('-'))));
    let is_command = name.len() > 2 && (has_option || span.split(' ').tuple_windows().any(are_words));
    let is_request =
        span.split_once(" /").is_some_and(|(verb, _)| verb.len() > 2 && verb.chars().all(|c| c.is_ascii_uppercase()));
    let is_query = span.split(' ').filter(|word| SQL.contains(word)).count() > 1 || span.starts_with("select ");
    let is_element = before == "<" && name.contains(char::is_lowercase);
    let is_quoted_in_the_code = span != name && code_has(&format!("\"{span}\""));
    !(is_file || is_compound || is_command || is_request || is_query || is_element || is_quoted_in_the_code)
        && !span.starts_with(['/', '@'])
        && !span.ends_with([':', '='])
        && !span.contains("://")
        && !before.ends_with("--")
        && !before.ends_with('?')
}

/// Where the text surely speaks of its own class's field or method `name`, outside a link.
pub fn of_member(text: &str, name: &str, code_has: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
    let (spans, links) = (code_spans(text), references::members(text));
    let is_call = |range: &Range<usize>| {
        text[range.clone()] == *name
            && text[range.end..].starts_with('(')
            && !text[..range.start].ends_with(['.', '#', '"', '/'])
            && (words::looks_like_code(name) || spans.binary_search_by_key(&range.start, |span| span.start).is_ok())
    };
    let is_own = |range: &Range<usize>| {
        let unmarked = without_opener(&text[..range.start]);
        let link = last_before(&links, range.start);
        !["::", "'s ", "?", "--"].iter().any(|mark| unmarked.ends_with(mark))
            && link.is_none_or(|link| link.range.end.max(link.label.end) <= range.start)
    };
    let plain = if is_plainly_code(name) { of_variable(text, name, code_has) } else { Vec::new() };
    identifiers(text).into_iter().filter(is_call).chain(plain).filter(is_own).collect()
}

/// A short word in capitals is as often an acronym as a constant.
fn is_plainly_code(name: &str) -> bool {
    words::looks_like_code(name) || (name.len() > 5 && name.chars().all(|c| c.is_ascii_uppercase()))
}

fn without_opener(before: &str) -> &str {
    SPANS.iter().find_map(|(open, _)| before.strip_suffix(open)).unwrap_or(before)
}

fn last_before(links: &[Reference], at: usize) -> Option<&Reference> {
    links[..links.partition_point(|link| link.range.start <= at)].last()
}

/// "The JSON key is"
fn introduces_a_namesake(before: &str) -> bool {
    let before = before.trim_end().trim_suffix(" is").trim_suffix(" named").trim_suffix(" called");
    NAMESAKES.iter().chain(&["key"]).any(|noun| before.ends_with(noun))
}

/// Whether the text around a name makes it something else than a variable.
pub fn is_namesake(before: &str, after: &str) -> bool {
    let after = SPANS.iter().find_map(|(_, close)| after.strip_prefix(close)).unwrap_or(after);
    let is_one_of_many = matches!(without_opener(before).split_whitespace().next_back(), Some("a" | "an" | "A" | "An"));
    let nouns = NAMESAKES.iter().chain(MARKUP.iter().filter(|_| is_one_of_many));
    let mut rests = nouns.filter_map(|noun| after.strip_prefix(' ')?.strip_prefix(noun));
    rests.any(|rest| !rest.starts_with(char::is_alphanumeric))
}
