//! Models that the user brings: a tokenizer such as CodeBERT's, and a sentence encoder.

use std::path::Path;

use anyhow::{Context, Result, anyhow};

use super::runtime::{Input, Network};

/// The longest input that small sentence encoders are trained on.
const MAX_TOKENS: usize = 256;

pub struct Tokenizer(tokenizers::Tokenizer);

impl Tokenizer {
    pub fn load(path: &Path) -> Result<Self> {
        tokenizers::from_file(path).map(Self).map_err(|error| anyhow!("{}: {error}", path.display()))
    }

    /// `framed` adds the tokens that start and end a text.
    pub fn ids(&self, text: &str, framed: bool) -> Result<Vec<u32>> {
        let mut options = tokenizers::EncodeOptions::default();
        options.add_special_tokens = framed;
        let encodings = self.0.encode(text, &options).wait().map_err(|error| anyhow!("cannot tokenize: {error}"))?;
        let ids = encodings.first().context("the tokenizer gave nothing")?;
        let real = ids.attention_mask().map_or(usize::MAX, |mask| mask.iter().filter(|&&kept| kept != 0).count());
        Ok(ids.ids().iter().take(real).copied().collect())
    }
}

pub struct SentenceEncoder {
    tokenizer: Tokenizer,
    network: Network,
}

impl SentenceEncoder {
    pub fn load(folder: &Path, runtime: Option<&Path>) -> Result<Self> {
        // Hugging Face's exports keep the network in a subfolder.
        let path =
            Some(folder.join("onnx/model.onnx")).filter(|path| path.exists()).unwrap_or(folder.join("model.onnx"));
        let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self {
            tokenizer: Tokenizer::load(&folder.join("tokenizer.json"))?,
            network: Network::load(bytes.into(), runtime)?,
        })
    }

    /// The mean of the token vectors, at unit length.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        let ids: Vec<i64> = self.tokenizer.ids(text, true)?.into_iter().take(MAX_TOKENS).map(i64::from).collect();
        let count = ids.len();
        let input = |name, data| Input { name, shape: [1, count], data };
        let inputs = vec![
            input("input_ids", ids),
            input("attention_mask", vec![1; count]),
            input("token_type_ids", vec![0; count]),
        ];
        let vectors = self.network.run(inputs, Vec::new(), "last_hidden_state")?;
        let width = vectors.len() / count.max(1);
        let sum: Vec<f32> = (0..width).map(|at| vectors[at..].iter().step_by(width).sum()).collect();
        let length = super::dot(&sum, &sum).sqrt().max(f32::EPSILON);
        Ok(sum.into_iter().map(|value| value / length).collect())
    }
}
