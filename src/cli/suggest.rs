//! `docmend suggest`

use std::path::PathBuf;

use anyhow::Result;

use super::Exit;
use crate::jsonl;
use crate::settings::Overrides;
use crate::request::Request;
use crate::suggest;

#[derive(clap::Args)]
pub struct Args {
    /// One object a line, with id, old_code, new_code, old_comment and optionally candidates; - for standard input
    file: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: &Args) -> Result<Exit> {
    let engine = super::standalone_engine(&args.overrides)?;
    let requests: Vec<Request> = jsonl::read(&args.file)?;
    // In steps, so that a long run shows results as it goes and keeps them if it is stopped.
    for step in requests.chunks(256) {
        jsonl::write(std::io::stdout(), engine.for_each(step, |request| suggest::respond(&engine, request))?)?;
    }
    engine.notes().iter().for_each(|note| anstream::eprintln!("note: {}", crate::report::printable(note)));
    Ok(Exit::Clean)
}
