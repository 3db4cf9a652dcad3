//! Answers a request with its best update.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::engine::{Engine, SHOWN};
use crate::javadoc::{Part, markup};
use crate::request::Request;

#[derive(Debug, Serialize, Deserialize)]
pub struct Response {
    pub id: serde_json::Value,
    /// The best text; the old one where nothing was proposed.
    pub comment: String,
    pub confidence: f32,
    /// Whether it is sure enough to show.
    pub shown: bool,
}

pub fn respond(engine: &Engine, request: &Request) -> Result<Response> {
    let given = request.candidates.iter().map(|text| Part::alone(text).text);
    let given: Vec<_> = given.filter(|text| !text.is_empty() && markup::is_inert(text)).collect();
    let old = Part::alone(&request.old_comment);
    let (comment, confidence, is_disputed) = request.with_subject(|subject| {
        let rewording = engine.reword(subject, &given)?;
        let best = rewording.ranked.into_iter().find(|ranked| !old.is_emptied_by(&ranked.text));
        let confidence = best.as_ref().map_or(0.0, |best| best.confidence);
        let is_doubtful = best.as_ref().is_none_or(|best| !best.is_given && best.confidence < SHOWN);
        let exact = is_doubtful.then(|| Engine::exact_repair(subject)).flatten();
        anyhow::Ok((exact.or(best.map(|best| best.text)), confidence, rewording.is_disputed))
    })?;
    let comment = comment.unwrap_or_else(|| request.old_comment.clone());
    let confidence = (confidence * 1000.0).round() / 1000.0;
    Ok(Response { id: request.id.clone(), comment, confidence, shown: confidence >= SHOWN && !is_disputed })
}
