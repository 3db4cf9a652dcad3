//! `docmend serve` and `docmend queue`

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anstream::println;
use anyhow::{Context, Result, ensure};
use url::Url;

use super::Exit;
use crate::github::Role;
use crate::report::printable;
use crate::server::credentials::Credentials;
use crate::server::queue::Queue;
use crate::server::setup::{self, Setup};
use crate::server::{self, Options};
use crate::settings::Overrides;
use crate::words::counted;

#[derive(clap::Args)]
pub struct Args {
    /// Create the App on GitHub, in the browser, and store its credentials
    #[arg(long, requires = "public_url")]
    setup: bool,
    /// Where GitHub will reach this server
    #[arg(long, value_name = "URL", requires = "setup")]
    public_url: Option<Url>,
    /// The organization that is to own the App [default: you]
    #[arg(long, value_name = "NAME", requires = "setup")]
    organization: Option<String>,
    /// The App's credentials; DOCMEND_APP_ID, DOCMEND_PRIVATE_KEY and DOCMEND_WEBHOOK_SECRET go before it
    #[arg(long, value_name = "FILE", env = "DOCMEND_CREDENTIALS", default_value = "docmend-app.json")]
    credentials: PathBuf,
    #[arg(long, value_name = "ADDRESS", env = "DOCMEND_LISTEN", default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
    #[command(flatten)]
    database: Database,
    /// For Enterprise Server: https://HOST/api/v3
    #[arg(long, value_name = "URL", env = "GITHUB_API_URL", default_value = "https://api.github.com")]
    api_url: Url,
    /// How many jobs run at once
    #[arg(long, value_name = "N", env = "DOCMEND_WORKERS", default_value_t = 4)]
    workers: usize,
    /// How long after its worker dies a job is taken by another
    #[arg(long, value_name = "SECONDS", env = "DOCMEND_LEASE", default_value = "60", value_parser = seconds)]
    lease: Duration,
    /// The pause after a job's first failure, which doubles with each further one
    #[arg(long, value_name = "SECONDS", env = "DOCMEND_BACKOFF", default_value = "10", value_parser = seconds)]
    backoff: Duration,
    /// Collect examples for the LLM from each repository that the App is installed on
    #[arg(long, env = "DOCMEND_LEARN", value_parser = clap::builder::BoolishValueParser::new())]
    learn: bool,
    #[command(flatten)]
    overrides: Overrides,
}

#[derive(clap::Args)]
struct Database {
    /// A SQLite file, or a postgres:// URL that several replicas can share
    #[arg(long, env = "DOCMEND_DATABASE", hide_env_values = true, default_value = "docmend.db")]
    database: String,
}

#[derive(clap::Args)]
pub struct QueueArgs {
    /// Try a failed job again: its id, or all
    #[arg(long, value_name = "ID")]
    retry: Option<String>,
    #[command(flatten)]
    database: Database,
}

fn seconds(text: &str) -> Result<Duration> {
    Duration::try_from_secs_f64(text.parse()?).ok().filter(|time| !time.is_zero()).context("it must be more than 0")
}

pub fn run(args: Args) -> Result<Exit> {
    if let Some(public_url) = args.public_url {
        let setup =
            Setup { api: args.api_url, public_url, organization: args.organization, file: args.credentials.clone() };
        super::block_on(setup::run(setup, |address| println!("Open this address in your browser:\n{address}")))?;
        println!("Stored the App's credentials in {}. Now run `docmend serve`.", args.credentials.display());
        return Ok(Exit::Clean);
    }
    let credentials = Credentials::load(&args.credentials)?;
    let reviewer = super::review::reviewer(Role::App, args.overrides)?;
    tracing_subscriber::fmt()
        .json()
        .with_max_level(tracing::Level::INFO)
        .with_span_list(false)
        .with_writer(std::io::stderr)
        .init();
    let options = Options {
        api: args.api_url,
        workers: args.workers,
        lease: args.lease,
        backoff: args.backoff,
        learns: args.learn,
    };
    super::block_on(async {
        let queue = Queue::open(&args.database.database).await?;
        let listener = tokio::net::TcpListener::bind(args.listen)
            .await
            .with_context(|| format!("cannot listen on {}", args.listen))?;
        server::serve(listener, credentials, queue, reviewer, options).await
    })?;
    Ok(Exit::Clean)
}

pub fn queue(args: &QueueArgs) -> Result<Exit> {
    let database = &args.database.database;
    ensure!(database.contains("://") || std::path::Path::new(database).exists(), "there is no database {database}");
    super::block_on(async {
        let queue = Queue::open(database).await?;
        if let Some(id) = &args.retry {
            let count = queue.retry(id).await?;
            ensure!(count > 0 || id == "all", "there is no failed job {id}");
            println!("Queued {} again.", counted(count as usize, "job"));
        }
        let [waiting, running, failed] = queue.counts().await?;
        println!("{waiting} waiting, {running} running, {failed} failed");
        queue
            .failed()
            .await?
            .iter()
            .for_each(|(id, task, error)| println!("{id} {}\n  {}", printable(task), printable(error)));
        Ok(Exit::Clean)
    })
}
