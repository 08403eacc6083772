//! One loaded model: text to tokens, tokens through the network, and its output pooled into a vector.

use std::path::Path;
use std::sync::Arc;

use anyhow::{anyhow, bail};
use ort::session::Session;
use ort::value::Tensor;
use tokenizers::{Encoding, Tokenizer, TruncationParams};

use super::vector::quantize;
use super::{ModelUnavailable, Vector};
use crate::config::{EmbeddingConfig, Pooling};

/// More than real text averages, indentation included. It spares the tokenizer text that truncation would drop.
const MAX_BYTES_PER_TOKEN: usize = 16;

pub(super) struct Encoder {
    session: Session,
    tokenizer: Arc<Tokenizer>,
    pooling: Pooling,
    max_bytes: usize,
}

pub(super) fn load_tokenizer(path: &Path, max_tokens: usize) -> Result<Tokenizer, ModelUnavailable> {
    let load = || -> tokenizers::Result<Tokenizer> {
        let mut tokenizer = Tokenizer::from_file(path)?;
        // The file has its own padding and length. One text at a time needs no padding.
        let truncation = TruncationParams { max_length: max_tokens, ..TruncationParams::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation))?;
        Ok(tokenizer)
    };
    load().map_err(|error| {
        ModelUnavailable(format!("cannot load {}: {error}; check `model` under [embedding]", path.display()))
    })
}

impl Encoder {
    pub fn new(
        session: Session,
        tokenizer: Arc<Tokenizer>,
        config: &EmbeddingConfig,
    ) -> Result<Encoder, ModelUnavailable> {
        let max_bytes = config.max_tokens * MAX_BYTES_PER_TOKEN;
        let mut encoder = Encoder { session, tokenizer, pooling: config.pooling, max_bytes };
        // A model of the wrong sort should fail once, here, and not on every chunk.
        encoder.encode("", "probe")?;
        Ok(encoder)
    }

    pub fn encode(&mut self, prefix: &str, text: &str) -> Result<Vector, ModelUnavailable> {
        let input = [prefix, &text[..text.floor_char_boundary(self.max_bytes)]].concat();
        self.run(&input).map_err(|error| {
            ModelUnavailable(format!(
                "the embedding model failed: {error}; check `model` and `max_tokens` under [embedding]"
            ))
        })
    }

    fn run(&mut self, text: &str) -> anyhow::Result<Vector> {
        let tokens = self.tokenizer.encode_fast(text, true).map_err(|error| anyhow!(error))?;
        let inputs =
            self.session.inputs().iter().map(|input| Ok((input.name().to_owned(), feed(input.name(), &tokens)?)));
        let inputs = inputs.collect::<anyhow::Result<Vec<_>>>()?;
        let outputs = self.session.run(inputs)?;
        // A model that pools by itself offers the result under this name.
        let output = outputs.get("sentence_embedding").unwrap_or(&outputs[0]);
        let (shape, values) = output.try_extract_tensor::<f32>()?;
        match shape[..] {
            [1, _] => Ok(quantize(values)),
            [1, _, dimensions] if !values.is_empty() => Ok(quantize(&pool(values, dimensions as usize, self.pooling))),
            _ => bail!("its output has the shape {shape}, which is no text's vector"),
        }
    }
}

fn feed(input: &str, tokens: &Encoding) -> anyhow::Result<Tensor<i64>> {
    let widen = |values: &[u32]| values.iter().map(|&value| i64::from(value)).collect();
    let values: Vec<i64> = match input {
        "input_ids" => widen(tokens.get_ids()),
        "attention_mask" => widen(tokens.get_attention_mask()),
        "token_type_ids" => widen(tokens.get_type_ids()),
        "position_ids" => (0..tokens.len() as i64).collect(),
        _ => bail!("it wants the input `{input}`, which a text encoder does not have"),
    };
    Ok(Tensor::from_array(([1, values.len()], values))?)
}

/// Pools one row of `dimensions` values a token. A sum stands for the mean, as it points the same way.
fn pool(rows: &[f32], dimensions: usize, pooling: Pooling) -> Vec<f32> {
    match pooling {
        Pooling::Cls => rows[..dimensions].to_vec(),
        Pooling::Last => rows[rows.len() - dimensions..].to_vec(),
        Pooling::Mean => rows.chunks_exact(dimensions).fold(vec![0.0; dimensions], |mut sum, row| {
            sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
            sum
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pooling_takes_its_rows() {
        let pooled = [Pooling::Cls, Pooling::Last, Pooling::Mean].map(|pooling| pool(&[1., 2., 30., 40.], 2, pooling));
        assert_eq!(pooled, [[1., 2.], [30., 40.], [31., 42.]]);
    }
}
