//! The user's own settings file.

use std::path::PathBuf;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use serde::Deserialize;

use super::{CheckOptions, LlmOptions};

#[derive(Clone, Debug, Default, Deserialize, clap::Args)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ModelOptions {
    /// A folder of trained models to use in place of the built-in ones
    #[arg(long = "models", env = "DOCMEND_MODELS", value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// An ONNX Runtime library to run the models with
    #[arg(long, env = "DOCMEND_ONNX_RUNTIME", value_name = "FILE")]
    pub onnx_runtime: Option<PathBuf>,
    /// A folder with a sentence encoder's model.onnx and tokenizer.json, to find examples with
    #[arg(long, env = "DOCMEND_ENCODER", value_name = "DIR")]
    pub encoder: Option<PathBuf>,
    /// More examples for the LLM, in the form that `suggest` reads, with `new_comment`
    #[arg(long, env = "DOCMEND_EXAMPLES", value_name = "FILE")]
    pub examples: Option<PathBuf>,
}

impl ModelOptions {
    pub(super) fn or(self, other: Self) -> Self {
        Self {
            folder: self.folder.or(other.folder),
            onnx_runtime: self.onnx_runtime.or(other.onnx_runtime),
            encoder: self.encoder.or(other.encoder),
            examples: self.examples.or(other.examples),
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct UserFile {
    pub checks: CheckOptions,
    pub llm: LlmOptions,
    pub models: ModelOptions,
}

pub fn user_file_path() -> Option<PathBuf> {
    let usual = || Some(etcetera::choose_base_strategy().ok()?.config_dir().join("docmend").join("config.toml"));
    std::env::var_os("DOCMEND_CONFIG").map(PathBuf::from).or_else(usual)
}

pub fn cache_dir() -> Option<PathBuf> {
    let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("docmend"));
    std::env::var_os("DOCMEND_CACHE").map(PathBuf::from).or_else(usual)
}

impl UserFile {
    pub fn load() -> Result<Self> {
        let Some(path) = user_file_path() else { return Ok(Self::default()) };
        let Some(bytes) = crate::storage::read_if_present(&path)? else { return Ok(Self::default()) };
        let parsed = toml::from_str(&String::from_utf8_lossy(&bytes));
        let mut file: Self = parsed.with_context(|| format!("{} is not valid", path.display()))?;
        // A path must never be found relative to whichever repository docmend runs in.
        let ModelOptions { folder, onnx_runtime, encoder, examples } = &mut file.models;
        for named in [folder, onnx_runtime, encoder, examples].into_iter().flatten().chain(&mut file.llm.repositories) {
            *named = match (named.strip_prefix("~"), std::env::home_dir()) {
                (Ok(rest), Some(home)) => home.join(rest),
                _ => path.with_file_name("").join(&named),
            };
        }
        Ok(file)
    }
}
