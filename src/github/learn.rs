//! Collects examples from a repository's recent commits, by API.

use anyhow::Result;

use super::Client;
use super::pull::ListedCommit;
use crate::examples::store;
use crate::git::{Commit, Version};
use crate::history::PastChange;
use crate::java::{JavaFile, Unreadable};
use crate::request::Request;
use crate::settings::{Overrides, REPOSITORY_FILE, Settings};

/// Together these keep one repository under a sixth of an installation's hourly requests.
const MAX_COMMITS: usize = 300;
const MAX_FILES: usize = 200;

pub async fn examples(client: &Client, repository: &str, overrides: &Overrides) -> Result<Vec<Request>> {
    let route = format!("/repos/{repository}/commits");
    let commits: Vec<ListedCommit> = client.list(&route, |found: &[ListedCommit]| found.len() < MAX_COMMITS).await?;
    let Some(newest) = commits.first() else { return Ok(Vec::new()) };
    let own_settings = client.file(repository, REPOSITORY_FILE, &newest.sha).await?;
    let checks = Settings::resolve(overrides, own_settings.as_deref(), None)?.checks;
    let (mut examples, mut files_left) = (Vec::new(), MAX_FILES);
    for listed in &commits {
        let ([parent], 1..) = (&listed.parents[..], files_left) else { continue };
        let details: ListedCommit = client.get(&format!("{route}/{}", listed.sha)).await?;
        let files: Vec<_> = details
            .files
            .into_iter()
            .filter(|file| file.is_java() && checks.covers(file.filename.as_ref()) && file.has_comment_line('-'))
            .take(files_left.min(10))
            .collect();
        files_left -= files.len();
        let commit = Commit { id: listed.sha.clone(), ..Commit::default() };
        for file in files {
            let file = match file.read(client, repository, [&parent.sha, &listed.sha]).await {
                Err(error) if error.is::<Unreadable>() => continue,
                file => file?,
            };
            let parse = |version: &Version| {
                if let Version::Bytes(bytes) = version { JavaFile::parse(bytes).ok() } else { None }
            };
            if let Some((old, new)) = parse(&file.old).zip(parse(&file.new)) {
                examples.extend(store::examples_in(&PastChange { commit: &commit, file: &file, old, new }));
            }
        }
    }
    Ok(examples)
}
