//! `docmend review`

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anstream::println;
use anyhow::{Context, Result, bail};
use url::Url;

use super::Exit;
use crate::finding::Report;
use crate::github::{self, ApiError, Auth, Client, Outcome, PullId, Reviewer, Role, Task};
use crate::models::Models;
use crate::report::{annotations, printable, sarif};
use crate::settings::{Overrides, Settings};
use crate::words::counted;

/// A job's minutes are paid for, so a longer rate limit ends it.
const RATE_LIMIT_PATIENCE: Duration = Duration::from_secs(120);
const TRIES: u32 = 3;

#[derive(clap::Args)]
#[command(after_help = "The token is read from GITHUB_TOKEN.")]
pub struct Args {
    /// The pull request's number [default: from the workflow's event, which may also be a /docmend command]
    #[arg(long, value_name = "NUMBER", requires = "repo")]
    pr: Option<u64>,
    #[arg(long, value_name = "OWNER/NAME", env = "GITHUB_REPOSITORY")]
    repo: Option<String>,
    /// For Enterprise Server: https://HOST/api/v3
    #[arg(long, value_name = "URL", env = "GITHUB_API_URL", default_value = "https://api.github.com")]
    api_url: Url,
    /// Offer `/docmend apply`, which another workflow answers
    #[arg(long, env = "DOCMEND_COMMANDS", value_parser = clap::builder::BoolishValueParser::new())]
    commands: bool,
    /// Also write the findings to this file as SARIF
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

/// Fails at once on settings that every review would fail on.
pub fn reviewer(role: Role, overrides: Overrides) -> Result<Reviewer> {
    Ok(Reviewer { role, models: Models::new(Settings::resolve(&overrides, None, None)?.models).into(), overrides })
}

pub fn run(args: &Args) -> Result<Exit> {
    let task = task(args)?;
    let token = std::env::var("GITHUB_TOKEN")
        .ok()
        .filter(|token| !token.is_empty())
        .context("set GITHUB_TOKEN to a token that can write pull requests")?;
    tracing_subscriber::fmt()
        .with_max_level(tracing::Level::INFO)
        .without_time()
        .with_target(false)
        .with_writer(std::io::stderr)
        .init();
    let reviewer = reviewer(Role::Action { takes_commands: args.commands }, args.overrides.clone())?;
    super::block_on(async {
        let client = Client::new(&args.api_url, Auth::Token(token), RATE_LIMIT_PATIENCE)?;
        match &task {
            Some(Task::Review(pull)) => {
                match retrying(async || github::review(&client, pull, &reviewer, Vec::new()).await).await? {
                    Some(outcome) => return publish(args, &outcome),
                    None => println!("The pull request is closed or has a newer commit, so this one is not reviewed."),
                }
            }
            Some(Task::Command(command)) => {
                let answer = match retrying(async || github::obey(&client, command).await).await {
                    Err(error) if ApiError::is_refusal(&error) => {
                        bail!(
                            "{error}\nA command needs `pull-requests: write`. On a fork's pull request a reply in a thread never has that; write the command in the conversation."
                        )
                    }
                    answer => answer?,
                };
                println!(
                    "Answered: {}",
                    printable(answer.as_deref().and_then(|text| text.lines().next()).unwrap_or("already"))
                );
            }
            _ => println!("This event asks nothing of docmend."),
        }
        // Later steps of the job count on these.
        write_outputs(args, &Report::default()).map(|()| Exit::Clean)
    })
}

/// Each try starts by reading what is there, so one that failed halfway repeats nothing.
async fn retrying<T>(task: impl AsyncFn() -> Result<T>) -> Result<T> {
    for tried in 1..TRIES {
        match task().await {
            Err(error) if ApiError::is_passing(&error) => tokio::time::sleep(Duration::from_secs(2) * tried).await,
            result => return result,
        }
    }
    task().await
}

fn task(args: &Args) -> Result<Option<Task>> {
    if let Some((repository, number)) = args.repo.as_ref().zip(args.pr) {
        return Ok(Some(Task::Review(PullId::new(repository, number).context("--repo must be OWNER/NAME")?)));
    }
    let Some(path) = std::env::var_os("GITHUB_EVENT_PATH") else { bail!("outside a workflow, give --repo and --pr") };
    let payload: serde_json::Value =
        serde_json::from_slice(&std::fs::read(path).context("cannot read GITHUB_EVENT_PATH")?)?;
    let event = std::env::var("GITHUB_EVENT_NAME").unwrap_or_default();
    // The workflow's own `types` have chosen which of a pull request's events get here.
    let pull = || {
        PullId::new(
            payload["repository"]["full_name"].as_str().or(args.repo.as_deref())?,
            payload["pull_request"]["number"].as_u64()?,
        )
    };
    Ok(if event.ends_with("_comment") {
        Task::from_event(&event, &payload, "").pop()
    } else {
        pull().map(Task::Review)
    })
}

fn append(variable: &str, text: &str) -> Result<()> {
    let Some(path) = std::env::var_os(variable) else { return Ok(()) };
    Ok(writeln!(std::fs::File::options().append(true).create(true).open(path)?, "{text}")?)
}

fn write_outputs(args: &Args, report: &Report) -> Result<()> {
    let (all, certain) = (report.findings().count(), report.findings().filter(|finding| finding.certain).count());
    append("GITHUB_OUTPUT", &format!("findings={all}\ncertain={certain}\nlikely={}", all - certain))?;
    let Some(path) = &args.sarif else { return Ok(()) };
    std::fs::write(path, format!("{:#}\n", sarif::document(report)))
        .with_context(|| format!("cannot write {}", path.display()))
}

fn publish(args: &Args, outcome: &Outcome) -> Result<Exit> {
    let (report, all) = (&outcome.report, outcome.report.findings().count());
    write_outputs(args, report)?;
    append("GITHUB_STEP_SUMMARY", &outcome.summary)?;
    if outcome.is_read_only {
        annotations::write(&mut std::io::stdout(), report)?;
        println!(
            "Found {}. The token cannot post a review, so see the annotations and the job's summary.",
            counted(all, "stale comment")
        );
        return Ok(Exit::blocking_if(outcome.is_blocking));
    }
    println!("Found {}; posted {} new.", counted(all, "stale comment"), outcome.posted);
    crate::report::terminal::write_notes(&mut anstream::stderr(), report)?;
    Ok(Exit::blocking_if(outcome.is_blocking))
}
