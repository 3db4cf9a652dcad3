//! One version of a declaration as tokens with the roles that they play, and what those show of its behaviour.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Kind, Member, TokenKind, is_keyword};
use crate::words;

const ALLOWS_NULL: [&str; 2] = ["Nullable", "CheckForNull"];
const REFUSES_NULL: [&str; 2] = ["NonNull", "NotNull"];

/// What a token does, from the role that comments speak of most to the one that they speak of least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
pub enum Role {
    Result,
    Name,
    Parameter,
    ParameterType,
    Exception,
    Annotation,
    /// In a `return` statement.
    Returned,
    Body,
    /// A string.
    Text,
    /// A keyword or a symbol.
    Syntax,
}

#[derive(Clone, Copy, Debug)]
pub struct CodeToken<'a> {
    pub text: &'a str,
    pub kind: TokenKind,
    pub role: Role,
}

impl CodeToken<'_> {
    /// Whether both are one number or one constant, however they are spelled.
    pub fn has_same_value(&self, other: &Self) -> bool {
        let number = |token: &Self| {
            let value = token.value()?.replace('_', "");
            value.strip_prefix("0x").map_or(value.parse().ok(), |digits| {
                u64::from_str_radix(digits.trim_end_matches(['l', 'L']), 16).ok().map(|n| n as f64)
            })
        };
        match self.kind {
            TokenKind::Number => number(self) == number(other),
            TokenKind::Word => words::split(self.text) == words::split(other.text),
            _ => self.value() == other.value(),
        }
    }

    /// What a literal or a constant says, as prose would write it: `1_000L` is `1000`.
    pub fn value(&self) -> Option<String> {
        let text = self.text;
        let is_constant = text.len() > 2 && text.contains(char::is_uppercase) && !text.contains(char::is_lowercase);
        match self.kind {
            TokenKind::Number if text.starts_with("0x") => Some(text.to_owned()),
            TokenKind::Number => {
                Some(text.trim_end_matches(['l', 'L', 'f', 'F', 'd', 'D']).trim_end_matches(".0").replace('_', ""))
            }
            TokenKind::Quoted => Some(text.trim_matches(['"', '\'']).to_owned()),
            TokenKind::Word if text == "true" || text == "false" => Some(text.to_owned()),
            TokenKind::Word if is_constant && self.role > Role::Exception => Some(text.to_owned()),
            _ => None,
        }
    }
}

/// The declaration before or after the change.
pub struct Side<'a> {
    pub tokens: Vec<CodeToken<'a>>,
    texts: FxHashSet<&'a str>,
}

impl<'a> Side<'a> {
    pub(super) fn new(member: Member<'a>) -> Self {
        let mut tokens: Vec<CodeToken> = Vec::with_capacity(member.tokens.len());
        let mut clause = None;
        for (at, token) in member.tokens.clone().zip(member.code_tokens()) {
            let text = token.text(&member.file.text);
            let previous = tokens.last().map_or("", |token| token.text);
            clause = match text {
                "final" => continue,
                "throws" | "throw" => Some(Role::Exception),
                "return" => Some(Role::Returned),
                // The value of an annotation's element.
                "default" if previous == ")" && member.body.is_empty() => Some(Role::Body),
                ";" | "{" => None,
                "(" if clause == Some(Role::Exception) => None,
                _ => clause,
            };
            let role = match token.kind {
                TokenKind::Symbol => Role::Syntax,
                TokenKind::Quoted if clause != Some(Role::Returned) => Role::Text,
                _ if is_keyword(text) => Role::Syntax,
                _ if previous == "@" => Role::Annotation,
                _ if at >= member.body.start || clause.is_some() => clause.unwrap_or(Role::Body),
                _ if at == member.name_token => Role::Name,
                _ if at > member.name_token && member.kind == Kind::Field => Role::Body,
                _ if at > member.name_token && member.parameters.iter().any(|p| p.name == text) => Role::Parameter,
                _ if at > member.name_token => Role::ParameterType,
                _ if member.result.as_ref().is_some_and(|ty| ty.contains(text)) => Role::Result,
                _ => Role::Annotation,
            };
            // The sign is part of the value that a comment states.
            let follows_operator = tokens
                .len()
                .checked_sub(2)
                .is_some_and(|at| tokens[at].role == Role::Syntax && ![")", "]"].contains(&tokens[at].text));
            let signed = member.file.text.get(token.range().start.saturating_sub(1)..token.range().end);
            let signed = signed.filter(|signed| {
                token.kind == TokenKind::Number && follows_operator && previous == "-" && signed.starts_with('-')
            });
            tokens.truncate(tokens.len() - usize::from(signed.is_some()));
            tokens.push(CodeToken { text: signed.unwrap_or(text), kind: token.kind, role });
        }
        Self { texts: tokens.iter().map(|token| token.text).collect(), tokens }
    }

    /// The annotations, the modifiers and the type.
    pub fn before_name(&self) -> &[CodeToken<'a>] {
        &self.tokens[..self.tokens.iter().position(|token| token.role == Role::Name).unwrap_or(0)]
    }

    pub fn has(&self, token: &str) -> bool {
        self.texts.contains(token)
    }

    /// As an annotation's element may.
    pub fn has_default(&self) -> bool {
        self.has("default") && self.has_sequence(&["(", ")", "default"])
    }

    pub fn has_sequence(&self, texts: &[&str]) -> bool {
        self.find_sequence(texts).is_some()
    }

    pub fn find_sequence(&self, texts: &[&str]) -> Option<usize> {
        self.tokens.windows(texts.len()).position(|window| window.iter().map(|token| &token.text).eq(texts))
    }

