//! The App's secrets: from variables, or from the file that `serve --setup` wrote.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::storage;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Credentials {
    format: u32,
    pub app_id: u64,
    pub private_key: String,
    pub webhook_secret: String,
}

impl Credentials {
    pub fn new(app_id: u64, private_key: String, webhook_secret: String) -> Self {
        Self { format: FORMAT, app_id, private_key, webhook_secret }
    }

    /// A variable goes before the file.
    pub fn load(file: &Path) -> Result<Self> {
        let stored: Option<Self> = storage::read_versioned(file, FORMAT)?;
        let find = |variable: &str, field: fn(&Self) -> String, what: &str| {
            let value = std::env::var(variable).ok().filter(|value| !value.is_empty()).or(stored.as_ref().map(field));
            value.filter(|value| !value.trim().is_empty()).with_context(|| {
                format!("there is no {what}; set {variable}, or run `docmend serve --setup` to make {}", file.display())
            })
        };
        let webhook_secret = find("DOCMEND_WEBHOOK_SECRET", |stored| stored.webhook_secret.clone(), "webhook secret")?;
        let app_id = find("DOCMEND_APP_ID", |stored| stored.app_id.to_string(), "App id")?
            .parse()
            .context("DOCMEND_APP_ID must be a number")?;
        Ok(Self::new(
            app_id,
            find("DOCMEND_PRIVATE_KEY", |stored| stored.private_key.clone(), "private key")?,
            webhook_secret,
        ))
    }

    /// Only its owner can read the file.
    pub fn save(&self, file: &Path) -> Result<()> {
        storage::write_atomically(file, &serde_json::to_vec_pretty(self)?, storage::permissions(0o600))
    }
}
