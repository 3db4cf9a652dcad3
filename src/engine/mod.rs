//! The core: from old and new source to findings. Every interface only supplies files and delivers the result.

mod change;
mod diagnose;
mod drafts;
mod file;
mod gate;
mod mend;
mod moved;
mod referrers;
mod renamed;
mod sources;
mod vetting;

use std::time::Duration;

use anyhow::Result;
pub use change::Change;
pub use file::{Faults, FileCheck, Surroundings};
pub use gate::{Gate, SHOWN};
pub use sources::Sources;
use vetting::Vetting;

use crate::examples::{Examples, Learned};
use crate::models::Models;
use crate::propose::llm::{Llm, Updates};
use crate::rank::features::Subject;
use crate::rank::{self, Ranked};
use crate::settings::{Checks, Sensitivity, Settings};
use crate::threads;

/// With an LLM, each of these is up to four requests.
const PARTS_AT_ONCE: usize = 4;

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
    pub gate: Gate,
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
    pub fn new(settings: Settings, patience: Patience, learned: Learned) -> Self {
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
        Self {
            gate: Gate::new(settings.checks.sensitivity),
            checks: settings.checks,
            models: Models::new(settings.models).into(),
            llm,
            examples,
        }
    }

    /// Ranks the editor's texts, the LLM's and those that are `given`.
    pub fn reword(&self, subject: &Subject, given: &[String]) -> Result<Rewording> {
        let answers = self.ask(subject)?;
        let ranked = rank::rank(&self.models, subject, &[given, &answers.texts].concat())?;
        Ok(Rewording { ranked, is_disputed: answers.unchanged > answers.texts.len() })
    }

    /// The new text, where the code shows which one name or value must go in. The editor knows no arithmetic.
    pub fn exact_repair(subject: &Subject) -> Option<String> {
        Vetting::new(subject.change, &subject.prose, None).exact_repair()
    }

    /// The LLM's answers; none without one.
    pub fn ask(&self, subject: &Subject) -> Result<Updates> {
        let Some(llm) = &self.llm else { return Ok(Updates::default()) };
        Ok(llm.updates(subject.change, &subject.prose, &self.examples.nearest(&self.models, subject)?))
    }

    /// Runs a task that may reword for each item, on as many threads as suit it.
    pub fn for_each<T: Sync, R: Send>(
        &self,
        items: &[T],
        task: impl Fn(&T) -> Result<R> + Sync + Send,
    ) -> Result<Vec<R>> {
        let at_once = if self.llm.is_some() { PARTS_AT_ONCE } else { threads::cores() };
        threads::side_by_side(items.iter().collect(), at_once, task).into_iter().collect()
    }

    /// Lines about the run itself.
    pub fn notes(&self) -> Vec<String> {
        let is_unasked = self.llm.is_none() && self.checks.sensitivity == Sensitivity::Exhaustive;
        let unasked = is_unasked.then(|| "without an LLM, `exhaustive` finds no more than `thorough`".to_owned());
        self.llm.iter().filter_map(Llm::summary).chain(self.examples.trouble.get().cloned()).chain(unasked).collect()
    }
}
