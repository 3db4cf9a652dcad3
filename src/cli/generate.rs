//! `docmend generate`

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;

use super::{Cli, Exit};
use crate::settings::CheckOptions;

#[derive(clap::Subcommand)]
pub enum Artifact {
    /// Completions for a shell
    Completions { shell: clap_complete::Shell },
    /// The man page
    Man,
    /// The JSON schema of .docmend.toml
    Schema,
}

pub fn run(artifact: &Artifact) -> Result<Exit> {
    let mut text = Vec::new();
    match artifact {
        Artifact::Completions { shell } => clap_complete::generate(*shell, &mut Cli::command(), "docmend", &mut text),
        Artifact::Man => {
            let mut command = Cli::command().disable_help_subcommand(true);
            command.build();
            let mut head = Vec::new();
            clap_mangen::Man::new(command.clone()).render(&mut head)?;
            // The list of commands would send the reader to pages that do not exist.
            text.extend(String::from_utf8(head)?.replace("\ndocmend\\-", "\ndocmend ").replace("(1)\n", "\n").bytes());
            // One page holds all: each command's options follow under its own heading.
            for subcommand in command.get_subcommands() {
                let mut options = Vec::new();
                clap_mangen::Man::new(subcommand.clone()).render_options_section(&mut options)?;
                let heading = format!(".SH \"DOCMEND {}\"\n", subcommand.get_name().to_uppercase());
                text.extend([heading, String::from_utf8(options)?.replace(".SH ", ".SS ")].concat().bytes());
            }
        }
        Artifact::Schema => writeln!(text, "{:#}", schemars::schema_for!(CheckOptions).as_value())?,
    }
    std::io::stdout().write_all(&text)?;
    Ok(Exit::Clean)
}
