//! Holds back what is doubtful.

mod gate;
mod retrieval;
mod word_map;

pub use gate::{Gate, SHOWN};
pub use retrieval::Retriever;
pub use word_map::{Scores, WordMap};

/// For an update, the code's words are the most telling ones that changed.
pub const MAX_CHANGED_WORDS: usize = 12;
/// QAcom's α for updates.
pub const UPDATE_IGNORE_RATE: f32 = 0.8;
