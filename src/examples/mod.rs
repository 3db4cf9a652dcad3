//! Past updates to show the LLM: the repository's own, a set that the user names, and a few that are built in.

pub mod store;

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Result;
use itertools::Itertools;

use crate::assure::Retriever;
use crate::metrics::Bleu;
use crate::models::{Lazy, Models, once};
use crate::network::dot;
use crate::propose::llm::MAX_EXAMPLES;
use crate::rank::edit_tokens;
use crate::rank::features::Subject;
use crate::request::Request;
use crate::{jsonl, threads};

const STARTERS: &[u8] = include_bytes!("../../models/starter-examples.jsonl");
/// Embedding every example would take seconds, so shared words pick this many and the embeddings order them.
const EMBEDDED: usize = 16;

/// Where a repository's own examples are.
pub enum Learned {
    /// The file need not exist. With it goes the [`Checks::coverage`](crate::settings::Checks::coverage) of today.
    File(PathBuf, String),
    Given(Vec<Request>),
}

impl Learned {
    pub const NOTHING: Self = Self::Given(Vec::new());

    fn is_present(&self) -> bool {
        match self {
            Self::File(path, _) => path.exists(),
            Self::Given(examples) => !examples.is_empty(),
        }
    }
}

/// Loads on first use.
pub struct Examples {
    learned: Learned,
    given: Option<PathBuf>,
    loaded: Lazy<(Vec<Request>, Retriever)>,
    /// Why the learned ones were left out.
    pub trouble: OnceLock<String>,
}

/// What a change is known by: its changed words, its events and the part's words.
fn terms(subject: &Subject) -> Vec<String> {
    let changed = subject.change.changed_words().into_iter().take(30).map(|(stem, _)| format!("code {stem}"));
    let category = subject.prose.part.category().to_owned();
    itertools::chain!(changed, subject.events.iter().cloned(), subject.prose.stems.iter().cloned(), vec![category; 2])
        .collect()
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
    pub fn new(learned: Learned, given: Option<PathBuf>) -> Self {
        Self { learned, given, loaded: OnceLock::new(), trouble: OnceLock::new() }
    }

    fn load(&self) -> Result<(Vec<Request>, Retriever)> {
        let mut examples = match &self.learned {
            Learned::File(path, coverage) => store::examples(path, coverage).unwrap_or_else(|error| {
                self.trouble.get_or_init(|| format!("the learned examples were left out: {error:#}"));
                Vec::new()
            }),
            Learned::Given(examples) => examples.clone(),
        };
        examples.extend(self.given.as_deref().map(jsonl::read).transpose()?.unwrap_or_default());
        examples.extend(jsonl::parse(STARTERS)?);
        examples.retain(|example| example.new_comment.is_some());
        let terms =
            threads::side_by_side(examples.iter().collect(), threads::cores(), |example| example.with_subject(terms));
        Ok((examples, Retriever::new(&terms)))
    }

    /// Those that share the most words with the case. It is never among them, so a set can be measured on itself.
    fn overlapping(&self, subject: &Subject) -> Result<Vec<(&Request, f32)>> {
        let (examples, retriever) = once(&self.loaded, "the examples", || self.load())?;
        let is_other = |example: &Request| {
            example.old_comment != subject.prose.text() || example.new_code.trim() != subject.change.pair.new.source()
        };
        let found =
            retriever.nearest(&terms(subject), EMBEDDED).into_iter().map(|(at, overlap)| (&examples[at], overlap));
        Ok(found.filter(|(example, _)| is_other(example)).collect())
    }

    /// QAcom's retrieval score: how like the nearest example's edit a text's edit is. Absent without examples.
    pub fn agreement(&self, subject: &Subject, text: &str) -> Result<Option<f32>> {
        if self.given.is_none() && !self.learned.is_present() {
            return Ok(None);
        }
        let edit = |subject: &Subject, text: &str| {
            subject.changed_words(&subject.rewrite(text)).into_iter().map(str::to_owned).collect_vec()
        };
        let score = |(example, _): &(&Request, f32)| {
            let theirs =
                example.with_subject(|theirs| edit(theirs, example.new_comment.as_deref().unwrap_or_default()));
            Bleu::new(&edit(subject, text), &theirs).smoothed()
        };
        Ok(self.overlapping(subject)?.first().map(score))
    }

    /// The most similar first.
    pub fn nearest(&self, models: &Models, subject: &Subject) -> Result<Vec<&Request>> {
        let wanted = embed(models, subject)?;
        let mut scored = Vec::new();
        for (example, overlap) in self.overlapping(subject)? {
            scored.push((overlap + dot(&wanted, &example.with_subject(|example| embed(models, example))?), example));
        }
        Ok(scored
            .into_iter()
            .sorted_by(|a, b| b.0.total_cmp(&a.0))
            .take(MAX_EXAMPLES)
            .map(|(_, example)| example)
            .collect())
    }
}
