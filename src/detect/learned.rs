//! The learned detector: for each part, the chance that a developer would update it after this change.

use anyhow::Result;

use super::prose::Clue;
use crate::java::{CodeChange, Role};
use crate::models::Models;
use crate::network::{Row, bucket};
use crate::propose::editor::events;
use crate::rank::features::Subject;

/// A part with the clues against it.
pub struct Evidence<'a> {
    /// An index into the comment's parts.
    pub index: usize,
    pub subject: Subject<'a>,
    pub clues: Vec<Clue>,
}

pub fn chances(models: &Models, change: &CodeChange, parts: &[Evidence]) -> Result<Vec<f32>> {
    let scores = models.detector()?.score(&rows(change, parts))?;
    Ok(scores[1..].iter().map(|score| 1.0 / (1.0 + (-score).exp())).collect())
}

/// The change as a whole, and then each part.
pub fn rows(change: &CodeChange, parts: &[Evidence]) -> Vec<Row> {
    let mut method = Row::default();
    let (old, new) = (change.pair.old, change.pair.new);
    events::of_method(change).iter().for_each(|event| method.add(&["event", event]));
    method.add(&["parts", bucket(parts.len())]);
    method.add(&["parameters", bucket(change.parameters.gone.len()), bucket(change.parameters.added.len())]);
    method.add(&["retyped", bucket(change.changed_parameters().count())]);
    method.add(&["throws", bucket(old.throws.len()), bucket(new.throws.len())]);
    method.add(&["thrown", bucket(change.old.thrown().len()), bucket(change.new.thrown().len())]);
    method.add(&["bodies", bucket(old.body.len() / 8), bucket(new.body.len() / 8)]);
    method.add(&["likeness", bucket(change.pair.body_similarity().map_or(9, |likeness| (4.0 * likeness) as usize))]);
    for role in [Role::Annotation, Role::Returned, Role::Body, Role::Text] {
        let deleted = change.deleted().filter(|token| token.role == role).count();
        method.add(&[
            "role",
            role.into(),
            bucket(deleted.min(5)),
            bucket(change.inserted().filter(|token| token.role == role).count().min(5)),
        ]);
    }
    parts.iter().flat_map(|part| &part.clues).take(8).for_each(|clue| method.add(&["any-clue", clue.kind]));

    let part_row = |part: &Evidence| {
        let (mut row, prose) = (part.subject.row(), &part.subject.prose);
        let category = prose.part.category();
        for clue in &part.clues {
            row.add(&["clue", clue.kind, category]);
            row.add(&["strength", clue.kind, bucket(usize::from(clue.is_strong))]);
        }
        for stem in prose.stems.iter().take(30) {
            row.add(&[if change.word(stem).is_gone() { "gone-word" } else { "word" }, stem]);
        }
        row
    };
    [method].into_iter().chain(parts.iter().map(part_row)).collect()
}
