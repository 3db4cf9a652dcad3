//! Applies edits to a comment, touching as few lines as they allow.

use std::collections::BTreeMap;

use super::layout::{self, Line, Word};
use super::{Comment, Part, PartKind, markdown};
use crate::diff::{self, Op};
use crate::text::{self, Splice};

/// A change to a comment. `part` and `before` are indexes into its parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Splice {
        part: usize,
        splice: Splice,
    },
    Remove {
        part: usize,
    },
    /// Adds a tag before a part, or at the end.
    AddTag {
        text: String,
        before: Option<usize>,
    },
}

impl Edit {
    pub fn replace(part: usize, range: std::ops::Range<usize>, text: impl Into<String>) -> Self {
        Self::Splice { part, splice: Splice::new(range, text) }
    }

    /// The edits that turn a part's text into `new`, word by word, so that they combine with other edits.
    pub fn rewrite(part: usize, old: &str, new: &str) -> Vec<Self> {
        let (old, new) = (format!("{old} "), format!("{new} "));
        let [before, after] = [&old, &new].map(|text| text.split_inclusive(' ').collect::<Vec<_>>());
        let offset = |word: usize| before[..word].iter().map(|word| word.len()).sum::<usize>().min(old.len() - 1);
        let edit = |hunk: diff::Hunk| {
            let space = if hunk.old.start == before.len() { " " } else { "" };
            Self::replace(
                part,
                offset(hunk.old.start)..offset(hunk.old.end),
                format!("{space}{}", after[hunk.new].concat()),
            )
        };
        diff::hunks(&before, &after).into_iter().map(edit).collect()
    }

    /// The same edit for another version of the comment, if that still has the part.
    pub fn carried(&self, from: &Comment, to: &Comment) -> Option<Self> {
        let find = |part: usize| {
            let earlier = from.parts[..part].iter().filter(|other| **other == from.parts[part]).count();
            let same = to.parts.iter().enumerate().filter(|(_, other)| **other == from.parts[part]);
            same.map(|(index, _)| index).nth(earlier)
        };
        Some(match self {
            Self::Splice { part, splice } => Self::Splice { part: find(*part)?, splice: splice.clone() },
            Self::Remove { part } => Self::Remove { part: find(*part)? },
            Self::AddTag { text, before } => {
                let head = |tag: &Part| tag.text[..tag.description_start()].trim_end().to_owned();
                if to.parts.iter().any(|part| head(part) == head(&Part::alone(text))) {
                    return None;
                }
                Self::AddTag { text: text.clone(), before: before.and_then(find) }
            }
        })
    }
}

/// What a comment takes from the file around it.
#[derive(Clone, Debug)]
pub struct Style {
    pub(super) width: usize,
    pub(super) line_break: String,
}

impl Style {
    pub fn of(file: &str) -> Self {
        let lines = text::lines(file).filter(|(line, _)| !line.starts_with("import "));
        let longest = lines.map(|(line, _)| text::columns(line)).max().unwrap_or(0);
        let line_break = text::lines(file).map(|(_, end)| end).find(|end| !end.is_empty()).unwrap_or("\n");
        Self { width: super::wrap::usual_width(longest), line_break: line_break.to_owned() }
    }

    /// In a file with mixed line ends, a comment keeps its own.
    pub fn at(&self, comment: &str) -> Self {
        let own = text::lines(comment).map(|(_, end)| end).find(|end| !end.is_empty());
        Self { line_break: own.unwrap_or(&self.line_break).to_owned(), ..*self }
    }

    pub fn with_line_breaks(&self, comment: &str) -> String {
        text::lines(comment).map(|(line, _)| line).collect::<Vec<_>>().join(&self.line_break)
    }
}

