//! Holds back what is doubtful.

mod gate;
mod retrieval;
mod tuning;
mod word_map;

pub use gate::{Gate, SHOWN};
pub use retrieval::Retriever;
pub use tuning::{Method, Quality, Thresholds, corpus_bleu, evolve};
pub use word_map::{Scores, WordMap};
