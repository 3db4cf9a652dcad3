//! The durable queue, and the examples of each installation, on SQLite or PostgreSQL.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sqlx::any::AnyPoolOptions;
use sqlx::{AnyPool, query, query_as, query_scalar, raw_sql};

use crate::github::Task;
use crate::request::Request;

const FORMAT: i64 = 1;
/// After this many failures a job waits for an operator. A worker that dies with it counts as one.
pub const MAX_FAILURES: i64 = 10;

const LEARNING_SPACE_MS: i64 = 20 * 60 * 1000;

/// Each installation's oldest job that can run, with the installation that has waited longest first.
const NEXT_JOBS: &str = "
    SELECT j.id, j.installation, j.task, j.starts, j.failures FROM installations i JOIN jobs j ON j.id = (
        SELECT w.id FROM jobs w WHERE w.installation = i.id AND w.run_at <= $1 AND w.failures < $2
        AND NOT EXISTS (SELECT 1 FROM jobs r WHERE r.running_as = w.subject) ORDER BY w.created_at LIMIT 1)
    WHERE i.paused_until <= $1 ORDER BY i.served_at LIMIT 4";

pub struct Queue(AnyPool);

/// A job that one worker holds.
pub struct Job {
    pub id: String,
    pub installation: i64,
    task: String,
    starts: i64,
    pub failures: i64,
}

impl Job {
    pub fn task(&self) -> Result<Task> {
        serde_json::from_str(&self.task).context("this docmend does not know the job's task")
    }
}

fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

fn after(wait: Duration) -> i64 {
    now().saturating_add(wait.as_millis().try_into().unwrap_or(i64::MAX))
}

