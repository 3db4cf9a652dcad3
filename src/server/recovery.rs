//! Asks GitHub for the deliveries that failed, which it never sends again by itself.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use http::Method;
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::Server;
use crate::github::ApiError;

const EVERY: Duration = Duration::from_secs(600);
/// GitHub keeps deliveries this long. Looks go back that far until one finds nothing missed.
const KEPT: SignedDuration = SignedDuration::from_hours(72);
const LATER_LOOKS: SignedDuration = SignedDuration::from_hours(1);
/// A delivery that this server has refused so often will not succeed; one that never arrived still may.
const MAX_REFUSALS: usize = 5;
const EVENTS: &[&str] = &["pull_request", "issue_comment", "check_run", "installation"];

#[derive(Deserialize)]
struct Delivery {
    id: i64,
    /// The same for every try.
    guid: String,
    event: String,
    status_code: u16,
    delivered_at: String,
}

pub async fn keep_recovering(server: Arc<Server>) {
    let mut since = Timestamp::now() - KEPT;
    loop {
        match recover(&server, since).await {
            Ok(count) => {
                tracing::info!(count, "asked for missed deliveries");
                since = if count == 0 { Timestamp::now() - LATER_LOOKS } else { since.max(Timestamp::now() - KEPT) };
            }
            Err(error) => tracing::warn!(error = format!("{error:#}"), "cannot ask for missed deliveries"),
        }
        tokio::time::sleep(EVERY).await;
    }
}

async fn recover(server: &Server, since: Timestamp) -> Result<usize> {
    let is_recent = |delivery: &Delivery| delivery.delivered_at.parse::<Timestamp>().is_ok_and(|time| time > since);
    let deliveries =
        server.client.list("/app/hook/deliveries", |found: &[Delivery]| found.last().is_some_and(is_recent)).await?;
    let wanted = deliveries
        .iter()
        .filter(|delivery| is_recent(delivery) && EVENTS.iter().any(|event| delivery.event.starts_with(event)));
    let tries = wanted.into_group_map_by(|delivery| &delivery.guid).into_values();
    let missed = tries.filter(|tries| {
        tries.iter().filter(|tried| (400..500).contains(&tried.status_code)).count() < MAX_REFUSALS
            && tries.iter().all(|tried| !(200..300).contains(&tried.status_code))
    });
    let missed = missed.map(|tries| tries[0].id).sorted().collect_vec();
    for id in &missed {
        match server
            .client
            .write(Method::POST, &format!("/app/hook/deliveries/{id}/attempts"), serde_json::Value::Null)
            .await
        {
            Err(error) if ApiError::status_of(&error).is_some() => {
                tracing::warn!(%error, id, "a delivery cannot be sent again")
            }
            asked => drop(asked?),
        }
    }
    Ok(missed.len())
}
