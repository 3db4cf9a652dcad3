//! Findings as workflow commands, which GitHub Actions shows on the lines of a pull request.

use std::io::{Result, Write};

use itertools::Itertools;

use super::{LineEdit, printable};
use crate::finding::Report;

fn escape(message: &str) -> String {
    message.split('\n').map(|line| printable(line).replace('%', "%25")).join("%0A")
}

fn property(value: &str) -> String {
    escape(value).replace(':', "%3A").replace(',', "%2C")
}

pub fn write(out: &mut impl Write, report: &Report) -> Result<()> {
    for (file, finding) in report.located() {
        let level = if finding.certain { "error" } else { "warning" };
        let edit = finding
            .suggestion
            .iter()
            .map(|repair| LineEdit::whole(&file.file, finding, &repair.text).narrowed().unified());
        let message =
            escape(finding.reasons.iter().map(|reason| reason.message.clone()).chain(edit).join("\n").trim_end());
        let (path, title) = (property(&finding.path), property(&format!("Stale comment on {}", finding.method)));
        writeln!(
            out,
            "::{level} file={path},line={},endLine={},title={title}::{message}",
            finding.line, finding.end_line
        )?;
    }
    for skipped in &report.skipped {
        writeln!(out, "::notice file={},title=Not checked::{}", property(&skipped.path), escape(&skipped.reason))?;
    }
    Ok(())
}
