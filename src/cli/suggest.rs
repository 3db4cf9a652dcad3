//! `docmend suggest`

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Exit;
use crate::engine::Engine;
use crate::jsonl;
use crate::request::Request;
use crate::settings::Overrides;
use crate::suggest;

#[derive(clap::Args)]
pub struct Args {
    /// One object a line, with id, old_code, new_code, old_comment and optionally candidates; - for standard input
    file: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: &Args) -> Result<Exit> {
    batch(&super::standalone_engine(&args.overrides)?, &args.file, suggest::respond).map(|()| Exit::Clean)
}

/// Prints one line for each request in the file, in order.
pub fn batch<T: serde::Serialize + Send>(
    engine: &Engine,
    file: &Path,
    answer: fn(&Engine, &Request) -> Result<T>,
) -> Result<()> {
    let requests: Vec<Request> = jsonl::read(file)?;
    // In steps, so that a long run shows results as it goes and keeps them if it is stopped.
    for step in requests.chunks(256) {
        jsonl::write(std::io::stdout(), engine.for_each(step, |request| answer(engine, request))?)?;
    }
    engine.notes().iter().for_each(|note| anstream::eprintln!("note: {}", crate::report::printable(note)));
    Ok(())
}
