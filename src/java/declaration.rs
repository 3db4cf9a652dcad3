//! What docmend knows of one declaration.

use std::hash::Hasher;
use std::ops::{Deref, Range};

use itertools::Itertools;
use serde::Deserialize;

use super::outline::nearest_doc;
use super::{JavaFile, Token};
use crate::javadoc::{Comment, Part};
use crate::text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    #[default]
    Method,
    Constructor,
    Record,
    /// A class, interface, enum or annotation type.
    Type,
    /// A field or an enum constant.
    Field,
    /// What `package-info.java` or `module-info.java` declares.
    Package,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Deserialize,
    schemars::JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Visibility {
    #[default]
    Private,
    Package,
    Protected,
    Public,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub name: String,
    /// The type as written, without annotations; for a type parameter, its bounds.
    pub ty: String,
}

#[derive(Clone, Debug, Default)]
pub struct Declaration {
    pub kind: Kind,
    pub name: String,
    /// The index of the declaration around this one.
    pub parent: Option<usize>,
    /// The names of the declarations around this one: `Outer.Inner`.
    pub owner: String,
    /// The least visibility of this declaration and those around it.
    pub visibility: Visibility,
    pub annotations: Vec<String>,
    pub type_parameters: Vec<Parameter>,
    pub parameters: Vec<Parameter>,
    /// A method's return type or a field's type.
    pub result: Option<String>,
    pub throws: Vec<String>,
    pub supertypes: Vec<String>,
    /// Indexes into the file's tokens.
    pub tokens: Range<usize>,
    pub name_token: usize,
    /// Indexes into the file's tokens; empty where there is no body.
    pub body: Range<usize>,
    /// Where the doc comment is in the file's text.
    pub doc: Option<Range<usize>>,
    /// Marked `docmend:ignore`, or inside a declaration that is.
    pub ignored: bool,
}

impl Declaration {
    pub fn is_callable(&self) -> bool {
        matches!(self.kind, Kind::Method | Kind::Constructor)
    }

    pub fn is_type(&self) -> bool {
        matches!(self.kind, Kind::Type | Kind::Record)
    }

    /// Whether it is the class of a compact source file, which has no name for a link to use.
    pub fn is_implicit_class(&self) -> bool {
        self.kind == Kind::Type && self.name.is_empty()
    }

    pub fn is_enum_constant(&self) -> bool {
        self.kind == Kind::Field && self.result.is_none()
    }

    /// Whether a class has a supertype with members of its own.
    pub fn may_inherit(&self) -> bool {
        self.supertypes.iter().any(|name| !["Serializable", "Cloneable", "RandomAccess"].contains(&name.as_str()))
    }

    /// Whether it is a method that every class inherits.
    pub fn is_of_every_object(&self) -> bool {
        ["equals", "hashCode", "toString", "clone", "finalize"].contains(&self.name.as_str())
            && self.parameters.len() == usize::from(self.name == "equals")
    }

    pub fn has_parameter(&self, name: &str) -> bool {
        self.parameters.iter().any(|parameter| parameter.name == name)
    }

    /// Whether the tag is for a parameter or a result that it does not have.
    pub fn has_no_place_for(&self, tag: &Part) -> bool {
        match tag.tag() {
            Some("param") => tag.argument().is_some_and(|name| !name.starts_with('<') && !self.has_parameter(name)),
            kind => kind == Some("return") && self.returns().is_none(),
        }
    }

    pub fn has_annotation(&self, name: &str) -> bool {
        self.annotations.iter().any(|annotation| annotation == name)
    }

    /// Whether it is a test, or what runs before or after one.
    pub fn is_test(&self) -> bool {
        self.annotations
            .iter()
            .any(|name| name.ends_with("Test") || name.starts_with("Before") || name.starts_with("After"))
    }

    /// The return type, unless there is none or it is `void`.
    pub fn returns(&self) -> Option<&str> {
        self.result.as_deref().filter(|&ty| self.kind == Kind::Method && ty != "void")
    }

    /// The parameter types that tell overloads apart.
    pub fn erased_parameters(&self) -> Vec<String> {
        self.parameters.iter().map(|parameter| erase(&parameter.ty).replace("...", "[]")).collect()
    }

    pub fn qualified_name(&self) -> String {
        if self.owner.is_empty() { self.name.clone() } else { format!("{}.{}", self.owner, self.name) }
    }

    /// How findings name the declaration: `Pool.grow(int)`.
    pub fn label(&self) -> String {
        match self.kind {
            Kind::Type | Kind::Field | Kind::Package => self.qualified_name(),
            _ => format!("{}({})", self.qualified_name(), self.parameters.iter().map(|p| erase(&p.ty)).join(", ")),
        }
    }
}

