//! The command line: one file for each command.

mod check;
mod compare;
mod dataset;
mod fix;
mod install;
mod learn;
mod output;
mod scope;
mod suggest;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::engine::{Engine, Patience};
use crate::examples::store;
use crate::git::Repository;
use crate::report::terminal;
use crate::settings::{Overrides, Settings};

/// Finds the Javadoc that a change made wrong, and mends it.
#[derive(Parser)]
#[command(name = "docmend", version, max_term_width = 110)]
#[command(after_help = "Exit codes: 0 nothing blocking, 1 blocking findings, 2 error.")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Checks the staged change, a range of commits, or the work tree
    Check(check::Args),
    /// Checks one file or folder against another, without git
    Compare(compare::Args),
    /// Writes repairs to the work tree and, for a staged change, to the index
    Fix(fix::Args),
    /// Installs the pre-commit hook
    Install,
    /// Removes the pre-commit hook
    Uninstall,
    /// Collects the repository's own comment updates as examples for the LLM
    Learn(learn::Args),
    /// Writes updates for a batch of comments that are known to be stale
    Suggest(suggest::Args),
    /// Makes the inputs for training the models
    Dataset(dataset::Args),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Clean = 0,
    Findings = 1,
    Error = 2,
}

impl Exit {
    fn blocking_if(is_blocked: bool) -> Self {
        if is_blocked { Self::Findings } else { Self::Clean }
    }
}

pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Check(args) => check::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Fix(args) => fix::run(&args),
        Command::Install => install::install(),
        Command::Uninstall => install::uninstall(),
        Command::Learn(args) => learn::run(&args),
        Command::Suggest(args) => suggest::run(&args),
        Command::Dataset(args) => dataset::run(args).map(|()| Exit::Clean),
    };
    let exit = result.unwrap_or_else(|error| {
        // A reader that has seen enough, such as `head`, needs no message.
        let is_closed_pipe = |cause: &(dyn std::error::Error + 'static)| {
            let kind = cause.downcast_ref().map(std::io::Error::kind).or(cause.downcast_ref().and_then(serde_json::Error::io_error_kind));
            kind == Some(std::io::ErrorKind::BrokenPipe)
        };
        if !error.chain().any(is_closed_pipe) {
            let _ = terminal::write_error(&mut anstream::stderr(), &error);
        }
        Exit::Error
    });
    ExitCode::from(exit as u8)
}

/// The repository around the current folder.
fn current_repository() -> Result<Repository> {
    Repository::discover(Path::new("."))
}

fn engine_for(repository: &Repository, overrides: &Overrides, patience: Patience) -> Result<Engine> {
    Ok(Engine::new(Settings::load(overrides, &repository.root)?, patience, Some(store::path_in(repository))))
}

/// For a command whose input is no repository's code, so that no repository's settings or consent apply.
fn standalone_engine(overrides: &Overrides) -> Result<Engine> {
    Ok(Engine::new(Settings::resolve(overrides, None, None)?, Patience::Batch, None))
}
