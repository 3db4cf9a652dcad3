//! The judge's input: everything that is known of each finalist.

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::features::{Rewrite, Subject};
use super::{Finalist, edit_tokens, style};
use crate::models::Models;
use crate::network::{Row, bucket, log_softmax};
use crate::propose::Candidate;
use crate::{diff, words};

/// For each given text, the log of its chance by the stylist; nothing unless there are several.
fn styles<'a>(models: &Models, subject: &Subject, finalists: &'a [Finalist]) -> Result<FxHashMap<&'a str, f32>> {
    let given = finalists.iter().map(|finalist| &finalist.candidate).filter(|candidate| candidate.votes > 0);
    let texts = given.map(|candidate| candidate.text.as_str()).collect_vec();
    let scores = if texts.len() > 1 {
        log_softmax(&models.stylist()?.score(&style::rows(subject, &texts))?)
    } else {
        Vec::new()
    };
    Ok(texts.into_iter().zip(scores).collect())
}

/// The first row stands for "none of these". The order of the numbers is known to `models/training/judge.py`.
pub fn rows(models: &Models, subject: &Subject, finalists: &[Finalist]) -> Result<Vec<Row>> {
    let texts = finalists.iter().map(|finalist| finalist.candidate.text.as_str());
    let cosines = models.cuprank()?.score(&edit_tokens::rows(subject, texts.clone(), models.tokenizer()?))?;
    let rewrites = texts.map(|text| subject.rewrite(text)).collect_vec();
    let given = finalists
        .iter()
        .zip(&rewrites)
        .filter(|(finalist, _)| finalist.candidate.votes > 0)
        .map(|(_, rewrite)| rewrite)
        .collect_vec();
    let votes: usize = finalists.iter().map(|finalist| finalist.candidate.votes).sum();
    let own =
        finalists.iter().zip(&rewrites).filter(|(finalist, _)| !finalist.candidate.origins.is_empty()).collect_vec();
    let none_of_own = (1.0 - own.iter().map(|(finalist, _)| finalist.first_score.exp()).sum::<f32>()).max(1e-3).ln();
    let best_cosine = cosines.iter().copied().fold(f32::MIN, f32::max);
    let (category, mode) = (subject.prose.part.category(), if votes > 0 { "given" } else { "offline" });
    let (word_map, styles) = (models.word_map()?, styles(models, subject, finalists)?);

    let editor_score = |finalist: &Finalist| {
        finalist.likelihood.map_or(finalist.first_score, |likelihood| likelihood.score.max(-40.0))
    };
    let best_editor_score = finalists.iter().map(editor_score).fold(f32::MIN, f32::max);
    let explained = finalists.iter().map(|finalist| editor_score(finalist).exp()).sum::<f32>().min(1.0);

    let mut first = Row { numbers: vec![none_of_own, best_editor_score / 4.0, explained], ..Row::default() };
    first.add(&["category", category, mode]);
    let asked = if finalists.iter().any(|finalist| finalist.likelihood.is_some()) { "asked" } else { "not asked" };
    first.add(&["editor", asked]);
    first.add(&["distinct", bucket(given.len())]);
    first.add(&["length", category, bucket(subject.prose.stems.len())]);
    first.add(&["topic", category, if subject.is_on_topic() { "on" } else { "off" }]);
    first.add(&["code-hunks", bucket(subject.change.hunks.len())]);
    let row = |((finalist, rewrite), cosine): ((&Finalist, &Rewrite), &f32)| {
        let candidate = &finalist.candidate;
        let sources = [
            ("listed", !candidate.origins.is_empty()),
            ("neural", candidate.is_neural),
            ("given", candidate.votes > 0),
        ];
        let source = &sources.iter().filter(|(_, is_one)| *is_one).map(|(name, _)| name).join(" ");
        let quality = subject.quality(word_map, rewrite).filtering;
        let unfounded = rewrite
            .inserted()
            .filter(|stem| subject.change.word(stem).new.is_none() && !subject.prose.has(stem))
            .count();
        let needless = subject.deleted(rewrite).filter(|stem| !subject.change.word(stem).is_changed()).count();
        let stale =
            rewrite.stems.iter().filter(|stem| subject.change.word(stem).is_gone() && !words::is_filler(stem)).count();
        let nearest = |others: &mut dyn Iterator<Item = &Rewrite>| {
            let others = others.filter(|other| !std::ptr::eq(*other, rewrite));
            others.map(|other| diff::similarity(&other.stems, &rewrite.stems)).fold(0.0, f32::max)
        };
        let style = styles.get(candidate.text.as_str()).copied();
        let log = |count: usize| (count as f32).ln_1p();
        let mut row = Row {
            ids: Vec::new(),
            numbers: vec![
                if candidate.origins.is_empty() { 0.0 } else { finalist.first_score },
                editor_score(finalist).max(-12.0) / 4.0,
                editor_score(finalist).exp(),
                (best_editor_score - editor_score(finalist)).ln_1p(),
                finalist.likelihood.map_or(0.0, |likelihood| likelihood.score / likelihood.steps as f32),
                if candidate.origins.is_empty() { 0.0 } else { finalist.first_score.exp() },
                none_of_own,
                *cosine,
                cosine - best_cosine,
                quality.precision,
                quality.recall,
                if candidate.origins.is_empty() { finalist.first_score / 4.0 } else { 0.0 },
                candidate.votes as f32 / votes.max(1) as f32,
                log(rewrite.size()),
                log(unfounded),
                log(needless),
                log(stale),
                nearest(&mut given.iter().copied()),
                nearest(&mut own.iter().take(1).map(|(_, rewrite)| *rewrite)),
                style.unwrap_or(0.0) / 2.0,
                style.map_or(0.0, f32::exp),
            ],
        };
        row.add(&["source", source, mode, asked]);
        row.add(&["source", source, mode, category]);
        row.add(&["edit", category, bucket(subject.deleted(rewrite).count()), bucket(rewrite.inserted().count())]);
        if let Some(origin) = candidate.origins.first() {
            row.add(&["kind", origin.split(' ').next().unwrap_or_default()]);
        }
        if candidate.votes > 0 {
            row.add(&["smaller", bucket(given.iter().filter(|other| other.size() < rewrite.size()).count())]);
            row.add(&["unchanged", bucket(usize::from(rewrite.size() == 0)), source]);
            row.ids
                .extend(subject.candidate_row(&Candidate { text: candidate.text.clone(), ..Candidate::default() }).ids);
        }
        row
    };
    Ok([first].into_iter().chain(finalists.iter().zip(&rewrites).zip(&cosines).map(row)).collect())
}
