//! Lists past commits with the Java files that each changed.

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::raw::{self, ChangedFile};
use super::Repository;

pub struct Commit {
    pub id: String,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
    pub subject: String,
    pub files: Vec<ChangedFile>,
}

/// Which commits to list. Merges never are: their changes were made in other commits.
#[derive(Clone, Debug, Default)]
pub struct HistoryRange {
    /// The newest commit; `HEAD` if absent.
    pub head: Option<String>,
    /// Leave out this commit and those before it.
    pub after: Option<String>,
    /// A date as git reads it.
    pub since: Option<String>,
    pub max_commits: Option<usize>,
}

impl Repository {
    /// Children come before their parents.
    pub fn history(&self, range: &HistoryRange) -> Result<Vec<Commit>> {
        let fixed = ["log", "--no-merges", "--full-history", "--date-order", "-M", "--no-show-signature", "--root"];
        let mut args: Vec<String> = [&fixed, raw::OPTIONS].concat().into_iter().map(String::from).collect();
        args.push("--format=%x01%H %ct %s".to_owned());
        args.extend(range.since.iter().map(|date| format!("--since={date}")));
        args.extend(range.max_commits.map(|count| format!("--max-count={count}")));
        args.push(self.commit_id(range.head.as_deref().unwrap_or("HEAD"))?);
        args.extend(range.after.iter().map(|commit| format!("^{commit}")));
        args.extend(["--", raw::JAVA_FILES].map(String::from));

        let output = self.git(&args).map_err(|error| self.with_partial_advice(error))?;
        let mut fields = output.split(|&byte| byte == 0).filter(|field| !field.trim().is_empty());
        let mut commits: Vec<Commit> = Vec::new();
        while let Some(field) = fields.next() {
            if let Some(header) = field.strip_prefix(b"\x01") {
                let header = header.to_str_lossy();
                let mut words = header.splitn(3, ' ').map(String::from);
                let mut next = || words.next().unwrap_or_default();
                commits.push(Commit { id: next(), time: next().parse().unwrap_or(0), subject: next(), files: Vec::new() });
            } else {
                commits.last_mut().context("git listed a file before its commit")?.files.push(raw::entry(field, &mut fields)?);
            }
        }
        Ok(commits)
    }
}
