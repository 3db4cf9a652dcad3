//! What running any network takes: its input, its engine, and the parts of a pretrained one.

mod pretrained;
mod row;
mod runtime;

pub use pretrained::{SentenceEncoder, Tokenizer};
pub use row::{Row, bucket};
pub use runtime::{Input, Network};

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
