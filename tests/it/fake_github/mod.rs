//! A strict stand-in for GitHub Enterprise Server, backed by a real git repository.
//!
//! It checks JWTs and tokens, pages its lists, refuses anchors outside a hunk, and fails on demand. With
//! `DOCMEND_TEST_SPECS` set, it also holds every request against GitHub's OpenAPI description.

mod git;
mod routes;
mod spec;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use aws_lc_rs::encoding::AsDer;
use aws_lc_rs::signature::KeyPair;
use axum::body::Bytes;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use base64::prelude::*;
use serde_json::{Value, json};

pub const APP_ID: &str = "77";
pub const TOKEN: &str = "workflow-token";
pub const READ_ONLY_TOKEN: &str = "fork-token";
pub const BOT: &str = "docmend[bot]";
pub const REPOSITORY: &str = "acme/shop";

/// The App's private key in PKCS#1, as GitHub gives it, and its public key.
pub static KEY: LazyLock<(String, Vec<u8>)> = LazyLock::new(|| {
    const PKCS8_HEADER: usize = 26;
    let pair = aws_lc_rs::rsa::KeyPair::generate(aws_lc_rs::rsa::KeySize::Rsa2048).unwrap();
    let encoded = BASE64_STANDARD.encode(&pair.as_der().unwrap().as_ref()[PKCS8_HEADER..]);
    let label = "RSA PRIVATE KEY";
    (format!("-----BEGIN {label}-----\n{encoded}\n-----END {label}-----\n"), pair.public_key().as_ref().to_vec())
});

pub enum Fault {
    /// The status, with `Retry-After` in seconds.
    Limit(u16, u64),
    Refuse(u16, &'static str),
    /// The request takes effect, and the answer is a 502.
    HideSuccess,
}

type Faults = Box<dyn FnMut(&Method, &str) -> Option<Fault> + Send>;

#[derive(Default)]
pub struct Pull {
    pub base: String,
    pub head: String,
    pub is_fork: bool,
    pub reviews: Vec<Value>,
    pub comments: Vec<Value>,
    pub issue_comments: Vec<Value>,
    pub check_runs: Vec<Value>,
}

pub struct State {
    git: git2::Repository,
    host: String,
    next_id: u64,
    pub pulls: HashMap<u64, Pull>,
    pub faults: Faults,
    /// Each request's method and path, with its status.
    pub log: Vec<(String, u16)>,
    pub tokens: Vec<String>,
    pub deliveries: Vec<Value>,
    pub manifest: Value,
    pub max_files: usize,
    pub omits_patches: bool,
    pub is_protected: bool,
    violations: Vec<String>,
}

pub struct FakeGithub {
    pub api: String,
    state: Arc<Mutex<State>>,
}

impl FakeGithub {
    /// With pull request 1, from the branch `topic` to `main`.
    pub fn new(repository: &Path) -> Self {
        let state = Arc::new(Mutex::new(State {
            git: git2::Repository::open(repository).unwrap(),
            host: String::new(),
            next_id: 1 << 40,
            pulls: HashMap::new(),
            faults: Box::new(|_, _| None),
            log: Vec::new(),
            tokens: Vec::new(),
            deliveries: Vec::new(),
            manifest: Value::Null,
            max_files: 3000,
            omits_patches: false,
            is_protected: false,
            violations: Vec::new(),
        }));
        let shared = Arc::clone(&state);
        let handler = move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| {
            std::future::ready(shared.lock().unwrap().handle(&method, &uri, &headers, &body))
        };
        let host = crate::support::serve(axum::Router::new().fallback(handler));
        let github = Self { api: format!("{host}/api/v3"), state };
        github.state().host = host;
        github.open(1, "main", "topic");
        github
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn open(&self, number: u64, base: &str, head: &str) {
        self.state().pulls.insert(number, Pull { base: base.to_owned(), head: head.to_owned(), ..Pull::default() });
    }

    /// The comments that start a thread.
    pub fn threads(&self, number: u64) -> Vec<Value> {
        self.state().pulls[&number]
            .comments
            .iter()
            .filter(|comment| comment["in_reply_to_id"].is_null())
            .cloned()
            .collect()
    }

    pub fn reviews(&self) -> Vec<String> {
        self.state().pulls[&1].reviews.iter().map(|review| review["body"].as_str().unwrap().to_owned()).collect()
    }

    /// Fails the first request whose method and path end as given.
    pub fn fail_once(&self, method: Method, ending: &'static str, fault: Fault) {
        let mut fault = Some(fault);
        self.state().faults =
            Box::new(move |asked, path| fault.take_if(|_| *asked == method && path.ends_with(ending)));
    }
}

impl Drop for FakeGithub {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.state().violations, [""; 0], "requests that GitHub's description does not allow");
        }
    }
}

