//! Answers by the content of their question, so that `fix` writes the text that `check` showed.

use std::path::PathBuf;

use sha2::{Digest, Sha256};

use super::prompt::Prompt;
use crate::settings::LlmSettings;
use crate::storage;

/// The place of one answer. Each is a file of its own, so runs at the same time need no lock.
pub struct Entry(Option<PathBuf>);

impl Entry {
    pub fn new(settings: &LlmSettings, prompt: &Prompt) -> Self {
        let question = [settings.url.as_str(), &settings.model, prompt.system, &prompt.user].join("\0");
        Self(settings.cache.as_ref().map(|folder| folder.join(hex::encode(Sha256::digest(question)))))
    }

    pub fn read(&self) -> Option<String> {
        std::fs::read_to_string(self.0.as_ref()?).ok()
    }

    pub fn write(&self, answer: &str) {
        if let Some(path) = &self.0 {
            // A cache that cannot be written only costs a request next time.
            let _ = storage::write_atomically(path, answer.as_bytes(), None);
        }
    }
}
