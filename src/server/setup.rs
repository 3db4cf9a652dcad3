//! Creates the App through GitHub's manifest flow, on a page that is served to this machine alone.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use axum::Router;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::Html;
use axum::routing::get;
use http::Method;
use maud::{DOCTYPE, Markup, html};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::Notify;
use url::Url;

use super::credentials::Credentials;
use crate::github::{Auth, Client};
use crate::report::url_path;

/// Each with the reason that the page gives for it.
const PERMISSIONS: [(&str, &str, &str); 6] = [
    ("metadata", "read", "to see who may push"),
    ("pull_requests", "write", "to post reviews"),
    ("checks", "write", "for the check and its button"),
    ("contents", "write", "to read files, commit a repair when asked, and resolve fixed threads"),
    ("issues", "read", "to hear `/docmend apply` in the conversation"),
    ("merge_queues", "read", "to let a merge queue go on"),
];
const EVENTS: [&str; 6] = [
    "pull_request",
    "pull_request_review_comment",
    "pull_request_review_thread",
    "issue_comment",
    "check_run",
    "merge_group",
];

pub struct Setup {
    pub api: Url,
    /// Where GitHub will reach the server.
    pub public_url: Url,
    pub organization: Option<String>,
    pub file: PathBuf,
}

struct Flow {
    setup: Setup,
    own_url: String,
    /// Only whoever saw the printed address can start the flow or end it.
    secret: String,
    is_done: Notify,
}

pub fn random_hex() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| anyhow!("the system gives no random numbers: {error}"))?;
    Ok(hex::encode(bytes))
}

/// Gives `announce` the page's address, and returns once the credentials are stored.
pub async fn run(setup: Setup, announce: impl FnOnce(&str)) -> Result<()> {
    ensure!(
        !setup.file.exists(),
        "{} exists, and may hold another App's only key; move it away first",
        setup.file.display()
    );
    // GitHub gives the key once, so find out now whether it can be stored.
    crate::storage::write_atomically(&setup.file, b"", None)?;
    std::fs::remove_file(&setup.file)?;
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let flow = Arc::new(Flow {
        setup,
        own_url: format!("http://{}", listener.local_addr()?),
        secret: random_hex()?,
        is_done: Notify::new(),
    });
    announce(&format!("{}/?state={}", flow.own_url, flow.secret));
    let router = Router::new().route("/", get(start)).route("/created", get(created)).with_state(Arc::clone(&flow));
    Ok(axum::serve(listener, router).with_graceful_shutdown(async move { flow.is_done.notified().await }).await?)
}

type Page = (StatusCode, Html<String>);
type Parameters = Query<HashMap<String, String>>;

fn page(status: StatusCode, title: &str, content: &Markup) -> Page {
    let style = "font: 16px/1.5 system-ui, sans-serif; max-width: 40rem; margin: 3rem auto; padding: 0 1rem";
    let page = html! { (DOCTYPE) html lang="en" { head { meta charset="utf-8"; title { (title) } } body style=(style) { h1 { (title) } (content) } } };
    (status, Html(page.into_string()))
}

fn refusal() -> Page {
    page(
        StatusCode::FORBIDDEN,
        "Wrong address",
        &html! { p { "Open the address that " code { "docmend serve --setup" } " printed." } },
    )
}

async fn start(State(flow): State<Arc<Flow>>, Query(parameters): Parameters) -> Page {
    if parameters.get("state") != Some(&flow.secret) {
        return refusal();
    }
    let Setup { api, public_url, organization, .. } = &flow.setup;
    let webhook = format!("{}/webhook", public_url.as_str().trim_end_matches('/').trim_end_matches("/webhook"));
    let manifest = json!({
        "name": format!("docmend-{}", &random_hex().unwrap_or_default()[..6]),
        "description": "Keeps Javadoc true.",
        "url": public_url.as_str(),
        "hook_attributes": {"url": webhook},
        "redirect_url": format!("{}/created", flow.own_url),
        "public": false,
        "default_permissions": PERMISSIONS.iter().map(|&(name, level, _)| (name, level)).collect::<Value>(),
        "default_events": EVENTS,
    });
    let site = api.origin().ascii_serialization().replacen("://api.", "://", 1);
    let owner = organization.as_ref().map_or_default(|name| format!("/organizations/{}", url_path(name)));
    let content = html! {
        p { "GitHub will send events to " code { (webhook) } ". The App asks for:" }
        ul { @for (name, level, why) in PERMISSIONS { li { code { (name) ": " (level) } " " (why.replace('`', "")) } } }
        form method="post" action={(site) (owner) "/settings/apps/new?state=" (flow.secret)} {
            input type="hidden" name="manifest" value=(manifest.to_string());
            button type="submit" style="font: inherit; padding: .5rem 1rem" { "Create the App on GitHub" }
        }
    };
    page(StatusCode::OK, "Create your docmend App", &content)
}

async fn created(State(flow): State<Arc<Flow>>, Query(parameters): Parameters) -> Page {
    let Some(code) = parameters.get("code").filter(|_| parameters.get("state") == Some(&flow.secret)) else {
        return refusal();
    };
    match convert(&flow.setup, code).await {
        Ok(address) => {
            flow.is_done.notify_one();
            let content = html! {
                p { "Its key is in " code { (flow.setup.file.display()) } ", which only you can read." }
                p { "Start " code { "docmend serve" } ", and " a href={(address) "/installations/new"} { "install the App" } " on your repositories." }
            };
            page(StatusCode::OK, "The App is created", &content)
        }
        Err(error) => {
            page(StatusCode::BAD_GATEWAY, "The App's key could not be fetched", &html! { p { (format!("{error:#}")) } })
        }
    }
}

/// Returns the App's page on GitHub.
async fn convert(setup: &Setup, code: &str) -> Result<String> {
    let client = Client::new(&setup.api, Auth::Anonymous, std::time::Duration::ZERO)?;
    let app =
        client.write(Method::POST, &format!("/app-manifests/{}/conversions", url_path(code)), Value::Null).await?;
    let text =
        |field: &str| app[field].as_str().map(str::to_owned).with_context(|| format!("GitHub gave no `{field}`"));
    Credentials::new(app["id"].as_u64().context("GitHub gave no `id`")?, text("pem")?, text("webhook_secret")?)
        .save(&setup.file)?;
    text("html_url")
}