    /// The names of the exceptions that `throw new` statements and the usual checks throw, in order.
    pub fn thrown(&self) -> Vec<&'a str> {
        let last_name = |at: usize| {
            let path =
                self.tokens[at + 2..].iter().take_while(|token| token.role == Role::Exception || token.text == ".");
            path.last().map(|token| token.text)
        };
        let thrown_at = |(at, pair): (usize, &[CodeToken])| match (pair[0].text, pair[1].text) {
            ("throw", "new") => last_name(at),
            ("orElseThrow", "(") => self.supplied_exception(at + 2),
            ("requireNonNull", "(") => Some("NullPointerException"),
            ("checkArgument", "(") => Some("IllegalArgumentException"),
            ("checkState", "(") => Some("IllegalStateException"),
            _ => None,
        };
        self.tokens.windows(2).enumerate().filter_map(thrown_at).collect()
    }

    /// What `orElseThrow` makes of the argument that starts here.
    pub fn supplied_exception(&self, start: usize) -> Option<&'a str> {
        match self.tokens[start..].iter().take(6).map(|token| token.text).collect_vec()[..] {
            [")", ..] => Some("NoSuchElementException"),
            ["(", ")", "->", "new", class, "("] | [class, "::", "new", ..] => Some(class),
            _ => None,
        }
    }

    /// Whether a `return` statement gives `null` itself, or the method is annotated as able to.
    pub fn returns_null(&self) -> bool {
        self.is_nullable() || self.gives_null()
    }

    /// Whether an annotation allows `null` as the result.
    pub fn is_nullable(&self) -> bool {
        self.result_annotations().any(|token| is_among(token, ALLOWS_NULL))
    }

    /// Whether an annotation rules `null` out as the result.
    pub fn promises_a_result(&self) -> bool {
        self.result_annotations().any(|token| is_among(token, REFUSES_NULL))
    }

    /// Inside angle brackets, an annotation is about a type argument or a bound.
    fn result_annotations(&self) -> impl Iterator<Item = &CodeToken<'a>> {
        let mut depth = 0;
        self.before_name().iter().filter(move |token| {
            depth += i32::from(token.text == "<") - i32::from(token.text == ">");
            depth == 0 && token.role == Role::Annotation
        })
    }

    /// Whether a parameter may be `null`, where its annotation or a check at the start of the body says.
    pub fn takes_null(&self, name: &str) -> Option<bool> {
        let at = self.tokens.iter().position(|token| token.role == Role::Parameter && token.text == name)?;
        let (mut depth, mut annotations) = (0, Vec::new());
        for token in self.tokens[..at].iter().rev() {
            match token.text {
                ">" | ")" => depth += 1,
                "<" | "(" if depth > 0 => depth -= 1,
                "," | "(" if depth == 0 => break,
                _ if depth == 0 && token.role == Role::Annotation => annotations.push(token),
                _ => {}
            }
        }
        // A check within a branch holds only for some calls, and one after an assignment is of another value.
        let is_plain = |code: &(&str, &str, &str, &str)| match *code {
            ("if" | "?" | "->" | "for" | "switch" | "while" | "try" | "catch" | "&&" | "||", ..) => false,
            (";" | "{", target, "=", _) => target != name,
            _ => true,
        };
        let start = self.tokens[at..].iter().map(|token| token.text).tuple_windows();
        let is_checked = start.take_while(is_plain).any(|code| {
            matches!(code, ("requireNonNull" | "checkNotNull" | "notNull", "(", argument, "," | ")") if argument == name)
        });
        let has = |names| annotations.iter().any(|annotation| is_among(annotation, names));
        // Before an array, the annotation may be about its elements.
        let is_array = ["]", "...", "."].contains(&self.tokens[at - 1].text);
        match (has(ALLOWS_NULL) && !is_array, has(REFUSES_NULL) || is_checked) {
            (allows, refuses) if allows != refuses => Some(allows),
            _ => None,
        }
    }

    /// Whether a `return` statement gives `null` itself.
    pub fn gives_null(&self) -> bool {
        let is_null = |(before, token, after): (&CodeToken, &CodeToken, &CodeToken)| {
            let is_operand = ["==", "!="].contains(&before.text) || ["==", "!="].contains(&after.text);
            token.text == "null" && token.role == Role::Returned && !is_operand
        };
        self.has("null") && self.own_tokens().iter().tuple_windows().any(is_null)
    }

    /// Without arguments, lambdas and inner classes, whose values are not what the method returns.
    fn own_tokens(&self) -> Vec<CodeToken<'a>> {
        let (mut own, mut depth, mut parentheses, mut is_value) = (Vec::<CodeToken>::new(), 0, 0, false);
        for token in &self.tokens {
            let follows_name = || own.last().is_some_and(|last| last.role != Role::Syntax && last.text != "orElse");
            match token.text {
                "(" if depth > 0 || follows_name() => depth += 1,
                "{" if depth > 0 || is_value => depth += 1,
                ")" | "}" if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                text => {
                    parentheses += i32::from(text == "(") - i32::from(text == ")");
                    let starts_value = parentheses == 0 && ["return", "=", "class"].contains(&text);
                    is_value = starts_value || (is_value && text != ";");
                    own.push(*token);
                }
            }
            is_value &= depth > 0 || token.text != "}";
        }
        own
    }
}

/// Libraries differ in their capitals: `NonNull` and `Nonnull`.
fn is_among(annotation: &CodeToken, names: [&str; 2]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(annotation.text))
}
