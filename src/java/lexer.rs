//! Splits Java into tokens and comments, many times faster than it can be parsed.

use std::ops::Range;

use logos::{Lexer, Logos};
use memchr::memmem;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\x0C\x1A\u{FEFF}]+")]
pub enum TokenKind {
    /// An identifier or a keyword.
    #[regex(r"([a-zA-Z_$]|[^\x00-\x7F\u{FEFF}]|\\u+[0-9a-fA-F]{4})([a-zA-Z0-9_$]|[^\x00-\x7F]|\\u+[0-9a-fA-F]{4})*")]
    Word,
    #[regex(r"\.?[0-9]([0-9a-zA-Z_.]|[eEpP][+-][0-9])*")]
    Number,
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*""#)]
    #[regex(r"'([^'\\\r\n]|\\[^\r\n])+'")]
    #[token(r#"""""#, text_block)]
    Quoted,
    /// `>>` is two symbols, so that `> >` in a generic type is the same code.
    #[regex(r"[-+*/%&|^!~=<>?:;,.@(){}\[\]]|[-+*/%&|^!=<>]=|&&|\|\||\+\+|--|->|::|\.\.\.")]
    Symbol,
    #[token("//", line_comment)]
    LineComment,
    #[token("/*", block_comment)]
    BlockComment,
}

fn line_comment(lexer: &mut Lexer<TokenKind>) {
    let rest = lexer.remainder().as_bytes();
    lexer.bump(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
}

fn block_comment(lexer: &mut Lexer<TokenKind>) -> bool {
    let rest = lexer.remainder().as_bytes();
    let end = memchr::memchr_iter(b'/', rest).find(|&slash| slash > 0 && rest[slash - 1] == b'*');
    end.map(|end| lexer.bump(end + 1)).is_some()
}

fn text_block(lexer: &mut Lexer<TokenKind>) -> bool {
    let rest = lexer.remainder().as_bytes();
    let mut from = 0;
    while let Some(end) = memmem::find(&rest[from..], br#"""""#).map(|at| from + at) {
        if rest[..end].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0 {
            lexer.bump(end + 3);
            return true;
        }
        from = end + 1;
    }
    false
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    start: u32,
    end: u32,
}

impl Token {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(self, source: &str) -> &str {
        &source[self.range()]
    }

    /// Whether this is `/** */`, or a `///` line that is no mere row of slashes.
    pub fn is_doc(self, source: &str) -> bool {
        let text = self.text(source);
        let banner = || text.starts_with("////") || text[3..].trim_end().ends_with("///");
        (text.starts_with("/**") && text != "/**/") || (text.starts_with("///") && !banner())
    }
}

#[derive(Default)]
pub struct Lexed {
    pub code: Vec<Token>,
    pub comments: Vec<Token>,
    /// The offset of the first text that is no Java token.
    pub fault: Option<usize>,
}

pub fn lex(source: &str) -> Lexed {
    let mut lexed = Lexed { code: Vec::with_capacity(source.len() / 8), ..Lexed::default() };
    for (kind, span) in TokenKind::lexer(source).spanned() {
        let token = |kind| Token { kind, start: span.start as u32, end: span.end as u32 };
        match kind {
            Ok(kind @ (TokenKind::LineComment | TokenKind::BlockComment)) => lexed.comments.push(token(kind)),
            Ok(kind) => lexed.code.push(token(kind)),
            Err(()) => {
                lexed.fault = Some(span.start);
                break;
            }
        }
    }
    lexed
}

/// The tokens that start within a range of the source.
pub fn within(tokens: &[Token], range: Range<usize>) -> &[Token] {
    let index = |offset| tokens.partition_point(|token| token.range().start < offset);
    &tokens[index(range.start)..index(range.end)]
}

/// Keywords other than primitive types and literals, which comments do speak of.
pub fn is_keyword(word: &str) -> bool {
    const KEYWORDS: &[&str] = &[
        "abstract",
        "assert",
        "break",
        "case",
        "catch",
        "class",
        "continue",
        "default",
        "do",
        "else",
        "extends",
        "final",
        "finally",
        "for",
        "if",
        "implements",
        "instanceof",
        "native",
        "new",
        "private",
        "protected",
        "public",
        "return",
        "static",
        "super",
        "switch",
        "synchronized",
        "this",
        "throw",
        "throws",
        "try",
        "var",
        "while",
    ];
    KEYWORDS.binary_search(&word).is_ok()
}
