//! Picks among the candidates for one part, in three steps.
//!
//! A small network over plain features makes a shortlist. CupRank reads each text on it beside the code change.
//! A judge weighs both scores and QAcom's, and gives each text its chance of being what the developer would write.

pub mod edit_tokens;
pub mod features;
pub mod judge;

use anyhow::Result;
use features::Subject;
use itertools::Itertools;

use crate::models::Models;
use crate::propose::{Candidate, editor};
use crate::words;

/// How many of the editor's own candidates reach CupRank. Texts from outside always do.
pub const SHORTLIST: usize = 4;
const MAX_GIVEN: usize = 32;

/// A candidate on the shortlist.
pub struct Finalist {
    pub candidate: Candidate,
    /// The log of its chance by the plain features alone.
    pub first_score: f32,
}

#[derive(Clone, Debug)]
pub struct Ranked {
    pub text: String,
    /// The chance that a developer who updates this part writes these words.
    pub confidence: f32,
    /// An LLM or the caller proposed it.
    pub is_given: bool,
    /// It swaps one name or value everywhere, just as the code did.
    pub is_mirror: bool,
}

/// The best first; empty where nothing was proposed.
pub fn rank(models: &Models, subject: &Subject, given: &[String]) -> Result<Vec<Ranked>> {
    let finalists = shortlist(models, subject, given)?;
    if finalists.is_empty() {
        return Ok(Vec::new());
    }
    let chances = log_softmax(&models.judge()?.score(&judge::rows(models, subject, &finalists)?)?);
    let ranked = finalists.into_iter().zip(&chances[1..]).map(|(finalist, chance)| Ranked {
        is_mirror: finalist
            .candidate
            .origins
            .iter()
            .any(|origin| origin.ends_with("whole all") || origin.ends_with("piece all")),
        is_given: finalist.candidate.votes > 0,
        text: finalist.candidate.text,
        confidence: chance.exp(),
    });
    Ok(ranked.sorted_by(|a, b| b.confidence.total_cmp(&a.confidence)).collect())
}

pub fn shortlist(models: &Models, subject: &Subject, given: &[String]) -> Result<Vec<Finalist>> {
    let mut candidates = editor::candidates(subject.change, &subject.prose, models.patterns()?);
    for text in given.iter().take(MAX_GIVEN) {
        let wording = words::split(text);
        match candidates.iter_mut().find(|candidate| words::split(&candidate.text) == wording) {
            Some(same) => (same.text, same.votes) = (text.clone(), same.votes + 1),
            None => candidates.push(Candidate { text: text.clone(), origins: Vec::new(), votes: 1 }),
        }
    }
    if candidates.is_empty() {
        return Ok(Vec::new());
    }
    let scores = models.shortlist()?.score(&subject.rows(&candidates))?;
    // The network has only seen the editor's texts, so others must not take their share.
    let own = candidates.iter().take_while(|candidate| !candidate.origins.is_empty()).count();
    let total = scores[0] - log_softmax(&scores[..=own])[0];
    let scored = candidates.into_iter().zip(&scores[1..]);
    let scored =
        scored.map(|(candidate, score)| Finalist { candidate, first_score: (score - total).clamp(-12.0, 0.0) });
    let mut own_taken = 0;
    let makes_the_list = |finalist: &Finalist| {
        own_taken += usize::from(!finalist.candidate.origins.is_empty());
        finalist.candidate.votes > 0 || own_taken <= SHORTLIST
    };
    Ok(scored.sorted_by(|a, b| b.first_score.total_cmp(&a.first_score)).filter(makes_the_list).collect())
}

fn log_softmax(scores: &[f32]) -> Vec<f32> {
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    let total = top + scores.iter().map(|score| (score - top).exp()).sum::<f32>().ln();
    scores.iter().map(|score| score - total).collect()
}
