//! A file without its comments and with blocks emptied, so that the parser reads a fraction of it.
//!
//! Declarations need only their headers parsed: everything that docmend asks of a body, it asks of the tokens.

use std::ops::Range;

use super::lexer::{Token, TokenKind};

pub const MAX_NESTING: usize = 1000;

/// The outermost braces that declare nothing of interest: no type's body, and no doc comment inside.
///
/// Each range of tokens includes both braces. An error holds the index of a brace that nests too deeply.
pub fn plain_blocks(source: &str, code: &[Token], docs: &[Token]) -> Result<Vec<Range<usize>>, usize> {
    let text = |at: usize| code.get(at).map_or("", |token| token.text(source));
    let mut blocks: Vec<Range<usize>> = Vec::new();
    let mut open = Vec::new();
    let mut parentheses = 0usize;
    let mut type_header = None;
    for (at, token) in code.iter().enumerate() {
        match text(at) {
            "class" | "interface" | "enum" if at == 0 || text(at - 1) != "." => type_header = Some(parentheses),
            "record" if matches!(text(at + 2), "(" | "<") && code[at + 1].kind == TokenKind::Word => {
                type_header = Some(parentheses);
            }
            "(" => parentheses += 1,
            ")" => parentheses = parentheses.saturating_sub(1),
            "{" => open.push((at, type_header.take_if(|depth| *depth == parentheses).is_some())),
            "}" => {
                if let Some((start, false)) = open.pop()
                    && super::lexer::within(docs, code[start].range().start..token.range().start).is_empty()
                {
                    blocks.truncate(blocks.partition_point(|inner| inner.start < start));
                    blocks.push(start..at + 1);
                }
            }
            _ => {}
        }
        if open.len() + parentheses > MAX_NESTING {
            return Err(at);
        }
    }
    Ok(blocks)
}

pub struct Skeleton {
    pub text: String,
    /// Where each kept token starts in `text`, and its index in the file.
    tokens: Vec<(u32, u32)>,
}

impl Skeleton {
    /// `emptied` is in source order.
    pub fn new<'a>(source: &str, code: &[Token], emptied: impl Iterator<Item = &'a Range<usize>>) -> Self {
        let mut skeleton = Self { text: String::new(), tokens: Vec::new() };
        let mut done = 0;
        for block in emptied {
            skeleton.keep(source, code, done..block.start + 1);
            done = block.end - 1;
        }
        skeleton.keep(source, code, done..code.len());
        skeleton
    }

    fn keep(&mut self, source: &str, code: &[Token], kept: Range<usize>) {
        for at in kept {
            if at > 0 && code[at - 1].range().end != code[at].range().start {
                self.text.push(' ');
            }
            self.tokens.push((self.text.len() as u32, at as u32));
            match (code[at].kind, code[at].text(source)) {
                (TokenKind::Quoted, _) => self.text.push_str("\"\""),
                // The grammar knows neither escapes nor raw bytes in a name.
                (TokenKind::Word, name) if !name.is_ascii() || name.contains('\\') => self.text.push('x'),
                (_, text) => self.text.push_str(text),
            }
        }
    }

    /// The file's tokens for a range of the skeleton; at least one, as the parser's error ranges may be empty.
    pub fn tokens(&self, bytes: Range<usize>) -> Range<usize> {
        let last_at = |offset: usize| {
            let after = self.tokens.partition_point(|&(start, _)| start as usize <= offset);
            self.tokens[after.saturating_sub(1)].1 as usize
        };
        last_at(bytes.start)..last_at(bytes.end.saturating_sub(1).max(bytes.start)) + 1
    }
}
