//! `docmend learn`

use anyhow::Result;

use super::Exit;
use crate::examples::store;
use crate::git::SHALLOW;
use crate::settings::{CheckOptions, Overrides, Settings};
use crate::words::counted;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    checks: CheckOptions,
}

pub fn run(args: &Args) -> Result<Exit> {
    let repository = super::current_repository()?;
    let settings =
        Settings::load(&Overrides { checks: args.checks.clone(), ..Overrides::default() }, &repository.root)?;
    let path = store::path_in(&repository);
    let (added, total) = store::learn(&repository, &settings.checks, &path)?;
    anstream::println!("Learned {}; {} now holds {total}.", counted(added, "new example"), path.display());
    if repository.is_shallow {
        anstream::eprintln!("note: {SHALLOW}");
    }
    Ok(Exit::Clean)
}
