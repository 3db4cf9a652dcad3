//! Where a lost member went in the commit that took it from its class.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::detect::links::Break;
use crate::detect::links::moves::{Home, Moves};
use crate::engine::Change;
use crate::git::{Repository, Scope};

/// A commit is read when a link to a member that it took is first found.
pub struct PastMoves<'a> {
    repository: &'a Repository,
    by_commit: FxHashMap<&'a str, OnceLock<Moves>>,
}

impl<'a> PastMoves<'a> {
    pub fn new(repository: &'a Repository, breaks: impl Iterator<Item = &'a Break>) -> Self {
        let commits = breaks.filter_map(Break::origin).map(|origin| origin.commit.as_str());
        Self { repository, by_commit: commits.map(|commit| (commit, OnceLock::new())).collect() }
    }

    pub fn home_of(&self, broken: &Break) -> Option<Home> {
        let commit = broken.origin()?.commit.as_str();
        let read = || {
            let scope = Scope::Range { base: format!("{commit}^"), head: commit.to_owned() };
            Change::of(self.repository, &scope).map_or_default(|change| change.moves())
        };
        self.by_commit.get(commit)?.get_or_init(read).home_of(broken)
    }
}
