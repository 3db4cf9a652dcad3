//! The change to one declaration, as tokens and words with the roles that they play.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{FindClass, JavaFile, Kind, Lineage, ListChange, Member, Pair, Parameter, TokenKind, is_keyword};
use crate::diff::{self, Hunk};
use crate::words;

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
            _ => self.text == other.text,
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
    fn new(member: Member<'a>) -> Self {
        let mut tokens: Vec<CodeToken> = Vec::with_capacity(member.tokens.len());
        let mut clause = None;
        for (at, token) in member.tokens.clone().zip(member.code_tokens()) {
            let text = token.text(&member.file.text);
            let previous = tokens.last().map_or("", |token| token.text);
            clause = match text {
                "final" => continue,
                "throws" | "throw" => Some(Role::Exception),
                "return" => Some(Role::Returned),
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

    pub fn has(&self, token: &str) -> bool {
        self.texts.contains(token)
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
            ("requireNonNull", "(") => Some("NullPointerException"),
            ("checkArgument", "(") => Some("IllegalArgumentException"),
            ("checkState", "(") => Some("IllegalStateException"),
            _ => None,
        };
        self.tokens.windows(2).enumerate().filter_map(thrown_at).collect()
    }

    /// Whether a `return` statement gives `null` itself, or the method is annotated as able to.
    pub fn returns_null(&self) -> bool {
        // Inside angle brackets the annotation is about a type argument or a bound.
        let mut depth = 0;
        let mut header = self.tokens.iter().take_while(|token| token.role != Role::Name).filter(|token| {
            depth += i32::from(token.text == "<") - i32::from(token.text == ">");
            depth == 0
        });
        header.any(|token| matches!(token.text, "Nullable" | "CheckForNull")) || self.gives_null()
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
                text if depth == 0 && token.role == Role::Annotation => annotations.push(text.to_lowercase()),
                _ => {}
            }
        }
        // A check within a branch holds only for some calls, and one after an assignment is of another value.
        let is_plain = |code: &(&str, &str, &str, &str)| match *code {
            ("if" | "?" | "->" | "for" | "switch" | "while" | "catch" | "&&" | "||", ..) => false,
            (";" | "{", target, "=", _) => target != name,
            _ => true,
        };
        let start = self.tokens[at..].iter().map(|token| token.text).tuple_windows();
        let is_checked = start.take_while(is_plain).any(|code| {
            matches!(code, ("requireNonNull" | "checkNotNull" | "notNull", "(", argument, "," | ")") if argument == name)
        });
        let has = |names: [&str; 2]| annotations.iter().any(|annotation| names.contains(&annotation.as_str()));
        // Before an array, the annotation may be about its elements.
        let is_array = ["]", "...", "."].contains(&self.tokens[at - 1].text);
        match (has(["nullable", "checkfornull"]) && !is_array, has(["nonnull", "notnull"]) || is_checked) {
            (allows, refuses) if allows != refuses => Some(allows),
            _ => None,
        }
    }

    /// Whether a `return` statement gives `null` itself.
    pub fn gives_null(&self) -> bool {
        let is_null = |w: &[CodeToken]| {
            matches!(w[0].text, "return" | "?" | ":") && w[1].text == "null" && w[1].role == Role::Returned
        };
        let own = self.own_tokens();
        own.windows(2).any(is_null)
            || own.windows(3).any(|w| w.iter().map(|token| token.text).eq(["orElse", "(", "null"]))
    }

    /// Without the blocks that are part of a value: a `return` there ends a lambda or another class's method.
    fn own_tokens(&self) -> Vec<CodeToken<'a>> {
        let (mut own, mut parentheses, mut depth, mut is_value) = (Vec::new(), 0, 0, false);
        for token in &self.tokens {
            match token.text {
                "{" if depth > 0 || parentheses > 0 || is_value => depth += 1,
                "}" if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                text => {
                    parentheses += i32::from(text == "(") - i32::from(text == ")");
                    let starts_value = text == "return" || (text == "=" && parentheses == 0);
                    is_value = starts_value || (is_value && ![";", "{", "}"].contains(&text));
                    own.push(*token);
                }
            }
        }
        own
    }
}

/// The most telling role that a word has among each kind of token.
#[derive(Clone, Copy, Debug, Default)]
pub struct WordUse {
    pub old: Option<Role>,
    pub new: Option<Role>,
    pub deleted: Option<Role>,
    pub inserted: Option<Role>,
}

impl WordUse {
    pub fn is_gone(self) -> bool {
        self.old.is_some() && self.new.is_none()
    }

    pub fn is_fresh(self) -> bool {
        self.old.is_none() && self.new.is_some()
    }

    pub fn is_changed(self) -> bool {
        self.old != self.new || self.deleted.is_some() != self.inserted.is_some()
    }
}

pub struct CodeChange<'a> {
    pub pair: Pair<'a>,
    pub old: Side<'a>,
    pub new: Side<'a>,
    /// Between the tokens of the two sides.
    pub hunks: Vec<Hunk>,
    pub parameters: ListChange,
    /// By the word's stem.
    words: FxHashMap<String, WordUse>,
    classes: FindClass<'a>,
}

