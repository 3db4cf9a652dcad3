//! An LLM's candidates for training updates, kept as edits so that the file holds none of the projects' own text.

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::diff;
use crate::engine::Engine;
use crate::propose::llm::Llm;
use crate::request::Request;

/// The words from one index to another become the text.
type WordEdit = (usize, usize, String);

#[derive(Serialize, Deserialize)]
pub struct Record {
    /// The repository, commit, method and part.
    id: serde_json::Value,
    /// For each candidate, its edits to the old part.
    candidates: Vec<Vec<WordEdit>>,
}

/// The request's own candidates, and those of the LLM if there is one.
pub fn record(engine: &Engine, request: &Request) -> Result<Record> {
    let asked = request.with_subject(|subject| engine.ask(subject))?.texts;
    let failure = engine.llm.as_ref().filter(|llm| llm.has_failed()).and_then(Llm::summary);
    failure.map_or(Ok(()), |failure| Err(anyhow!(failure)))?;
    ensure!(engine.llm.is_some() || !request.candidates.is_empty(), "no LLM is set; name one in DOCMEND_LLM_URL");
    let old = request.old_comment.split_whitespace().collect_vec();
    let edits = |text: &String| {
        let new = text.split_whitespace().collect_vec();
        diff::hunks(&old, &new)
            .into_iter()
            .map(|hunk| (hunk.old.start, hunk.old.end, new[hunk.new].join(" ")))
            .collect()
    };
    Ok(Record { id: request.id.clone(), candidates: request.candidates.iter().chain(&asked).map(edits).collect() })
}

/// Gives each update the candidates that were recorded for it.
pub fn attach(updates: &mut [Request], records: &[Record]) {
    let by_id: FxHashMap<_, _> = records.iter().map(|record| (&record.id, &record.candidates)).collect();
    for update in updates {
        let text = |edits: &Vec<WordEdit>| {
            let mut words = update.old_comment.split_whitespace().collect_vec();
            for (start, end, text) in edits.iter().rev() {
                words.get(*start..*end)?;
                words.splice(*start..*end, text.split_whitespace());
            }
            Some(words.join(" "))
        };
        update.candidates = by_id.get(&update.id).into_iter().copied().flatten().filter_map(text).collect();
    }
}
