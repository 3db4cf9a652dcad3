//! Divides a comment into parts: sentences, code blocks and tags.

use super::layout::Line;
use super::markdown;
use crate::text::is_identifier_char;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PartKind {
    /// The first sentence.
    Summary,
    Sentence,
    /// A code block, or HTML that only gives structure.
    Verbatim,
    Tag,
}

/// The unit of an update.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub kind: PartKind,
    /// Its words, with one space between them.
    pub text: String,
}

impl Part {
    /// A tag or a summary that stands without its comment.
    pub fn alone(text: &str) -> Self {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        Self { kind: if starts_tag(&text) { PartKind::Tag } else { PartKind::Summary }, text }
    }

    /// The tag's name without `@`; `@exception` is `throws`.
    pub fn tag(&self) -> Option<&str> {
        let name = self.text.get(1..).filter(|_| self.kind == PartKind::Tag)?.split(' ').next()?;
        Some(if name == "exception" { "throws" } else { name })
    }

    /// The tag's name, `summary` or `sentence`.
    pub fn category(&self) -> &str {
        self.tag().unwrap_or(if self.kind == PartKind::Summary { "summary" } else { "sentence" })
    }

    /// What a `@param` or `@throws` tag is about: `size`, `<T>` or `java.io.IOException`.
    pub fn argument(&self) -> Option<&str> {
        self.argument_range().map(|range| &self.text[range])
    }

    pub fn argument_range(&self) -> Option<std::ops::Range<usize>> {
        self.tag().filter(|&tag| tag == "param" || tag == "throws")?;
        let mut start = self.text.find(' ')? + 1;
        if self.text[start..].starts_with("{@link ") {
            start += "{@link ".len();
        }
        let rest = &self.text[start..];
        let length = match rest.strip_prefix('<') {
            Some(_) => rest.find('>')? + 1,
            None => rest.split(|c| !is_identifier_char(c) && c != '.').next()?.trim_end_matches('.').len(),
        };
        (length > 0).then_some(start..start + length)
    }

    /// Where the prose starts, after the tag's name and argument.
    pub fn description_start(&self) -> usize {
        let after = |at: usize| self.text[at..].find(' ').map_or(self.text.len(), |space| at + space + 1);
        match self.kind {
            PartKind::Tag => after(self.argument_range().map_or(0, |range| range.end)),
            _ => 0,
        }
    }

    pub fn description(&self) -> &str {
        &self.text[self.description_start()..]
    }

    /// Whether a new text drops all of its words.
    pub fn is_emptied_by(&self, text: &str) -> bool {
        Self::alone(text).description().is_empty() && !self.description().is_empty()
    }

    /// Whether it says what the method does, takes, gives or throws, as `@author` and `@see` do not.
    pub fn describes_behaviour(&self) -> bool {
        self.kind != PartKind::Verbatim && matches!(self.tag(), None | Some("param" | "return" | "throws"))
    }
}

fn starts_tag(word: &str) -> bool {
    word.strip_prefix('@').is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))
}

/// Gives each word its part, and returns the parts.
pub fn assign(lines: &mut [Line], is_markdown: bool) -> Vec<Part> {
    // A brace or `<pre>` that never closes must not hide the tags after it.
    let (parts, all_closed) = divide(lines, is_markdown, true);
    if all_closed { parts } else { divide(lines, is_markdown, false).0 }
}

