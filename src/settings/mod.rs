//! Settings from flags, `DOCMEND_*` variables, the repository's `.docmend.toml` and the user's file, in that order.
//!
//! A repository decides what is checked. Where code may go, and which files are loaded, only the user decides.

mod checks;
mod llm;
mod user;

use std::path::Path;

use anyhow::{Context, Result, bail};
pub use checks::{CheckOptions, Checks, Sensitivity};
pub use llm::{Api, LlmOptions, LlmSettings};
pub use user::{ModelOptions, UserFile, cache_dir, user_file_path};

pub const REPOSITORY_FILE: &str = ".docmend.toml";

// What flags and variables can set.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Overrides {
    #[command(flatten, next_help_heading = "What to check")]
    pub checks: CheckOptions,
    #[command(flatten, next_help_heading = "LLM")]
    pub llm: LlmOptions,
    #[command(flatten, next_help_heading = "Models")]
    pub models: ModelOptions,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub checks: Checks,
    pub llm: Option<LlmSettings>,
    pub models: ModelOptions,
}

impl Settings {
    /// With the `.docmend.toml` in the folder `root`, if there is one.
    pub fn load(overrides: &Overrides, root: &Path) -> Result<Self> {
        let file = crate::storage::read_if_present(&root.join(REPOSITORY_FILE))?;
        Self::resolve(overrides, file.as_deref(), Some(root))
    }

    /// `root` is the repository's folder, where it has one on this machine.
    pub fn resolve(overrides: &Overrides, repository_file: Option<&[u8]>, root: Option<&Path>) -> Result<Self> {
        let user = UserFile::load()?;
        let repository = repository_file.map(parse_repository_file).transpose();
        let repository = repository.with_context(|| format!("{REPOSITORY_FILE} is not valid"))?.unwrap_or_default();
        let models = overrides.models.clone().or(user.models);
        if let Some(folder) = models.folder.as_ref().filter(|folder| !folder.is_dir()) {
            bail!("the folder of models, {}, does not exist", folder.display());
        }
        Ok(Self {
            checks: overrides.checks.clone().or(repository).or(user.checks).resolve()?,
            llm: overrides.llm.clone().resolve(user.llm, root)?,
            models,
        })
    }
}

fn parse_repository_file(bytes: &[u8]) -> Result<CheckOptions> {
    let text = String::from_utf8_lossy(bytes);
    let table: toml::Table = text.parse()?;
    if let Some(key) = ["llm", "models"].iter().find(|&&key| table.contains_key(key)) {
        bail!("a repository cannot set `{key}`; that belongs in your own settings file");
    }
    let options: CheckOptions = toml::from_str(&text)?;
    options.clone().resolve()?;
    Ok(options)
}
