//! Like methods read as updates: `getMin` to `getMax` changes its comment much as a rename would.
//!
//! They are far more plentiful than real updates and less noisy, so the neural editor learns from them first.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::corpus::edit_of;
use super::fingerprint;
use crate::git::{Blobs, ChangedFile, Commit, Repository, Version};
use crate::history::{self, Sample};
use crate::java::{JavaFile, Member, Pair};
use crate::request::Request;
use crate::{diff, words};

/// These keep a large or generated project, and a long run of like methods, from outweighing the others.
const MAX_FILES: usize = 5000;
const MAX_UPDATES: usize = 9000;
const MAX_UPDATES_A_RUN: usize = 24;
/// How far apart two methods may stand in a run.
const REACH: usize = 3;
/// Past this many words, the second comment was written afresh and not copied.
const MAX_CHANGED_WORDS: usize = 7;
const MAX_TOKENS: usize = 300;

pub fn updates(repository: &Repository, head: &str) -> Result<Vec<Request>> {
    let commit = Commit { id: repository.commit_id(head)?, ..Commit::default() };
    let files = repository.files_at(&commit.id)?;
    let files = files.into_iter().k_smallest_by_key(MAX_FILES, |file| fingerprint(file.path.to_str())).collect_vec();
    let read = |blobs: &mut Blobs, source: &ChangedFile| {
        let Version::Blob(id) = source.new else { return Ok(None) };
        history::read(blobs, id)
    };
    let files: Vec<Option<JavaFile>> = files.par_iter().map_init(|| repository.blobs(), read).collect::<Result<_>>()?;
    let is_usable = |member: &Member| member.is_callable() && member.doc.is_some() && member.tokens.len() <= MAX_TOKENS;
    let by_file = files.iter().flatten().map(|file| file.members().filter(is_usable).collect_vec()).collect_vec();
    // Namesakes in other classes differ in their types, as the two sides of most real updates do.
    let by_name = by_file.iter().flatten().copied().into_group_map_by(|member| member.name.clone()).into_values();
    let by_name = by_name.map(|run| run.into_iter().sorted_by_key(|member| member.doc_text()).collect_vec());
    let runs =
        by_file.iter().cloned().chain(by_name).sorted_by_cached_key(|run| fingerprint(run.first().map(|m| m.source())));
    let found: Vec<_> = runs.collect_vec().par_iter().flat_map_iter(|run| in_run(&commit, run)).collect();
    Ok(found.into_iter().unique_by(edit_of).take(MAX_UPDATES).collect())
}

fn in_run(commit: &Commit, members: &[Member]) -> Vec<Request> {
    let neighbours = (1..=REACH).flat_map(|gap| members.iter().copied().zip(members.iter().copied().skip(gap)));
    // Either may stand for the old version, so that words are dropped as often as added.
    let pairs = neighbours.map(|(a, b)| match fingerprint((a.source(), b.source())) % 2 {
        0 => Pair { old: a, new: b },
        _ => Pair { old: b, new: a },
    });
    let pairs = pairs.filter(|&pair| pair.old.doc_text() != pair.new.doc_text() && are_alike(pair));
    let rewrites = pairs.flat_map(|pair| Sample::new(commit, pair).rewrites(""));
    rewrites.filter(follows_the_code).unique_by(edit_of).take(MAX_UPDATES_A_RUN).collect()
}

fn are_alike(Pair { old, new }: Pair) -> bool {
    let [before, after] = [old, new].map(|member| member.code().collect_vec());
    let [old_name, new_name] = [old, new].map(|member| words::split(&member.name));
    let is_inverse = old.parameters.len() != new.parameters.len() && old_name.first() != new_name.first();
    old.kind == new.kind && !is_inverse && (old.name == new.name || diff::similarity(&before, &after) >= 0.6)
}

/// The edit is small, and loses or gains a word that the code does.
fn follows_the_code(update: &Request) -> bool {
    let [old, new] = [&update.old_comment, update.new_comment.as_deref().unwrap_or_default()].map(words::stems);
    let hunks = diff::hunks(&old, &new);
    hunks.iter().map(|hunk| hunk.old.len() + hunk.new.len()).sum::<usize>() <= MAX_CHANGED_WORDS && {
        let [before, after] = [&update.old_code, &update.new_code].map(|code| words::stems(code));
        let mut changed = hunks.iter().flat_map(|hunk| old[hunk.old.clone()].iter().chain(&new[hunk.new.clone()]));
        changed.any(|stem| before.contains(stem) != after.contains(stem))
    }
}
