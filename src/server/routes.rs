//! The HTTP side. A webhook is capped, verified, parsed, stored and only then answered.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::Value;
use sha2::Sha256;

use super::Server;
use crate::github::Task;

/// GitHub sends nothing larger.
const MAX_PAYLOAD: usize = 25 << 20;

pub fn router(server: Arc<Server>) -> Router {
    Router::new()
        .route("/webhook", post(webhook).layer(DefaultBodyLimit::max(MAX_PAYLOAD)))
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(readiness))
        .route("/metrics", get(metrics))
        .with_state(server)
}

/// Compares in constant time.
fn is_signed(secret: &str, body: &[u8], header: &str) -> bool {
    let signature = header.strip_prefix("sha256=").and_then(|digits| hex::decode(digits).ok());
    let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).ok();
    mac.zip(signature).is_some_and(|(mac, signature)| mac.chain_update(body).verify_slice(&signature).is_ok())
}

async fn webhook(State(server): State<Arc<Server>>, headers: HeaderMap, body: Bytes) -> (StatusCode, &'static str) {
    let (status, result) = receive(&server, &headers, &body).await;
    server.metrics.count_delivery(result);
    (status, result)
}

async fn receive(server: &Server, headers: &HeaderMap, body: &[u8]) -> (StatusCode, &'static str) {
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    if !is_signed(&server.webhook_secret, body, header("x-hub-signature-256")) {
        return (StatusCode::UNAUTHORIZED, "bad_signature");
    }
    let Ok(payload) = serde_json::from_slice::<Value>(body) else { return (StatusCode::BAD_REQUEST, "not_json") };
    let mut tasks = Task::from_event(header("x-github-event"), &payload, header("x-github-delivery"));
    tasks.retain(|task| server.options.learns || !matches!(task, Task::Learn { .. }));
    let Some(installation) = payload["installation"]["id"].as_i64().filter(|_| !tasks.is_empty()) else {
        return (StatusCode::OK, "ignored");
    };
    for task in &tasks {
        if let Err(error) = server.queue.push(installation, task).await {
            tracing::error!(error = format!("{error:#}"), delivery = header("x-github-delivery"), "cannot store a job");
            return (StatusCode::SERVICE_UNAVAILABLE, "not_stored");
        }
        server.has_work.notify_one();
    }
    (StatusCode::ACCEPTED, "queued")
}

async fn readiness(State(server): State<Arc<Server>>) -> (StatusCode, &'static str) {
    let is_ready = server.queue.counts().await.is_ok() && !*server.is_stopping.borrow();
    if is_ready { (StatusCode::OK, "ready\n") } else { (StatusCode::SERVICE_UNAVAILABLE, "not ready\n") }
}

async fn metrics(State(server): State<Arc<Server>>) -> ([(&'static str, &'static str); 1], String) {
    let text = server.metrics.render(server.queue.counts().await.ok());
    ([("content-type", "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
}

#[cfg(test)]
mod tests {
    #[test]
    fn accepts_only_the_signature_that_github_publishes() {
        let signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
        assert!(super::is_signed("It's a Secret to Everybody", b"Hello, World!", signature));
        assert!(!super::is_signed("It's a Secret to Everybody", b"Hello, World?", signature));
        assert!(!super::is_signed("It's a Secret to Everybody", b"Hello, World!", &signature[..23]));
    }
}