impl Queue {
    /// `database` is a `postgres://` URL, or the path of a SQLite file, which is made if it is missing.
    pub async fn open(database: &str) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let is_postgres = database.starts_with("postgres://") || database.starts_with("postgresql://");
        let url = if is_postgres {
            database.to_owned()
        } else {
            format!("sqlite:{}?mode=rwc", crate::report::url_path(database))
        };
        // SQLite has one writer at a time, so more connections would only wait for each other.
        let options = AnyPoolOptions::new()
            .max_connections(if is_postgres { 10 } else { 1 })
            .acquire_timeout(Duration::from_secs(8));
        let pool = options.test_before_acquire(is_postgres).connect(&url).await.context("cannot open the database")?;
        if !is_postgres {
            raw_sql("PRAGMA journal_mode = WAL").execute(&pool).await?;
        }
        let stored: i64 = query_scalar("SELECT MAX(version) FROM format").fetch_one(&pool).await.unwrap_or(0);
        ensure!(stored <= FORMAT, "the database was written by a newer docmend; upgrade this one");
        if stored < FORMAT {
            let mut transaction = pool.begin().await?;
            if is_postgres {
                // Replicas that start together would race to create the tables.
                raw_sql("DO $$ BEGIN PERFORM pg_advisory_xact_lock(3620263); END $$")
                    .execute(&mut *transaction)
                    .await?;
            }
            raw_sql(include_str!("schema.sql")).execute(&mut *transaction).await?;
            transaction.commit().await?;
        }
        Ok(Self(pool))
    }

    /// The job is on disk when this returns. A task that is already waiting is not added again.
    pub async fn push(&self, installation: i64, task: &Task) -> Result<()> {
        let subject = match task {
            Task::Review(pull) | Task::Command(crate::github::Command { pull, .. }) => {
                format!("{}#{}", pull.repository, pull.number)
            }
            Task::Pass { repository, commit } => format!("{repository}@{commit}"),
            Task::Learn { .. } | Task::Forget { .. } => format!("installation {installation}"),
        };
        // Learning takes many requests, so one repository at a time is spaced out among the reviews.
        let spacing = if matches!(task, Task::Learn { .. }) { LEARNING_SPACE_MS } else { 0 };
        let task = serde_json::to_string(task)?;
        let mut transaction = self.0.begin().await?;
        query("INSERT INTO installations (id) VALUES ($1) ON CONFLICT DO NOTHING")
            .bind(installation)
            .execute(&mut *transaction)
            .await?;
        query("INSERT INTO jobs (id, installation, task, subject, waiting_as, created_at, run_at) \
            VALUES ($1, $2, $3, $4, $5, $6, $6 + $7 * (SELECT COUNT(*) FROM jobs WHERE $7 > 0 AND subject = $4)) ON CONFLICT DO NOTHING")
            .bind(super::setup::random_hex()?)
            .bind(installation)
            .bind(&task)
            .bind(subject)
            .bind(format!("{installation} {task}"))
            .bind(now())
            .bind(spacing)
            .execute(&mut *transaction)
            .await?;
        Ok(transaction.commit().await?)
    }

    /// Takes the next job, in turns among the installations.
    pub async fn claim(&self, lease: Duration) -> Result<Option<Job>> {
        query("UPDATE jobs SET running_as = NULL, failures = failures + 1, error = 'its worker stopped' WHERE running_as IS NOT NULL AND lease_until < $1")
            .bind(now())
            .execute(&self.0)
            .await?;
        let next: Vec<(String, i64, String, i64, i64)> =
            query_as(NEXT_JOBS).bind(now()).bind(MAX_FAILURES).fetch_all(&self.0).await?;
        for (id, installation, task, starts, failures) in next {
            let claim = query(
                "UPDATE jobs SET running_as = subject, waiting_as = NULL, starts = starts + 1, lease_until = $1 WHERE id = $2 AND starts = $3",
            );
            match claim.bind(after(lease)).bind(&id).bind(starts).execute(&self.0).await {
                Ok(done) if done.rows_affected() == 1 => {
                    query("UPDATE installations SET served_at = $1 WHERE id = $2")
                        .bind(now())
                        .bind(installation)
                        .execute(&self.0)
                        .await?;
                    return Ok(Some(Job { id, installation, task, starts: starts + 1, failures }));
                }
                // Another worker was faster, with this job or with its subject.
                Ok(_) => {}
                Err(sqlx::Error::Database(error)) if error.is_unique_violation() => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(None)
    }

    /// Returns whether the job is still this worker's.
    pub async fn renew(&self, job: &Job, lease: Duration) -> Result<bool> {
        let renew = query("UPDATE jobs SET lease_until = $1 WHERE id = $2 AND starts = $3 AND running_as IS NOT NULL");
        Ok(renew.bind(after(lease)).bind(&job.id).bind(job.starts).execute(&self.0).await?.rows_affected() == 1)
    }

    pub async fn finish(&self, job: &Job) -> Result<()> {
        query("DELETE FROM jobs WHERE id = $1 AND starts = $2").bind(&job.id).bind(job.starts).execute(&self.0).await?;
        Ok(())
    }

    /// Puts the job back, to run after `wait`.
    pub async fn release(&self, job: &Job, wait: Duration, failures: i64, error: &str) -> Result<()> {
        let release = query(
            "UPDATE jobs SET running_as = NULL, run_at = $1, failures = $2, error = $3 WHERE id = $4 AND starts = $5",
        );
        release.bind(after(wait)).bind(failures).bind(error).bind(&job.id).bind(job.starts).execute(&self.0).await?;
        Ok(())
    }

    /// Starts none of the installation's jobs for a while.
    pub async fn pause(&self, installation: i64, wait: Duration) -> Result<()> {
        query("UPDATE installations SET paused_until = $1 WHERE id = $2")
            .bind(after(wait))
            .bind(installation)
            .execute(&self.0)
            .await?;
        Ok(())
    }

    /// How many jobs are waiting, running and failed.
    pub async fn counts(&self) -> Result<[i64; 3]> {
        let counts =
            query_as("SELECT COUNT(*), COUNT(running_as), COUNT(CASE WHEN failures >= $1 THEN 1 END) FROM jobs");
        let (all, running, failed): (i64, i64, i64) = counts.bind(MAX_FAILURES).fetch_one(&self.0).await?;
        Ok([all - running - failed, running, failed])
    }

    /// The id, task and last error of each job that has stopped trying.
    pub async fn failed(&self) -> Result<Vec<(String, String, String)>> {
        Ok(query_as("SELECT id, task, error FROM jobs WHERE failures >= $1 ORDER BY created_at")
            .bind(MAX_FAILURES)
            .fetch_all(&self.0)
            .await?)
    }

    /// Tries one failed job again, or `all`; returns how many that was.
    pub async fn retry(&self, id: &str) -> Result<u64> {
        let retry = query("UPDATE jobs SET failures = 0, run_at = 0 WHERE failures >= $1 AND (id = $2 OR $2 = 'all')");
        Ok(retry.bind(MAX_FAILURES).bind(id).execute(&self.0).await?.rows_affected())
    }

    pub async fn examples(&self, installation: i64, repository: &str) -> Result<Vec<Request>> {
        let find = query_scalar("SELECT examples FROM examples WHERE installation = $1 AND repository = $2");
        let stored: Option<String> = find.bind(installation).bind(repository).fetch_optional(&self.0).await?;
        Ok(stored.map(|json| serde_json::from_str(&json)).transpose()?.unwrap_or_default())
    }

    pub async fn store_examples(&self, installation: i64, repository: &str, examples: &[Request]) -> Result<()> {
        let store = query(
            "INSERT INTO examples VALUES ($1, $2, $3) ON CONFLICT (installation, repository) DO UPDATE SET examples = $3",
        );
        store.bind(installation).bind(repository).bind(serde_json::to_string(examples)?).execute(&self.0).await?;
        Ok(())
    }

    /// Deletes one repository's examples, or the installation's examples, and the waiting jobs that came before this one.
    pub async fn forget(&self, job: &Job, repository: Option<&str>) -> Result<()> {
        let installation = job.installation;
        let forget = query("DELETE FROM examples WHERE installation = $1 AND (repository = $2 OR $2 = '')");
        forget.bind(installation).bind(repository.unwrap_or_default()).execute(&self.0).await?;
        let learning =
            repository.map(|name| serde_json::to_string(&Task::Learn { repository: name.to_owned() })).transpose()?;
        let cancel = query(
            "DELETE FROM jobs WHERE installation = $1 AND running_as IS NULL AND (task = $2 OR $2 = '') \
            AND created_at <= (SELECT created_at FROM jobs WHERE id = $3)",
        );
        cancel.bind(installation).bind(learning.unwrap_or_default()).bind(&job.id).execute(&self.0).await?;
        Ok(())
    }
}