impl<'a> CodeChange<'a> {
    pub fn new(pair: Pair<'a>) -> Self {
        let (old, new) = (Side::new(pair.old), Side::new(pair.new));
        let texts = |side: &Side<'a>| side.tokens.iter().map(|token| token.text).collect::<Vec<_>>();
        let hunks = diff::hunks(&texts(&old), &texts(&new));
        let mut words: FxHashMap<String, WordUse> = FxHashMap::default();
        let mut note = |side: &Side, range: Range<usize>, slot: fn(&mut WordUse) -> &mut Option<Role>| {
            for token in side.tokens[range].iter().filter(|token| token.role != Role::Syntax) {
                for stem in words::stems(token.text) {
                    let slot = slot(words.entry(stem).or_default());
                    *slot = Some(slot.map_or(token.role, |role| role.min(token.role)));
                }
            }
        };
        note(&old, 0..old.tokens.len(), |word| &mut word.old);
        note(&new, 0..new.tokens.len(), |word| &mut word.new);
        for hunk in &hunks {
            note(&old, hunk.old.clone(), |word| &mut word.deleted);
            note(&new, hunk.new.clone(), |word| &mut word.inserted);
        }
        Self { pair, old, new, hunks, parameters: ListChange::of_parameters(pair), words, classes: &|_| Vec::new() }
    }

    /// With the repository's other classes in view.
    pub fn among(self, classes: FindClass<'a>) -> Self {
        Self { classes, ..self }
    }

    /// Whether the type, as `file` spells it, is known to be a `supertype`.
    pub fn is_a(&self, ty: &str, supertype: &str, file: &JavaFile) -> bool {
        Lineage::of(ty, file, self.classes).includes(supertype)
    }

    pub fn exception(&self, ty: &str, file: &JavaFile) -> Option<Lineage> {
        Lineage::of_exception(ty, file, self.classes)
    }

    pub fn word(&self, stem: &str) -> WordUse {
        self.words.get(stem).copied().unwrap_or_default()
    }

    /// The stems that left the code or entered it, the most telling first.
    pub fn changed_words(&self) -> Vec<(&str, WordUse)> {
        let changed = self.words.iter().filter(|(stem, word)| word.old != word.new && !words::is_filler(stem));
        let mut changed: Vec<_> = changed.map(|(stem, &word)| (stem.as_str(), word)).collect();
        changed.sort_by_key(|&(stem, word)| (word.old.into_iter().chain(word.new).min(), stem));
        changed
    }

    pub fn deleted(&self) -> impl Iterator<Item = &CodeToken<'a>> {
        self.hunks.iter().flat_map(|hunk| &self.old.tokens[hunk.old.clone()])
    }

    pub fn inserted(&self) -> impl Iterator<Item = &CodeToken<'a>> {
        self.hunks.iter().flat_map(|hunk| &self.new.tokens[hunk.new.clone()])
    }

    /// Whether the new code throws or declares an exception of this name.
    pub fn now_throws(&self, name: &str) -> bool {
        self.new.thrown().contains(&name) || self.pair.new.throws.iter().any(|ty| ty.ends_with(name))
    }

    /// The old and the new return type, if they differ.
    pub fn result_change(&self) -> Option<(&'a str, &'a str)> {
        let [old, new] = [self.pair.old, self.pair.new].map(|member| member.declaration().result.as_deref());
        old.zip(new).filter(|(old, new)| old != new)
    }

    /// An old parameter and the new one with its name, role or place.
    pub fn parameter_change(&self, name: &str) -> Option<(&'a Parameter, Option<&'a Parameter>)> {
        let find = |member: Member<'a>, name: &str| member.declaration().parameters.iter().find(|p| p.name == name);
        let successor = self.parameters.gone.iter().find(|(gone, _)| gone == name).and_then(|(_, next)| next.as_ref());
        Some((find(self.pair.old, name)?, find(self.pair.new, successor.map_or(name, |next| &next.name))))
    }

    /// Each old parameter whose name or type changed, or that is gone.
    pub fn changed_parameters(&self) -> impl Iterator<Item = (&'a Parameter, Option<&'a Parameter>)> {
        let all = self.pair.old.parameters.iter().filter_map(|parameter| self.parameter_change(&parameter.name));
        all.filter(|&(old, new)| Some(old) != new)
    }
}

/// What kind of value a type holds, as far as prose cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
pub enum Shape {
    Nothing,
    Flag,
    Number,
    Text,
    Array,
    Many,
    Map,
    Optional,
    Deferred,
    Other,
}

impl Shape {
    pub fn of(ty: &str) -> Self {
        let erased = super::erase(ty).to_lowercase();
        let ends = |ends: &[&str]| ends.iter().any(|end| erased.ends_with(end));
        match erased.as_str() {
            "void" => Self::Nothing,
            "boolean" => Self::Flag,
            "int" | "integer" | "long" | "short" | "byte" | "float" | "double" | "bigdecimal" => Self::Number,
            "string" | "charsequence" => Self::Text,
            _ if ends(&["[]", "..."]) => Self::Array,
            _ if erased.starts_with("optional") => Self::Optional,
            _ if !ty.contains('<') && !["list", "set", "collection", "map"].contains(&erased.as_str()) => Self::Other,
            _ if ends(&["list", "set", "collection", "iterable", "iterator", "stream", "queue"]) => Self::Many,
            _ if ends(&["map"]) => Self::Map,
            _ if ends(&["future", "stage", "promise", "mono", "single", "supplier"]) => Self::Deferred,
            _ => Self::Other,
        }
    }
}
