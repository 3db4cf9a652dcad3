//! One version of one Java file, or the reason why it cannot be understood.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::OnceLock;

use itertools::Itertools;
use memchr::memmem;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use tree_sitter::{Node, Parser, Tree};

use super::lexer::{self, Token, TokenKind};
use super::outline::Outline;
use super::skeleton::{self, MAX_NESTING, Skeleton};
use super::{Declaration, Member, simple_name};
use crate::text::{self, LineIndex};

pub const MAX_FILE_BYTES: usize = 16 << 20;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("it holds NUL bytes, so it is binary or UTF-16; save it as UTF-8")]
    Binary,
    #[error("line {0} is a merge conflict marker")]
    Conflict(usize),
    #[error("line {0} nests deeper than the limit of {MAX_NESTING} brackets")]
    TooDeep(usize),
    #[error("it does not parse as Java: syntax error on line {line}, near `{near}`")]
    Syntax { line: usize, near: String },
}

#[derive(Default)]
pub struct JavaFile {
    pub text: String,
    pub tokens: Vec<Token>,
    pub comments: Vec<Token>,
    /// In source order.
    pub declarations: Vec<Declaration>,
    pub package: String,
    pub imports: Vec<String>,
    /// Blocks that hold nothing for the outline; see [`skeleton::plain_blocks`].
    blocks: Vec<Range<usize>>,
    pub(super) scope: OnceLock<super::scope::Scope>,
    words: OnceLock<FxHashSet<Box<str>>>,
    /// Costs more than `words`, and only a field that may have been renamed needs it.
    usages: OnceLock<FxHashMap<Box<str>, Usage>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    pub count: usize,
    neighbours: u64,
}

impl JavaFile {
    /// Finds the declarations. The statements in their bodies are not checked for syntax.
    pub fn parse(bytes: &[u8]) -> Result<Self, Unreadable> {
        Self::lex(bytes)?.outline(|_| true)
    }

    /// As [`Self::parse`], and checks the syntax of each body that `old` does not have.
    pub fn parse_after(old: &Self, bytes: &[u8]) -> Result<Self, Unreadable> {
        let known: FxHashSet<&str> = old.blocks.iter().map(|block| old.source_of(block)).collect();
        Self::lex(bytes)?.outline(|block| known.contains(block))
    }

    /// Checks the syntax of the whole file.
    pub fn verify(&self) -> Result<(), Unreadable> {
        self.syntax_tree(&Skeleton::new(&self.text, &self.tokens, [].iter())).map(drop)
    }

    /// One method or constructor without its class. Text that is not one gives only its tokens.
    pub fn parse_member(code: &str) -> Self {
        match Self::parse(format!("class _X {{{code}\n}}").as_bytes()) {
            Ok(file) if file.declarations.len() > 1 => file,
            _ => {
                let tokens = lexer::lex(code).code;
                let whole = Declaration { tokens: 0..tokens.len(), body: 0..tokens.len(), ..Declaration::default() };
                let declarations = vec![Declaration::default(), whole];
                Self { text: code.to_owned(), tokens, declarations, ..Self::default() }
            }
        }
    }

