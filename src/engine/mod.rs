//! The core: from old and new source to findings. Every interface only supplies files and delivers the result.

mod change;
mod diagnose;
mod file;
mod mend;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
pub use change::Change;
pub use file::FileCheck;
use rayon::prelude::*;

use crate::examples::Examples;
use crate::models::Models;
use crate::propose::llm::Llm;
use crate::rank::features::Subject;
use crate::rank::{self, Ranked};
use crate::settings::{Checks, Settings};

/// How long a run waits for an LLM and how much it asks, unless the user says otherwise.
#[derive(Clone, Copy)]
pub enum Patience {
    /// Someone is waiting at a terminal.
    Interactive,
    Review,
    Batch,
}

pub struct Engine {
    pub checks: Checks,
    pub models: std::sync::Arc<Models>,
    pub llm: Option<Llm>,
    pub examples: Examples,
}

/// The ranked texts for one part.
pub struct Rewording {
    /// The best first.
    pub ranked: Vec<Ranked>,
    /// Most of the LLM's answers said that the part is still right.
    pub is_disputed: bool,
}

impl Engine {
    /// `learned` is the repository's file of examples, which need not exist.
    pub fn new(settings: Settings, patience: Patience, learned: Option<PathBuf>) -> Self {
        let (time, requests) = match patience {
            Patience::Interactive => (Some(Duration::from_secs(10)), Some(60)),
            Patience::Review => (Some(Duration::from_secs(120)), Some(200)),
            Patience::Batch => (None, None),
        };
        let llm = settings.llm.map(|mut llm| {
            (llm.time, llm.requests) = (llm.time.or(time), llm.requests.or(requests));
            Llm::new(llm)
        });
        let examples = Examples::new(learned, settings.models.examples.clone());
        Self { checks: settings.checks, models: Models::new(settings.models).into(), llm, examples }
    }

    /// Ranks the editor's texts, the LLM's and those that are `given`.
    pub fn reword(&self, subject: &Subject, given: &[String]) -> Result<Rewording> {
        let (mut given, mut is_disputed) = (given.to_vec(), false);
        if let Some(llm) = &self.llm {
            let answers = llm.updates(subject, &self.examples.nearest(&self.models, subject)?);
            is_disputed = answers.unchanged > answers.texts.len();
            given.extend(answers.texts);
        }
        Ok(Rewording { ranked: rank::rank(&self.models, subject, &given)?, is_disputed })
    }

    /// Runs a task that may reword for each item, on as many threads as suit it.
    pub fn for_each<T: Sync, R: Send>(&self, items: &[T], task: impl Fn(&T) -> Result<R> + Sync + Send) -> Result<Vec<R>> {
        match &self.llm {
            Some(llm) => llm.side_by_side(items.iter().collect(), task).into_iter().collect(),
            None => items.par_iter().map(task).collect(),
        }
    }

    /// Lines about the run itself.
    pub fn notes(&self) -> Vec<String> {
        self.llm.iter().filter_map(Llm::summary).collect()
    }
}
