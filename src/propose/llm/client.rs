//! Sends one prompt: from the cache, or with retries that respect the server and the budget.

use std::io::Read;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;
use reqwest::StatusCode;
use reqwest::header::HeaderMap;

use super::budget::Budget;
use super::cache::Entry;
use super::prompt::{LEAST_ROOM, Prompt};
use super::protocol::{self, Refused, Reply};
use crate::settings::LlmSettings;

const RETRIES: u32 = 2;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const MAX_REPLY_BYTES: u64 = 1 << 20;
/// Code runs at about three characters a token.
const CHARACTERS_A_TOKEN: usize = 3;

pub struct Client {
    settings: LlmSettings,
    pub budget: Budget,
    http: OnceLock<reqwest::Result<reqwest::blocking::Client>>,
    refused: Mutex<Refused>,
}

enum Failure {
    /// Worth another try, after the pause that the server asks for.
    Passing(String, Option<Duration>),
    /// The server refused a parameter, which the next try leaves out.
    Adjusted,
    /// This prompt will never work, as when it is too long; others may.
    Prompt(String),
    Final(String),
}

impl Client {
    pub fn new(settings: LlmSettings) -> Self {
        Self {
            budget: Budget::new(settings.time, settings.requests),
            settings,
            http: OnceLock::new(),
            refused: Mutex::default(),
        }
    }

    /// The characters that a prompt may have. Some servers cut a longer one without a word.
    pub fn prompt_room(&self) -> usize {
        self.settings.context.saturating_sub(protocol::ANSWER_TOKENS) * CHARACTERS_A_TOKEN
    }

    pub fn ask(&self, prompt: &Prompt) -> Option<String> {
        if self.prompt_room() < LEAST_ROOM {
            self.budget.fail(format!("a context of {} tokens has no room for the code", self.settings.context), true);
            return None;
        }
        let entry = Entry::new(&self.settings, prompt);
        // An empty answer may be a passing fault, so it is asked for again.
        let cached = entry.read().filter(|answer| !answer.trim().is_empty());
        cached.or_else(|| self.ask_server(prompt).inspect(|answer| entry.write(answer)))
    }

    pub fn probe(&self, prompt: &Prompt) -> Result<()> {
        let answer = self.ask_server(prompt).ok_or_else(|| anyhow!(self.budget.problem().unwrap_or_default()))?;
        ensure!(!answer.trim().is_empty(), "its answer is empty or cut off");
        Ok(())
    }

    fn refused(&self) -> MutexGuard<'_, Refused> {
        self.refused.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn learn(&self, refused: Refused) {
        let mut known = self.refused();
        *known = known.and(refused);
    }

    fn ask_server(&self, prompt: &Prompt) -> Option<String> {
        // A longer limit is this prompt's own until it has helped, since a small context window refuses it.
        let (mut retries, mut longer) = (0, None);
        loop {
            let refused = self.refused().and(longer.unwrap_or_default());
            let (problem, is_final) = match self.send(prompt, refused, self.budget.take()?) {
                Ok(reply) => {
                    self.budget.succeed(reply.tokens);
                    if reply.needs_room
                        && let Some(more) = refused.with_longer_limit()
                    {
                        longer = Some(more);
                        continue;
                    } else if !reply.text.is_empty() {
                        self.learn(refused);
                    }
                    return Some(reply.text);
                }
                Err(Failure::Adjusted) => continue,
                Err(Failure::Passing(problem, pause)) => {
                    let pause = pause.unwrap_or(FIRST_PAUSE * 2u32.pow(retries));
                    let is_in_time = pause < self.budget.time_left();
                    if retries < RETRIES && is_in_time {
                        retries += 1;
                        std::thread::sleep(pause);
                        continue;
                    }
                    (problem, !is_in_time)
                }
                // The same question with fewer examples is being asked too.
                Err(Failure::Prompt(_)) if prompt.has_examples => return None,
                Err(Failure::Prompt(problem)) => (problem, false),
                Err(Failure::Final(problem)) => (problem, true),
            };
            // A server may quote the key in its complaint.
            let problem = self.settings.key.iter().fold(problem, |problem, key| problem.replace(key, "***"));
            self.budget.fail(problem.split_whitespace().join(" ").chars().take(240).collect(), is_final);
            return None;
        }
    }

    fn send(&self, prompt: &Prompt, refused: Refused, timeout: Duration) -> Result<Reply, Failure> {
        let http = self.http.get_or_init(|| {
            // A redirect would carry the code, and a key in a custom header, to a host that the user never named.
            let builder = reqwest::blocking::Client::builder().redirect(reqwest::redirect::Policy::none());
            if self.settings.is_local() { builder.no_proxy() } else { builder }.build()
        });
        let http = http.as_ref().map_err(|error| Failure::Final(error.to_string()))?;
        let response =
            protocol::request(http, &self.settings, prompt, refused).timeout(timeout).send().map_err(|error| {
                match error {
                    _ if error.is_timeout() => Failure::Final(self.budget.too_slow()),
                    _ if error.is_connect() => Failure::Final(format!(
                        "cannot connect to {}",
                        self.settings.url.origin().ascii_serialization()
                    )),
                    _ => Failure::Passing(error.without_url().to_string(), None),
                }
            })?;
        let (status, pause) = (response.status(), retry_after(response.headers()));
        let should_retry = response.headers().get("x-should-retry").map(|value| value == "true");
        let mut body = String::new();
        response
            .take(MAX_REPLY_BYTES)
            .read_to_string(&mut body)
            .map_err(|_| Failure::Passing("its answer broke off".into(), None))?;
        if status.is_success() {
            let json: serde_json::Value = serde_json::from_str(&body).unwrap_or_default();
            return protocol::reply(self.settings.api, &json).ok_or_else(|| match json.get("error") {
                Some(_) => Failure::Final(format!("it answered: {}", protocol::error_message(&body))),
                None => Failure::Final("its answer is no chat reply; check the URL".into()),
            });
        }
        let problem = format!("it answered {}: {}", status.as_u16(), protocol::error_message(&body));
        let is_passing = matches!(status.as_u16(), 408 | 409 | 429 | 500..) && !body.contains("insufficient_quota");
        Err(match status {
            _ if should_retry.unwrap_or(is_passing) => Failure::Passing(problem, pause),
            StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY if refused.after(&body) != refused => {
                self.learn(refused.after(&body));
                Failure::Adjusted
            }
            StatusCode::BAD_REQUEST | StatusCode::PAYLOAD_TOO_LARGE | StatusCode::UNPROCESSABLE_ENTITY => {
                Failure::Prompt(problem)
            }
            _ => Failure::Final(problem),
        })
    }
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let seconds = |name, unit: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok();
    let date = || httpdate::parse_http_date(header("retry-after")?).ok()?.duration_since(SystemTime::now()).ok();
    seconds("retry-after-ms", 0.001).or_else(|| seconds("retry-after", 1.0)).or_else(date)
}