    /// The member of a file from [`Self::parse_member`].
    pub fn sole_member(&self) -> Member<'_> {
        Member { file: self, index: 1 }
    }

    pub fn members(&self) -> impl Iterator<Item = Member<'_>> {
        (0..self.declarations.len()).map(|index| Member { file: self, index })
    }

    pub fn code(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().map(|token| token.text(&self.text))
    }

    pub fn comments_within(&self, range: Range<usize>) -> &[Token] {
        lexer::within(&self.comments, range)
    }

    /// Whether the name stands anywhere in the code.
    pub fn uses(&self, name: &str) -> bool {
        let words = || self.tokens.iter().filter(|token| token.kind == TokenKind::Word);
        let distinct = || words().map(|token| token.text(&self.text)).collect::<FxHashSet<_>>();
        self.words.get_or_init(|| distinct().into_iter().map(Box::from).collect()).contains(name)
    }

    /// The import that gives a class its simple name.
    pub fn import_of(&self, name: &str) -> Option<&str> {
        self.imports.iter().map(String::as_str).find(|import| simple_name(import) == name)
    }

    /// With `import module`, any class may be in scope.
    pub fn imports_a_module(&self) -> bool {
        self.code()
            .take_while(|&token| token != "{")
            .tuple_windows()
            .any(|(first, next)| first == "import" && next == "module")
    }

    /// Whether the classes of a package need no import of their own here.
    pub fn sees_package(&self, package: &str) -> bool {
        self.package == package || self.imports.iter().any(|import| import.strip_suffix(".*") == Some(package))
    }

    /// How the code uses a name. Two that stand among the same tokens have the same usage.
    pub fn usage(&self, name: &str) -> Option<Usage> {
        let of_all = || {
            let mut usages: FxHashMap<&str, Usage> = FxHashMap::default();
            for (at, token) in self.tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Word) {
                let word = token.text(&self.text);
                let around = [at.wrapping_sub(2), at.wrapping_sub(1), at + 1]
                    .map(|at| self.tokens.get(at).map(|token| token.text(&self.text)).filter(|&other| other != word));
                let usage = usages.entry(word).or_default();
                usage.count += 1;
                usage.neighbours = usage.neighbours.wrapping_add(FxBuildHasher.hash_one(around));
            }
            usages.into_iter().map(|(word, usage)| (word.into(), usage)).collect()
        };
        self.usages.get_or_init(of_all).get(name).copied()
    }

    fn source_of(&self, tokens: &Range<usize>) -> &str {
        &self.text[self.tokens[tokens.start].range().start..self.tokens[tokens.end - 1].range().end]
    }

    fn line_at(&self, offset: usize) -> usize {
        LineIndex::new(&self.text).line_at(offset)
    }

    fn lex(bytes: &[u8]) -> Result<Self, Unreadable> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Unreadable::TooLarge);
        }
        let text = text::decode(bytes);
        let lexed = lexer::lex(&text);
        let mut file = Self { text, tokens: lexed.code, comments: lexed.comments, ..Self::default() };
        if let Some(marker) = file.conflict_marker() {
            return Err(Unreadable::Conflict(file.line_at(marker)));
        }
        if let Some(offset) = lexed.fault {
            // Inside a string or a comment, a NUL is valid Java.
            return Err(if bytes.contains(&0) { Unreadable::Binary } else { file.syntax_error(offset) });
        }
        file.blocks = skeleton::plain_blocks(&file.text, &file.tokens, &file.docs())
            .map_err(|token| Unreadable::TooDeep(file.line_at(file.tokens[token].range().start)))?;
        Ok(file)
    }

    fn docs(&self) -> Vec<Token> {
        self.comments.iter().copied().filter(|comment| comment.is_doc(&self.text)).collect()
    }

    /// A marker inside a comment counts, although the file compiles; one in a text block is data.
    fn conflict_marker(&self) -> Option<usize> {
        memmem::find_iter(self.text.as_bytes(), "<<<<<<< ").find(|&at| {
            let before = lexer::within(&self.tokens, 0..at).last();
            text::line_start(&self.text, at) == at && before.is_none_or(|token| token.range().end <= at)
        })
    }

    fn outline(mut self, can_skip: impl Fn(&str) -> bool) -> Result<Self, Unreadable> {
        let skipped = self.blocks.iter().filter(|block| can_skip(self.source_of(block)));
        let skeleton = Skeleton::new(&self.text, &self.tokens, skipped);
        let tree = self.syntax_tree(&skeleton)?;
        let outline = Outline::read(&self, &self.docs(), &skeleton, tree.root_node());
        (self.package, self.imports, self.declarations) = (outline.package, outline.imports, outline.declarations);
        Ok(self)
    }

    fn syntax_tree(&self, skeleton: &Skeleton) -> Result<Tree, Unreadable> {
        thread_local!(static PARSER: RefCell<Parser> = RefCell::new(java_parser()));
        let tree = PARSER.with_borrow_mut(|parser| parser.parse(&skeleton.text, None)).expect("the language is set");
        if !tree.root_node().has_error() {
            return Ok(tree);
        }
        let token = skeleton.tokens(first_error(tree.root_node()).byte_range()).start;
        Err(self.syntax_error(self.tokens[token].range().start))
    }

    fn syntax_error(&self, offset: usize) -> Unreadable {
        let near: String = self.text[offset..].chars().take_while(|c| !matches!(c, '\r' | '\n')).take(40).collect();
        Unreadable::Syntax { line: self.line_at(offset), near: text::readable(near.trim_end()) }
    }
}

fn java_parser() -> Parser {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_java_orchard::LANGUAGE.into()).expect("the grammar suits this tree-sitter");
    parser
}

fn first_error(mut node: Node<'_>) -> Node<'_> {
    while let Some(child) = node.children(&mut node.walk()).find(Node::has_error) {
        node = child;
    }
    node
}
