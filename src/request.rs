//! One part of a comment with the change to its method, outside any repository.

use serde::{Deserialize, Serialize};

use crate::java::{CodeChange, CodeToken, JavaFile, Pair, Role};
use crate::javadoc::Part;
use crate::rank::features::Subject;

/// What `suggest` reads. Examples and training data have this form too.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<String>,
}

impl Request {
    pub fn with_subject<T>(&self, task: impl FnOnce(&Subject) -> T) -> T {
        let [old, new] = [&self.old_code, &self.new_code].map(|code| JavaFile::parse_member(code));
        let change = CodeChange::new(Pair { old: old.sole_member(), new: new.sole_member() });
        task(&Subject::new(&change, &Part::alone(&self.old_comment)))
    }

    /// Whether the text has the developer's words, apart from case and punctuation.
    pub fn is_answer(&self, text: &str) -> bool {
        self.new_comment.as_ref().is_some_and(|answer| crate::words::split(answer) == crate::words::split(text))
    }

    /// Whether the code change touches what the part is about: its parameter, the result, or for a summary either.
    ///
    /// JITDATA selects its samples in this way, so figures on this subset are comparable with those on JITDATA.
    pub fn is_on_topic(&self) -> bool {
        self.with_subject(|subject| {
            let (change, part) = (subject.change, subject.prose.part);
            let is_returned = |token: &CodeToken| token.role == Role::Returned;
            let result = change.result_change().is_some() || change.deleted().chain(change.inserted()).any(is_returned);
            match part.category() {
                "param" => change.changed_parameters().any(|(old, _)| part.argument() == Some(&old.name)),
                "return" => result,
                "summary" => result || change.changed_parameters().next().is_some(),
                _ => false,
            }
        })
    }
}
