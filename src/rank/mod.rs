//! Picks among the candidates for one part, in three steps.
//!
//! A small network over plain features makes a shortlist, which the neural editor adds to. That editor and CupRank
//! each read every text beside the code change. A judge weighs all three scores and QAcom's, and gives each text its
//! chance of being what the developer would write.

pub mod edit_tokens;
pub mod features;
pub mod judge;

use anyhow::Result;
use features::Subject;
use itertools::Itertools;

use crate::models::Models;
use crate::propose::editor::neural::Likelihood;
use crate::propose::{Candidate, editor};
use crate::words;

/// How many listed edits reach CupRank. Other texts always do.
pub const SHORTLIST: usize = 4;
/// From this chance on, the neural editor seldom overturns a listed edit, and is not worth loading.
const EVIDENT: f32 = 0.6;
const MAX_GIVEN: usize = 32;

/// A candidate on the shortlist.
pub struct Finalist {
    pub candidate: Candidate,
    /// The log of its chance by the plain features alone.
    pub first_score: f32,
    /// By the neural editor, if it was asked.
    pub likelihood: Option<Likelihood>,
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
        is_given: finalist.candidate.votes > 0,
        text: finalist.candidate.text,
        confidence: chance.exp(),
    });
    Ok(ranked.sorted_by(|a, b| b.confidence.total_cmp(&a.confidence)).collect())
}

pub fn finalists(models: &Models, subject: &Subject, given: &[String]) -> Result<Vec<Finalist>> {
    // Given texts always go to the neural editor, so only without them is the plain list worth making first.
    let listed = given.is_empty().then(|| shortlist(models, subject, &[], given)).transpose()?;
    let is_evident = listed.iter().flatten().next().is_some_and(|best| best.first_score.exp() >= EVIDENT);
    let reading = if is_evident { None } else { models.editor()?.read(subject.change, &subject.prose)? };
    let Some(reading) = reading else { return listed.map_or_else(|| shortlist(models, subject, &[], given), Ok) };
    let mut finalists = shortlist(models, subject, &reading.proposals()?, given)?;
    let likelihoods = reading.likelihoods(&finalists.iter().map(|finalist| &*finalist.candidate.text).collect_vec())?;
    for (finalist, likelihood) in finalists.iter_mut().zip(likelihoods) {
        finalist.likelihood = Some(likelihood);
    }
    Ok(finalists)
}

/// The best listed edits, with every `neural` and `given` text.
pub fn shortlist(models: &Models, subject: &Subject, neural: &[String], given: &[String]) -> Result<Vec<Finalist>> {
    let mut candidates = editor::candidates(subject.change, &subject.prose, models.patterns()?);
    let mut wordings = Vec::new();
    let old_wording = words::split(subject.prose.text());
    let neural = neural.iter().filter(|text| words::split(text) != old_wording).map(|text| (text, true));
    for (text, is_neural) in neural.chain(given.iter().take(MAX_GIVEN).map(|text| (text, false))) {
        wordings.extend(candidates[wordings.len()..].iter().map(|candidate| words::split(&candidate.text)));
        let wording = words::split(text);
        let at = wordings.iter().position(|other| *other == wording).unwrap_or_else(|| {
            candidates.push(Candidate { text: text.clone(), ..Candidate::default() });
            candidates.len() - 1
        });
        let same = &mut candidates[at];
        same.is_neural |= is_neural;
        if !is_neural {
            (same.text, same.votes) = (text.clone(), same.votes + 1);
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
    let scored = scored.map(|(candidate, score)| Finalist {
        candidate,
        first_score: (score - total).clamp(-12.0, 0.0),
        likelihood: None,
    });
    let mut own_taken = 0;
    let makes_the_list = |finalist: &Finalist| {
        own_taken += usize::from(!finalist.candidate.origins.is_empty());
        finalist.candidate.votes > 0 || finalist.candidate.is_neural || own_taken <= SHORTLIST
    };
    Ok(scored.sorted_by(|a, b| b.first_score.total_cmp(&a.first_score)).filter(makes_the_list).collect())
}

fn log_softmax(scores: &[f32]) -> Vec<f32> {
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    let total = top + scores.iter().map(|score| (score - top).exp()).sum::<f32>().ln();
    scores.iter().map(|score| score - total).collect()
}
