//! `docmend fix`

use std::io::Write;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::scope::{ScopeArgs, hint_at_unstaged};
use super::{Exit, interactive, output};
use crate::engine::{Engine, Patience};
use crate::finding::{FileReport, Finding, Reason, Repair, Report};
use crate::fix::{self, Choice};
use crate::git::{Repository, Scope};
use crate::report::{printable, terminal};
use crate::settings::Overrides;
use crate::words::counted;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    scope: ScopeArgs,
    #[command(flatten)]
    overrides: Overrides,
}

// Which repairs to write. By default, those that need no judgement.
#[derive(clap::Args)]
pub struct Selection {
    /// Also write the suggestions that need judgement
    #[arg(long)]
    pub all: bool,
    /// Show each finding, to accept, edit or skip
    #[arg(long, short, conflicts_with = "all")]
    pub interactive: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let repository = super::current_repository()?;
    let engine = super::engine_for(&repository, &args.overrides, Patience::Interactive)?;
    let scope = where_the_change_is(&repository, args.scope.scope())?;
    let report = args.scope.check(&engine, &repository, &scope)?;
    let left = apply(&repository, &report, &args.selection, scope == Scope::Staged, &args.scope.fix_command(&scope))?;
    if report.files.is_empty() {
        hint_at_unstaged(&repository, &scope, "fix");
    }
    Ok(exit_with(&left, &engine))
}

pub fn exit_with(standing: &[&Reason], engine: &Engine) -> Exit {
    Exit::blocking_if(standing.iter().any(|reason| reason.certain || engine.checks.is_strict))
}

/// After a stopped `commit -a` the change is only in the work tree, and after a commit it is only in that commit.
fn where_the_change_is(repository: &Repository, asked: Scope) -> Result<Scope> {
    let note = |change: &str| writeln!(anstream::stderr(), "Nothing is staged, so this takes {change}.");
    if asked != Scope::Staged || repository.has_staged_changes() {
        return Ok(asked);
    }
    let work_tree = Scope::WorkTree { base: None };
    if !repository.changed_files(&work_tree)?.is_empty() {
        note("the changes in the work tree")?;
        return Ok(work_tree);
    }
    let is_plain_commit = repository.commit_id("HEAD^").is_ok() && repository.commit_id("HEAD^2").is_err();
    if !is_plain_commit {
        return Ok(asked);
    }
    note("the last commit")?;
    Ok(Scope::Range { base: "HEAD~1".to_owned(), head: "HEAD".to_owned() })
}

/// Writes the selected repairs, says what it did, and returns the reasons that still stand.
pub fn apply<'a>(
    repository: &Repository,
    report: &'a Report,
    selection: &Selection,
    stage: bool,
    command: &str,
) -> Result<Vec<&'a Reason>> {
    let safe = |file: &'a FileReport| {
        file.findings.iter().filter_map(|finding| Some((finding, finding.fix.clone()?))).collect()
    };
    let choices: Vec<(&FileReport, Vec<Choice>)> = match selection {
        Selection { interactive: true, .. } => interactive::choose(repository, report)?,
        Selection { all: true, .. } => report.files.iter().map(|file| (file, fix::suggestions(file))).collect(),
        _ => report.files.iter().map(|file| (file, safe(file))).collect(),
    };
    let outcome = fix::write(repository, &choices, stage)?;

    let is_typed =
        |finding: &Finding, repair: &Repair| selection.interactive && finding.suggested_text() != repair.text;
    let mut out = output::styled_stdout();
    for (finding, repair) in outcome.missed.iter().filter(|(finding, repair)| is_typed(finding, repair)) {
        let text = repair.text.lines().map(printable).join("\n");
        writeln!(out, "Your text for {} is not in the work tree:\n{text}", printable(&finding.method))?;
    }
    let (mut left, mut reasons) = (Vec::new(), Vec::new());
    let written: FxHashMap<_, _> =
        outcome.fixed.iter().map(|(finding, repair)| (std::ptr::from_ref(*finding), repair)).collect();
    for finding in report.findings() {
        let repair = written.get(&std::ptr::from_ref(finding));
        let is_written = repair.is_some();
        let is_own_text = repair.is_some_and(|repair| is_typed(finding, repair));
        let is_settled =
            |reason: &Reason| is_own_text || reason.settled_by[usize::from(selection.all || selection.interactive)];
        let standing = finding.reasons.iter().filter(|reason| !is_written || !is_settled(reason));
        let is_open = standing.clone().next().is_some();
        reasons.extend(standing);
        let status = [["left", "left"], ["fixed", "partly fixed"]][usize::from(is_written)][usize::from(is_open)];
        writeln!(out, "{status}: {}", printable(&format!("{}:{} in {}", finding.path, finding.line, finding.method)))?;
        left.extend(is_open.then_some(finding));
    }
    let place = if stage { "the work tree and the index" } else { "the work tree" };
    match outcome.fixed.len() {
        0 if left.is_empty() => writeln!(out, "Nothing to fix.")?,
        0 => writeln!(out, "Nothing was changed.")?,
        _ if !stage && !outcome.is_changed => writeln!(out, "The work tree has these repairs already; commit them.")?,
        count => writeln!(out, "Fixed {} in {place}.", counted(count, "comment"))?,
    }
    if !selection.all && !selection.interactive && left.iter().any(|finding| finding.needs_judgement()) {
        writeln!(out, "The rest needs judgement: run `{command} --interactive` to choose, or `{command} --all`.")?;
    } else if left.iter().any(|finding| finding.suggestion.is_none()) {
        writeln!(out, "Where docmend has no wording to offer, edit the comment by hand.")?;
    }
    out.flush()?;
    terminal::write_notes(&mut anstream::stderr(), report)?;
    outcome.problems.iter().try_for_each(|problem| terminal::warn(&mut anstream::stderr(), problem))?;
    Ok(reasons)
}
