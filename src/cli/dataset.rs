//! `docmend dataset`: the steps that `models/training` runs to make its inputs.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;

use crate::git::{HistoryRange, Repository};
use crate::history::Edits;
use crate::jsonl;
use crate::settings::Overrides;
use crate::train::export::{self, Stage};
use crate::train::{augment, corpus, mine, siblings, summaries, tables};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    step: Step,
    #[command(flatten)]
    overrides: Overrides,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Prints the changes to documented methods in a repository's history
    Mine {
        repository: PathBuf,
        /// The newest commit to read
        #[arg(long, value_name = "REV")]
        head: Option<String>,
        /// Leave out commits before this date
        #[arg(long, value_name = "DATE")]
        since: Option<String>,
        /// Keep only the changes whose comment was updated, which is faster but cannot train the detector
        #[arg(long)]
        updated: bool,
    },
    /// Prints the differences between like methods of one file, in the form of updates
    Siblings {
        repository: PathBuf,
        /// The commit to read
        #[arg(long, value_name = "REV", default_value = "HEAD")]
        head: String,
    },
    /// Prints what the summarizers propose for methods whose summary is hidden
    Summaries {
        repository: PathBuf,
        /// The commit to read
        #[arg(long, value_name = "REV", default_value = "HEAD")]
        head: String,
    },
    /// Prints the distinct updates in mined samples, in the form that `suggest` and `eval` read
    Updates {
        samples: Vec<PathBuf>,
        /// Keep only parts whose parameter or result changed, as JITDATA does
        #[arg(long)]
        on_topic: bool,
        /// Turn each update round: a clause that no model could have written becomes one that it can learn to drop
        #[arg(long, conflicts_with = "candidates")]
        backwards: bool,
        /// Add the candidates that `augment` wrote to this file
        #[arg(long, value_name = "FILE")]
        candidates: Option<PathBuf>,
    },
    /// Asks the LLM for candidates for updates, and prints them as edits
    Augment { updates: PathBuf },
    /// Prints the edit patterns that updates teach
    Patterns { updates: PathBuf },
    /// Prints the words that the neural editor knows
    Lexicon { updates: PathBuf },
    /// Prints the word map that updates teach
    WordMap { updates: PathBuf },
    /// Writes a network's training set
    Export {
        stage: Stage,
        /// Mined samples for the detector; summaries for Ensum; updates for the others
        inputs: Vec<PathBuf>,
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

pub fn run(args: Args) -> Result<()> {
    let engine = super::standalone_engine(&args.overrides)?;
    match args.step {
        Step::Mine { repository, head, since, updated } => {
            let range = HistoryRange { head, since, ..HistoryRange::default() };
            let edits = if updated { Edits::ToComments } else { Edits::All };
            jsonl::write(stdout(), mine::mine(&Repository::discover(&repository)?, &range, edits)?)
        }
        Step::Siblings { repository, head } => {
            jsonl::write(stdout(), siblings::updates(&Repository::discover(&repository)?, &head)?)
        }
        Step::Summaries { repository, head } => {
            jsonl::write(stdout(), summaries::cases(&Repository::discover(&repository)?, &head)?)
        }
        Step::Updates { samples, on_topic, backwards, candidates } => {
            let updates = corpus::updates(&samples)?.into_par_iter();
            let updates = updates.map(|update| if backwards { corpus::backwards(update) } else { update });
            let mut updates: Vec<_> = updates.filter(|update| !on_topic || update.is_on_topic()).collect();
            augment::attach(&mut updates, &candidates.as_deref().map(jsonl::read).transpose()?.unwrap_or_default());
            jsonl::write(stdout(), updates)
        }
        Step::Augment { updates } => super::suggest::batch(&engine, &updates, augment::record),
        Step::Patterns { updates } => Ok(write!(stdout(), "{}", tables::patterns(&jsonl::read(&updates)?))?),
        Step::Lexicon { updates } => Ok(write!(stdout(), "{}", tables::lexicon(&jsonl::read(&updates)?))?),
        Step::WordMap { updates } => Ok(write!(stdout(), "{}", tables::word_map(&jsonl::read(&updates)?))?),
        Step::Export { stage: Stage::Detector, inputs, out } => export::detector(&inputs, &out),
        Step::Export { stage: Stage::Ensum, inputs, out } => export::ensum(&inputs, &out),
        Step::Export { stage, inputs, out } => {
            let updates: Vec<Vec<_>> = inputs.iter().map(|path| jsonl::read(path)).collect::<Result<_>>()?;
            export::ranker(stage, &engine.models, &updates.concat(), &out)
        }
    }
}
