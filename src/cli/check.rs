//! `docmend check`

use std::io::IsTerminal;

use anyhow::Result;

use super::scope::{ScopeArgs, hint_at_unstaged};
use super::{Exit, output};
use crate::engine::Patience;
use crate::git::{Repository, Scope};
use crate::report::Format;
use crate::report::terminal::{self, Advice};
use crate::settings::Overrides;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scope: ScopeArgs,
    #[arg(long, value_parser = Format::for_changes(), default_value = "text", env = "DOCMEND_FORMAT")]
    format: Format,
    /// Run as a pre-commit hook: say nothing on a clean commit, and let the commit through on an error
    #[arg(long)]
    hook: bool,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: &Args) -> Result<Exit> {
    if !args.hook {
        return check(args);
    }
    let outcome = std::panic::catch_unwind(|| check(args)).unwrap_or_else(|_| Err(anyhow::anyhow!("docmend crashed")));
    outcome.or_else(|error| let_through(&error))
}

/// The hook never traps anyone.
pub fn let_through(error: &anyhow::Error) -> Result<Exit> {
    terminal::write_error(&mut anstream::stderr(), error)?;
    terminal::warn(&mut anstream::stderr(), "docmend could not check this commit, and lets it through")?;
    Ok(Exit::Clean)
}

fn check(args: &Args) -> Result<Exit> {
    let scope = args.scope.scope();
    let repository = Repository::discover_for(&scope)?;
    // The process ends soon, and freeing the models piece by piece would only delay the commit.
    let engine = std::mem::ManuallyDrop::new(super::engine_for(&repository, &args.overrides, Patience::Interactive)?);
    let mut report = args.scope.check(&engine, &repository, &scope)?;
    let is_blocked = report.blocks(engine.checks.is_strict);
    // git sets this for a commit's hooks, whichever manager runs them.
    let index = std::env::var_os("GIT_INDEX_FILE");
    let is_committing = scope == Scope::Staged && (args.hook || index.is_some());
    let mut advice = Advice {
        fix: Some(args.scope.fix_command(&scope)),
        stops_commit: is_committing && is_blocked,
        ..Advice::default()
    };
    if is_committing && report.files.is_empty() && !engine.llm.as_ref().is_some_and(|llm| llm.has_failed()) {
        report.notes.clear();
    } else if is_committing {
        let has_own_index = index.is_some_and(|path| path.to_string_lossy().ends_with(".lock"));
        advice.fix = Some(args.scope.fix_command(&scope_after_commit(&repository, is_blocked, has_own_index)));
    }
    output::print(&report, args.format, &advice, is_committing)?;
    // Only a person needs this, and it costs a look at the whole work tree.
    if report.checked == 0 && !is_committing && std::io::stderr().is_terminal() {
        hint_at_unstaged(&repository, &scope, "check");
    }
    Ok(Exit::blocking_if(is_blocked))
}

/// Where the change will be when the user reads the hook's output.
fn scope_after_commit(repository: &Repository, is_stopped: bool, has_own_index: bool) -> Scope {
    match (is_stopped, repository.commit_id("HEAD")) {
        (false, Ok(parent)) => Scope::Range { base: parent[..12].to_owned(), head: "HEAD".to_owned() },
        // `commit -a` and `commit PATH` stage into an index that is thrown away when the hook stops them.
        _ if has_own_index => Scope::WorkTree { base: None },
        _ => Scope::Staged,
    }
}
