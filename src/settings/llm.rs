//! Which LLM to ask, if any.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use url::{Host, Url};

const KEY_VARIABLE: &str = "DOCMEND_LLM_KEY";
/// Ollama's default, and so the least that a server is likely to have.
const DEFAULT_CONTEXT: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    Openai,
    Azure,
    Anthropic,
}

#[derive(Clone, Debug, Default, Deserialize, clap::Args)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct LlmOptions {
    /// The API's base, such as http://localhost:11434/v1; the key is read from DOCMEND_LLM_KEY
    #[arg(long = "llm-url", env = "DOCMEND_LLM_URL", hide_env_values = true)]
    pub url: Option<String>,
    /// The model's name
    #[arg(long = "llm-model", env = "DOCMEND_LLM_MODEL")]
    pub model: Option<String>,
    /// The protocol [default: by the URL]
    #[arg(long = "llm-api", env = "DOCMEND_LLM_API")]
    pub api: Option<Api>,
    /// The most seconds that a run waits for the LLM [default: 10 for check, fix and compare; 120 for a review]
    #[arg(long = "llm-seconds", env = "DOCMEND_LLM_SECONDS")]
    pub seconds: Option<f64>,
    /// The most requests that a run sends [default: 60 for check, fix and compare; 200 for a review]
    #[arg(long = "llm-requests", env = "DOCMEND_LLM_REQUESTS")]
    pub requests: Option<usize>,
    /// The model's context window in tokens [default: 4096]
    #[arg(long = "llm-context", env = "DOCMEND_LLM_CONTEXT", value_name = "TOKENS")]
    pub context: Option<usize>,
    /// Ask no LLM, whatever the settings say
    #[arg(long, env = "DOCMEND_OFFLINE", value_parser = clap::builder::BoolishValueParser::new())]
    #[serde(skip)]
    pub offline: bool,
    /// The variable that holds the key.
    #[arg(skip)]
    pub key_variable: Option<String>,
    /// The folders whose repositories may be sent to an LLM that is not on this machine.
    #[arg(skip)]
    #[serde(default)]
    pub repositories: Vec<PathBuf>,
}

#[derive(Clone)]
pub struct LlmSettings {
    pub url: Url,
    pub model: String,
    pub api: Api,
    pub key: Option<String>,
    pub key_variable: String,
    pub time: Option<Duration>,
    pub requests: Option<usize>,
    pub context: usize,
    /// Where answers are kept.
    pub cache: Option<PathBuf>,
}

impl LlmSettings {
    pub fn is_local(&self) -> bool {
        match self.url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        }
    }
}

impl fmt::Debug for LlmSettings {
    /// Without the key.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} at {}", self.model, self.url.host_str().unwrap_or_default())
    }
}

impl LlmOptions {
    /// `self` comes from flags and variables. `root` is the folder whose code would be sent.
    pub(super) fn resolve(self, file: Self, root: Option<&Path>) -> Result<Option<LlmSettings>> {
        let given_url = self.url.filter(|url| !url.is_empty());
        let needs_consent = given_url.is_none();
        // The file's key and protocol belong to the file's endpoint, and go to no other.
        let file = if needs_consent { file } else { Self { key_variable: None, api: None, ..file } };
        let Some(url) = given_url.or(file.url).filter(|_| !self.offline) else { return Ok(None) };
        let url = Url::parse(&url).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let url = url.context("the LLM's URL must start with http:// or https://")?;
        let by_host = match url.host_str().unwrap_or_default() {
            "api.anthropic.com" => Api::Anthropic,
            host if host.ends_with(".azure.com") => Api::Azure,
            _ => Api::Openai,
        };
        let time = self.seconds.or(file.seconds).map(Duration::try_from_secs_f64).transpose();
        let key_variable = file.key_variable.unwrap_or(KEY_VARIABLE.to_owned());
        let settings = LlmSettings {
            model: self.model.or(file.model).unwrap_or_default(),
            api: self.api.or(file.api).unwrap_or(by_host),
            key: std::env::var(&key_variable).ok().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty()),
            key_variable,
            time: time.context("the LLM's seconds must be a number, 0 or more")?,
            requests: self.requests.or(file.requests),
            context: self.context.or(file.context).unwrap_or(DEFAULT_CONTEXT),
            cache: super::cache_dir().map(|folder| folder.join("answers-v1")),
            url,
        };
        ensure!(
            !settings.model.is_empty(),
            "the LLM has a URL but no model; set DOCMEND_LLM_MODEL, or `model` under `[llm]`"
        );
        let root = root.and_then(|root| root.canonicalize().ok());
        let contains_root = |folder: &PathBuf| {
            folder.canonicalize().is_ok_and(|folder| root.as_ref().is_some_and(|root| root.starts_with(folder)))
        };
        Ok((!needs_consent || settings.is_local() || file.repositories.iter().any(contains_root)).then_some(settings))
    }
}
