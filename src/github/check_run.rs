//! The App's check run: one for each commit, updated in place.

use anyhow::Result;
use http::Method;
use serde_json::{Value, json};

use super::pull::Pull;
use super::{Client, Outcome, PullId, markdown};
use crate::words::counted;

const NAME: &str = "docmend";

pub async fn publish(client: &Client, id: &PullId, pull: &Pull, outcome: &Outcome) -> Result<()> {
    let count = outcome.report.findings().count();
    let conclusion = match (count, outcome.is_blocking) {
        (0, _) => "success",
        (_, true) => "failure",
        _ => "neutral",
    };
    let button =
        json!({"label": "Apply all", "description": "Commit every repair that is shown", "identifier": "apply"});
    let actions =
        Vec::from_iter(outcome.report.findings().any(|finding| finding.suggestion.is_some()).then_some(button));
    let title = match outcome.report.skipped.len() {
        0 => markdown::headline(count),
        skipped => format!("{}; {} not checked", markdown::headline(count), counted(skipped, "file")),
    };
    let output = json!({"title": title, "summary": outcome.summary});
    upsert(
        client,
        &id.repository,
        &pull.head.sha,
        id.number,
        json!({"conclusion": conclusion, "output": output, "actions": actions}),
    )
    .await
}

pub async fn publish_error(client: &Client, id: &PullId, pull: &Pull, error: &anyhow::Error) -> Result<()> {
    let details: String = format!("{error:#}").chars().take(2000).collect();
    let output = json!({"title": "The base branch's settings are not valid", "summary": markdown::fenced("", &markdown::lines(&details))});
    upsert(client, &id.repository, &pull.head.sha, id.number, json!({"conclusion": "neutral", "output": output})).await
}

/// A merge queue's commit only joins pull requests that have their own checks.
pub async fn pass(client: &Client, repository: &str, commit: &str) -> Result<()> {
    let output =
        json!({"title": "Checked on the pull request", "summary": "A merge queue's commit is not reviewed again."});
    upsert(client, repository, commit, "queue", json!({"conclusion": "success", "output": output})).await
}

/// It has no annotations: an update would add them again.
///
/// A fork's check run does not name its pull request, so the button's event needs the number as the `subject`.
async fn upsert(client: &Client, repository: &str, commit: &str, subject: impl ToString, mut run: Value) -> Result<()> {
    let external_id = subject.to_string();
    let listed: Value =
        client.get(&format!("/repos/{repository}/commits/{commit}/check-runs?check_name={NAME}")).await?;
    let existing = listed["check_runs"].as_array().into_iter().flatten().find(|run| run["external_id"] == *external_id);
    (run["name"], run["status"], run["external_id"]) = (NAME.into(), "completed".into(), external_id.into());
    let route = format!("/repos/{repository}/check-runs");
    match existing {
        Some(existing) => client.write(Method::PATCH, &format!("{route}/{}", existing["id"]), run).await.map(drop),
        None => {
            run["head_sha"] = commit.into();
            client.write(Method::POST, &route, run).await.map(drop)
        }
    }
}
