//! Neighbouring methods read as updates: `getMin` to `getMax` changes its comment much as a rename would.
//!
//! They are far more plentiful than real updates and less noisy, so the neural editor learns from them first.

use anyhow::Result;
use itertools::Itertools;

use super::fingerprint;
use crate::git::{Commit, Repository};
use crate::history::{self, Sample};
use crate::java::{JavaFile, Member, Pair};
use crate::request::Request;
use crate::{diff, words};

/// These keep a large or generated project, and a long run of like methods, from outweighing the others.
const MAX_FILES: usize = 1500;
const MAX_UPDATES: usize = 3000;
const MAX_UPDATES_A_FILE: usize = 12;
/// Past this many words, the second comment was written afresh and not copied.
const MAX_CHANGED_WORDS: usize = 7;
const MAX_TOKENS: usize = 300;

pub fn updates(repository: &Repository, head: &str) -> Result<Vec<Request>> {
    let commit = Commit { id: repository.commit_id(head)?, ..Commit::default() };
    let files = repository.files_at(&commit.id)?;
    let files = files.into_iter().k_smallest_by_key(MAX_FILES, |file| fingerprint(file.path.to_str())).collect_vec();
    let found = history::read_all(repository, &files, |file| in_file(&commit, &file))?;
    Ok(found.into_iter().flatten().unique_by(super::corpus::edit_of).take(MAX_UPDATES).collect())
}

fn in_file(commit: &Commit, file: &JavaFile) -> Vec<Request> {
    let is_usable = |member: &Member| member.is_callable() && member.doc.is_some() && member.tokens.len() <= MAX_TOKENS;
    let members = file.members().filter(is_usable).collect_vec();
    let neighbours = [1, 2].into_iter().flat_map(|gap| members.iter().copied().zip(members.iter().copied().skip(gap)));
    // Either may stand for the old version, so that words are dropped as often as added.
    let pairs = neighbours.map(|(a, b)| match fingerprint((a.source(), b.source())) % 2 {
        0 => Pair { old: a, new: b },
        _ => Pair { old: b, new: a },
    });
    let rewrites = pairs.filter(|&pair| are_alike(pair)).flat_map(|pair| Sample::new(commit, pair).rewrites(""));
    let rewrites = rewrites.filter(is_small).unique_by(super::corpus::edit_of);
    rewrites.k_smallest_by_key(MAX_UPDATES_A_FILE, super::corpus::edit_of).collect()
}

fn are_alike(Pair { old, new }: Pair) -> bool {
    let [before, after] = [old, new].map(|member| member.code().collect_vec());
    let [old_name, new_name] = [old, new].map(|member| words::split(&member.name));
    let is_inverse = old.parameters.len() != new.parameters.len() && old_name.first() != new_name.first();
    old.kind == new.kind && !is_inverse && (old.name == new.name || diff::similarity(&before, &after) >= 0.6)
}

fn is_small(update: &Request) -> bool {
    let [old, new] = [&update.old_comment, update.new_comment.as_deref().unwrap_or_default()].map(words::split);
    let hunks = diff::hunks(&old, &new);
    hunks.iter().map(|hunk| hunk.old.len() + hunk.new.len()).sum::<usize>() <= MAX_CHANGED_WORDS
}
