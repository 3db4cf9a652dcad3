//! Prints a report in the format that was asked for.

use std::io::{BufWriter, Write};

use anyhow::Result;

use crate::finding::Report;
use crate::fix;
use crate::report::terminal::{self, Advice};
use crate::report::{self, Format, annotations, html, patch, sarif};
use crate::words::counted;

/// Standard output, in colour only where that is wanted.
pub fn styled_stdout() -> impl Write {
    BufWriter::new(anstream::stdout().lock())
}

/// With `is_quiet`, a clean result prints nothing.
pub fn print(report: &Report, format: Format, advice: &Advice, is_quiet: bool) -> Result<()> {
    let mut out: Box<dyn Write> = match format {
        Format::Text => Box::new(styled_stdout()),
        _ => Box::new(BufWriter::new(std::io::stdout().lock())),
    };
    match format {
        Format::Text if report.files.is_empty() && !is_quiet => {
            match report.checked - report.skipped.len().min(report.checked) {
                0 if report.skipped.is_empty() => writeln!(out, "No Java file to check.")?,
                0 => {}
                checked => writeln!(out, "No stale comment in {}.", counted(checked, "file"))?,
            }
        }
        Format::Text => terminal::write(&mut out, report, advice)?,
        Format::Html => {
            writeln!(out, "{}", html::page(report, &advice.project, jiff::Timestamp::now().as_second()))?;
        }
        Format::Json => report::json(&mut out, report)?,
        Format::Patch => report
            .files
            .iter()
            .try_for_each(|file| anyhow::Ok(out.write_all(&patch::patch(file, &fix::suggestions(file))?)?))?,
        Format::Sarif => writeln!(out, "{:#}", sarif::document(report))?,
        Format::Github => annotations::write(&mut out, report)?,
    }
    out.flush()?;
    Ok(terminal::write_notes(&mut anstream::stderr(), report)?)
}
