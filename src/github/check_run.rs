//! The App's check run: one for each commit, updated in place.

use anyhow::Result;
use http::Method;
use serde_json::{Value, json};

use super::pull::Pull;
use super::{Client, Outcome, PullId, markdown};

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
    let output = json!({"title": markdown::headline(count), "summary": outcome.summary});
    upsert(client, id, pull, json!({"conclusion": conclusion, "output": output, "actions": actions})).await
}

pub async fn publish_error(client: &Client, id: &PullId, pull: &Pull, error: &anyhow::Error) -> Result<()> {
    let details: String = format!("{error:#}").chars().take(2000).collect();
    let output = json!({"title": "The base branch's settings are not valid", "summary": markdown::fenced("", &markdown::lines(&details))});
    upsert(client, id, pull, json!({"conclusion": "neutral", "output": output})).await
}

/// It has no annotations: an update would add them again.
async fn upsert(client: &Client, id: &PullId, pull: &Pull, mut run: Value) -> Result<()> {
    // A fork's check run does not name its pull request, so the button's event needs this.
    let external_id = id.number.to_string();
    let listed: Value =
        client.get(&format!("/repos/{}/commits/{}/check-runs?check_name={NAME}", id.repository, pull.head.sha)).await?;
    let existing = listed["check_runs"].as_array().into_iter().flatten().find(|run| run["external_id"] == *external_id);
    (run["name"], run["status"], run["external_id"]) = (NAME.into(), "completed".into(), external_id.into());
    let route = format!("/repos/{}/check-runs", id.repository);
    match existing {
        Some(existing) => client.write(Method::PATCH, &format!("{route}/{}", existing["id"]), run).await.map(drop),
        None => {
            run["head_sha"] = pull.head.sha.as_str().into();
            client.write(Method::POST, &route, run).await.map(drop)
        }
    }
}
