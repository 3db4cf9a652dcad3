//! Files of one JSON object a line.

use std::io::{BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// `-` is standard input. Blank lines are passed over.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        std::io::stdin().read_to_end(&mut bytes).map(drop)
    } else {
        std::fs::read(path).map(|all| bytes = all)
    };
    read.with_context(|| format!("cannot read {}", path.display()))?;
    parse(&bytes).with_context(|| format!("{} is not valid", path.display()))
}

pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<Vec<T>> {
    let bytes = bytes.trim_prefix("\u{FEFF}".as_bytes());
    ensure!(!bytes.contains(&0), "it holds NUL bytes, so it is binary or UTF-16; save it as UTF-8");
    Ok(serde_json::Deserializer::from_slice(bytes).into_iter().collect::<Result<_, _>>()?)
}

pub fn write<T: Serialize>(out: impl Write, values: impl IntoIterator<Item = T>) -> Result<()> {
    let mut out = BufWriter::new(out);
    for value in values {
        writeln!(out, "{}", serde_json::to_string(&value)?)?;
    }
    Ok(out.flush()?)
}
