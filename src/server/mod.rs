//! The GitHub App: a webhook that only stores jobs, and workers that run them.

pub mod credentials;
mod metrics;
pub mod queue;
mod recovery;
mod routes;
pub mod setup;
mod worker;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use credentials::Credentials;
use metrics::Metrics;
use queue::Queue;
use tokio::net::TcpListener;
use tokio::sync::{Notify, watch};
use tokio::task::JoinSet;
use url::Url;

use crate::github::{App, Auth, Client, Reviewer};

/// A longer rate limit puts the installation's jobs back in the queue, and frees the worker.
const RATE_LIMIT_PATIENCE: Duration = Duration::from_secs(1);
/// Container runtimes kill after 30 seconds. A job that is cut off runs again when its lease ends.
const STOP_WITHIN: Duration = Duration::from_secs(25);

pub struct Options {
    pub api: Url,
    pub workers: usize,
    /// How long a silent worker keeps its job.
    pub lease: Duration,
    /// The pause after a job's first failure; it doubles with each further one.
    pub backoff: Duration,
    pub learns: bool,
}

struct Server {
    options: Options,
    app: Arc<App>,
    /// Speaks as the App itself.
    client: Client,
    webhook_secret: String,
    reviewer: Reviewer,
    queue: Queue,
    metrics: Metrics,
    has_work: Notify,
    is_stopping: watch::Receiver<bool>,
}

impl Server {
    async fn stopping(&self) {
        let _ = self.is_stopping.clone().wait_for(|&is_stopping| is_stopping).await;
    }
}

/// Runs until the process is told to stop, and then lets the jobs in hand finish.
pub async fn serve(
    listener: TcpListener,
    credentials: Credentials,
    queue: Queue,
    reviewer: Reviewer,
    options: Options,
) -> Result<()> {
    let app = Arc::new(App::new(credentials.app_id, &credentials.private_key)?);
    let client = Client::new(&options.api, Auth::App(Arc::clone(&app)), RATE_LIMIT_PATIENCE)?;
    let (stop, is_stopping) = watch::channel(false);
    let metrics = Metrics::new(Arc::clone(&client.calls));
    let webhook_secret = credentials.webhook_secret;
    let server = Arc::new(Server {
        options,
        app,
        client,
        webhook_secret,
        reviewer,
        queue,
        metrics,
        has_work: Notify::new(),
        is_stopping,
    });
    let signal = stop_signal()?;
    tracing::info!(address = %listener.local_addr()?, "listening");

    let mut tasks = JoinSet::new();
    for _ in 0..server.options.workers {
        tasks.spawn(worker::work(Arc::clone(&server)));
    }
    let recovery = tokio::spawn(recovery::keep_recovering(Arc::clone(&server)));
    let http = axum::serve(listener, routes::router(Arc::clone(&server)))
        .with_graceful_shutdown(async move { server.stopping().await });
    tasks.spawn(async { http.await.unwrap_or_else(|error| tracing::error!(%error, "the listener failed")) });

    signal.await;
    tracing::info!("stopping");
    stop.send_replace(true);
    recovery.abort();
    let _ = tokio::time::timeout(STOP_WITHIN, tasks.join_all()).await;
    Ok(())
}

fn stop_signal() -> Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(not(unix))]
    let mut terminate = tokio::signal::windows::ctrl_shutdown()?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        }
    })
}
