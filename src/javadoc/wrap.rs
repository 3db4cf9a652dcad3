//! Keeps edited lines within the comment's width and in its columns.

use itertools::Itertools;

use super::layout::Line;
use super::{Comment, PartKind, Style, markdown};
use crate::text;

/// A comment that breaks its lines before this column does so by choice, not at a limit.
const SHORTEST_WRAP: usize = 64;
const HANGING_INDENT: &str = "    ";

/// The common line limit that a longest line of this length suggests.
pub fn usual_width(longest: usize) -> usize {
    [80, 100].into_iter().find(|&width| longest <= width).unwrap_or(120)
}

impl Comment {
    /// The word of a tag's first line where its description starts.
    fn description_word(&self, line: &Line) -> Option<usize> {
        let part = &self.parts[line.first_part().filter(|_| self.starts_tag(line))?];
        let word = part.text[..part.description_start()].split_whitespace().count();
        (word < line.words.len()).then_some(word)
    }

    fn description_column(&self, line: &Line) -> Option<usize> {
        self.description_word(line).map(|word| line.column_of(word))
    }

    /// The column that descriptions of this kind of tag are padded to, if they are.
    fn aligned_column(&self, tag: Option<&str>) -> Option<usize> {
        let lines =
            self.lines.iter().filter(|line| line.first_part().is_some_and(|part| self.parts[part].tag() == tag));
        let starts: Vec<_> = lines.filter_map(|line| Some((line, self.description_word(line)?))).collect();
        let (line, word) = starts.iter().find(|(line, word)| line.words[*word].gap.starts_with("  "))?;
        let column = line.column_of(*word);
        let in_column = starts.iter().filter(|(line, word)| line.column_of(*word) == column).count();
        (in_column > 1 || line.words[*word].gap.len() > 2).then_some(column)
    }

    /// After a tag's name changed length, puts its description and the lines that hang under it back in line.
    pub(super) fn realign(&mut self, part: usize, original: &Self) {
        let Some(first) = self.first_line_of(part) else { return };
        let Some(word) = self.description_word(&self.lines[first]) else { return };
        let old_column = original.first_line_of(part).and_then(|at| original.description_column(&original.lines[at]));
        let aligned = original.aligned_column(self.parts[part].tag());
        let gap_of = |(other, _)| {
            let line = &original.lines[original.first_line_of(other)?];
            Some(&line.words[original.description_word(line)?].gap)
        };
        let usual_gap = original.tags(self.parts[part].tag().unwrap_or_default()).filter_map(gap_of).all_equal_value();
        let line = &mut self.lines[first];
        if let Some(gap) = usual_gap.ok().filter(|gap| old_column.is_none() && aligned.is_none() && *gap == "  ") {
            line.words[word].gap.clone_from(gap);
        }
        if let Some(column) = aligned.filter(|&column| old_column.is_none_or(|old| old == column)) {
            line.words[word].gap.clear();
            line.words[word].gap = " ".repeat(column.saturating_sub(line.column_of(word)).max(1));
        }
        let column = line.column_of(word);
        for line in self.lines[first + 1..].iter_mut().take_while(|line| line.first_part() == Some(part)) {
            if old_column != Some(column) && Some(line.column_of(0)) == old_column && !line.words[0].is_verbatim {
                line.grew |= line.column_of(0) < column;
                line.lead = padded(&line.lead, column);
            }
        }
    }

    fn width_limit(&self, style: &Style) -> usize {
        let prose = || self.lines.iter().filter(|line| line.words.len() > 1 && !line.words[0].is_verbatim);
        let longest = prose().map(Line::width).max().unwrap_or(0);
        let is_wrapped = self.lines.windows(2).any(|pair| {
            pair[0].width() >= SHORTEST_WRAP && pair[0].words.last().map(|word| word.part) == pair[1].first_part()
        });
        longest.max(if is_wrapped { usual_width(longest) } else { style.width })
    }

