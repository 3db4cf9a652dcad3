//! A repository's summaries, each written again from the others, for Ensum to learn its choice from.

use anyhow::Result;
use rayon::prelude::*;

use super::fingerprint;
use crate::describe::{Documented, Panel, hold_out};
use crate::git::Repository;
use crate::network::Row;

/// These keep a large project from outweighing the others.
const MAX_FILES: usize = 1000;
const MAX_CASES: usize = 250;

/// For each method, a row for each proposal: its signs, and its BLEU counts in place of ids.
pub fn cases(repository: &Repository, head: &str) -> Result<Vec<Vec<Row>>> {
    let head = repository.commit_id(head)?;
    let mut files = repository.files_at(&head)?;
    // A run of files, since like classes stand side by side.
    files.drain(..fingerprint(&head) as usize % (files.len().saturating_sub(MAX_FILES) + 1));
    files.truncate(MAX_FILES);
    let corpus = Documented::committed(repository, &files)?;
    let (hidden, rest) = hold_out(&corpus, 0, (corpus.len() / MAX_CASES).max(5));
    let panel = Panel::new(rest);
    let case = |example: &Documented| {
        let proposals = panel.proposals(&example.method, None).into_iter();
        proposals.map(|one| Row { ids: example.bleu(&one.text).counts(), numbers: one.signs.into() }).collect()
    };
    Ok(hidden.par_iter().map(case).collect())
}
