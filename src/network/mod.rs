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

pub fn log_softmax(scores: &[f32]) -> Vec<f32> {
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    let total = top + scores.iter().map(|score| (score - top).exp()).sum::<f32>().ln();
    scores.iter().map(|score| score - total).collect()
}
