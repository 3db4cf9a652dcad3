//! Findings for people and for other programs.

pub mod annotations;
mod excerpt;
pub mod html;
pub mod patch;
pub mod sarif;
pub mod terminal;

use std::io::Write;

use anyhow::Result;
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
pub use excerpt::LineEdit;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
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
    /// One page with a chart and filters
    Html,
}

impl Format {
    /// Reads any format but HTML, whose page is about history.
    pub fn for_changes() -> impl TypedValueParser<Value = Self> {
        let formats = Self::value_variants().iter().filter(|&&format| format != Self::Html);
        PossibleValuesParser::new(formats.filter_map(ValueEnum::to_possible_value))
            .try_map(|name| Self::from_str(&name, false))
    }
}

pub fn json(out: &mut impl Write, report: &Report) -> Result<()> {
    #[derive(Serialize)]
    struct Document<'a> {
        findings: Vec<&'a Finding>,
        skipped: &'a [Skipped],
    }
    serde_json::to_writer_pretty(
        &mut *out,
        &Document { findings: report.findings().collect(), skipped: &report.skipped },
    )?;
    Ok(writeln!(out)?)
}

/// Text from a file or a model, unable to steer a terminal, start a line, or give a CI runner a `##[` command.
pub fn printable(text: &str) -> String {
    crate::text::readable(text)
        .replace(|c| c != '\t' && markup::is_control(c), "\u{FFFD}")
        .replace("##[", "##\u{200B}[")
}

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// A path as part of a URL.
pub fn url_path(path: &str) -> String {
    utf8_percent_encode(path, IN_PATH).to_string()
}
