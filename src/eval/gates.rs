//! Compares ways to tell a right update from a wrong one before showing it.

use anyhow::Result;
use itertools::Itertools;
use strum::IntoEnumIterator;

use super::{Table, share};
use crate::assure::{self, Method, Quality, Thresholds};
use crate::engine::Engine;
use crate::rank;
use crate::request::Request;

/// Each gate is tuned on the even rows to keep this share of them, and measured on the odd rows.
const KEPT: f32 = 0.3;

#[derive(Clone, Copy)]
struct Outcome {
    is_right: bool,
    /// The plain features' chance, and the judge's.
    scores: [f32; 2],
}

pub fn table(engine: &Engine, requests: &[Request]) -> Result<Table> {
    let cases = engine.for_each(requests, |request| case(engine, request))?;
    let [tuning, measured] = [0, 1].map(|parity| cases.iter().copied().skip(parity).step_by(2).collect_vec());
    let mut table = Table::new(
        "Gates, tuned on half the rows and measured on the other half",
        &["gate", "kept", "preserved", "accuracy"],
    );
    let mut add = |name: &str, keeps: &dyn Fn(&(Quality, Outcome)) -> bool| {
        let kept = measured.iter().filter(|case| keeps(case)).collect_vec();
        table.add(
            name,
            kept.len(),
            [share(measured.iter().map(keeps)), share(kept.iter().map(|(_, outcome)| outcome.is_right))],
        );
    };
    add("none", &|_| true);
    for method in Method::iter() {
        let accuracy = |least| {
            let keeps = |case: &&(Quality, Outcome)| Thresholds { method, least }.keeps(case.0);
            let shortfall = KEPT - share(tuning.iter().map(|case| keeps(&case)));
            if shortfall > 0.0 {
                -shortfall
            } else {
                share(tuning.iter().filter(keeps).map(|(_, outcome)| outcome.is_right))
            }
        };
        let thresholds = Thresholds { method, least: assure::evolve(accuracy) };
        add(&method.to_string(), &|case| thresholds.keeps(case.0));
    }
    for (at, name) in ["features alone", "all scores (docmend)"].into_iter().enumerate() {
        let mut scores = tuning.iter().map(|(_, outcome)| outcome.scores[at]).sorted_by(|a, b| b.total_cmp(a));
        let least = scores.nth((KEPT * tuning.len() as f32) as usize).unwrap_or(0.0);
        add(name, &|case| case.1.scores[at] >= least);
    }
    Ok(table)
}

fn case(engine: &Engine, request: &Request) -> Result<(Quality, Outcome)> {
    request.with_subject(|subject| {
        let Some(best) = engine.reword(subject, &request.candidates)?.ranked.into_iter().next() else {
            return Ok((Quality::default(), Outcome { is_right: false, scores: [0.0; 2] }));
        };
        let quality = subject.quality(engine.models.word_map()?, &subject.rewrite(&best.text));
        let retrieval = engine.examples.agreement(subject, &best.text)?;
        let finalists = rank::finalists(&engine.models, subject, &request.candidates)?;
        let first = finalists
            .iter()
            .find(|finalist| finalist.candidate.text == best.text)
            .map_or(0.0, |found| found.first_score.exp());
        Ok((
            Quality { retrieval, ..quality },
            Outcome { is_right: request.is_answer(&best.text), scores: [first, best.confidence] },
        ))
    })
}
