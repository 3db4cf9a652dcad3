//! Candidate texts: from the offline editor, from other comments, and from an LLM.

pub mod editor;
pub mod frame;
pub mod llm;
pub mod wording;

/// A new text for one part of a comment.
#[derive(Clone, Debug, Default)]
pub struct Candidate {
    pub text: String,
    /// The listed edits that give it; empty if none does.
    pub origins: Vec<String>,
    /// The neural editor wrote it.
    pub is_neural: bool,
    /// How many answers of an LLM, or texts given by the caller, say it.
    pub votes: usize,
}
