//! Reads a pull request's files by API. Nothing is checked out, and nothing in it is ever run.

use std::path::Path;

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::drafts::Drafts;
use super::hunks::Hunks;
use super::{Client, PullId};
use crate::finding::Skipped;
use crate::git::{ChangedFile, Version};
use crate::java::Unreadable;
use crate::report::url_path;
use crate::settings::Checks;

/// Well below GitHub's limit of 100 at once, with several reviews running.
pub const REQUESTS_AT_ONCE: usize = 8;

#[derive(Deserialize)]
pub struct Pull {
    pub state: String,
    pub user: User,
    pub head: Branch,
    pub base: Branch,
    pub changed_files: usize,
    pub commits: usize,
}

#[derive(Default, Deserialize)]
pub struct User {
    pub login: String,
}

#[derive(Deserialize)]
pub struct Branch {
    pub sha: String,
    #[serde(rename = "ref")]
    pub name: String,
    /// Absent once a fork is deleted.
    pub repo: Option<Repo>,
}

#[derive(Deserialize)]
pub struct Repo {
    pub full_name: String,
}

impl Pull {
    pub fn is_from(&self, repository: &str) -> bool {
        self.head.repo.as_ref().is_some_and(|repo| repo.full_name.eq_ignore_ascii_case(repository))
    }

    /// The old side of the diff, which is not the base branch's tip. It is asked by name, because `base.sha` lags.
    pub async fn merge_base(&self, client: &Client, repository: &str) -> Result<String> {
        #[derive(Deserialize)]
        struct Comparison {
            merge_base_commit: Sha,
        }
        let route = format!("/repos/{repository}/compare/{}...{}?per_page=1", url_path(&self.base.name), self.head.sha);
        Ok(client.get::<Comparison>(&route).await?.merge_base_commit.sha)
    }
}

#[derive(Deserialize)]
pub struct Sha {
    pub sha: String,
}

#[derive(Deserialize)]
pub struct ListedCommit {
    pub sha: String,
    pub parents: Vec<Sha>,
    /// Absent in a list of commits.
    #[serde(default)]
    pub files: Vec<ListedFile>,
}

#[derive(Clone, Deserialize)]
pub struct ListedFile {
    pub filename: String,
    pub status: String,
    pub previous_filename: Option<String>,
    /// Absent for a large diff.
    pub patch: Option<String>,
}

impl ListedFile {
    pub fn is_java(&self) -> bool {
        self.filename.ends_with(".java") && self.status != "removed"
    }

    /// Whether the patch has a line of a comment with this sign, `+` or `-`.
    pub fn has_comment_line(&self, sign: char) -> bool {
        let mut lines = self.patch.as_deref().unwrap_or_default().lines().filter_map(|line| line.strip_prefix(sign));
        lines.any(|line| line.trim_start().starts_with(['*', '/']))
    }

    /// The file at two commits.
    pub async fn read(&self, client: &Client, repository: &str, [old, new]: [&str; 2]) -> Result<ChangedFile> {
        let version = |bytes: Option<Vec<u8>>| bytes.map_or(Version::Absent, |bytes| Version::Bytes(bytes.into()));
        let old_path = self.previous_filename.as_ref().unwrap_or(&self.filename);
        let old = if self.status == "added" { None } else { client.file(repository, old_path, old).await? };
        Ok(ChangedFile::new(
            Path::new(&self.filename),
            version(old),
            version(client.file(repository, &self.filename, new).await?),
        ))
    }
}

#[derive(Default)]
pub struct Files {
    pub changed: Vec<ChangedFile>,
    pub hunks: FxHashMap<String, Hunks>,
    pub skipped: Vec<Skipped>,
    /// How many files GitHub did not list, past its cap of 3,000.
    pub unlisted: usize,
}

pub async fn files(
    client: &Client,
    id: &PullId,
    pull: &Pull,
    merge_base: &str,
    checks: &Checks,
    most: usize,
) -> Result<Files> {
    let mut listed: Vec<ListedFile> = client.list(&id.route("/files"), |_| true).await?;
    let mut files = Files { unlisted: pull.changed_files.saturating_sub(listed.len()), ..Files::default() };
    listed.retain(|file| file.is_java() && checks.covers(Path::new(&file.filename)));
    let drafts = &Drafts::list(client, id, pull, &listed).await?;
    // No comment of a file that one commit added can be stale, so it is not worth a request.
    listed.retain(|file| file.status != "added" || checks.describes_new_methods || drafts.has(&file.filename));
    let reason = format!("a review reads at most {most} files, to stay within GitHub's hourly limit");
    files.skipped.extend(
        listed.drain(most.min(listed.len())..).map(|file| Skipped { path: file.filename, reason: reason.clone() }),
    );
    let read = |file: ListedFile| async move {
        match file.read(client, &id.repository, [merge_base, &pull.head.sha]).await {
            Ok(changed) => {
                let drafts = drafts.read(client, &id.repository, &file.filename).await?;
                Ok((file, Ok(ChangedFile { drafts, ..changed })))
            }
            Err(error) if error.is::<Unreadable>() => Ok((file, Err(error))),
            Err(error) => Err(error),
        }
    };
    let results: Vec<_> = stream::iter(listed).map(read).buffered(REQUESTS_AT_ONCE).try_collect().await?;
    for (file, result) in results {
        match result {
            Ok(changed) => files.changed.push(changed),
            Err(cause) => files.skipped.push(Skipped { path: file.filename.clone(), reason: cause.to_string() }),
        }
        files.hunks.insert(file.filename, Hunks::parse(file.patch.as_deref().unwrap_or_default()));
    }
    Ok(files)
}