fn divide(lines: &mut [Line], is_markdown: bool, nesting_hides_tags: bool) -> (Vec<Part>, bool) {
    let mut parts: Vec<Part> = Vec::new();
    let mut nesting = Nesting::default();
    let mut after_blank = false;
    let mut has_summary = false;
    let (mut last_item, mut ends_block) = (None, false);
    for line in lines {
        // A number that ends a sentence may also stand at the start of a line.
        let number = line.words.first().and_then(|first| markdown::item_number(&first.text));
        let may_start_a_list = is_markdown || after_blank || parts.last().is_none_or(|last| last.text.ends_with(':'));
        let item = number.filter(|&number| {
            line.words.len() > 1
                && ((number == 1 && may_start_a_list)
                    || last_item.is_some_and(|last| number.checked_sub(last) == Some(1)))
        });
        last_item = item.or(last_item);
        let is_whole_block = is_markdown && markdown::is_whole_block(line);
        let is_indented_code = is_markdown && line.lead.ends_with("     ") && after_blank;
        after_blank = line.words.is_empty() || std::mem::take(&mut after_blank);
        for (position, word) in line.words.iter_mut().enumerate() {
            let is_tag = position == 0 && starts_tag(&word.text) && (nesting.is_clear() || !nesting_hides_tags);
            if is_tag {
                nesting = Nesting::default();
            }
            let was_clear = nesting.is_clear();
            word.is_verbatim = nesting.read(&word.text, is_markdown && position == 0) || is_indented_code;
            let kind = match parts.last() {
                _ if is_tag => PartKind::Tag,
                _ if word.is_verbatim
                    || (was_clear && (is_structure(&word.text) || (position == 0 && item.is_some()))) =>
                {
                    PartKind::Verbatim
                }
                _ => PartKind::Sentence,
            };
            let starts_block = block_element(&word.text).is_some()
                || (is_markdown && position == 0 && (ends_block || starts_markdown_block(&word.text)));
            let continued = parts.last_mut().filter(|last| match (last.kind, kind) {
                (_, PartKind::Tag) => false,
                (PartKind::Tag, _) | (PartKind::Verbatim, PartKind::Verbatim) => true,
                (PartKind::Verbatim, _) | (_, PartKind::Verbatim) => false,
                _ => !was_clear || !(after_blank || starts_block || ends_sentence(&last.text, &word.text)),
            });
            if let Some(last) = continued {
                last.text.extend([" ", &word.text]);
            } else {
                let is_summary = kind == PartKind::Sentence && !std::mem::replace(&mut has_summary, true);
                parts.push(Part { kind: if is_summary { PartKind::Summary } else { kind }, text: word.text.clone() });
            }
            word.part = parts.len() - 1;
            after_blank = is_indented_code;
        }
        ends_block = is_whole_block;
    }
    (parts, nesting.is_clear())
}

#[derive(Default)]
struct Nesting {
    braces: usize,
    in_pre: bool,
    in_fence: bool,
    in_snippet: bool,
}

impl Nesting {
    fn is_clear(&self) -> bool {
        self.braces == 0 && !self.in_pre && !self.in_fence
    }

    /// Returns whether the word belongs to a code block.
    fn read(&mut self, word: &str, may_be_fence: bool) -> bool {
        let is_fence = may_be_fence && (word.starts_with("```") || word.starts_with("~~~"));
        self.in_fence ^= is_fence;
        let html = if word.contains('<') { word.to_ascii_lowercase() } else { String::new() };
        self.in_pre |= self.braces == 0 && (html.contains("<pre>") || html.ends_with("<pre"));
        self.in_snippet |= word.contains("{@snippet");
        let is_verbatim = is_fence || self.in_fence || self.in_pre || self.in_snippet;
        for (at, c) in word.char_indices() {
            match c {
                '{' if self.braces > 0 || word[at + 1..].starts_with('@') => self.braces += 1,
                '}' => self.braces = self.braces.saturating_sub(1),
                _ => {}
            }
        }
        self.in_pre &= !html.contains("</pre>");
        self.in_snippet &= self.braces > 0;
        is_verbatim
    }
}

/// The name of the HTML element that the word starts or ends, if that element is a block.
fn block_element(word: &str) -> Option<&str> {
    const BLOCKS: &[&str] = &["p", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "h2", "h3", "h4"];
    let name = word.strip_prefix('<')?.trim_start_matches('/').split(['>', '/']).next()?;
    BLOCKS.iter().any(|block| block.eq_ignore_ascii_case(name)).then_some(name)
}

fn is_structure(word: &str) -> bool {
    block_element(word).is_some() && word.find('>') == Some(word.len() - 1)
}

/// A quote goes on over its lines, and a list's numbers are parts of their own.
fn starts_markdown_block(word: &str) -> bool {
    markdown::starts_block(word) && !word.starts_with('>') && markdown::item_number(word).is_none()
}

fn ends_sentence(text: &str, next_word: &str) -> bool {
    let abbreviated = ["e.g.", "i.e.", " vs.", " cf.", "..."].iter().any(|short| text.ends_with(short));
    text.ends_with(['.', '!', '?']) && !abbreviated && !next_word.starts_with(char::is_lowercase)
}
