//! Findings that a team has accepted for now, so that only new ones are reported.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::finding::{Finding, Reason, Report};
use crate::storage;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Baseline {
    format: u32,
    findings: Vec<Entry>,
}

/// Only `id` and `cause` are compared; the rest is for whoever reviews the file.
#[derive(Serialize, Deserialize)]
struct Entry {
    id: String,
    #[serde(default)]
    cause: String,
    path: String,
    method: String,
    rule: String,
}

/// A forgotten file name makes the next argument the baseline, which may be source code.
pub fn ensure_replaceable(path: &Path) -> Result<()> {
    let content = storage::read_if_present(path)?.unwrap_or_default();
    // It is not parsed, since writing it again is how a merge conflict in it is mended.
    let is_baseline = ["\"format\":", "\"findings\":"].iter().all(|key| content.contains_str(key));
    ensure!(is_baseline || content.trim().is_empty(), "{} is no baseline, and is left as it is", path.display());
    Ok(())
}

/// Records the findings, and returns how many earlier entries it kept. `unseen` tells which files the audit did not see
/// whole, and is absent if it saw all.
pub fn write(report: &Report, path: &Path, unseen: Option<impl Fn(&str) -> bool>) -> Result<usize> {
    let mut kept = Vec::new();
    if let Some(is_unseen) = unseen.filter(|_| path.metadata().is_ok_and(|file| file.len() > 0)) {
        let earlier: Option<Baseline> = storage::read_versioned(path, FORMAT)
            .context("an audit of only some files or commits cannot replace a baseline that it cannot read")?;
        kept.extend(earlier.into_iter().flat_map(|baseline| baseline.findings).filter(|entry| is_unseen(&entry.path)));
    }
    let entries = report.findings().flat_map(|finding| {
        finding.reasons.iter().map(|reason| Entry {
            id: finding.fingerprint(reason),
            cause: finding.cause(reason),
            path: finding.path.clone(),
            method: crate::text::readable(&finding.method),
            rule: reason.rule.to_string(),
        })
    });
    let mut findings = entries.unique_by(|entry| entry.id.clone()).collect_vec();
    let fresh: FxHashSet<_> = findings.iter().map(|entry| &entry.id).collect();
    kept.retain(|entry| !fresh.contains(&entry.id));
    let count = kept.len();
    findings.extend(kept);
    findings.sort_by(|a, b| a.path.cmp(&b.path));
    let text = format!("{}\n", serde_json::to_string_pretty(&Baseline { format: FORMAT, findings })?);
    storage::write_atomically(path, text.as_bytes(), storage::permissions(0o644))?;
    Ok(count)
}

/// Drops each finding whose every reason is in the baseline, and returns how many that was.
pub fn subtract(report: &mut Report, path: &Path) -> Result<usize> {
    let baseline: Option<Baseline> = storage::read_versioned(path, FORMAT)?;
    let baseline =
        baseline.with_context(|| format!("there is no baseline {}; make it with --write-baseline", path.display()))?;
    let ids = |finding: &Finding| finding.reasons.iter().map(|reason| finding.fingerprint(reason)).collect_vec();
    let present: FxHashSet<_> = report.findings().flat_map(ids).collect();
    // An entry whose finding is no longer where it was stands for one that has the same cause, and not for its copies.
    let (stayed, left): (Vec<_>, Vec<_>) = baseline.findings.into_iter().partition(|entry| present.contains(&entry.id));
    let stayed: FxHashSet<_> = stayed.into_iter().map(|entry| entry.id).collect();
    let mut left = left.into_iter().counts_by(|entry| entry.cause);
    let mut is_known = |finding: &Finding, reason: &Reason| {
        let take = |count: &mut usize| count.checked_sub(1).map(|rest| *count = rest);
        stayed.contains(&finding.fingerprint(reason)) || left.get_mut(&finding.cause(reason)).and_then(take).is_some()
    };
    let before = report.findings().count();
    for file in &mut report.files {
        file.findings.retain(|finding| !finding.reasons.iter().all(|reason| is_known(finding, reason)));
    }
    report.files.retain(|file| !file.findings.is_empty());
    Ok(before - report.findings().count())
}
