//! Compares ways to pick among the same candidates.

use anyhow::Result;
use itertools::Itertools;

use super::{Table, mean, share};
use crate::engine::Engine;
use crate::network::Network;
use crate::propose::editor;
use crate::propose::llm::Llm;
use crate::rank::{self, edit_tokens};
use crate::request::Request;
use crate::{metrics, words};

const RANKERS: [&str; 11] = [
    "all candidates: random",
    "all candidates: fewest edits",
    "all candidates: perfect",
    "shortlist: random",
    "shortlist: fewest edits",
    "shortlist: self-rank (needs an LLM)",
    "shortlist: RankNet (needs ranknet.onnx in --models)",
    "shortlist: CupRank alone",
    "shortlist: features alone",
    "shortlist: neural editor alone",
    "shortlist: docmend",
];

pub fn table(engine: &Engine, requests: &[Request]) -> Result<Table> {
    let ranknet = engine
        .models
        .own_file("ranknet.onnx")
        .map(|path| Network::load(std::fs::read(path)?.into(), None))
        .transpose()?;
    let results = engine.for_each(requests, |request| accuracies(engine, ranknet.as_ref(), request))?;
    let mut table = Table::new("Rankers", &["ranker", "rows", "accuracy"]);
    for (at, name) in RANKERS.iter().enumerate() {
        table.add(name, results.len(), [mean(results.iter().map(|result| result[at]))]);
    }
    Ok(table)
}

fn accuracies(engine: &Engine, ranknet: Option<&Network>, request: &Request) -> Result<[f32; RANKERS.len()]> {
    let (models, old) = (&engine.models, words::split(&request.old_comment));
    let is_right = |text: &&str| request.is_answer(text);
    let random = |texts: &[&str]| if texts.is_empty() { 0.0 } else { share(texts.iter().map(is_right)) };
    // Ties count as a random pick among them.
    let fewest = |texts: &[&str]| {
        random(&texts.iter().copied().min_set_by_key(|text| metrics::edit_distance(&words::split(text), &old)))
    };
    request.with_subject(|subject| {
        let given = [request.candidates.clone(), engine.ask(subject)?.texts].concat();
        let own = editor::candidates(subject.change, &subject.prose, models.patterns()?);
        let finalists = rank::finalists(models, subject, &given)?;
        let all = own
            .iter()
            .chain(finalists.iter().map(|finalist| &finalist.candidate))
            .map(|candidate| &candidate.text)
            .map(String::as_str)
            .unique_by(|text| words::split(text))
            .collect_vec();
        let texts = finalists.iter().map(|finalist| finalist.candidate.text.as_str()).collect_vec();
        let picked = |index: Option<usize>| f32::from(index.and_then(|at| texts.get(at)).is_some_and(is_right));
        let by_network = |network: &Network| {
            let rows = edit_tokens::rows(subject, texts.iter().copied(), models.tokenizer()?);
            let scores = if rows.is_empty() { Vec::new() } else { network.score(&rows)? };
            anyhow::Ok(picked(scores.into_iter().position_max_by(f32::total_cmp)))
        };
        let by_llm = |llm: &Llm| {
            let favourite = llm.favourite(subject.change, &subject.prose, &texts);
            (!llm.has_failed()).then(|| picked(favourite))
        };
        let reading = models.editor()?.read(subject.change, &subject.prose)?;
        let likelihoods = reading.map(|reading| reading.likelihoods(&texts)).transpose()?.unwrap_or_default();
        Ok([
            random(&all),
            fewest(&all),
            f32::from(all.iter().any(is_right)),
            random(&texts),
            fewest(&texts),
            engine.llm.as_ref().and_then(by_llm).unwrap_or(f32::NAN),
            ranknet.map(by_network).transpose()?.unwrap_or(f32::NAN),
            by_network(models.cuprank()?)?,
            picked(Some(0)),
            picked(likelihoods.iter().map(|likelihood| likelihood.score).position_max_by(f32::total_cmp)),
            f32::from(rank::rank(models, subject, &given)?.first().is_some_and(|best| request.is_answer(&best.text))),
        ])
    })
}
