//! Takes jobs from the queue and runs them, holding a lease meanwhile.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use futures_util::FutureExt;
use tracing::Instrument;

use super::Server;
use super::queue::{Job, MAX_FAILURES};
use crate::github::{self, ApiError, Auth, BadSettings, Task};

/// For jobs that another replica stored, and those whose pause is over.
const POLL: Duration = Duration::from_millis(500);
const LONGEST_JOB: Duration = Duration::from_secs(1200);
const LONGEST_BACKOFF: Duration = Duration::from_secs(3600);

pub async fn work(server: Arc<Server>) {
    while !*server.is_stopping.borrow() {
        match server.queue.claim(server.options.lease).await {
            Ok(Some(job)) => {
                let span = tracing::info_span!("job", id = job.id, installation = job.installation);
                if let Err(error) = hold(&server, &job).instrument(span).await {
                    tracing::error!(error = format!("{error:#}"), "the job's end was not stored, so it will run again");
                }
                continue;
            }
            Ok(None) => {}
            Err(error) => tracing::error!(error = format!("{error:#}"), "cannot read the queue"),
        }
        tokio::select! {
            () = server.has_work.notified() => {}
            () = server.stopping() => {}
            () = tokio::time::sleep(POLL) => {}
        }
    }
}

async fn hold(server: &Server, job: &Job) -> Result<()> {
    let (queue, lease, start) = (&server.queue, server.options.lease, Instant::now());
    // Work stops as soon as the lease is in doubt, before another worker can take the job.
    let keep_lease = async {
        loop {
            tokio::time::sleep(lease / 3).await;
            if !matches!(tokio::time::timeout(lease / 3, queue.renew(job, lease)).await, Ok(Ok(true))) {
                break;
            }
        }
    };
    let result = tokio::select! {
        result = std::panic::AssertUnwindSafe(run(server, job)).catch_unwind() => result.unwrap_or_else(|_| Err(anyhow!("docmend crashed"))),
        () = keep_lease => Err(anyhow!("its lease could not be renewed")),
        () = tokio::time::sleep(LONGEST_JOB) => Err(anyhow!("it ran for more than {} seconds", LONGEST_JOB.as_secs())),
    };
    server.metrics.job_seconds.observe(start.elapsed().as_secs_f64());
    let Err(error) = result else {
        server.metrics.count_job("done");
        return queue.finish(job).await;
    };
    let message = format!("{error:#}");
    tracing::warn!(error = message, failures = job.failures, "job failed");
    if let Some(&ApiError::RateLimited(wait)) = error.downcast_ref() {
        server.metrics.count_job("rate_limited");
        queue.pause(job.installation, wait).await?;
        return queue.release(job, wait, job.failures, &message).await;
    }
    server.metrics.count_job(if job.failures + 1 < MAX_FAILURES { "retried" } else { "failed" });
    let backoff = server.options.backoff.saturating_mul(1 << job.failures.min(20)).min(LONGEST_BACKOFF);
    queue.release(job, backoff.mul_f32(1.0 + fastrand::f32() / 4.0), job.failures + 1, &message).await
}

async fn run(server: &Server, job: &Job) -> Result<()> {
    let (queue, installation) = (&server.queue, job.installation);
    let client = server.client.with(Auth::Installation(Arc::clone(&server.app), installation));
    match job.task()? {
        Task::Review(pull) => match github::review(
            &client,
            &pull,
            &server.reviewer,
            queue.examples(installation, &pull.repository).await?,
        )
        .await
        {
            // The check run has told the team.
            Err(error) if error.is::<BadSettings>() => {}
            outcome => tracing::info!(
                repository = pull.repository,
                pull = pull.number,
                posted = outcome?.map(|done| done.posted),
                "reviewed"
            ),
        },
        Task::Command(command) => {
            github::obey(&client, &command).await?;
            tracing::info!(repository = command.pull.repository, pull = command.pull.number, "answered a command");
            // A dismissal changes the check's verdict without a push.
            if !command.is_apply && !command.is_unknown {
                queue.push(installation, &Task::Review(command.pull)).await?;
            }
        }
        Task::Pass { repository, commit } => github::pass(&client, &repository, &commit).await?,
        Task::Learn { repository } => {
            let examples = github::learn::examples(&client, &repository, &server.reviewer.overrides).await?;
            queue.store_examples(installation, &repository, &examples).await?
        }
        Task::Forget { repository } => queue.forget(job, repository.as_deref()).await?,
    }
    Ok(())
}
