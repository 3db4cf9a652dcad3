//! A comment as lines of words, with every byte between them kept.

use crate::text;

#[derive(Clone, Debug, Default)]
pub struct Word {
    /// The white space before it; empty for the first word of a line.
    pub gap: String,
    pub text: String,
    /// An index into the comment's parts.
    pub part: usize,
    /// In a code block, where line breaks matter.
    pub is_verbatim: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    /// The line break before this line; empty for the first.
    pub line_break: String,
    /// Indentation and `/**`, `*` or `///`, with the white space up to the first word.
    pub lead: String,
    pub words: Vec<Word>,
    /// White space after the last word, and `*/` on the last line.
    pub trail: String,
    /// An edit made it longer, so it may need wrapping.
    pub grew: bool,
}

impl Line {
    pub fn opens(&self) -> bool {
        self.lead.contains("/**")
    }

    pub fn closes(&self) -> bool {
        self.trail.ends_with("*/")
    }

    pub fn is_blank(&self) -> bool {
        self.words.is_empty() && !self.opens() && !self.closes()
    }

    pub fn first_part(&self) -> Option<usize> {
        self.words.first().map(|word| word.part)
    }

    /// The line up to the end of its first `count` words.
    fn start(&self, count: usize) -> String {
        self.words[..count].iter().fold(self.lead.clone(), |line, word| line + &word.gap + &word.text)
    }

    pub fn column_of(&self, word: usize) -> usize {
        text::columns(&(self.start(word) + &self.words[word].gap))
    }

    pub fn width(&self) -> usize {
        text::columns((self.start(self.words.len()) + &self.trail).trim_end())
    }
}

const SPACE: [char; 3] = [' ', '\t', '\x0C'];

/// `text` starts with the indentation of the comment's first line.
pub fn read(text: &str, is_markdown: bool) -> Vec<Line> {
    let mut line_break = "";
    let mut lines = Vec::new();
    for (index, (line, next_break)) in text::lines(text).enumerate() {
        let mut content = line;
        if next_break.is_empty() && !is_markdown {
            // The stars of `/**` belong to the opener, even in `/***/`.
            let opener = if index == 0 { line.find("/**").map_or(0, |at| at + 3) } else { 0 };
            content = &line[..opener + line[opener..].trim_end_matches('/').trim_end_matches('*').len()];
        }
        let undecorated = content.trim_start_matches(SPACE);
        let body = match (is_markdown, index) {
            (true, _) => undecorated.trim_prefix("///"),
            (false, 0) => undecorated.trim_prefix('/').trim_start_matches('*'),
            (false, _) => undecorated.trim_start_matches('*'),
        };
        let body = if body.trim_matches(SPACE).is_empty() { body } else { body.trim_start_matches(SPACE) };
        let lead = &content[..content.len() - body.len()];
        let body = body.trim_end_matches(SPACE);
        lines.push(Line {
            line_break: line_break.to_owned(),
            lead: lead.to_owned(),
            words: words(body),
            trail: line[lead.len() + body.len()..].to_owned(),
            grew: false,
        });
        line_break = next_break;
    }
    lines
}

pub fn words(mut text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    while let Some(start) = text.find(|c| !SPACE.contains(&c)) {
        let end = text[start..].find(SPACE).map_or(text.len(), |length| start + length);
        words.push(Word { gap: text[..start].to_owned(), text: text[start..end].to_owned(), ..Word::default() });
        text = &text[end..];
    }
    words
}

pub fn write(lines: &[Line]) -> String {
    let mut text = String::new();
    for (index, line) in lines.iter().enumerate() {
        if index > 0 {
            text.push_str(&line.line_break);
        }
        text.push_str(&line.start(line.words.len()));
        text.push_str(&line.trail);
    }
    text
}
