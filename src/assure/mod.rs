//! Holds back what is doubtful.

mod retrieval;
mod tuning;
mod word_map;

pub use retrieval::Retriever;
pub use tuning::{Method, Quality, Thresholds, corpus_bleu, evolve};
pub use word_map::{Scores, WordMap};