/// A type without its package and type arguments: `java.util.List<String>[]` is `List[]`.
pub fn erase(ty: &str) -> String {
    let mut depth = 0usize;
    let outside_brackets = |&c: &char| {
        depth = if c == '>' { depth.saturating_sub(1) } else { depth + usize::from(c == '<') };
        depth == 0 && c != '>' && c != ' '
    };
    let raw: String = ty.chars().filter(outside_brackets).collect();
    raw[raw.trim_end_matches('.').rfind('.').map_or(0, |dot| dot + 1)..].to_owned()
}

/// `Entry` of `java.util.Map.Entry`.
pub fn simple_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or_default()
}

/// A declaration together with its file.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub file: &'a JavaFile,
    pub index: usize,
}

impl Deref for Member<'_> {
    type Target = Declaration;

    fn deref(&self) -> &Declaration {
        self.declaration()
    }
}

impl<'a> Member<'a> {
    pub fn declaration(self) -> &'a Declaration {
        &self.file.declarations[self.index]
    }

    pub fn parent(self) -> Option<Self> {
        self.parent.map(|index| Self { index, ..self })
    }

    /// This declaration and those around it, from the inside out.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |member| member.parent())
    }

    /// A type as a link spells it here: without arguments, and a type variable as its bound.
    pub fn erasure(self, ty: &str) -> String {
        let written = erase(ty);
        let base = written.trim_end_matches(['[', ']', '.']);
        let bound = |name: &String| {
            let mut variables = self.ancestors().flat_map(|scope| &scope.declaration().type_parameters);
            let variable = variables.find(|p| p.name == *name)?;
            let bound = erase(variable.ty.trim_start_matches("extends ").split('&').next().unwrap_or_default());
            Some(if bound.is_empty() { "Object".to_owned() } else { bound })
        };
        // A bound may be another variable; in code that does not compile, they may run in a circle.
        let erased = std::iter::successors(Some(base.to_owned()), bound).take(8).last().unwrap_or_default();
        erased + &written[base.len()..]
    }

    /// Whether a tool wrote it, by an annotation or by the file's header.
    pub fn is_generated(self) -> bool {
        const MARKS: &[&str] = &[
            "do not edit",
            "@generated",
            "generated by",
            "autogenerated",
            "auto-generated",
            "was generated",
            "automatically generated",
        ];
        let file = self.file;
        let is_class_doc =
            |comment: &Token| file.declarations.first().is_some_and(|class| class.doc == Some(comment.range()));
        let header = file.comments_within(0..file.tokens.first().map_or(0, |token| token.range().start));
        let mut header = header
            .iter()
            .filter(|comment| !is_class_doc(comment))
            .map(|comment| comment.text(&file.text).to_lowercase());
        self.ancestors().any(|scope| scope.has_annotation("Generated"))
            || header.any(|text| MARKS.iter().any(|mark| text.contains(mark)))
    }

    pub fn code_tokens(self) -> &'a [Token] {
        &self.file.tokens[self.tokens.clone()]
    }

    pub fn code(self) -> impl Iterator<Item = &'a str> {
        self.code_tokens().iter().map(|token| token.text(&self.file.text))
    }

    /// The same for the same code, whatever its layout and comments, on every platform.
    pub fn code_hash(self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        self.code().for_each(|token| [token, " "].iter().for_each(|text| hasher.write(text.as_bytes())));
        hasher.finish()
    }

    pub fn body_code(self) -> Vec<&'a str> {
        self.file.tokens[self.body.clone()].iter().map(|token| token.text(&self.file.text)).collect()
    }

    pub fn returns_itself(self) -> bool {
        self.body_code().windows(3).any(|code| code == ["return", "this", ";"])
    }

    pub fn source_range(self) -> Range<usize> {
        let tokens = self.code_tokens();
        tokens.first().zip(tokens.last()).map_or(0..0, |(first, last)| first.range().start..last.range().end)
    }

    pub fn source(self) -> &'a str {
        &self.file.text[self.source_range()]
    }

    /// The source with its indentation, for a person to read; of a type, only the header.
    pub fn excerpt(self) -> &'a str {
        let range = self.source_range();
        let end = if self.is_type() { self.file.tokens[self.body.start].range().start } else { range.end };
        &self.file.text[self.file.text[..range.start].trim_end_matches([' ', '\t']).len()..end]
    }

    pub fn doc_text(self) -> Option<&'a str> {
        self.doc.clone().map(|range| &self.file.text[range])
    }

    /// Its doc comment, and then those above that which document nothing.
    pub fn docs_above(self) -> impl Iterator<Item = Range<usize>> {
        let start = self.tokens.start.checked_sub(1).map_or(0, |at| self.file.tokens[at].range().end);
        let above = move |doc: &Range<usize>| nearest_doc(&self.file.text, self.file.comments_within(start..doc.start));
        std::iter::successors(self.doc.clone(), above)
    }

    pub fn comment(self) -> Option<Comment> {
        let range = self.doc.clone()?;
        let before = &self.file.text[text::line_start(&self.file.text, range.start)..range.start];
        let indent = &before[..before.len() - before.trim_start_matches([' ', '\t']).len()];
        Some(Comment::parse(&self.file.text[range], indent))
    }
}
