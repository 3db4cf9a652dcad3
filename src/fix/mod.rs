//! Writes repairs: to a file's text, to the work tree, and to the index.

mod carry;

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;

use crate::finding::{FileReport, Finding, Repair};
use crate::git::{Repository, Scope};
use crate::java::JavaFile;
use crate::storage;
use crate::text::{self, Splice};

/// A finding with the repair that was chosen for it.
pub type Choice<'a> = (&'a Finding, Repair);

/// The splice that puts `comment` in a comment's place. An empty one also takes the space up to the next word.
pub fn replacement(file: &JavaFile, range: Range<usize>, comment: &str) -> Splice {
    let end = if comment.is_empty() { file.text.len() - file.text[range.end..].trim_start().len() } else { range.end };
    Splice::new(range.start..end, comment)
}

/// The file's bytes after the splices, provided that it still parses and no token of its code has changed.
pub fn rewrite(file: &JavaFile, splices: &[Splice]) -> Result<Vec<u8>> {
    let bytes = text::encode(&text::splice(&file.text, splices));
    let edited = JavaFile::parse(&bytes).context("the edit would break the file")?;
    let escapes = |file: &JavaFile| file.text.matches("\\u").count();
    ensure!(edited.code().eq(file.code()) && escapes(&edited) <= escapes(file), "the edit would change code");
    Ok(bytes)
}

/// The checked version of the file, with the repairs.
pub fn repaired(report: &FileReport, choices: &[Choice]) -> Result<Vec<u8>> {
    let splices: Vec<_> = choices
        .iter()
        .map(|(finding, repair)| replacement(&report.file, finding.range.clone(), &repair.text))
        .collect();
    rewrite(&report.file, &splices)
}

/// Each finding that has a suggestion, with it.
pub fn suggestions(report: &FileReport) -> Vec<Choice<'_>> {
    report.findings.iter().filter_map(|finding| Some((finding, finding.suggestion.clone()?))).collect()
}

#[derive(Default)]
pub struct Outcome<'a> {
    /// The choices that were written.
    pub fixed: Vec<Choice<'a>>,
    /// Whether any file was not that way already.
    pub is_changed: bool,
    /// What was not written, and why.
    pub problems: Vec<String>,
    /// The choices that the work tree did not get.
    pub missed: Vec<Choice<'a>>,
}

/// Writes to the work tree and, with `stage`, gives the index the same repairs and nothing else.
pub fn write<'a>(
    repository: &Repository,
    files: &[(&FileReport, Vec<Choice<'a>>)],
    stage: bool,
) -> Result<Outcome<'a>> {
    let mut outcome = Outcome::default();
    let mut staged = Vec::new();
    let files = files.iter().filter(|(_, choices)| !choices.is_empty());
    let paths: Vec<_> = files.clone().map(|(report, _)| report.source.path.as_path()).collect();
    // Someone may have staged or committed while a prompt waited.
    let index = if stage && !paths.is_empty() { repository.list(&Scope::Staged, &[])?.files()? } else { Vec::new() };
    let index: FxHashMap<_, _> = index.iter().map(|file| (&file.path, &file.new)).collect();
    for ((report, choices), is_recoded) in files.zip(repository.are_recoded(&paths)?) {
        let path = &choices[0].0.path;
        if stage && index.get(&report.source.path) != Some(&&report.source.new) {
            outcome.problems.push(format!("{path} is left as it is: its staged version changed meanwhile"));
            outcome.missed.extend(choices.iter().cloned());
            continue;
        }
        let written = repaired(report, choices).and_then(|bytes| {
            Ok((bytes, write_work_tree(repository, report, choices, is_recoded, &mut outcome.is_changed)?))
        });
        let (bytes, carried) = match written {
            Ok(written) => written,
            Err(error) => {
                outcome.problems.push(format!("{path} is left as it is: {error:#}"));
                outcome.missed.extend(choices.iter().cloned());
                continue;
            }
        };
        for (choice @ (finding, _), is_carried) in choices.iter().zip(carried) {
            if !is_carried {
                outcome.missed.push(choice.clone());
                let done = if stage { "fixed only in the index" } else { "not fixed" };
                outcome
                    .problems
                    .push(format!("{path}: {} is {done}, because the work tree has other edits to it", finding.method));
            }
            outcome.fixed.extend((stage || is_carried).then(|| choice.clone()));
        }
        staged.push((report.source.path.as_path(), report.source.mode.as_str(), bytes));
    }
    // The work tree comes first: if the run dies here, the findings are still staged and the next run ends the job.
    if stage && !staged.is_empty() {
        repository.stage(&staged).context("the work tree is fixed, but the index is not; run `docmend fix` again")?;
    }
    Ok(outcome)
}

/// Returns for each choice whether the file on disk has it now.
fn write_work_tree(
    repository: &Repository,
    report: &FileReport,
    choices: &[Choice],
    is_recoded: bool,
    is_changed: &mut bool,
) -> Result<Vec<bool>> {
    let (root, name) = (&repository.root, &report.source.path);
    let path = root.join(name);
    let metadata = match std::fs::symlink_metadata(&path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(vec![false; choices.len()]),
        metadata => metadata?,
    };
    if !metadata.is_file() || !path.canonicalize()?.starts_with(root.canonicalize()?) {
        bail!("it is reached through a symbolic link");
    }
    let saved = std::fs::read(&path)?;
    let before = if is_recoded { repository.decoded(name, &saved)? } else { saved.clone() };
    let encoded = |bytes: &[u8]| if is_recoded { repository.encoded(name, bytes) } else { Ok(bytes.to_vec()) };
    ensure!(encoded(&before)? == saved, "converting its `working-tree-encoding` would change other bytes");
    let on_disk =
        JavaFile::parse_after(&report.file, &before).context("its version in the work tree cannot be understood")?;
    let splices = carry::carry(&report.file, &on_disk, choices);
    let after = rewrite(&on_disk, &splices.iter().flatten().cloned().collect::<Vec<_>>())?;
    if after != before {
        storage::write_atomically(&path, &encoded(&after)?, Some(metadata.permissions()))?;
        *is_changed = true;
    }
    Ok(splices.iter().map(Option::is_some).collect())
}
