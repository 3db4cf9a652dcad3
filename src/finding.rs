//! What docmend found, and how to mend it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::git::{ChangedFile, Origin};
use crate::java::{JavaFile, Member};
use crate::javadoc::{Edit, Style};
use crate::rule::Rule;
use crate::{text, words};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reason {
    pub rule: Rule,
    #[serde(serialize_with = "readable")]
    pub message: String,
    pub certain: bool,
    /// Whether the finding's `fix` and its `suggestion` settle this reason.
    #[serde(skip)]
    pub settled_by: [bool; 2],
    /// Its share of the suggestion.
    #[serde(skip)]
    pub edits: Vec<Edit>,
}

/// A new text for a comment.
#[derive(Clone, Debug)]
pub struct Repair {
    /// The whole comment; empty where it is to go.
    pub text: String,
    /// The edits that give it, where it came from edits to a doc comment.
    pub edits: Vec<Edit>,
}

/// All that is wrong with one comment.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub path: String,
    pub line: usize,
    pub end_line: usize,
    #[serde(serialize_with = "readable")]
    pub method: String,
    pub certain: bool,
    pub confidence: f32,
    /// The certain ones first.
    pub reasons: Vec<Reason>,
    #[serde(serialize_with = "readable")]
    pub comment: String,
    /// What `fix --all` writes.
    #[serde(serialize_with = "repair_text")]
    pub suggestion: Option<Repair>,
    /// What a plain `fix` writes.
    #[serde(serialize_with = "repair_text")]
    pub fix: Option<Repair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// Where the comment is in the file's text.
    #[serde(skip)]
    pub range: Range<usize>,
    /// The lines that are at fault, counted from the comment's first.
    #[serde(skip)]
    pub focus: Vec<usize>,
    /// An index into the file's declarations.
    #[serde(skip)]
    pub member: usize,
    /// Tells whether that declaration is still the one that the repair was written for.
    #[serde(skip)]
    pub code: u64,
}

impl Finding {
    /// The comment itself where there is no suggestion.
    pub fn suggested_text(&self) -> &str {
        self.suggestion.as_ref().map_or(&self.comment, |repair| &repair.text)
    }

    /// Whether the suggestion does more than a plain `fix`.
    pub fn needs_judgement(&self) -> bool {
        self.suggestion.as_ref().is_some_and(|all| self.fix.as_ref().is_none_or(|safe| safe.text != all.text))
    }

    /// Leaves out some reasons, and their share of the suggestion. Returns whether any is left.
    pub fn drop_reasons(&mut self, file: &JavaFile, is_dropped: impl Fn(&str) -> bool) -> bool {
        let kept = self.reasons.iter().filter(|reason| !is_dropped(&self.fingerprint(reason))).cloned().collect_vec();
        if kept.len() < self.reasons.len() {
            let edits = kept.iter().flat_map(|reason| reason.edits.clone()).collect_vec();
            let comment = Member { file, index: self.member }.comment().filter(|_| !edits.is_empty());
            let text = comment.map(|comment| comment.edited(&edits, &Style::of(&file.text)));
            (self.suggestion, self.fix) = (text.map(|text| Repair { text, edits }), None);
            (self.certain, self.reasons) = (kept.iter().any(|reason| reason.certain), kept);
        }
        !self.reasons.is_empty()
    }

    /// The same for the same fault wherever its lines move, and however its repair is worded.
    pub fn fingerprint(&self, reason: &Reason) -> String {
        // A body may have several comments with the same fault.
        let which = if reason.rule == Rule::InlineName { self.comment.trim() } else { "" };
        digest(&format!("{}\0{}\0{}\0{}\0{which}", self.path, self.method, reason.rule, reason.subject()))
    }

    /// The same for an audit's fault when its file moves or its method is renamed.
    pub fn cause(&self, reason: &Reason) -> String {
        let (commit, words) = (self.origin.as_ref().map_or("", |origin| &origin.commit), words::split(&self.comment));
        digest(&format!("{commit}\0{}\0{}\0{}", reason.rule, reason.subject(), words.join(" ")))
    }
}

impl Reason {
    /// A message's first code span is what it is about; an LLM's wording varies.
    fn subject(&self) -> &str {
        self.message.split('`').nth(1).filter(|_| self.rule != Rule::LlmDoubt).unwrap_or_default()
    }
}

fn digest(identity: &str) -> String {
    use sha2::{Digest, Sha256};
    hex::encode(&Sha256::digest(identity)[..8])
}

fn readable<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&text::readable(text))
}

fn repair_text<S: Serializer>(repair: &Option<Repair>, serializer: S) -> Result<S::Ok, S::Error> {
    repair.as_ref().map(|repair| text::readable(&repair.text)).serialize(serializer)
}

/// A file with findings, in the order of their comments.
pub struct FileReport {
    pub source: ChangedFile,
    pub file: JavaFile,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    pub path: String,
    pub reason: String,
}

#[derive(Default)]
pub struct Report {
    pub files: Vec<FileReport>,
    pub skipped: Vec<Skipped>,
    /// How many files were read.
    pub checked: usize,
    /// Lines about the run itself, such as the LLM's use.
    pub notes: Vec<String>,
}

impl Report {
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.files.iter().flat_map(|file| &file.findings)
    }

    /// Each finding with its file.
    pub fn located(&self) -> impl Iterator<Item = (&FileReport, &Finding)> {
        self.files.iter().flat_map(|file| file.findings.iter().map(move |finding| (file, finding)))
    }

    pub fn blocks(&self, is_strict: bool) -> bool {
        self.findings().any(|finding| finding.certain || is_strict)
    }
}

/// A path as reports give it, with forward slashes on every platform.
pub fn display_path(path: &Path) -> String {
    path.components().collect::<PathBuf>().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