pub fn event(action: &str, number: u64, installation: u64) -> Value {
    json!({"action": action, "pull_request": {"number": number}, "repository": {"full_name": REPOSITORY}, "installation": {"id": installation}})
}

/// The event's name and payload for a comment in a thread, or in the conversation.
pub fn comment_event(number: u64, user: &str, text: &str, thread: Option<&Value>) -> (&'static str, Value) {
    let mut payload = event("created", number, 1);
    payload["issue"] = json!({"number": number, "pull_request": {}});
    payload["comment"] = json!({"id": fastrand::u32(..), "body": text, "user": {"login": user, "type": "User"}, "in_reply_to_id": thread.map(|first| &first["id"])});
    (if thread.is_some() { "pull_request_review_comment" } else { "issue_comment" }, payload)
}

/// The file after GitHub commits a comment's suggestion; `None` if it has none.
pub fn accept_suggestion(file: &[u8], comment: &Value) -> Option<Vec<u8>> {
    let mut lines = comment["body"]
        .as_str()?
        .lines()
        .skip_while(|line| !(line.starts_with("```") && line.ends_with("`suggestion")));
    let fence = lines.next()?.trim_end_matches("suggestion");
    let last = comment["line"].as_u64()? as usize;
    let first = comment["start_line"].as_u64().map_or(last, |line| line as usize);
    let old: Vec<_> = file.split_inclusive(|&byte| byte == b'\n').collect();
    let line_break = if old[first - 1].ends_with(b"\r\n") { "\r\n" } else { "\n" };
    let new: String = lines.take_while(|line| *line != fence).flat_map(|line| [line, line_break]).collect();
    Some([old[..first - 1].concat(), new.into_bytes(), old[last..].concat()].concat())
}

fn error(status: u16, message: &str) -> Response {
    (StatusCode::from_u16(status).unwrap(), axum::Json(json!({"message": message}))).into_response()
}

impl State {
    fn handle(&mut self, method: &Method, uri: &Uri, headers: &HeaderMap, body: &[u8]) -> Response {
        let path = uri.path();
        let response = match (self.faults)(method, path) {
            Some(Fault::Limit(status, seconds)) => {
                ([("retry-after", seconds)], error(status, "You have exceeded a secondary rate limit")).into_response()
            }
            Some(Fault::Refuse(status, message)) => error(status, message),
            Some(Fault::HideSuccess) => {
                self.answer(method, uri, headers, body);
                error(502, "Server Error")
            }
            None => self.answer(method, uri, headers, body),
        };
        self.log.push((format!("{method} {path}"), response.status().as_u16()));
        response
    }

    fn answer(&mut self, method: &Method, uri: &Uri, headers: &HeaderMap, bytes: &[u8]) -> Response {
        let (path, body) = (uri.path(), serde_json::from_slice(bytes).unwrap_or_default());
        if path.ends_with("/settings/apps/new") {
            return self.create_app(uri, bytes);
        }
        self.violations.extend(spec::violations(method, path, &body));
        let bearer = headers
            .get("authorization")
            .and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "))
            .unwrap_or_default();
        let is_known = match path {
            _ if path.starts_with("/api/v3/app-manifests/") => true,
            _ if path.starts_with("/api/v3/app/") => is_app_jwt(bearer),
            _ => [TOKEN, READ_ONLY_TOKEN].contains(&bearer) || self.tokens.iter().any(|token| token == bearer),
        };
        let is_write = method != Method::GET && !body["query"].as_str().is_some_and(|query| query.starts_with("query"));
        match () {
            () if !headers.contains_key("user-agent") => error(403, "Request forbidden by administrative rules"),
            () if !is_known => error(401, "Bad credentials"),
            () if is_write && bearer == READ_ONLY_TOKEN => error(403, "Resource not accessible by integration"),
            () if body["body"].as_str().is_some_and(|text| text.chars().count() > 65_536) => {
                error(422, "Body is too long")
            }
            () => self.route(method, uri, body).unwrap_or_else(|| error(404, "Not Found")),
        }
    }
}

fn is_app_jwt(token: &str) -> bool {
    let mut rules = jsonwebtoken::Validation::new(jsonwebtoken::Algorithm::RS256);
    rules.set_issuer(&[APP_ID]);
    let now = jiff::Timestamp::now().as_second();
    let decoded = jsonwebtoken::decode::<Value>(token, &jsonwebtoken::DecodingKey::from_rsa_der(&KEY.1), &rules);
    decoded.is_ok_and(|jwt| {
        jwt.claims["iat"].as_i64().is_some_and(|time| time <= now) && jwt.claims["exp"].as_i64() <= Some(now + 600)
    })
}
