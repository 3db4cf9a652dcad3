//! Repairs as a patch that `git apply` takes.

use anyhow::Result;

use crate::finding::FileReport;
use crate::fix::{self, Choice};
use crate::text;

/// git's usual number of lines around an edit.
pub const CONTEXT: usize = 3;

/// Bytes, not text: the patch must match the file in any encoding.
pub fn patch(report: &FileReport, choices: &[Choice]) -> Result<Vec<u8>> {
    with_context(report, choices, CONTEXT)
}

/// With the lines down to the declaration's name, so that once lines have moved it fits no like comment nearby.
pub fn pinned(report: &FileReport, choice: Choice) -> Result<Vec<u8>> {
    let (file, finding) = (&report.file, choice.0);
    let name = file.tokens.get(file.declarations[finding.member].name_token).map_or(0, |token| token.range().start);
    let above_name = file.text.get(finding.range.start..name).unwrap_or_default();
    with_context(report, &[choice], above_name.matches('\n').count().max(CONTEXT))
}

fn with_context(report: &FileReport, choices: &[Choice], context: usize) -> Result<Vec<u8>> {
    between(&report.source.path, &text::encode(&report.file.text), &fix::repaired(report, choices)?, context)
}

pub fn between(path: &std::path::Path, old: &[u8], new: &[u8], context: usize) -> Result<Vec<u8>> {
    let mut options = git2::DiffOptions::new();
    options.context_lines(context.try_into()?);
    let path = path.strip_prefix(".").unwrap_or(path);
    let patch = git2::Patch::from_buffers(old, Some(path), new, Some(path), Some(&mut options))?.to_buf()?;
    // The `index` line names a file mode that libgit2 only assumes.
    let lines = patch.split_inclusive(|&byte| byte == b'\n').enumerate();
    Ok(lines
        .filter(|(at, line)| *at != 1 || !line.starts_with(b"index "))
        .flat_map(|(_, line)| line)
        .copied()
        .collect())
}
