//! The words of one part's description, ready to be compared with code.

use std::ops::Range;

use super::{Part, markup, references};
use crate::text::is_identifier_char;
use crate::words;

pub struct Prose<'a> {
    pub part: &'a Part,
    /// Where each word is in the part's text.
    pub spans: Vec<Range<usize>>,
    pub stems: Vec<String>,
    code: Vec<Range<usize>>,
}

impl<'a> Prose<'a> {
    pub fn new(part: &'a Part) -> Self {
        let mut spans = markup::word_spans(&part.text);
        let start = part.description_start();
        spans.retain(|span| span.start >= start);
        let stems = spans.iter().map(|span| words::singular(&part.text[span.clone()].to_lowercase())).collect();
        let links = references::links(&part.text);
        Self { part, spans, stems, code: markup::code_spans(&part.text).into_iter().chain(links).collect() }
    }

    pub fn text(&self) -> &'a str {
        &self.part.text
    }

    pub fn word(&self, at: usize) -> &'a str {
        &self.part.text[self.spans[at].clone()]
    }

    pub fn has(&self, stem: &str) -> bool {
        self.stems.iter().any(|other| other == stem)
    }

    /// The first word with this stem, for a message to quote: "DNS" for `dn`. Only an acronym keeps its capitals.
    pub fn spelling(&self, stem: &str) -> String {
        let word = self.stems.iter().position(|other| other == stem).map_or(stem, |at| self.word(at));
        if word.contains(char::is_lowercase) { word.to_lowercase() } else { word.to_owned() }
    }

    /// Whether a literal such as `-1` stands apart from other words.
    pub fn states(&self, value: &str) -> bool {
        let text = self.text();
        text.match_indices(value).any(|(at, _)| {
            !text[..at].ends_with(char::is_alphanumeric) && !text[at + value.len()..].starts_with(char::is_alphanumeric)
        })
    }

    /// Whether one of these stems stands just before a word.
    pub fn follows(&self, word: usize, stems: &[&str]) -> bool {
        self.stems[..word].last().is_some_and(|stem| stems.contains(&stem.as_str()))
    }

    /// "How long" and "double the cost" name no type.
    pub fn is_idiom(&self, word: usize) -> bool {
        let next = self.stems.get(word + 1).map_or("", String::as_str);
        ["long", "short", "double"].contains(&self.stems[word].as_str())
            && (self.follows(word, &["how", "too", "so"]) || ["the", "as", "enough"].contains(&next))
    }

    /// The runs of words with these stems, as ranges of word indexes.
    pub fn find(&self, stems: &[String]) -> Vec<Range<usize>> {
        let windows = self.stems.windows(stems.len().max(1)).enumerate();
        let mut found: Vec<_> =
            windows.filter(|(_, window)| *window == stems).map(|(at, _)| at..at + stems.len()).collect();
        found.dedup_by(|next, previous| next.start < previous.end);
        found
    }

    /// As [`Self::find`], for the words of a phrase or a name.
    pub fn places_of(&self, phrase: &str) -> Vec<Range<usize>> {
        self.find(&words::stems(phrase))
    }

    pub fn says(&self, phrase: &str) -> bool {
        !self.places_of(phrase).is_empty()
    }

    /// The bytes of a run of words, which must not be empty.
    pub fn bytes(&self, words: &Range<usize>) -> Range<usize> {
        self.spans[words.start].start..self.spans[words.end - 1].end
    }

    /// The bytes of the whole identifier that holds a word.
    pub fn identifier(&self, word: usize) -> Range<usize> {
        self.widen(word, is_identifier_char)
    }

    /// As [`Self::identifier`], but in code with the package and the member: `java.util.List#size`.
    pub fn qualified_name(&self, word: usize) -> Range<usize> {
        let is_in_code = self.is_in_code(word);
        self.widen(word, |c| is_identifier_char(c) || (is_in_code && matches!(c, '.' | '#')))
    }

    fn widen(&self, word: usize, belongs: impl Fn(char) -> bool + Copy) -> Range<usize> {
        let (text, span) = (self.text(), &self.spans[word]);
        text[..span.start].trim_end_matches(belongs).len()
            ..text.len() - text[span.end..].trim_start_matches(belongs).len()
    }

    /// Whether a run of words is no piece of an identifier, a version or a name such as `UTF-8` or `HTTP/2`.
    pub fn stands_alone(&self, run: &Range<usize>) -> bool {
        let (text, bytes) = (self.text(), self.bytes(run));
        let (before, after) = (&text[..bytes.start], &text[bytes.end..]);
        let follows = |marks: &[char], test: fn(char) -> bool| {
            before.strip_suffix(marks).is_some_and(|rest| rest.ends_with(test))
        };
        let is_joined = follows(&['-', '/'], char::is_alphabetic)
            || follows(&['.', ',', ':'], char::is_numeric)
            || after.strip_prefix(['.', ',', ':']).is_some_and(|rest| rest.starts_with(char::is_numeric));
        self.identifier(run.start).start == bytes.start
            && self.identifier(run.end - 1).end == bytes.end
            && !(is_joined && text[bytes].starts_with(char::is_numeric))
    }

    /// The bytes within code spans and links.
    pub fn code_spans(&self) -> impl Iterator<Item = &Range<usize>> {
        self.code.iter()
    }

    /// Whether the word is in a code span or a link.
    pub fn is_in_code(&self, word: usize) -> bool {
        self.code.iter().any(|span| span.contains(&self.spans[word].start))
    }

    /// Whether the text has this very identifier, in a form that no English word would take there.
    ///
    /// The types in a link's parameter list are another method's, and its label is prose.
    pub fn names(&self, name: &str) -> bool {
        let text = self.text();
        if !text.contains(name) {
            return false;
        }
        let lists: Vec<_> = references::members(text).into_iter().filter_map(|link| link.parameters).collect();
        let is_in_a_label = |word: usize| {
            let link = references::links(text).find(|link| link.contains(&self.spans[word].start));
            link.is_some_and(|link| text[link.start..self.spans[word].start].contains(' '))
        };
        let is_it = |word: usize| {
            let capitalised = || word > 0 && name.len() > 1 && name.starts_with(char::is_uppercase);
            text[self.identifier(word)] == *name
                && ((self.is_in_code(word) && !is_in_a_label(word)) || words::looks_like_code(name) || capitalised())
        };
        (0..self.spans.len())
            .filter(|&word| !lists.iter().any(|list| list.contains(&self.spans[word].start)))
            .any(is_it)
    }
}
