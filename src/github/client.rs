//! Calls GitHub through octocrab, with paging, rate limits and retries.
//!
//! A write is never repeated after a server error: a 502 may hide a success, so the caller must look first.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use http::header::{ACCEPT, AUTHORIZATION};
use http::{HeaderMap, Method, StatusCode};
use http_body_util::{BodyExt, Limited};
use octocrab::Octocrab;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use super::Auth;
use crate::java::{MAX_FILE_BYTES, Unreadable};

const JSON: &str = "application/vnd.github+json";
const RAW: &str = "application/vnd.github.raw+json";
const TIMEOUT: Duration = Duration::from_secs(60);
const RETRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(200);
/// What GitHub asks for when a limit names no time.
const UNNAMED_WAIT: Duration = Duration::from_secs(60);
/// A page of a hundred patches can be far larger than any one file.
const MAX_JSON_BYTES: usize = 128 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    #[error("GitHub's rate limit is reached, for {} more seconds", .0.as_secs())]
    RateLimited(Duration),
    #[error("GitHub answered {status} to {request}: {message}")]
    Status { status: u16, request: String, message: String },
    #[error("GitHub cannot be reached: {0}")]
    Unreachable(String),
}

impl ApiError {
    pub fn status_of(error: &anyhow::Error) -> Option<u16> {
        if let Self::Status { status, .. } = error.downcast_ref()? { Some(*status) } else { None }
    }

    /// The token may not do this; GitHub says so with either status.
    pub fn is_refusal(error: &anyhow::Error) -> bool {
        matches!(Self::status_of(error), Some(403 | 404))
    }

    pub fn is_passing(error: &anyhow::Error) -> bool {
        matches!(error.downcast_ref(), Some(Self::Unreachable(_) | Self::Status { status: 500.., .. }))
    }
}

#[derive(Clone)]
pub struct Client {
    crab: Octocrab,
    /// The REST API's path on its host: empty, or `/api/v3` on Enterprise Server.
    prefix: String,
    auth: Auth,
    /// The longest wait for a rate limit; a longer one is the caller's to schedule.
    patience: Duration,
    pub calls: Arc<AtomicU64>,
}

struct Response {
    headers: HeaderMap,
    body: Vec<u8>,
}

impl Client {
    pub fn new(api: &Url, auth: Auth, patience: Duration) -> Result<Self> {
        let builder = Octocrab::builder().base_uri(api.origin().ascii_serialization())?;
        let crab = builder
            .set_connect_timeout(Some(TIMEOUT))
            .set_read_timeout(Some(TIMEOUT))
            .set_write_timeout(Some(TIMEOUT))
            .build()?;
        Ok(Self { crab, prefix: api.path().trim_end_matches('/').to_owned(), auth, patience, calls: Arc::default() })
    }

    /// The same connections under another identity.
    pub fn with(&self, auth: Auth) -> Self {
        Self { auth, ..self.clone() }
    }

    pub async fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T> {
        parse(&self.send(Method::GET, &format!("{}{route}", self.prefix), None, JSON).await?.body)
    }

    /// Every page of a list, or as many as `wants_more` asks for.
    pub async fn list<T: DeserializeOwned>(&self, route: &str, wants_more: impl Fn(&[T]) -> bool) -> Result<Vec<T>> {
        let mut items = Vec::new();
        let mut next = Some(format!("{}{route}?per_page=100", self.prefix));
        while let Some(path) = next {
            let response = self.send(Method::GET, &path, None, JSON).await?;
            items.extend(parse::<Vec<T>>(&response.body)?);
            next = next_page(&response.headers).filter(|_| wants_more(&items));
        }
        Ok(items)
    }

    /// A file's bytes at a commit; `None` if it is not there.
    pub async fn file(&self, repository: &str, path: &str, commit: &str) -> Result<Option<Vec<u8>>> {
        let path =
            format!("{}/repos/{repository}/contents/{}?ref={commit}", self.prefix, crate::report::url_path(path));
        match self.send(Method::GET, &path, None, RAW).await {
            Err(error) if ApiError::status_of(&error) == Some(404) => Ok(None),
            response => Ok(Some(response?.body)),
        }
    }

    pub async fn write(&self, method: Method, route: &str, body: Value) -> Result<Value> {
        let body = Some(&body).filter(|body| !body.is_null());
        let response = self.send(method, &format!("{}{route}", self.prefix), body, JSON).await?;
        Ok(serde_json::from_slice(&response.body).unwrap_or_default())
    }

    pub async fn graphql(&self, query: &str, variables: Value) -> Result<Value> {
        let path = format!("{}/graphql", self.prefix.trim_end_matches("/v3"));
        let response =
            self.send(Method::POST, &path, Some(&json!({"query": query, "variables": variables})), JSON).await?;
        let mut answer: Value = parse(&response.body)?;
        match answer["errors"][0]["type"].as_str() {
            _ if answer["errors"].is_null() => Ok(answer["data"].take()),
            Some("RATE_LIMITED") => {
                Err(ApiError::RateLimited(rate_limit_wait(&response.headers).unwrap_or(UNNAMED_WAIT)).into())
            }
            kind => {
                let status = if matches!(kind, Some("FORBIDDEN" | "NOT_FOUND")) { 403 } else { 422 };
                Err(ApiError::Status {
                    status,
                    request: "a GraphQL call".to_owned(),
                    message: answer["errors"][0]["message"].to_string(),
                }
                .into())
            }
        }
    }

