//! Source bytes as text, without knowing their encoding.
//!
//! A byte that is not UTF-8 stands in the text as a private-use character and is written back as that byte, as
//! with Python's `surrogateescape`. So an edit to a Latin-1 file needs no guess and changes no other byte.

use std::ops::Range;

/// Byte `b` stands as this code point plus `b`.
const RAW_BYTES: u32 = 0x10_FE00;
/// How every stand-in starts in UTF-8.
const RAW_BYTE_LEAD: u8 = 0xF4;
const TAB_WIDTH: usize = 4;

fn stand_in(byte: u8) -> char {
    char::from_u32(RAW_BYTES + u32::from(byte)).expect("plane 16 holds valid characters")
}

fn raw_byte(c: char) -> Option<u8> {
    u8::try_from(u32::from(c).checked_sub(RAW_BYTES)?).ok()
}

/// Reads bytes so that [`encode`] gives them back exactly.
pub fn decode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        if memchr::memchr(RAW_BYTE_LEAD, chunk.valid().as_bytes()).is_none() {
            text.push_str(chunk.valid());
        } else {
            for c in chunk.valid().chars() {
                match raw_byte(c) {
                    Some(_) => text.extend(c.to_string().bytes().map(stand_in)),
                    None => text.push(c),
                }
            }
        }
        text.extend(chunk.invalid().iter().copied().map(stand_in));
    }
    text
}

pub fn encode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match raw_byte(c) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}

pub fn is_utf8(text: &str) -> bool {
    !text.chars().any(|c| raw_byte(c).is_some())
}

/// The text for people and other programs to read; never written back to a source file.
pub fn readable(text: &str) -> String {
    text.replace(|c| raw_byte(c).is_some(), "\u{FFFD}")
}

/// Whether `addition` can go into `file` without mixing two encodings.
pub fn fits_encoding(addition: &str, file: &str) -> bool {
    addition.chars().all(|c| c.is_ascii() || raw_byte(c).is_some() || file.contains(c)) || is_utf8(file)
}

/// Each line with the break that ends it: `\n`, `\r\n`, `\r`, or nothing on the last one.
pub fn lines(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some(end) = memchr::memchr2(b'\n', b'\r', text.as_bytes()) else { return Some((text, "")) };
        let next = end + if text[end..].starts_with("\r\n") { 2 } else { 1 };
        rest = Some(&text[next..]);
        Some((&text[..end], &text[end..next]))
    })
}

pub fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..offset]).map_or(0, |at| at + 1)
}

/// The columns that the text fills when it starts a line.
pub fn columns(text: &str) -> usize {
    text.chars().fold(0, |column, c| if c == '\t' { (column / TAB_WIDTH + 1) * TAB_WIDTH } else { column + 1 })
}

/// Finds line numbers, counted from 1 as git counts them.
pub struct LineIndex(Vec<usize>);

impl LineIndex {
    pub fn new(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.0.partition_point(|&line_end| line_end < offset) + 1
    }
}

/// A replacement for one range of a text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.range == other.range || (self.range.start < other.range.end && other.range.start < self.range.end)
    }
}

/// Applies splices that do not overlap, in any order.
pub fn splice<'a>(text: &str, splices: impl IntoIterator<Item = &'a Splice>) -> String {
    let mut splices: Vec<_> = splices.into_iter().collect();
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for splice in splices {
        result.push_str(&text[done..splice.range.start]);
        result.push_str(&splice.text);
        done = splice.range.end;
    }
    result + &text[done..]
}

pub fn is_identifier_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$' || !is_utf8(c.encode_utf8(&mut [0; 4]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_come_back_unchanged() {
        let mut rng = fastrand::Rng::with_seed(1);
        let stand_in = stand_in(0xE9).to_string();
        let pieces: [&[u8]; 6] = [b"a", b"\xE9", "é".as_bytes(), stand_in.as_bytes(), b"\xF4", b"\r\n"];
        for _ in 0..500 {
            let bytes = (0..8).map(|_| pieces[rng.usize(..pieces.len())]).collect::<Vec<_>>().concat();
            assert_eq!(encode(&decode(&bytes)), bytes);
        }
    }

    #[test]
    fn utf8_text_stays_out_of_a_latin1_file() {
        let latin1 = decode(b"Gr\xF6\xDFe");
        assert!(!fits_encoding("größe", &latin1));
        assert!(fits_encoding(&latin1, &latin1));
        assert!(fits_encoding("größe", "size"));
    }
}
