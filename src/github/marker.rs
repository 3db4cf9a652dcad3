//! What docmend has said, kept in a hidden line of its own comments, so that a rerun needs no database.
//!
//! The marker counts only as a comment's very first line. Source text is quoted further down, so it cannot forge one.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::finding::Finding;
use crate::rule::Rule;
use crate::text::{self, Splice};

const OPEN: &str = "<!-- docmend:v1 ";
const CLOSE: &str = " -->\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Open,
    Closed,
    Ignored,
}

/// One finding as it was shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// The fingerprint of each reason.
    pub ids: Vec<String>,
    pub state: State,
    pub path: String,
    pub method: String,
    /// A digest of the comment that the repair is for.
    pub comment: String,
    /// A hash of the code that it is for.
    pub code: u64,
    /// A digest of the reasons' wording, which changes when the code calls for another repair.
    pub reasons: String,
    /// The bytes of that comment from one offset to another become the text.
    pub repair: Option<(usize, usize, String)>,
}

pub fn digest(comment: &str) -> String {
    hex::encode(&Sha256::digest(comment)[..12])
}

impl Entry {
    pub fn new(finding: &Finding) -> Self {
        let repair = |new: &str| {
            let old = &finding.comment;
            let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| {
                pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum::<usize>()
            };
            let start = shared(&mut old.chars().zip(new.chars()));
            let end = shared(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
            (start, old.len() - end, new[start..new.len() - end].to_owned())
        };
        Self {
            ids: finding.reasons.iter().map(|reason| finding.fingerprint(reason)).collect(),
            state: State::Open,
            path: finding.path.clone(),
            method: finding.method.clone(),
            comment: digest(&finding.comment),
            code: finding.code,
            reasons: digest(
                &finding
                    .reasons
                    .iter()
                    .filter(|reason| reason.rule != Rule::LlmDoubt)
                    .map(|reason| &*reason.message)
                    .collect::<String>(),
            ),
            repair: finding.suggestion.as_ref().map(|suggestion| repair(&suggestion.text)),
        }
    }

    /// Whether what was shown for this entry still holds for the other.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.ids, &self.comment, &self.reasons) == (&other.ids, &other.comment, &other.reasons)
    }

    /// The text that was shown, if `comment` is still the one that it was shown for.
    pub fn repaired(&self, comment: &str) -> Option<String> {
        let (start, end, new) = self.repair.as_ref().filter(|_| digest(comment) == self.comment)?;
        comment.get(*start..*end).map(|_| text::splice(comment, [&Splice::new(*start..*end, new)]))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marker {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entries: Vec<Entry>,
    /// The command that this comment answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<String>,
}

impl Marker {
    pub fn of(entries: Vec<Entry>) -> Self {
        Self { entries, answers: None }
    }

    /// The marker, and the visible text after it.
    pub fn read(body: &str) -> Option<(Self, &str)> {
        let (encoded, visible) = body.strip_prefix(OPEN)?.split_once(CLOSE.trim_end())?;
        Some((serde_json::from_slice(&BASE64_STANDARD.decode(encoded).ok()?).ok()?, visible.trim_start()))
    }

    pub fn before(&self, visible: &str) -> String {
        format!("{OPEN}{}{CLOSE}{visible}", BASE64_STANDARD.encode(serde_json::to_vec(self).unwrap_or_default()))
    }
}
