//! Lists past commits with the Java files that each changed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use itertools::Itertools;
use jiff::civil::DateTime;
use jiff::{Span, Timestamp, ZonedDateTime};
use rustc_hash::FxHashSet;

use super::Repository;
use super::raw::{self, ChangedFile};

#[derive(Default)]
pub struct Commit {
    pub id: String,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
    pub subject: String,
    pub is_merge: bool,
    pub files: Vec<ChangedFile>,
}

/// The commit that made a comment stale.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Origin {
    pub commit: String,
    /// In seconds since 1970.
    pub time: i64,
    pub subject: String,
    #[serde(skip)]
    pub is_merge: bool,
    /// The comment's declaration before that commit; empty if the commit changed another one.
    #[serde(skip)]
    pub old_code: String,
}

impl Commit {
    pub fn origin(&self, old_code: String) -> Origin {
        Origin {
            commit: self.id.clone(),
            time: self.time,
            subject: self.subject.clone(),
            is_merge: self.is_merge,
            old_code,
        }
    }
}

impl Origin {
    pub fn date(&self) -> String {
        Timestamp::from_second(self.time).unwrap_or_default().strftime("%F").to_string()
    }
}

/// Which commits to list.
#[derive(Clone, Debug, Default)]
pub struct HistoryRange {
    /// The newest commit; `HEAD` if absent.
    pub head: Option<String>,
    /// Leave out this commit and those before it.
    pub after: Option<String>,
    /// A date, a moment, or a span such as "6 months ago".
    pub since: Option<String>,
    pub max_commits: Option<usize>,
    /// Only commits that changed this file.
    pub path: Option<PathBuf>,
    /// List one line of commits, where a merge stands for all that it brought. Otherwise merges are left out.
    pub first_parent: bool,
}

/// git's own reader takes a typo for "now", which would make any history look clean.
fn moment(text: &str) -> Result<Timestamp> {
    let now = ZonedDateTime::now();
    let local = || Some(text.parse::<DateTime>().ok()?.to_zoned_datetime(now.time_zone().clone()).ok()?.timestamp());
    let ago = || Some(now.checked_sub(text.parse::<Span>().ok()?.abs()).ok()?.timestamp());
    let moment = text.parse().ok().or_else(local).or_else(ago);
    moment.with_context(|| format!("`{text}` is not a date such as 2025-01-31, or a span such as \"6 months ago\""))
}

impl Repository {
    /// Children come before their parents.
    pub fn history(&self, range: &HistoryRange) -> Result<Vec<Commit>> {
        let mut args = self.selection(range)?;
        args.extend(range.first_parent.then(|| "--diff-merges=first-parent".to_owned()));
        self.log(args, range.path.as_deref(), &[])
    }

    /// The commits that the merges of the range's first-parent line brought. Children come before their parents.
    pub fn merged_history(&self, range: &HistoryRange) -> Result<Vec<Commit>> {
        let list = |first_parent| {
            let selection = self.selection(&HistoryRange { first_parent, ..range.clone() })?;
            self.git(&[vec!["rev-list".to_owned()], selection].concat())
        };
        let (line, all) = (list(true)?, list(false)?);
        let line: FxHashSet<_> = line.lines().collect();
        let merged = bstr::join("\n", all.lines().filter(|id| !line.contains(id)));
        if merged.is_empty() {
            return Ok(Vec::new());
        }
        self.log(["--no-walk=unsorted", "--stdin"].map(String::from).into(), None, &merged)
    }

    /// The arguments that name the range's commits.
    fn selection(&self, range: &HistoryRange) -> Result<Vec<String>> {
        let line = if range.first_parent { "--first-parent" } else { "--no-merges" };
        let mut args = Vec::from(["--full-history", "--date-order", line].map(String::from));
        args.extend(
            range
                .since
                .as_deref()
                .map(moment)
                .transpose()?
                .map(|time| format!("--max-age={}", time.as_second().max(0))),
        );
        args.extend(range.max_commits.map(|count| format!("--max-count={count}")));
        args.push(self.commit_id(range.head.as_deref().unwrap_or("HEAD"))?);
        args.extend(range.after.iter().map(|commit| format!("^{commit}")));
        Ok(args)
    }

    fn log(&self, selection: Vec<String>, path: Option<&Path>, input: &[u8]) -> Result<Vec<Commit>> {
        let fixed = ["log", "-M", "--no-show-signature", "--no-follow", "--root", "--format=%x01%H%x01%ct%x01%P%x01%s"];
        let files = path.map_or(raw::JAVA_FILES.to_owned(), |path| format!(":(top,literal){}", path.display()));
        let selection = selection.iter().map(String::as_str).collect_vec();
        let args = [&fixed, raw::OPTIONS, &selection, &["--", &files]].concat();
        let output = self.git_with_input(&args, input).map_err(|error| self.with_partial_advice(error))?;
        let mut fields = output.split(|&byte| byte == 0).filter(|field| !field.trim().is_empty());
        let mut commits: Vec<Commit> = Vec::new();
        while let Some(field) = fields.next() {
            if let Some(header) = field.strip_prefix(b"\x01") {
                let header = header.to_str_lossy();
                let mut words = header.splitn(4, '\x01').map(String::from);
                let mut next = || words.next().unwrap_or_default();
                commits.push(Commit {
                    id: next(),
                    time: next().parse().unwrap_or(0),
                    is_merge: next().contains(' '),
                    subject: next(),
                    files: Vec::new(),
                });
            } else {
                commits
                    .last_mut()
                    .context("git listed a file before its commit")?
                    .files
                    .push(raw::entry(field, &mut fields)?);
            }
        }
        Ok(commits)
    }
}
