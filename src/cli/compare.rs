//! `docmend compare`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::WalkDir;

use super::{Exit, output};
use crate::diff;
use crate::engine::{Change, Engine, Patience};
use crate::examples::Learned;
use crate::finding::display_path;
use crate::git::{ChangedFile, Version};
use crate::report::Format;
use crate::report::terminal::Advice;
use crate::settings::{Overrides, REPOSITORY_FILE, Settings};

/// Each new file is compared with each lost one of its folder, so a folder that lost more is not searched.
const MAX_RENAMES_A_FOLDER: usize = 50;
const MIN_LIKENESS: f32 = 0.5;

#[derive(clap::Args)]
pub struct Args {
    /// The file or folder before the change
    old: PathBuf,
    /// The file or folder after it
    new: PathBuf,
    #[arg(long, value_parser = Format::for_changes(), default_value = "text", env = "DOCMEND_FORMAT")]
    format: Format,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: &Args) -> Result<Exit> {
    let is_folder = |path: &Path| {
        Ok::<_, anyhow::Error>(path.metadata().with_context(|| format!("cannot read {}", path.display()))?.is_dir())
    };
    let (files, folder) = match (is_folder(&args.old)?, is_folder(&args.new)?) {
        (true, true) => (pair_files(&args.old, &args.new)?, format!("{}/", display_path(&args.new))),
        (false, false) => (
            vec![ChangedFile::new(&args.new, Version::Disk(args.old.clone()), Version::Disk(args.new.clone()))],
            String::new(),
        ),
        _ => bail!("give two files or two folders"),
    };
    let new = std::path::absolute(&args.new)?;
    let root = new.ancestors().find(|folder| folder.join(REPOSITORY_FILE).exists() || folder.join(".git").exists());
    let root = root.or(new.ancestors().find(|folder| folder.is_dir())).unwrap_or(&new);
    let engine = Engine::new(Settings::load(&args.overrides, root)?, Patience::Interactive, Learned::NOTHING);
    let report = engine.check(&Change { files, ..Change::default() })?;
    output::print(&report, args.format, &Advice { folder, ..Advice::default() }, false)?;
    Ok(Exit::blocking_if(report.blocks(engine.checks.is_strict)))
}

/// By path; for a file that moved, by name; and for one that was renamed, by its lines.
fn pair_files(old: &Path, new: &Path) -> Result<Vec<ChangedFile>> {
    let (old_files, new_files) = (java_files(old)?, java_files(new)?);
    let gone = old_files
        .iter()
        .filter(|path| new_files.binary_search(path).is_err())
        .into_group_map_by(|path| path.file_name());
    let new_names: FxHashSet<_> = new_files.iter().map(|path| path.file_name()).collect();
    let lost = gone.iter().filter(|(name, _)| !new_names.contains(*name)).flat_map(|(_, paths)| paths.iter().copied());
    let lost = lost.sorted().into_group_map_by(|path| path.parent());
    let moved = |path: &Path| gone.get(&path.file_name())?.iter().copied().exactly_one().ok();
    let by_name = |path| old_files.binary_search(path).ok().map(|at| &old_files[at]).or_else(|| moved(path));
    let unpaired = new_files.iter().filter(|path| by_name(path).is_none());
    let claims = unpaired.filter_map(|path| Some((most_alike(&new.join(path), old, lost.get(&path.parent())?)?, path)));
    let claims = claims.into_group_map().into_iter();
    let renamed: FxHashMap<_, _> =
        claims.filter_map(|(before, paths)| Some((paths.into_iter().exactly_one().ok()?, before))).collect();
    let pair = |path| {
        let before = by_name(path).or_else(|| renamed.get(path).copied());
        ChangedFile::new(
            path,
            before.map_or(Version::Absent, |before| Version::Disk(old.join(before))),
            Version::Disk(new.join(path)),
        )
    };
    Ok(new_files.iter().map(pair).collect())
}

/// `others` are relative to `folder`.
fn most_alike<'a>(file: &Path, folder: &Path, others: &[&'a PathBuf]) -> Option<&'a PathBuf> {
    if others.len() > MAX_RENAMES_A_FOLDER {
        return None;
    }
    let text = std::fs::read(file).ok()?;
    let lines = own_lines(&text);
    let likeness = |other: &&'a PathBuf| {
        let other_text = std::fs::read(folder.join(other)).ok()?;
        Some((diff::similarity(&own_lines(&other_text), &lines), *other))
    };
    let best = others.iter().filter_map(likeness).max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|(likeness, _)| *likeness >= MIN_LIKENESS).map(|(_, other)| other)
}

/// Without the licence and the imports, which unrelated files share.
fn own_lines(text: &[u8]) -> Vec<&[u8]> {
    let is_preamble = |line: &&[u8]| line.starts_with(b"package ") || line.starts_with(b"import ");
    text.lines().rev().take_while(|line| !is_preamble(line)).filter(|line| line.trim().len() > 1).collect()
}

/// Sorted, and relative to the folder.
fn java_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).into_iter().filter_entry(|entry| entry.file_name() != ".git") {
        let entry = entry?;
        if entry.file_type().is_file() && entry.path().extension().is_some_and(|extension| extension == "java") {
            files.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    files.sort();
    Ok(files)
}
