//! `docmend describe`

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::{Exit, output};
use crate::describe::{self, Describer, Documented};
use crate::engine::{Change, Patience};
use crate::finding::{FileReport, Report, Skipped, display_path};
use crate::fix;
use crate::git::ChangedFile;
use crate::java::{JavaFile, Visibility};
use crate::models::once;
use crate::report::Format;
use crate::report::terminal::{self, Advice};
use crate::settings::Overrides;
use crate::words::counted;

#[derive(clap::Args)]
pub struct Args {
    /// The files and folders whose methods to describe [default: all but src/test]
    paths: Vec<PathBuf>,
    #[arg(long, value_parser = Format::for_changes(), default_value = "text", conflicts_with = "write")]
    format: Format,
    /// Write the comments to the work tree
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    overrides: Overrides,
}

fn corpus(change: &Change, files: &[ChangedFile]) -> Vec<Documented> {
    let parsed = files.par_iter().filter_map(|file| JavaFile::parse(&change.read(&file.new).ok()?).ok());
    parsed.flat_map_iter(|file| Documented::all_in(&file)).collect()
}

pub fn run(args: &Args) -> Result<Exit> {
    let repository = super::current_repository()?;
    let mut overrides = args.overrides.clone();
    let least = overrides.checks.visibility.take().unwrap_or(Visibility::Protected);
    let engine = super::engine_for(&repository, &overrides, Patience::Review)?;
    let change = Change { files: repository.on_disk(&repository.relative_paths(&args.paths)?)?, ..Change::default() };
    let all_files = if args.paths.is_empty() { None } else { Some(repository.on_disk(&[])?) };
    // Reading and tuning take seconds in a large repository, and often nothing lacks a comment.
    let describer = OnceLock::new();

    let describe_file = |source: &ChangedFile| {
        let path = display_path(&source.path);
        let file =
            match change.read(&source.new).and_then(|bytes| Ok(JavaFile::parse_after(&JavaFile::default(), &bytes)?)) {
                Ok(file) => file,
                Err(cause) => return Ok(Err(Skipped { path, reason: cause.to_string() })),
            };
        let members: Vec<_> =
            file.members().filter(|member| member.visibility >= least && describe::lacks_comment(*member)).collect();
        if members.is_empty() {
            return Ok(Ok((0, None)));
        }
        let describer = once(&describer, "Ensum", || {
            Describer::new(engine.models.ensum()?, corpus(&change, all_files.as_ref().unwrap_or(&change.files)))
        })?;
        let (findings, wanted) = (describe::findings(&engine, describer, &path, &file, &members)?, members.len());
        Ok(Ok((wanted, (!findings.is_empty()).then(|| FileReport { source: source.clone(), file, findings }))))
    };
    let is_test = |path: &Path| path.iter().tuple_windows().any(|(above, name)| above == "src" && name == "test");
    let is_wanted = |path: &Path| engine.checks.covers(path) && (!args.paths.is_empty() || !is_test(path));
    let results = engine
        .for_each(&change.files.iter().filter(|file| is_wanted(&file.path)).collect::<Vec<_>>(), |file| {
            describe_file(file)
        })?;
    let (mut report, mut wanted) = (Report { checked: results.len(), notes: engine.notes(), ..Report::default() }, 0);
    for result in results {
        match result {
            Ok((count, file)) => {
                wanted += count;
                report.files.extend(file);
            }
            Err(skipped) => report.skipped.push(skipped),
        }
    }
    let offered = report.findings().count();
    let hint = if args.write || offered == 0 { "" } else { "; add --write to write them" };
    report.notes.push(match wanted {
        0 if report.checked == report.skipped.len() => "there is no Java file to describe".to_owned(),
        0 => "every method that needs a comment has one".to_owned(),
        _ => {
            format!("of {} without a comment, {offered} got one good enough to offer{hint}", counted(wanted, "method"))
        }
    });
    if args.write {
        let choices = report.files.iter().map(|file| (file, fix::suggestions(file))).collect_vec();
        let outcome = fix::write(&repository, &choices, false)?;
        anstream::println!("Wrote {} to the work tree.", counted(outcome.fixed.len(), "comment"));
        report.notes.extend(outcome.problems);
        terminal::write_notes(&mut anstream::stderr(), &report)?;
    } else {
        output::print(&report, args.format, &Advice { has_no_summary: true, ..Advice::default() }, true)?;
    }
    Ok(Exit::Clean)
}
