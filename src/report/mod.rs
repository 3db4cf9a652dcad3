//! Findings for people and for other programs.

pub mod annotations;
mod excerpt;
pub mod patch;
pub mod sarif;
pub mod terminal;

use std::io::Write;

use anyhow::Result;
pub use excerpt::LineEdit;
use serde::Serialize;

use crate::finding::{Finding, Report, Skipped};
use crate::javadoc::markup;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    #[default]
    Text,
    /// One JSON object
    Json,
    /// Every suggestion, for `git apply`
    Patch,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

pub fn json(out: &mut impl Write, report: &Report) -> Result<()> {
    #[derive(Serialize)]
    struct Document<'a> {
        findings: Vec<&'a Finding>,
        skipped: &'a [Skipped],
    }
    serde_json::to_writer_pretty(&mut *out, &Document { findings: report.findings().collect(), skipped: &report.skipped })?;
    Ok(writeln!(out)?)
}

/// Text from a file or a model, unable to steer a terminal or to start a line of its own.
pub fn printable(text: &str) -> String {
    crate::text::readable(text).replace(|c| c != '\t' && markup::is_control(c), "\u{FFFD}")
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {}", if count == 1 { noun.to_owned() } else { crate::words::plural(noun) })
}