impl Comment {
    /// The comment's text after the edits; empty if they take its last word. Of two edits that clash, the first wins.
    pub fn edited<'a>(&self, edits: impl IntoIterator<Item = &'a Edit>, style: &Style) -> String {
        let (mut comment, style) = (self.clone(), &style.at(&self.text()));
        let has_inline_tags = !self.is_markdown || self.parts.iter().any(|part| part.text.contains("{@"));
        let spelled = |text: &str| if has_inline_tags { text.to_owned() } else { markdown::respelled(text) };
        let mut splices: BTreeMap<usize, Vec<&Splice>> = BTreeMap::new();
        let mut removed = Vec::new();
        for edit in edits {
            match edit {
                Edit::Splice { part, splice } => {
                    let accepted = splices.entry(*part).or_default();
                    if !accepted.iter().any(|other| other.overlaps(splice)) {
                        accepted.push(splice);
                    }
                }
                Edit::Remove { part } => removed.push(*part),
                Edit::AddTag { text, before } => comment.add_tag(&spelled(text), *before, self, style),
            }
        }
        for (part, splices) in splices.into_iter().filter(|(part, _)| !removed.contains(part)) {
            comment.set_words(part, &spelled(&text::splice(&self.parts[part].text, splices)));
            comment.realign(part, self);
        }
        removed.into_iter().for_each(|part| comment.set_words(part, ""));
        comment.wrap(self, style);
        let is_blank = |comment: &Self| comment.lines.iter().all(|line| line.words.is_empty());
        if is_blank(&comment) && !is_blank(self) { String::new() } else { comment.text() }
    }

    /// Words that stay keep their place; new ones stand where the words that they replace or follow stood.
    fn set_words(&mut self, part: usize, text: &str) {
        let mut places = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            places.extend(line.words.iter().filter(|word| word.part == part).map(|word| (index, word.clone())));
        }
        let old: Vec<&str> = places.iter().map(|(_, word)| word.text.as_str()).collect();
        let new: Vec<&str> = text.split(' ').filter(|word| !word.is_empty()).collect();
        let Some(mut last) = places.first() else { return };

        let mut words: BTreeMap<usize, Vec<Word>> = places.iter().map(|(line, _)| (*line, Vec::new())).collect();
        let mut vacant = std::collections::VecDeque::new();
        for (op, at) in diff::merge(&diff::hunks(&old, &new), old.len()) {
            let word = match op {
                Op::Delete => {
                    vacant.push_back(&places[at]);
                    continue;
                }
                Op::Equal => {
                    vacant.clear();
                    last = &places[at];
                    last.1.clone()
                }
                Op::Insert => {
                    let taken = vacant.pop_front().inspect(|place| last = place);
                    let gap = taken.map_or(" ".to_owned(), |(_, word)| word.gap.clone());
                    Word { gap, text: new[at].to_owned(), ..last.1.clone() }
                }
            };
            words.entry(last.0).or_default().push(word);
        }
        for (index, words) in words.into_iter().rev() {
            self.replace_on_line(index, part, words);
        }
    }

    fn replace_on_line(&mut self, index: usize, part: usize, words: Vec<Word>) {
        let line = &mut self.lines[index];
        let width = line.width();
        let start = line.words.iter().position(|word| word.part == part).unwrap_or(0);
        let count = line.words.iter().filter(|word| word.part == part).count();
        line.words.splice(start..start + count, words);
        for (position, word) in line.words.iter_mut().enumerate() {
            if (position == 0) != word.gap.is_empty() {
                word.gap = if position == 0 { "" } else { " " }.to_owned();
            }
        }
        line.grew |= line.width() > width;
        if line.words.is_empty() {
            self.drop_line(index);
        }
    }

    /// Takes with it a blank line that no longer separates anything.
    fn drop_line(&mut self, index: usize) {
        let line = &mut self.lines[index];
        let (mut above, mut below) = (index, index);
        if line.opens() {
            line.lead.truncate(line.lead.trim_end().len());
            (above, below) = (index + 1, index + 1);
        } else if line.closes() {
            (line.lead, line.trail) = (format!("{} ", self.indent), "*/".to_owned());
        } else {
            self.lines.remove(index);
        }
        let above = above.checked_sub(1).map(|at| &self.lines[at]);
        let at_top = above.is_none_or(|line| line.opens() && line.words.is_empty());
        if above.is_some_and(Line::is_blank) && self.lines.get(below).is_none_or(|line| line.words.is_empty()) {
            self.lines.remove(index - 1);
        } else if at_top && self.lines.get(below).is_some_and(Line::is_blank) {
            self.lines.remove(below);
        }
    }

    fn add_tag(&mut self, text: &str, before: Option<usize>, original: &Self, style: &Style) {
        self.spread(style);
        let first_tag = self.lines.iter().position(|line| self.starts_tag(line));
        let after_last_word = self.lines.iter().rposition(|line| !line.words.is_empty()).map_or(1, |last| last + 1);
        let at = before
            .filter(|&part| self.parts[part].kind == PartKind::Tag)
            .and_then(|part| self.first_line_of(part))
            .unwrap_or(after_last_word)
            .min(self.lines.len());
        let lead = first_tag.map_or_else(|| self.plain_lead(), |line| self.lines[line].lead.clone());
        let part = self.parts.len();
        self.parts.push(Part::alone(text));
        let words = layout::words(&self.parts[part].text).into_iter().map(|word| Word { part, ..word }).collect();
        let line = Line { line_break: style.line_break.clone(), lead, words, trail: String::new(), grew: true };
        if at == 0 {
            self.lines[0].line_break.clone_from(&style.line_break);
        }
        self.lines.insert(at, line.clone());
        if first_tag.is_none() && !original.parts.is_empty() {
            self.lines.insert(at, Line { lead: line.lead.trim_end().to_owned(), words: Vec::new(), ..line });
        }
        self.realign(part, original);
    }

    /// Moves `/**` and `*/` to lines of their own where they share one with a tag or with each other.
    fn spread(&mut self, style: &Style) {
        let last = self.lines.len() - 1;
        let is_one_line = last == 0 && !self.is_markdown;
        let line_break = || style.line_break.clone();
        if self.lines[last].closes() && (is_one_line || !self.lines[last].words.is_empty()) {
            self.lines[last].trail.clear();
            let lead = format!("{} ", self.indent);
            self.lines.push(Line { line_break: line_break(), lead, trail: "*/".to_owned(), ..Line::default() });
        }
        if self.lines[0].opens() && !self.lines[0].words.is_empty() && (is_one_line || self.starts_tag(&self.lines[0]))
        {
            let words = std::mem::take(&mut self.lines[0].words);
            self.lines.insert(1, Line { line_break: line_break(), lead: self.plain_lead(), words, ..Line::default() });
            self.lines[0].lead = format!("{}/**", self.indent);
        }
    }

    pub(super) fn starts_tag(&self, line: &Line) -> bool {
        line.words.first().is_some_and(|word| word.text.starts_with('@') && self.parts[word.part].kind == PartKind::Tag)
    }

    pub(super) fn first_line_of(&self, part: usize) -> Option<usize> {
        self.lines.iter().position(|line| line.first_part() == Some(part))
    }

    /// What stands before the first word of an ordinary line.
    pub(super) fn plain_lead(&self) -> String {
        let leads = self.lines.iter().filter(|line| !line.opens() && !line.words.is_empty()).map(|line| &line.lead);
        leads.min_by_key(|lead| lead.len()).cloned().unwrap_or_else(|| format!("{} * ", self.indent))
    }
}
