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
    /// The method that it was made from, and their cosine.
    pub source: Option<(&'a Documented, f32)>,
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

    /// Each summarizer's best comes before its others.
    pub fn drafts(&self, method: &Method) -> Vec<Draft<'_>> {
        let similar = self.retriever.nearest(&method.terms, SIMILAR);
        let distance = |at: &&usize| self.corpus[**at].method.place.abs_diff(method.place);
        let adjacent = self.by_class.get(&method.home).into_iter().flatten().k_smallest_by_key(ADJACENT, distance);
        let adjacent = adjacent.map(|&at| (at, self.retriever.cosine(&method.terms, &self.corpus[at].method.terms)));

        let mut drafts = Vec::new();
        let mut add = |summarizer, text, source| drafts.push(Draft { summarizer, text, source });
        if let Some(&(at, cosine)) = similar.first() {
            add(Summarizer::Retrieval, self.corpus[at].summary.clone(), Some((&self.corpus[at], cosine)));
        }
        let header = JavaFile::parse_member(&method.header);
        let lenders = similar.iter().map(|&found| (Summarizer::Adaptation, found));
        for (summarizer, (at, cosine)) in lenders.chain(adjacent.map(|found| (Summarizer::Adjacency, found))) {
            let example = &self.corpus[at];
            let texts = [Some(mirrored(example, &header)), with_other_noun(example, method)].into_iter().flatten();
            let texts = texts.map(|text| self.with_own_verb(with_own_class(&text, example, method), example, method));
            texts.dedup().for_each(|text| add(summarizer, text, Some((example, cosine))));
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

/// Treats a method's header as a change to the example, and updates the example's summary for it.
fn mirrored(example: &Documented, header: &JavaFile) -> String {
    let old = JavaFile::parse_member(&example.method.header);
    let change = CodeChange::new(Pair { old: old.sole_member(), new: header.sole_member() });
    editor::mirrored(&change, &Prose::new(&Part::alone(&example.summary)))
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
