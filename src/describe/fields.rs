//! A field's comment as the source of its getter's and its setter's.

use rustc_hash::FxHashMap;

use crate::java::{JavaFile, Kind, Member};
use crate::words;

const MAX_WORDS: usize = 25;

/// By the class's index and the field's name: "the most connections at one time".
#[derive(Default)]
pub struct Fields(FxHashMap<(Option<usize>, String), String>);

impl Fields {
    pub fn of(file: &JavaFile) -> Self {
        let described = |field: Member| {
            let summary = field.comment()?.summary()?.text.trim_end_matches('.').to_owned();
            let is_phrase = ["The ", "Whether "].iter().any(|opening| summary.starts_with(opening));
            (is_phrase && summary.split(' ').count() <= MAX_WORDS)
                .then(|| ((field.parent, field.name.clone()), words::decapitalize(&summary)))
        };
        Self(file.members().filter(|member| member.kind == Kind::Field).filter_map(described).collect())
    }

    /// For a method that only returns the field, or only stores its parameter there.
    pub fn accessed_by(&self, method: Member) -> Option<String> {
        let body = method.file.tokens[method.body.clone()].iter().map(|token| token.text(&method.file.text));
        let body: Vec<_> = body.filter(|token| !["{", "}", "this", "."].contains(token)).take(8).collect();
        let field = match (&body[..], &method.parameters[..]) {
            (["return", field, ";"], []) => field,
            ([field, "=", value, ";"] | [field, "=", value, ";", "return", ";"], [only]) if only.name == *value => {
                field
            }
            _ => return None,
        };
        self.0.get(&(method.parent, (*field).to_owned())).filter(|_| method.kind == Kind::Method).cloned()
    }
}
