//! Scores predicted updates against the developers' own, with the metrics and update types of the LLMCup paper.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::{Table, mean};
use crate::metrics::{self, Bleu};
use crate::network::{SentenceEncoder, dot};
use crate::{diff, words};

pub struct Prediction {
    pub old: String,
    pub answer: String,
    pub predicted: String,
    /// The method before and after, where it is known.
    pub code: Option<[String; 2]>,
    pub is_shown: Option<bool>,
}

impl Prediction {
    /// Accuracy, AED, RED, BLEU-4, METEOR, ROUGE-L and sentence similarity.
    fn scores(&self, encoder: Option<&SentenceEncoder>) -> Result<[f32; 7]> {
        let [old, answer, predicted] = [&self.old, &self.answer, &self.predicted].map(|text| words::split(text));
        let distance = metrics::edit_distance(&predicted, &answer) as f32;
        let similarity =
            encoder.map(|encoder| anyhow::Ok(dot(&encoder.embed(&self.predicted)?, &encoder.embed(&self.answer)?)));
        Ok([
            f32::from(predicted == answer),
            distance,
            distance / metrics::edit_distance(&old, &answer).max(1) as f32,
            Bleu::new(&predicted, &answer).score(),
            metrics::meteor(&predicted, &answer),
            metrics::rouge_l(&predicted, &answer),
            similarity.transpose()?.unwrap_or(f32::NAN),
        ])
    }

    /// The groups that it counts in: how much the developer changed, and whether the code change shows it.
    fn groups(&self) -> Vec<&'static str> {
        let [old, answer] = [&self.old, &self.answer].map(|text| words::split(text));
        let tokens =
            |text: &str| text.split_whitespace().map(words::split).filter(|token| !token.is_empty()).collect_vec();
        let size = |hunks: Vec<diff::Hunk>| hunks.iter().map(|hunk| hunk.old.len().max(hunk.new.len())).sum::<usize>();
        let count =
            match (size(diff::hunks(&old, &answer)), size(diff::hunks(&tokens(&self.old), &tokens(&self.answer)))) {
                (1, _) => vec!["single token", "single sub-token"],
                (_, 1) => vec!["single token"],
                _ => vec!["multiple tokens"],
            };
        let source = self.code.as_ref().map(|code| {
            let [before, after] = code.each_ref().map(|code| words::split(code));
            let changed =
                diff::interleave(&before, &after).into_iter().filter(|(op, _)| *op != diff::Op::Equal).collect_vec();
            let is_indicated =
                diff::interleave(&old, &answer).iter().all(|edit| edit.0 == diff::Op::Equal || changed.contains(edit));
            if is_indicated { "code-indicative" } else { "not code-indicative" }
        });
        itertools::chain!(["all"], (self.is_shown == Some(true)).then_some("shown"), source, count).collect()
    }
}

const GROUPS: [&str; 7] =
    ["all", "shown", "code-indicative", "not code-indicative", "single token", "single sub-token", "multiple tokens"];

pub fn table(title: &str, predictions: &[Prediction], encoder: Option<&SentenceEncoder>) -> Result<Table> {
    let scored =
        predictions.par_iter().map(|one| Ok((one.groups(), one.scores(encoder)?))).collect::<Result<Vec<_>>>()?;
    let mut table =
        Table::new(title, &["updates", "rows", "accuracy", "AED", "RED", "BLEU-4", "METEOR", "ROUGE-L", "similarity"]);
    for group in GROUPS {
        let members = scored.iter().filter(|(groups, _)| groups.contains(&group)).collect_vec();
        if !members.is_empty() {
            table.add(
                group,
                members.len(),
                (0..7).map(|metric| mean(members.iter().map(|(_, scores)| scores[metric]))),
            );
        }
    }
    Ok(table)
}
