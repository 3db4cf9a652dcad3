//! Which lines of a file GitHub will take a comment on, read from its patch.

use std::ops::RangeInclusive;

#[derive(Debug, Default)]
pub struct Hunks {
    /// The new file's lines that each hunk shows.
    shown: Vec<RangeInclusive<usize>>,
    added: Vec<usize>,
    /// The lines that follow deleted ones.
    after_deletion: Vec<usize>,
}

impl Hunks {
    pub fn parse(patch: &str) -> Self {
        let mut hunks = Self::default();
        let (mut start, mut next) = (0, 0);
        for line in patch.split('\n').chain(["@@"]) {
            match line.as_bytes().first() {
                Some(b'@') => {
                    hunks.shown.extend((start < next).then(|| start..=next - 1));
                    let number =
                        line.split_once(" +").and_then(|(_, rest)| rest.split([',', ' ']).next()?.parse().ok());
                    (start, next) = (number.unwrap_or(0), number.unwrap_or(0));
                }
                Some(b'-') => hunks.after_deletion.push(next),
                Some(b'+') => {
                    hunks.added.push(next);
                    next += 1;
                }
                Some(b' ') => next += 1,
                _ => {}
            }
        }
        hunks
    }

    /// A suggestion must lie in one hunk, and cannot be committed if it spans a deleted line.
    pub fn take_suggestion(&self, first: usize, last: usize) -> bool {
        let in_one_hunk = self.shown.iter().any(|hunk| hunk.contains(&first) && hunk.contains(&last));
        in_one_hunk && !self.after_deletion.iter().any(|&line| first < line && line <= last)
    }

    /// The first changed line among `lines`, or else the one nearest to them.
    pub fn anchor(&self, lines: &RangeInclusive<usize>) -> Option<usize> {
        let changed = self.added.iter().chain(&self.after_deletion).copied();
        let visible = changed.filter_map(|line| {
            [line, line.saturating_sub(1)].into_iter().find(|line| self.shown.iter().any(|hunk| hunk.contains(line)))
        });
        visible.min_by_key(|&line| (line.abs_diff(line.clamp(*lines.start(), *lines.end())), line))
    }
}
