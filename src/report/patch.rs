//! Repairs as a patch that `git apply` takes.

use anyhow::Result;

use crate::finding::FileReport;
use crate::fix::{self, Choice};
use crate::text;

/// Bytes, not text: the patch must match the file in any encoding.
pub fn patch(report: &FileReport, choices: &[Choice]) -> Result<Vec<u8>> {
    between(&report.source.path, &text::encode(&report.file.text), &fix::repaired(report, choices)?)
}

pub fn between(path: &std::path::Path, old: &[u8], new: &[u8]) -> Result<Vec<u8>> {
    let path = path.strip_prefix(".").unwrap_or(path);
    let patch = git2::Patch::from_buffers(old, Some(path), new, Some(path), None)?.to_buf()?;
    // The `index` line names a file mode that libgit2 only assumes.
    let lines = patch.split_inclusive(|&byte| byte == b'\n').enumerate();
    Ok(lines
        .filter(|(at, line)| *at != 1 || !line.starts_with(b"index "))
        .flat_map(|(_, line)| line)
        .copied()
        .collect())
}
