//! Lets a person accept, edit or skip each repair.

use std::io::Write;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::finding::{FileReport, Finding, Repair, Report};
use crate::fix::{self, Choice};
use crate::git::Repository;
use crate::report::terminal;
use crate::text;

/// Quitting, or the end of the input, keeps the choices made so far.
pub fn choose<'a>(repository: &Repository, report: &'a Report) -> Result<Vec<(&'a FileReport, Vec<Choice<'a>>)>> {
    let mut chosen = Vec::new();
    let mut out = anstream::stdout();
    for file in &report.files {
        chosen.push((file, Vec::new()));
        for finding in &file.findings {
            terminal::write_finding(&mut out, file, finding, "")?;
            let repair = loop {
                write!(
                    out,
                    "{}[e]dit, [s]kip, [q]uit? ",
                    if finding.suggestion.is_some() { "[a]ccept, " } else { "" }
                )?;
                out.flush()?;
                let Some(answer) = std::io::stdin().lines().next().transpose()? else {
                    writeln!(out)?;
                    return Ok(chosen);
                };
                match answer.trim().to_lowercase().as_str() {
                    "a" | "accept" | "y" if finding.suggestion.is_some() => break finding.suggestion.clone(),
                    "s" | "skip" | "n" => break None,
                    "q" | "quit" => return Ok(chosen),
                    "e" | "edit" => match edit(repository, file, finding) {
                        Ok(repair) => break Some(repair).filter(|repair| repair.text != finding.comment),
                        Err(error) => terminal::write_error(&mut out, &error)?,
                    },
                    _ => {}
                }
            };
            chosen
                .last_mut()
                .into_iter()
                .for_each(|(_, choices)| choices.extend(repair.clone().map(|repair| (finding, repair))));
            writeln!(out)?;
        }
    }
    Ok(chosen)
}

/// Opens the comment in the editor that git would use.
fn edit(repository: &Repository, file: &FileReport, finding: &Finding) -> Result<Repair> {
    let draft = tempfile::Builder::new().prefix("docmend-").suffix(".java").tempfile()?.into_temp_path();
    let before = &file.file.text[text::line_start(&file.file.text, finding.range.start)..finding.range.start];
    let indent = if before.trim().is_empty() { before } else { "" };
    let comment = finding.suggested_text();
    std::fs::write(&draft, text::encode(&format!("{indent}{comment}\n")))?;
    let editor = repository.git_line(&["var", "GIT_EDITOR"]).context("no editor is set; set EDITOR")?;
    let status = Command::new("sh").args(["-c", &format!("{editor} \"$1\""), "editor"]).arg(&draft).status();
    ensure!(status.context("cannot start the editor")?.success(), "the editor failed, so nothing was taken from it");

    let edited = text::decode(&std::fs::read(&draft)?);
    ensure!(!edited.trim().is_empty() || comment.is_empty(), "the text is empty, so nothing was taken from it");
    let repair =
        Repair { text: crate::javadoc::Style::of(&file.file.text).with_line_breaks(edited.trim()), edits: Vec::new() };
    if let Err(error) = fix::repaired(file, &[(finding, repair.clone())]) {
        return Err(error.context(format!("your text is not taken, and is kept in {}", draft.keep()?.display())));
    }
    Ok(repair)
}