    async fn token(&self) -> Result<Option<String>> {
        let (app, installation) = match &self.auth {
            Auth::Anonymous => return Ok(None),
            Auth::Token(token) => return Ok(Some(token.clone())),
            Auth::App(app) => return app.jwt().map(Some),
            Auth::Installation(app, installation) => (app, *installation),
        };
        if let Some(token) = app.cached(Some(installation)) {
            return Ok(Some(token));
        }
        let (route, as_app) =
            (format!("/app/installations/{installation}/access_tokens"), self.with(Auth::App(Arc::clone(app))));
        let granted = Box::pin(as_app.write(Method::POST, &route, Value::Null)).await?;
        let (token, expiry) =
            granted["token"].as_str().zip(granted["expires_at"].as_str()).context("GitHub gave no token")?;
        app.store(Some(installation), Some((token.to_owned(), expiry.parse()?)));
        Ok(Some(token.to_owned()))
    }

    async fn send(&self, method: Method, path: &str, body: Option<&Value>, accept: &str) -> Result<Response> {
        let mut tries = 0;
        loop {
            let error = match self.send_once(method.clone(), path, body, accept).await {
                Err(error) if tries < RETRIES => error,
                result => return result,
            };
            let pause = match (error.downcast_ref(), &self.auth) {
                (Some(&ApiError::RateLimited(wait)), _) if wait <= self.patience => wait,
                (Some(ApiError::Status { status: 401, .. }), Auth::Installation(app, installation)) if tries == 0 => {
                    app.store(Some(*installation), None);
                    Duration::ZERO
                }
                _ if method == Method::GET && ApiError::is_passing(&error) => FIRST_PAUSE * 2u32.pow(tries),
                _ => return Err(error),
            };
            tries += 1;
            tokio::time::sleep(pause).await;
        }
    }

    async fn send_once(&self, method: Method, path: &str, body: Option<&Value>, accept: &str) -> Result<Response> {
        let request = format!("{method} {}", path.split('?').next().unwrap_or(path));
        let mut builder = http::Request::builder()
            .method(method)
            .uri(path)
            .header(ACCEPT, accept)
            .header("x-github-api-version", "2022-11-28");
        if let Some(token) = self.token().await? {
            let mut value = http::HeaderValue::try_from(format!("Bearer {}", token.trim()))
                .map_err(|_| anyhow!("the token holds characters that no token has"))?;
            value.set_sensitive(true);
            builder = builder.header(AUTHORIZATION, value);
        }
        self.calls.fetch_add(1, Ordering::Relaxed);
        // octocrab's errors end in a backtrace.
        let unreachable = |error: &dyn std::fmt::Display| {
            ApiError::Unreachable(error.to_string().lines().next().unwrap_or_default().to_owned())
        };
        let (head, body) = self
            .crab
            .execute(self.crab.build_request(builder, body)?)
            .await
            .map_err(|error| unreachable(&error))?
            .into_parts();
        let body = match Limited::new(body, if accept == RAW { MAX_FILE_BYTES } else { MAX_JSON_BYTES }).collect().await
        {
            Ok(body) => body.to_bytes().to_vec(),
            Err(error) if accept == RAW && error.is::<http_body_util::LengthLimitError>() => {
                bail!(Unreadable::TooLarge)
            }
            Err(error) => bail!(unreachable(&error)),
        };
        if head.status.is_success() {
            return Ok(Response { headers: head.headers, body });
        }
        let answer: Value = serde_json::from_slice(&body).unwrap_or_default();
        let message = [answer["message"].as_str().map(str::to_owned), answer.get("errors").map(Value::to_string)];
        let message = message.into_iter().flatten().collect::<Vec<_>>().join(" ");
        let says_limit = head.status == StatusCode::TOO_MANY_REQUESTS || message.contains("rate limit");
        match rate_limit_wait(&head.headers).or(says_limit.then_some(UNNAMED_WAIT)) {
            Some(wait) if matches!(head.status.as_u16(), 403 | 429) => bail!(ApiError::RateLimited(wait)),
            _ => bail!(ApiError::Status { status: head.status.as_u16(), request, message }),
        }
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(body).context("GitHub's answer is not what its API describes")
}

fn rate_limit_wait(headers: &HeaderMap) -> Option<Duration> {
    let number = |name: &str| headers.get(name)?.to_str().ok()?.parse::<u64>().ok();
    let until_reset =
        || Some(number("x-ratelimit-reset")?.saturating_sub(jiff::Timestamp::now().as_second().unsigned_abs()) + 1);
    number("retry-after")
        .or_else(|| until_reset().filter(|_| number("x-ratelimit-remaining") == Some(0)))
        .map(Duration::from_secs)
}

/// Only the path is taken, so the token never follows a link to another host.
fn next_page(headers: &HeaderMap) -> Option<String> {
    let link = headers.get("link")?.to_str().ok()?.split(',').find(|link| link.contains("rel=\"next\""))?;
    let url = Url::parse(link.split(['<', '>']).nth(1)?).ok()?;
    Some(url[url::Position::BeforePath..].to_owned())
}
