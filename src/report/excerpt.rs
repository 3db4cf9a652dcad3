//! A repair as whole lines of the file.

use crate::finding::Finding;
use crate::java::JavaFile;
use crate::{diff, fix, text};

/// Lines of a file, and the lines that take their place. They have no line breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineEdit {
    /// The number of the first old line.
    pub line: usize,
    pub old: Vec<String>,
    pub new: Vec<String>,
}

impl LineEdit {
    /// All lines that the comment stands on, with `comment` in its place.
    pub fn whole(file: &JavaFile, finding: &Finding, comment: &str) -> Self {
        let splice = fix::replacement(file, finding.range.clone(), comment);
        let start = file.text[..splice.range.start].rfind('\n').map_or(0, |at| at + 1);
        let end = file.text[splice.range.end..].find('\n').map_or(file.text.len(), |length| splice.range.end + length);
        let lines = |text: &str| text.split('\n').map(|line| line.trim_end_matches('\r').to_owned()).collect();
        let moved = text::Splice::new(splice.range.start - start..splice.range.end - start, splice.text);
        Self {
            line: finding.line,
            old: lines(&file.text[start..end]),
            new: lines(&text::splice(&file.text[start..end], [&moved])),
        }
    }

    /// Only the lines from the first that changes to the last; for a pure insertion, with one line to anchor it.
    pub fn narrowed(&self) -> Self {
        let hunks = diff::hunks(&self.old, &self.new);
        let (Some(first), Some(last)) = (hunks.first(), hunks.last()) else { return self.clone() };
        let (mut old, mut new) = (first.old.start..last.old.end, first.new.start..last.new.end);
        if old.is_empty() && old.end < self.old.len() {
            (old.end, new.end) = (old.end + 1, new.end + 1);
        } else if old.is_empty() {
            (old.start, new.start) = (old.start - 1, new.start - 1);
        }
        Self { line: self.line + old.start, old: self.old[old].to_vec(), new: self.new[new].to_vec() }
    }

    pub fn last_line(&self) -> usize {
        self.line + self.old.len() - 1
    }

    /// With `-`, `+` or a space before each line.
    pub fn unified(&self) -> String {
        let line = |(op, line): (diff::Op, &String)| format!("{}{line}\n", op.sign());
        diff::interleave(&self.old, &self.new).into_iter().map(line).collect()
    }
}
