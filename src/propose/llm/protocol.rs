//! The requests and replies of OpenAI's chat API, its Azure form, and Anthropic's messages API.

use reqwest::blocking::{Client, RequestBuilder};
use serde_json::{Value, json};

use super::prompt::Prompt;
use crate::settings::{Api, LlmSettings};

const TEMPERATURE: f64 = 0.2;
pub const ANSWER_TOKENS: usize = 300;
/// For models whose reasoning counts against the limit.
const REASONING_TOKENS: usize = 4000;

/// The parameters that the server has refused.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Refused {
    temperature: bool,
    max_tokens: bool,
    /// It takes the usual limit, but uses it up before the answer.
    short_limit: bool,
}

impl Refused {
    /// Adds the parameter that an error names.
    pub fn after(self, error: &str) -> Self {
        let names_limit =
            error.contains("max_tokens") && (error.contains("max_completion_tokens") || error.contains("nsupported"));
        Self {
            temperature: self.temperature || error.contains("temperature"),
            max_tokens: self.max_tokens || names_limit,
            ..self
        }
    }

    pub fn with_longer_limit(self) -> Option<Self> {
        (!self.max_tokens && !self.short_limit).then_some(Self { short_limit: true, ..self })
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            temperature: self.temperature || other.temperature,
            max_tokens: self.max_tokens || other.max_tokens,
            short_limit: self.short_limit || other.short_limit,
        }
    }
}

pub fn request(client: &Client, settings: &LlmSettings, prompt: &Prompt, refused: Refused) -> RequestBuilder {
    let user = json!({"role": "user", "content": prompt.user});
    let (mut body, endpoint) = match settings.api {
        Api::Anthropic => (json!({"system": prompt.system, "messages": [user]}), "/messages"),
        _ => (json!({"messages": [{"role": "system", "content": prompt.system}, user]}), "/chat/completions"),
    };
    body["model"] = settings.model.as_str().into();
    match refused.max_tokens && settings.api != Api::Anthropic {
        true => body["max_completion_tokens"] = REASONING_TOKENS.into(),
        false if refused.short_limit => body["max_tokens"] = REASONING_TOKENS.into(),
        false => body["max_tokens"] = ANSWER_TOKENS.into(),
    }
    if !refused.temperature {
        body["temperature"] = TEMPERATURE.into();
    }
    let mut url = settings.url.clone();
    let base = match url.path().trim_end_matches('/').trim_end_matches(endpoint) {
        "" if settings.api == Api::Azure => "/openai/v1",
        "" => "/v1",
        base => base,
    };
    url.set_path(&format!("{base}{endpoint}"));

    let request = client.post(url).json(&body);
    let request =
        if settings.api == Api::Anthropic { request.header("anthropic-version", "2023-06-01") } else { request };
    match (&settings.key, settings.api) {
        (None, _) => request,
        (Some(key), Api::Openai) => request.bearer_auth(key),
        (Some(key), Api::Azure) => request.header("api-key", key),
        (Some(key), Api::Anthropic) => request.header("x-api-key", key),
    }
}

pub struct Reply {
    /// Of an answer that was cut off, only as much as is complete.
    pub text: String,
    /// The limit of tokens left no answer.
    pub needs_room: bool,
    /// Tokens in and out.
    pub tokens: [u64; 2],
}

pub fn reply(api: Api, body: &Value) -> Option<Reply> {
    let (content, stop, usage) = match api {
        Api::Anthropic => (body.get("content")?, &body["stop_reason"], ["input_tokens", "output_tokens"]),
        _ => {
            let choice = body["choices"].get(0)?;
            (&choice["message"]["content"], &choice["finish_reason"], ["prompt_tokens", "completion_tokens"])
        }
    };
    let blocks = content.as_array().into_iter().flatten().filter(|block| block["type"] == "text");
    let mut text: String =
        content.as_str().into_iter().chain(blocks.filter_map(|block| block["text"].as_str())).collect();
    if ["length", "content_filter", "max_tokens", "refusal", "model_context_window_exceeded"]
        .iter()
        .any(|cut| stop == cut)
    {
        text.truncate(text.find(super::answer::CLOSE).map_or(0, |at| at + super::answer::CLOSE.len()));
    }
    let needs_room = text.is_empty() && (stop == "length" || stop == "max_tokens");
    Some(Reply { text, needs_room, tokens: usage.map(|field| body["usage"][field].as_u64().unwrap_or(0)) })
}

/// The server's own words for an error.
pub fn error_message(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let message = [&json["error"]["message"], &json["error"], &json["message"]].into_iter().find_map(Value::as_str);
    message.unwrap_or(body).to_owned()
}
