//! The offline summarizers: each turns the repository's documented methods into summaries for another.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::template::Frames;
use super::{Documented, Method};
use crate::assure::Retriever;
use crate::java::{CodeChange, JavaFile, Pair};
use crate::javadoc::{Part, Prose, markup};
use crate::propose::editor;
use crate::propose::frame::Frame;
use crate::text::{self, Splice};
use crate::words;

/// How many of the most similar methods, and of the nearest in the same class, lend their summaries.
const SIMILAR: usize = 10;
const ADJACENT: usize = 3;
const MATES: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumIter)]
pub enum Summarizer {
    #[strum(to_string = "a similar method")]
    Retrieval,
    #[strum(to_string = "a similar method, with its names changed")]
    Adaptation,
    #[strum(to_string = "a method beside it")]
    Adjacency,
    #[strum(to_string = "the name and signature")]
    Template,
    #[strum(to_string = "the comment of its field")]
    Field,
    #[strum(to_string = "the LLM")]
    Llm,
}

pub struct Draft<'a> {
    pub summarizer: Summarizer,
    pub text: String,
    pub wording: Vec<String>,
    /// The method that it was made from, and their cosine.
    pub source: Option<(&'a Documented, f32)>,
}

impl<'a> Draft<'a> {
    pub fn new(summarizer: Summarizer, text: String, source: Option<(&'a Documented, f32)>) -> Self {
        Self { summarizer, wording: markup::wording(&text), text, source }
    }
}

pub struct Summarizers {
    corpus: Vec<Documented>,
    retriever: Retriever,
    by_class: FxHashMap<String, Vec<usize>>,
    frames: Frames,
}

impl Summarizers {
    pub fn new(corpus: Vec<Documented>) -> Self {
        let terms = corpus.iter().map(|example| example.method.terms.clone()).collect_vec();
        let by_class = (0..corpus.len()).into_group_map_by(|&at| corpus[at].method.home.clone());
        Self {
            retriever: Retriever::new(&terms),
            by_class: by_class.into_iter().collect(),
            frames: Frames::learn(&corpus),
            corpus,
        }
    }

    /// The documented methods of its class, the nearest first.
    pub fn mates(&self, method: &Method) -> Vec<&Documented> {
        let mates = self.by_class.get(&method.home).into_iter().flatten().map(|&at| &self.corpus[at]);
        mates.k_smallest_by_key(MATES, |mate| mate.method.place.abs_diff(method.place)).collect()
    }

    /// Each summarizer's best comes before its others.
    pub fn drafts<'a>(&'a self, method: &Method, mates: &[&'a Documented]) -> Vec<Draft<'a>> {
        let similar = self.retriever.nearest(&method.terms, SIMILAR);
        let similar = similar.into_iter().map(|(at, cosine)| (&self.corpus[at], cosine)).collect_vec();
        let adjacent = mates.iter().take(ADJACENT);
        let adjacent = adjacent.map(|&mate| (mate, self.retriever.cosine(&method.terms, &mate.method.terms)));

        let mut drafts = Vec::new();
        let mut add = |summarizer, text, source| drafts.push(Draft::new(summarizer, text, source));
        if let Some(&(example, cosine)) = similar.first() {
            add(Summarizer::Retrieval, example.summary.clone(), Some((example, cosine)));
        }
        let header = JavaFile::parse_member(&method.header);
        let lenders = similar.iter().map(|&found| (Summarizer::Adaptation, found));
        for (summarizer, (example, cosine)) in lenders.chain(adjacent.map(|found| (Summarizer::Adjacency, found))) {
            let other = &example.method;
            let fitted = |text: String| self.with_own_verb(with_own_class(&text, example, method), example, method);
            let adapted = fitted(mirrored(&example.summary, &JavaFile::parse_member(&other.header), &header));
            let texts = [
                Some(adapted.clone()),
                with_other_noun(example, method).map(fitted),
                renamed(&adapted, &other.class, &method.class),
                renamed(&example.summary, &other.name, &method.name).map(fitted),
            ];
            texts.into_iter().flatten().unique().for_each(|text| add(summarizer, text, Some((example, cosine))));
        }
        self.frames.summary(method).into_iter().for_each(|text| add(Summarizer::Template, text, None));
        if let Some(phrase) = &method.field {
            let (verb, usual) = if method.header.contains("()") { ("get", "Returns") } else { ("set", "Sets") };
            let opening = self.frames.opening(verb).map_or(usual, String::as_str);
            add(Summarizer::Field, format!("{opening} {phrase}."), None);
        }
        drafts
    }

    /// A getter's summary suits its setter, but for the first word.
    fn with_own_verb(&self, text: String, example: &Documented, method: &Method) -> String {
        let reopened = || {
            let (first, rest) = text.split_once(' ').filter(|_| example.method.verb != method.verb)?;
            self.frames.can_open(&example.method.verb, first).then_some(())?;
            Some(format!("{} {rest}", self.frames.opening(&method.verb)?))
        };
        reopened().unwrap_or(text)
    }
}

/// Treats the second method as a change to the first, and updates the summary for it.
fn mirrored(summary: &str, old: &JavaFile, new: &JavaFile) -> String {
    let change = CodeChange::new(Pair { old: old.sole_member(), new: new.sole_member() });
    editor::mirrored(&change, &Prose::new(&Part::alone(summary)))
}

/// With the words of one name put for the other's: "the reader" of `CsvReader` is "the writer" of `CsvWriter`.
fn renamed(summary: &str, old: &str, new: &str) -> Option<String> {
    let (said, kept) = (words::stems(summary), words::stems(new));
    let named = |name: &str| JavaFile::parse_member(&format!("void {name}() {{}}"));
    let is_wrong = words::stems(old).iter().any(|stem| said.contains(stem) && !kept.contains(stem));
    is_wrong.then(|| mirrored(summary, &named(old), &named(new)))
}

fn with_other_noun(example: &Documented, method: &Method) -> Option<String> {
    let frame = Frame::around(&Prose::new(&Part::alone(&example.summary)), &example.method.noun)?;
    (!method.noun.is_empty() && method.noun != example.method.noun).then(|| frame.fill(&method.noun))
}

fn with_own_class(summary: &str, example: &Documented, method: &Method) -> String {
    let class = &example.method.class;
    let names = markup::identifiers(summary).into_iter().filter(|name| summary[name.clone()] == *class);
    let names = names.filter(|name| name.start > 0 || words::looks_like_code(class));
    text::splice(summary, &names.map(|name| Splice::new(name, &method.class)).collect_vec())
}
