//! `docmend compare`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use walkdir::WalkDir;

use super::{Exit, output};
use crate::engine::{Change, Engine, Patience};
use crate::examples::Learned;
use crate::finding::display_path;
use crate::git::{ChangedFile, Version};
use crate::report::Format;
use crate::report::terminal::Advice;
use crate::settings::{Overrides, REPOSITORY_FILE, Settings};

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
    let report = engine.check(&Change { files, repository: None })?;
    output::print(&report, args.format, &Advice { folder, ..Advice::default() }, false)?;
    Ok(Exit::blocking_if(report.blocks(engine.checks.is_strict)))
}

/// By path or, for a file that moved, by name.
fn pair_files(old: &Path, new: &Path) -> Result<Vec<ChangedFile>> {
    let (old_files, new_files) = (java_files(old)?, java_files(new)?);
    let gone = old_files
        .iter()
        .filter(|path| new_files.binary_search(path).is_err())
        .into_group_map_by(|path| path.file_name());
    let pair = |path: &PathBuf| {
        let moved = || gone.get(&path.file_name())?.iter().copied().exactly_one().ok();
        let before = Some(path).filter(|path| old_files.binary_search(path).is_ok()).or_else(moved);
        ChangedFile::new(
            path,
            before.map_or(Version::Absent, |before| Version::Disk(old.join(before))),
            Version::Disk(new.join(path)),
        )
    };
    Ok(new_files.iter().map(pair).collect())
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
