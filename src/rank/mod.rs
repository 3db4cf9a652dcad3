//! Picks among the candidates for one part, in three steps.
//!
//! A small network over plain features makes a shortlist, which the neural editor adds to. That editor and CupRank
//! each read every text beside the code change. Among an LLM's texts, a stylist looks for the one that reads as a
//! developer's. A judge weighs all these scores and QAcom's, and gives each text its chance of being what the developer
//! would write.

pub mod edit_tokens;
pub mod features;
pub mod judge;
mod pool;
pub mod style;

use anyhow::Result;
use features::Subject;
use itertools::Itertools;
pub use pool::{Finalist, Pool};

use crate::models::Models;
use crate::network::log_softmax;
use crate::propose::editor;

/// From this chance on, the neural editor seldom overturns a listed edit, and is not worth loading.
const EVIDENT: f32 = 0.75;

#[derive(Clone, Debug)]
pub struct Ranked {
    pub text: String,
    /// The chance that a developer who updates this part writes these words.
    pub confidence: f32,
    /// An LLM or the caller proposed it.
    pub is_given: bool,
    /// It is given, and at least half of its words come from the old text or the code.
    pub is_grounded: bool,
    /// It swaps one name or value everywhere, just as the code did.
    pub is_mirror: bool,
}

/// The best first; empty where nothing was proposed.
pub fn rank(models: &Models, subject: &Subject, given: &[String]) -> Result<Vec<Ranked>> {
    models.prepare_ranking();
    let finalists = finalists(models, subject, given)?;
    if finalists.is_empty() {
        return Ok(Vec::new());
    }
    let chances = log_softmax(&models.judge()?.score(&judge::rows(models, subject, &finalists)?)?);
    let ranked = finalists.into_iter().zip(&chances[1..]).map(|(finalist, chance)| Ranked {
        is_mirror: finalist.candidate.origins.iter().any(|origin| {
            // A piece of a name that stands twice is mostly an ordinary word in one of the places.
            origin.ends_with("whole all")
                || (origin.ends_with("piece all") && subject.rewrite(&finalist.candidate.text).hunks.len() == 1)
        }),
        is_grounded: finalist.candidate.votes > 0 && subject.is_grounded(&finalist.candidate.text),
        is_given: finalist.candidate.votes > 0,
        // After the ranking, which would hold the second edit against the text.
        text: match finalist.candidate.votes {
            0 => editor::with_fitting_number(finalist.candidate.text, subject.prose.text()),
            _ => finalist.candidate.text,
        },
        confidence: chance.exp(),
    });
    Ok(ranked.sorted_by(|a, b| b.confidence.total_cmp(&a.confidence)).collect())
}

pub fn finalists(models: &Models, subject: &Subject, given: &[String]) -> Result<Vec<Finalist>> {
    let mut pool = Pool::new(models, subject, given)?;
    let is_evident = given.is_empty() && pool.best_chance() >= EVIDENT;
    let reading = if is_evident { None } else { models.editor()?.read(subject.change, &subject.prose)? };
    let Some(reading) = reading else { return Ok(pool.shortlist()) };
    pool.add_neural(&reading.proposals()?)?;
    let mut finalists = pool.shortlist();
    let likelihoods = reading.likelihoods(&finalists.iter().map(|finalist| &*finalist.candidate.text).collect_vec())?;
    for (finalist, likelihood) in finalists.iter_mut().zip(likelihoods) {
        finalist.likelihood = Some(likelihood);
    }
    Ok(finalists)
}
