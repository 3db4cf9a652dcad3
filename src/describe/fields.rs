//! A field's comment as the source of its getter's and its setter's.

use itertools::Itertools;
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

/// A comment without an article names the value if it starts with the field's name, as "Timeout in seconds" does, or
/// with a "number of". Anything else may be a sentence: "Retry up to three times".
fn noun_phrase(field: Member, summary: &str) -> Option<String> {
    if summary.starts_with("The ") || summary.starts_with("Whether ") {
        return Some(words::decapitalize(summary));
    }
    let short = |word: String| if word.ends_with("imum") { word[..3].to_owned() } else { word };
    let [said, mut name] = [summary, &field.name].map(|text| words::split(text).into_iter().map(short).collect_vec());
    name.pop_if(|last| words::unit(last).is_some());
    let head = said.split(|word| ["of", "in", "for", "to", "between"].contains(&word.as_str())).next()?;
    let is_count = ["number", "max number", "min number", "total number"].contains(&&*head.join(" "));
    let is_name = !head.is_empty() && name.ends_with(head);
    let is_value = field.result.as_deref().is_some_and(|ty| Shape::of(ty) != Shape::Flag);
    let is_sentence = said.iter().any(|word| ["is", "are"].contains(&word.as_str()));
    let is_acronym = summary.chars().nth(1).is_some_and(char::is_uppercase);
    ((is_count || is_name) && is_value && !is_sentence)
        .then(|| format!("the {}", if is_acronym { summary.to_owned() } else { words::decapitalize(summary) }))
}
