//! Past updates to show the LLM: the repository's own, a set that the user names, and a few that are built in.

pub mod store;

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Result, anyhow};
use itertools::Itertools;
use rayon::prelude::*;

use crate::assure::Retriever;
use crate::jsonl;
use crate::models::{Lazy, Models, dot, once};
use crate::propose::llm::MAX_EXAMPLES;
use crate::rank::edit_tokens;
use crate::rank::features::Subject;
use crate::request::Request;

const STARTERS: &[u8] = include_bytes!("../../models/starter-examples.jsonl");
/// Embedding every example would take seconds, so shared words pick this many and the embeddings order them.
const EMBEDDED: usize = 16;

/// Loads on first use.
pub struct Examples {
    learned: Option<PathBuf>,
    given: Option<PathBuf>,
    loaded: Lazy<(Vec<Request>, Retriever)>,
}

/// What a change is known by: its changed words, its events and the part's words.
fn terms(subject: &Subject) -> Vec<String> {
    let changed = subject.change.changed_words().into_iter().take(30).map(|(stem, _)| format!("code {stem}"));
    let category = subject.prose.part.category().to_owned();
    itertools::chain!(changed, subject.events.iter().cloned(), subject.prose.stems.iter().cloned(), vec![category; 2]).collect()
}

fn embed(models: &Models, subject: &Subject) -> Result<Vec<f32>> {
    let Some(encoder) = models.encoder()? else {
        let rows = edit_tokens::rows(subject, [subject.prose.text()].into_iter(), models.tokenizer()?);
        return models.cuprank()?.output(&rows, "embeddings");
    };
    let changed = subject.change.deleted().chain(subject.change.inserted()).map(|token| token.text).take(60).join(" ");
    encoder.embed(&format!("{} {changed}", subject.prose.text()))
}

impl Examples {
    pub fn new(learned: Option<PathBuf>, given: Option<PathBuf>) -> Self {
        Self { learned, given, loaded: OnceLock::new() }
    }

    fn load(&self) -> Result<(Vec<Request>, Retriever)> {
        let mut examples = self.learned.as_deref().map(store::read).transpose()?.unwrap_or_default().examples;
        examples.extend(self.given.as_deref().map(jsonl::read).transpose()?.unwrap_or_default());
        examples.extend(jsonl::parse(STARTERS)?);
        examples.retain(|example| example.new_comment.is_some());
        // Not on rayon's shared threads: those may all be waiting for this very result.
        let pool = rayon::ThreadPoolBuilder::new().build()?;
        let all_terms = || pool.install(|| examples.par_iter().map(|example| example.with_subject(terms)).collect::<Vec<_>>());
        let terms = std::thread::scope(|scope| scope.spawn(all_terms).join()).map_err(|_| anyhow!("an example could not be read"))?;
        Ok((examples, Retriever::new(&terms)))
    }

    /// The most similar first. The case itself is never among them, so a set can be evaluated against itself.
    pub fn nearest(&self, models: &Models, subject: &Subject) -> Result<Vec<&Request>> {
        let (examples, retriever) = once(&self.loaded, "the examples", || self.load())?;
        let is_other = |example: &Request| example.old_comment != subject.prose.text() || example.new_code.trim() != subject.change.pair.new.source();
        let wanted = embed(models, subject)?;
        let mut scored = Vec::new();
        for (at, overlap) in retriever.nearest(&terms(subject), EMBEDDED).into_iter().filter(|&(at, _)| is_other(&examples[at])) {
            let vector = examples[at].with_subject(|example| embed(models, example))?;
            scored.push((overlap + dot(&wanted, &vector), &examples[at]));
        }
        Ok(scored.into_iter().sorted_by(|a, b| b.0.total_cmp(&a.0)).take(MAX_EXAMPLES).map(|(_, example)| example).collect())
    }
}