    /// Moves the words that overflow to the next line if they fit there, or else to a new one.
    pub(super) fn wrap(&mut self, original: &Self, style: &Style) {
        let limit = original.width_limit(style);
        let mut index = 0;
        while index < self.lines.len() {
            if let Some(at) = self.break_point(&self.lines[index], limit) {
                let lead = self.continuation_lead(index, self.lines[index].words[at].part, original);
                let line = &mut self.lines[index];
                let (mut words, trail) = (line.words.split_off(at), std::mem::take(&mut line.trail));
                words[0].gap.clear();
                let overflow = Line { line_break: style.line_break.clone(), lead, words, trail, grew: true };
                let next = self.lines.get(index + 1).filter(|next| !starts_block(next));
                match next.and_then(|next| joined(&overflow, next)) {
                    Some(line) if line.width() <= limit => self.lines[index + 1] = line,
                    _ => self.lines.insert(index + 1, overflow),
                }
            }
            index += 1;
        }
    }

    fn break_point(&self, line: &Line, limit: usize) -> Option<usize> {
        let is_whole_comment = line.opens() && line.closes();
        if !line.grew || is_whole_comment || line.width() <= limit || line.words.iter().any(|word| word.is_verbatim) {
            return None;
        }
        if self.is_markdown && markdown::is_rigid(line) {
            return None;
        }
        let first = self.description_word(line).map_or(if self.starts_tag(line) { 2 } else { 1 }, |word| word + 1);
        let fits = |&at: &usize| line.column_of(at) - line.words[at].gap.len() <= limit;
        // At the start of a line, `@` would begin a tag and `*` would be read as decoration.
        let is_clean = |&at: &usize| {
            let (before, word) = (&line.words[at - 1].text, &line.words[at].text);
            !word.starts_with(['@', '*', '/'])
                && !before.contains("{@")
                && !(self.is_markdown && markdown::starts_block(word))
        };
        (first..line.words.len()).take_while(fits).filter(is_clean).last()
    }

    /// Follows the part's own later lines, else those of the other tags.
    fn continuation_lead(&self, index: usize, part: usize, original: &Self) -> String {
        let line = &self.lines[index];
        if !self.starts_tag(line) {
            let is_item = markdown::is_item_marker(&line.words[0].text) && self.is_markdown;
            return match line.opens() {
                true => self.plain_lead(),
                false if is_item => padded(&line.lead, line.column_of(1)),
                false => line.lead.clone(),
            };
        }
        if let Some(next) = self.lines.get(index + 1).filter(|next| next.first_part() == Some(part)) {
            return next.lead.clone();
        }
        let is_tag = |part: usize| original.parts[part].kind == PartKind::Tag;
        let example = original.lines.windows(2).find(|pair| {
            original.starts_tag(&pair[0]) && pair[1].first_part().is_some_and(is_tag) && !original.starts_tag(&pair[1])
        });
        match (example, self.description_column(line)) {
            (Some([tag, next]), Some(column)) if original.description_column(tag) == Some(next.column_of(0)) => {
                padded(&next.lead, column)
            }
            (Some([_, next]), _) => next.lead.clone(),
            _ if self.is_markdown => self.plain_lead(),
            _ => self.plain_lead() + HANGING_INDENT,
        }
    }
}

/// Also outside Markdown, a list in plain text stays a list.
fn starts_block(line: &Line) -> bool {
    line.words.first().is_some_and(|first| markdown::starts_block(&first.text))
}

fn padded(lead: &str, column: usize) -> String {
    let lead = lead.trim_end_matches(' ');
    format!("{lead}{}", " ".repeat(column.saturating_sub(text::columns(lead))))
}

/// The overflow put in front of the next line, if that goes on with the same part.
fn joined(overflow: &Line, next: &Line) -> Option<Line> {
    let continues = overflow.words.last()?.part == next.first_part()? && !next.words[0].is_verbatim;
    continues.then(|| {
        let mut line = next.clone();
        line.words[0].gap.push(' ');
        line.words.splice(0..0, overflow.words.iter().cloned());
        line
    })
}
