//! Runs an ONNX network: on the built-in `rten`, or on ONNX Runtime where the user names its library.

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};

use super::Row;

pub enum Network {
    Rten(Box<rten::Model>),
    Ort(Mutex<ort::session::Session>),
}

/// A named input of two dimensions.
pub struct Input<T> {
    pub name: &'static str,
    pub shape: [usize; 2],
    pub data: Vec<T>,
}

impl Network {
    pub fn load(bytes: Cow<'static, [u8]>, runtime: Option<&Path>) -> Result<Self> {
        let Some(library) = runtime else {
            // The built-in networks run once or twice in a process; optimising them would cost more than it saves.
            let mut options = rten::ModelOptions::with_all_ops();
            options.enable_optimization(false).shape_inference(rten::ShapeInferenceMode::Off);
            let model = match bytes {
                Cow::Borrowed(bytes) => options.load_static_slice(bytes)?,
                Cow::Owned(bytes) => options.load(bytes)?,
            };
            return Ok(Self::Rten(Box::new(model)));
        };
        // A process can have only one.
        static ENVIRONMENT: OnceLock<Result<ort::environment::Environment, String>> = OnceLock::new();
        let start = || Ok::<_, anyhow::Error>(ort::init_from(library)?.with_telemetry(false).build()?);
        let environment = ENVIRONMENT.get_or_init(|| start().map_err(|error| error.to_string())).as_ref();
        let environment =
            environment.map_err(|error| anyhow!("cannot load ONNX Runtime from {}: {error}", library.display()))?;
        Ok(Self::Ort(Mutex::new(ort::session::Session::builder(environment)?.commit_from_memory(&bytes)?)))
    }

    /// One score for each row. The rows are one group: a network may compare them with the first.
    pub fn score(&self, rows: &[Row]) -> Result<Vec<f32>> {
        let scores = self.output(rows, "scores")?;
        ensure!(scores.len() == rows.len(), "the model gave {} scores for {} rows", scores.len(), rows.len());
        Ok(scores)
    }

    pub fn output(&self, rows: &[Row], name: &str) -> Result<Vec<f32>> {
        let width = |length: fn(&Row) -> usize| rows.iter().map(length).max().unwrap_or(0).max(1);
        let (ids, numbers) = (width(|row| row.ids.len()), width(|row| row.numbers.len()));
        let padded_ids = rows.iter().flat_map(|row| (0..ids).map(|at| row.ids.get(at).copied().map_or(0, i64::from)));
        let padded_numbers =
            rows.iter().flat_map(|row| (0..numbers).map(|at| row.numbers.get(at).copied().unwrap_or(0.0)));
        self.run(
            vec![Input { name: "ids", shape: [rows.len(), ids], data: padded_ids.collect() }],
            vec![Input { name: "numbers", shape: [rows.len(), numbers], data: padded_numbers.collect() }],
            name,
        )
    }

    /// One output, flattened. Inputs that the network does not take are left out.
    pub fn run(&self, integers: Vec<Input<i64>>, floats: Vec<Input<f32>>, output: &str) -> Result<Vec<f32>> {
        match self {
            Self::Rten(model) => {
                let mut inputs = Vec::new();
                for Input { name, shape, data } in integers {
                    let value = rten::Value::from_shape(shape, data.into_iter().map(|id| id as i32).collect())?;
                    inputs.extend(model.find_node(name).map(|node| (node, value.into())));
                }
                for Input { name, shape, data } in floats {
                    let value = rten::Value::from_shape(shape, data)?;
                    inputs.extend(model.find_node(name).map(|node| (node, value.into())));
                }
                let mut options = rten::RunOptions::default();
                options.thread_pool = Some(POOL.with(Arc::clone));
                let wanted = [model.node_id(output)?];
                let output =
                    crate::threads::outside_rayon(|| model.run(inputs, &wanted, Some(options)))?.into_iter().next();
                let output = output.and_then(rten::Value::into_tensor::<f32>).context("the model gave no numbers")?;
                Ok(output.into_data())
            }
            Self::Ort(session) => {
                let mut session = session.lock().map_err(|_| anyhow!("an earlier run of the model failed"))?;
                let mut inputs = Vec::new();
                for Input { name, shape, data } in integers {
                    inputs.push((name, ort::value::Tensor::from_array((shape, data))?.into_dyn()));
                }
                for Input { name, shape, data } in floats {
                    inputs.push((name, ort::value::Tensor::from_array((shape, data))?.into_dyn()));
                }
                inputs.retain(|(name, _)| session.inputs().iter().any(|input| input.name() == *name));
                let outputs = session.run(inputs)?;
                Ok(outputs
                    .get(output)
                    .with_context(|| format!("the model has no output `{output}`"))?
                    .try_extract_tensor::<f32>()?
                    .1
                    .to_vec())
            }
        }
    }
}

thread_local! {
    /// Files are already checked in parallel, and these networks are too small to gain from more threads.
    static POOL: Arc<rten::ThreadPool> = Arc::new(rten::ThreadPool::with_num_threads(1));
}
