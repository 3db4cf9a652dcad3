//! One part of a comment with the change to its method, outside any repository.

use serde::{Deserialize, Deserializer, Serialize};

/// What `suggest` reads. Examples and training data have this form too.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(expecting = "an object with old_code, new_code and old_comment")]
pub struct Request {
    #[serde(default)]
    pub id: serde_json::Value,
    pub old_code: String,
    pub new_code: String,
    pub old_comment: String,
    /// What the developer wrote, where that is known. It never reaches the editor or the ranker.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub new_comment: Option<String>,
    /// More texts to rank beside docmend's own.
    #[serde(default, deserialize_with = "null_as_empty", skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<String>,
}

fn null_as_empty<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<String>, D::Error> {
    Option::deserialize(list).map(Option::unwrap_or_default)
}

impl Request {
    /// Whether the text has the developer's words, apart from case and punctuation.
    pub fn is_answer(&self, text: &str) -> bool {
        self.new_comment.as_ref().is_some_and(|answer| crate::words::split(answer) == crate::words::split(text))
    }
}
