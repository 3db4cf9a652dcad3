//! The command line: one file for each command.

mod audit;
mod check;
mod compare;
mod dataset;
mod describe;
mod doctor;
mod eval;
mod fix;
mod generate;
mod install;
mod interactive;
mod learn;
mod output;
mod review;
mod scope;
mod serve;
mod suggest;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::engine::{Engine, Patience};
use crate::examples::{Learned, store};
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

// Building every command's flags would take a tenth of the hook's time.
#[derive(clap::Subcommand)]
#[command(defer = true)]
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
    /// Finds comments that went stale anywhere in history and still are
    Audit(audit::Args),
    /// Proposes comments for public and protected methods that have none
    Describe(describe::Args),
    /// Collects the repository's own comment updates as examples for the LLM
    Learn(learn::Args),
    /// Says whether the hook, the settings and the LLM work, and how to mend each
    Doctor(doctor::Args),
    /// Reviews one pull request on GitHub; what the Action runs
    Review(review::Args),
    /// Runs the GitHub App
    Serve(serve::Args),
    /// Shows the App's queue with its failed jobs, and retries them
    Queue(serve::QueueArgs),
    /// Writes updates for a batch of comments that are known to be stale
    Suggest(suggest::Args),
    /// Scores predictions, or replays a repository's history
    Eval(eval::Args),
    /// Makes the inputs for training the models
    Dataset(dataset::Args),
    /// Prints shell completions, the man page or the settings' schema
    #[command(subcommand)]
    Generate(generate::Artifact),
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

fn run() -> Result<Exit> {
    let cli = match Cli::try_parse() {
        // A mistyped DOCMEND_ variable fails here.
        Err(error) if error.use_stderr() && std::env::args_os().any(|arg| arg == "--hook") => {
            return check::let_through(&anyhow::anyhow!(
                "{}",
                error.to_string().trim_start_matches("error: ").trim_end()
            ));
        }
        parsed => parsed.unwrap_or_else(|error| error.exit()),
    };
    match cli.command {
        Command::Check(args) => check::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Fix(args) => fix::run(&args),
        Command::Install => install::install(),
        Command::Uninstall => install::uninstall(),
        Command::Audit(args) => audit::run(&args),
        Command::Describe(args) => describe::run(&args),
        Command::Eval(args) => eval::run(&args),
        Command::Doctor(args) => doctor::run(&args),
        Command::Review(args) => review::run(&args),
        Command::Serve(args) => serve::run(args),
        Command::Queue(args) => serve::queue(&args),
        Command::Generate(artifact) => generate::run(&artifact),
        Command::Learn(args) => learn::run(&args),
        Command::Suggest(args) => suggest::run(&args),
        Command::Dataset(args) => dataset::run(args).map(|()| Exit::Clean),
    }
}

pub fn main() -> ExitCode {
    let exit = run().unwrap_or_else(|error| {
        // A reader that has seen enough, such as `head`, needs no message.
        let is_closed_pipe = |cause: &(dyn std::error::Error + 'static)| {
            let kind = cause
                .downcast_ref()
                .map(std::io::Error::kind)
                .or(cause.downcast_ref().and_then(serde_json::Error::io_error_kind));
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
    let settings = Settings::load(overrides, &repository.root)?;
    let learned = Learned::File(store::path_in(repository), settings.checks.coverage.clone());
    Ok(Engine::new(settings, patience, learned))
}

/// For a command whose input is no repository's code, so that no repository's settings or consent apply.
fn standalone_engine(overrides: &Overrides) -> Result<Engine> {
    Ok(Engine::new(Settings::resolve(overrides, None, None)?, Patience::Batch, Learned::NOTHING))
}

/// Only the commands that talk to GitHub pay for an async runtime.
fn block_on<T>(task: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(task);
    // An analysis that was cut off must not hold up the exit.
    runtime.shutdown_background();
    result
}
