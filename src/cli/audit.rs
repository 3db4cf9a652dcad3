//! `docmend audit`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::fix::Selection;
use super::{Exit, output};
use crate::audit::{self, baseline};
use crate::engine::Patience;
use crate::report::Format;
use crate::report::terminal::{self, Advice};
use crate::settings::Overrides;
use crate::words::counted;

#[derive(clap::Args)]
#[command(mut_arg("all", |arg| arg.requires("fix")), mut_arg("interactive", |arg| arg.requires("fix")))]
pub struct Args {
    /// Audit only these files and folders
    paths: Vec<PathBuf>,
    /// Count only changes from this date on, such as 2025-01-31 or "6 months ago"
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    #[arg(long, value_enum, default_value_t, conflicts_with = "fix")]
    format: Format,
    /// Write the repairs that need no judgement to the work tree
    #[arg(long)]
    fix: bool,
    #[command(flatten)]
    selection: Selection,
    /// Leave out the findings that this file holds
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Record all findings in this file, and report none
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "fix"])]
    write_baseline: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: &Args) -> Result<Exit> {
    let repository = super::current_repository()?;
    let engine = super::engine_for(&repository, &args.overrides, Patience::Review)?;
    args.write_baseline.as_deref().map(baseline::ensure_replaceable).transpose()?;
    let paths = repository.relative_paths(&args.paths)?;
    let mut report = audit::audit(&engine, &repository, |file| file.is_within(&paths), args.since.clone())?;

    if let Some(path) = &args.write_baseline {
        let is_cut_short = repository.is_shallow || args.since.is_some();
        let is_unseen = |file: &str| is_cut_short || !paths.iter().any(|path| Path::new(file).starts_with(path));
        let kept = baseline::write(&report, path, (is_cut_short || !paths.is_empty()).then_some(is_unseen))?;
        anstream::println!("Recorded {} in {}.", counted(report.findings().count(), "finding"), path.display());
        let kept = (kept > 0)
            .then(|| format!("the baseline keeps {} that this audit could not see", counted(kept, "earlier entry")));
        report.notes.extend(kept);
        terminal::write_notes(&mut anstream::stderr(), &report)?;
        return Ok(Exit::Clean);
    }
    if let Some(path) = &args.baseline {
        let known = baseline::subtract(&mut report, path)?;
        report
            .notes
            .extend((known > 0).then(|| format!("the baseline holds {}, left out here", counted(known, "finding"))));
    }
    let command = fix_command(args)?;
    if args.fix {
        let left = super::fix::apply(&repository, &report, &args.selection, false, &command)?;
        return Ok(super::fix::exit_with(&left, &engine));
    }
    if !report.files.is_empty() && repository.has_edits_on_disk(Some("HEAD")) {
        report.notes.push("an audit reads HEAD, so edits that are not committed were not looked at".to_owned());
    }
    let project = repository.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
    output::print(&report, args.format, &Advice { fix: Some(command), project, ..Advice::default() }, false)?;
    Ok(Exit::blocking_if(report.blocks(engine.checks.is_strict)))
}

fn fix_command(args: &Args) -> Result<String> {
    let paths = args.paths.iter().map(|path| path.display().to_string());
    let since = args.since.iter().map(|date| format!("--since={date}"));
    let baseline = args.baseline.iter().map(|path| format!("--baseline={}", path.display()));
    let words: Vec<_> =
        itertools::chain!(["docmend", "audit"].map(String::from), paths, since, baseline, ["--fix".to_owned()])
            .collect();
    shlex::try_join(words.iter().map(String::as_str)).context("a path holds a NUL")
}
