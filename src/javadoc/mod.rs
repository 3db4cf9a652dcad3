//! A lossless model of a doc comment, and edits that keep its layout.

mod edit;
mod layout;
pub mod markdown;
pub mod markup;
pub mod mentions;
mod parts;
mod prose;
pub mod references;
mod wrap;

pub use edit::{Edit, Style};
use itertools::Itertools;
use layout::Line;
pub use parts::{Part, PartKind};
pub use prose::Prose;

/// A `/** */` or `///` comment.
#[derive(Clone, Debug)]
pub struct Comment {
    lines: Vec<Line>,
    /// The white space before the comment on its first line.
    indent: String,
    pub is_markdown: bool,
    /// Its sentences, code blocks and tags, in order.
    pub parts: Vec<Part>,
}

impl Comment {
    pub fn parse(text: &str, indent: &str) -> Self {
        let is_markdown = text.starts_with("///");
        let mut lines = layout::read(&format!("{indent}{text}"), is_markdown);
        let parts = parts::assign(&mut lines, is_markdown);
        Self { lines, indent: indent.to_owned(), is_markdown, parts }
    }

    /// The comment as it stands in the file, byte for byte.
    pub fn text(&self) -> String {
        let text = layout::write(&self.lines);
        text.trim_start_matches([' ', '\t']).to_owned()
    }

    /// The tags of one name, each with its index in `parts`.
    pub fn tags<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (usize, &'a Part)> {
        self.parts.iter().enumerate().filter(move |(_, part)| part.tag() == Some(name))
    }

    /// The index of the `@param` tag for `size` or `<T>`.
    pub fn param(&self, name: &str) -> Option<usize> {
        self.tags("param").find(|(_, part)| part.argument() == Some(name)).map(|(index, _)| index)
    }

    /// The lines that a part stands on, counted from the comment's first.
    pub fn lines_of(&self, part: usize) -> impl Iterator<Item = usize> {
        self.lines.iter().positions(move |line| line.words.iter().any(|word| word.part == part))
    }

    /// Whether a blank line, a `<p>` or a note divides the part.
    pub fn has_paragraphs(&self, part: usize) -> bool {
        let starts_one = |line: usize| {
            let first = self.lines[line].words[0].text.to_ascii_lowercase();
            let word = markup::wording(&first).into_iter().next().unwrap_or_default();
            first.starts_with("<p>") || (["note", "warning", "important"].contains(&&*word) && first != word)
        };
        self.lines_of(part).tuple_windows().any(|(line, next)| next > line + 1 || starts_one(next))
    }

    pub fn inherits(&self) -> bool {
        self.inheriting_part().is_some()
    }

    pub fn inheriting_part(&self) -> Option<usize> {
        self.parts.iter().position(|part| part.text.contains("{@inheritDoc"))
    }

    pub fn summary(&self) -> Option<&Part> {
        self.parts.iter().find(|part| part.kind == PartKind::Summary)
    }

    /// What the comment says, whatever its layout, case and markup.
    pub fn wording(&self) -> Vec<String> {
        self.parts.iter().flat_map(|part| markup::wording(&part.text)).collect()
    }
}
