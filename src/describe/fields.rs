//! A field's comment as the source of its getter's and its setter's.

use rustc_hash::FxHashMap;

use crate::java::{JavaFile, Kind, Member, Shape};
use crate::words;

const MAX_WORDS: usize = 25;

/// By the class's index and the field's name: "the most connections at one time".
#[derive(Default)]
pub struct Fields(FxHashMap<(Option<usize>, String), String>);

impl Fields {
    pub fn of(file: &JavaFile) -> Self {
        let described = |field: Member| {
            let summary = field.comment()?.summary()?.text.trim_end_matches('.').to_owned();
            let phrase = noun_phrase(field, &summary).filter(|_| summary.split(' ').count() <= MAX_WORDS)?;
            Some(((field.parent, field.name.clone()), phrase))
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

/// A comment without an article names the value if it starts as the field's name does: "Timeout in seconds".
fn noun_phrase(field: Member, summary: &str) -> Option<String> {
    let said = words::split(summary);
    let (first, next) = (said.first()?.as_str(), said.get(1).map_or("", String::as_str));
    let is_named = |word: &String| word == first || (["max", "min"].contains(&&**word) && first.starts_with(&**word));
    // "Cache the results" and "Timeout is in seconds" are sentences, and a flag's name is often a verb.
    let is_noun = (words::split(&field.name).iter().any(is_named) || (first, next) == ("number", "of"))
        && !["a", "an", "the", "all", "was", "will", "can", "may", "must", "should"].contains(&next)
        && field.result.as_deref().is_some_and(|ty| Shape::of(ty) != Shape::Flag)
        && !said.iter().any(|word| ["is", "are"].contains(&&**word));
    let is_whole = summary.starts_with("The ") || summary.starts_with("Whether ");
    let summary = if summary.chars().nth(1).is_some_and(char::is_uppercase) {
        summary.to_owned()
    } else {
        words::decapitalize(summary)
    };
    if is_whole { Some(summary) } else { is_noun.then(|| format!("the {summary}")) }
}
