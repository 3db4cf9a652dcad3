//! An LLM server that answers from a script.

use std::sync::{Arc, Mutex};

use axum::Json;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

pub struct Asked {
    pub uri: String,
    pub headers: HeaderMap,
    pub body: Value,
}

impl Asked {
    pub fn prompt(&self) -> &str {
        self.body["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
    }
}

pub struct FakeLlm {
    pub url: String,
    pub asked: Arc<Mutex<Vec<Asked>>>,
}

impl FakeLlm {
    /// The script gets each request and the number of earlier ones. `None` never answers.
    pub fn scripted(script: impl Fn(&Asked, usize) -> Option<Response> + Send + Sync + 'static) -> Self {
        let (asked, script) = (Arc::new(Mutex::new(Vec::new())), Arc::new(script));
        let log = Arc::clone(&asked);
        let handler = move |uri: Uri, headers: HeaderMap, Json(body): Json<Value>| {
            let request = Asked { uri: uri.to_string(), headers, body };
            let response = script(&request, log.lock().unwrap().len());
            log.lock().unwrap().push(request);
            async move { if let Some(response) = response { response } else { std::future::pending().await } }
        };
        Self { url: super::serve(axum::Router::new().fallback(handler)), asked }
    }

    pub fn saying(text: &'static str) -> Self {
        Self::scripted(move |_, _| chat(text, "stop"))
    }

    /// It finds that the method of `before` now lowers the limit.
    pub fn doubting() -> Self {
        Self::scripted(|asked, _| match asked.prompt().contains("Which parts") {
            true => chat("<answer>1: it lowers the limit</answer>", "stop"),
            false => chat("<answer>Lowers the limit.</answer>", "stop"),
        })
    }

    pub fn env(&self) -> [(String, String); 2] {
        [
            ("DOCMEND_LLM_URL".to_owned(), format!("{}/v1", self.url)),
            ("DOCMEND_LLM_MODEL".to_owned(), "test".to_owned()),
        ]
    }

    pub fn count(&self) -> usize {
        self.asked.lock().unwrap().len()
    }
}

pub fn chat(text: &str, finish_reason: &str) -> Option<Response> {
    let choice = json!({"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason});
    Some(Json(json!({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})).into_response())
}

pub fn failure(status: u16, header: (&'static str, &str), message: &str) -> Option<Response> {
    let body = Json(json!({"error": {"message": message}}));
    Some((StatusCode::from_u16(status).unwrap(), [(header.0, header.1.to_owned())], body).into_response())
}

/// A change whose repair needs understanding, and the repair.
pub const OLD: &str = "class Pool {\n    /** @return true if a connection was free */\n    boolean take() { return idle.poll() != null; }\n}\n";
pub const NEW: &str = "class Pool {\n    /** @return true if a connection was free */\n    Lease take() { return lease(idle.poll()); }\n}\n";
pub const ANSWER: &str = "<answer>@return the lease of a connection that was free</answer>";
pub const REPAIR: &str = "/** @return the lease of a connection that was free */";
