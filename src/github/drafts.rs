//! The versions of a pull request's files in which its earlier commits wrote comments.

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pull::{ListedCommit, ListedFile, Pull, REQUESTS_AT_ONCE};
use super::{Client, PullId};
use crate::git::Version;
use crate::java::Unreadable;

/// Each takes a request. Of more, the newest count.
const MAX_COMMITS: usize = 50;
const MAX_DRAFTS: usize = 100;

/// By a file's path at the head: each commit with the path there, the newest first.
#[derive(Default)]
pub struct Drafts(FxHashMap<String, Vec<(String, String)>>);

impl Drafts {
    pub async fn list(client: &Client, id: &PullId, pull: &Pull, files: &[ListedFile]) -> Result<Self> {
        if pull.commits < 2 || files.is_empty() {
            return Ok(Self::default());
        }
        let listed: Vec<ListedCommit> = client.list(&id.route("/commits"), |_| true).await?;
        let detailed = |commit: ListedCommit| async move {
            // A merge's files are the base branch's work.
            match commit.parents.len() {
                1 => client.get(&format!("/repos/{}/commits/{}", id.repository, commit.sha)).await,
                _ => Ok(commit),
            }
        };
        let newest = stream::iter(listed.into_iter().rev().take(MAX_COMMITS));
        let commits: Vec<_> = newest.map(detailed).buffered(REQUESTS_AT_ONCE).try_collect().await?;
        Ok(Self::among(&commits, files))
    }

    /// `commits` are the newest first.
    fn among(commits: &[ListedCommit], files: &[ListedFile]) -> Self {
        let mut paths: FxHashMap<_, _> = files.iter().map(|file| (&file.filename, &file.filename)).collect();
        let (mut edited_later, mut drafts) = (FxHashSet::default(), Vec::new());
        for commit in commits {
            edited_later.extend(files.iter().map(|file| &file.filename).filter(|_| commit.parents.len() > 1));
            for edit in &commit.files {
                let Some(&path) = paths.get(&edit.filename) else { continue };
                paths.extend(edit.previous_filename.iter().map(|previous| (previous, path)));
                if !edited_later.insert(path) && edit.has_comment_line('+') {
                    drafts.push((path.clone(), (commit.sha.clone(), edit.filename.clone())));
                }
            }
        }
        Self(drafts.into_iter().take(MAX_DRAFTS).into_group_map().into_iter().collect())
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    /// The oldest first.
    pub async fn read(&self, client: &Client, repository: &str, path: &str) -> Result<Vec<Version>> {
        let mut versions = Vec::new();
        for (commit, path) in self.0.get(path).into_iter().flatten().rev() {
            match client.file(repository, path, commit).await {
                Err(error) if error.is::<Unreadable>() => {}
                bytes => versions.extend(bytes?.map(|bytes| Version::Bytes(bytes.into()))),
            }
        }
        Ok(versions)
    }
}
