//! Where Markdown gives a meaning to the start and the end of a line, and how it spells links and code.

use super::layout::Line;

/// Whether a line that starts with this word would start a block.
pub fn starts_block(word: &str) -> bool {
    is_item_marker(word) || is_heading(word) || word.starts_with(['>', '|']) || word.chars().all(|c| "-=".contains(c))
}

pub fn is_item_marker(word: &str) -> bool {
    matches!(word, "-" | "*" | "+") || item_number(word).is_some()
}

pub fn item_number(word: &str) -> Option<u8> {
    word.strip_suffix(['.', ')']).filter(|number| number.starts_with(char::is_numeric))?.parse().ok()
}

fn is_heading(word: &str) -> bool {
    word.chars().all(|c| c == '#')
}

/// A heading and a table's row end with their line.
pub fn is_whole_block(line: &Line) -> bool {
    line.words.first().is_some_and(|first| is_heading(&first.text)) || line.words.iter().any(|word| word.text == "|")
}

/// Whether moving words off the line would change what is shown.
pub fn is_rigid(line: &Line) -> bool {
    let has_hard_break = line.trail.ends_with("  ") || line.words.last().is_some_and(|last| last.text.ends_with('\\'));
    is_whole_block(line) || has_hard_break || line.words.first().is_some_and(|first| first.text.starts_with(['>', '|']))
}

/// With `[Pool]` for `{@link Pool}`, and backticks for `{@code}`.
pub fn respelled(text: &str) -> String {
    let mut pieces = text.split("{@");
    let first = pieces.next().unwrap_or_default().to_owned();
    let respell = |piece: &str| {
        let (tag, rest) = piece.split_once('}').filter(|(tag, _)| !tag.contains(['{', '`']))?;
        match tag.split_once(' ')? {
            ("code", code) => Some(format!("`{code}`{rest}")),
            ("link", target) if target.ends_with(')') || !target.contains(' ') => {
                Some(format!("[{}]{rest}", escaped(target)))
            }
            _ => None,
        }
    };
    pieces.fold(first, |text, piece| text + &respell(piece).unwrap_or_else(|| format!("{{@{piece}")))
}

/// A link's target, where an array's brackets would end the link.
pub fn escaped(target: &str) -> String {
    target.replace("\\[\\]", "[]").replace("[]", "\\[\\]")
}
