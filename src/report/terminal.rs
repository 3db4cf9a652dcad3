//! Findings for a person at a terminal. Colour is always written; the stream strips it where it is not wanted.

use std::io::{Result, Write};
use std::ops::Range;

use anstyle::{AnsiColor, Style};

use super::{LineEdit, printable};
use crate::diff::{self, Hunk, Op};
use crate::finding::{FileReport, Finding, Report};
use crate::words::counted;

const BOLD: Style = Style::new().bold();
const FRAME: Style = AnsiColor::Blue.on_default().bold();
const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const HELP: Style = AnsiColor::Cyan.on_default().bold();
/// Of a comment without a suggestion, this many lines are shown: those at fault, if it has more.
const MAX_PLAIN_LINES: usize = 12;
/// How many lines a word may move when a comment is wrapped again.
const REFLOW: usize = 8;

/// How to act on the findings, in the place where they are shown.
#[derive(Default)]
pub struct Advice {
    /// The `fix` command for the change as it is now; absent where there is none.
    pub fix: Option<String>,
    /// The findings stop a commit.
    pub stops_commit: bool,
    /// The command sums up in its own words.
    pub has_no_summary: bool,
    /// The repository's name, for a page's title.
    pub project: String,
    /// What goes before each path, so that it opens from where the user stands.
    pub folder: String,
}

pub fn write(out: &mut impl Write, report: &Report, advice: &Advice) -> Result<()> {
    report.located().try_for_each(|(file, finding)| write_finding(out, file, finding, &advice.folder))?;
    let count = |test: fn(&Finding) -> bool| report.findings().filter(|finding| test(finding)).count();
    let (all, certain) = (count(|_| true), count(|finding| finding.certain));
    if all == 0 || advice.has_no_summary {
        return Ok(());
    }
    writeln!(
        out,
        "{BOLD}Found {}{BOLD:#}: {certain} certain, {} likely.",
        counted(all, "stale comment"),
        all - certain
    )?;
    let safe = count(|finding| finding.fix.is_some());
    let more = count(Finding::needs_judgement);
    let by_hand = count(|finding| finding.suggestion.is_none());
    let mut help = |line: String| writeln!(out, "{HELP}help{HELP:#}: {line}");
    if let Some(fix) = &advice.fix {
        if safe > 0 {
            help(format!(
                "run `{fix}` to apply the {} that {} no judgement",
                counted(safe, "repair"),
                if safe == 1 { "needs" } else { "need" }
            ))?;
        }
        if more > 0 {
            help(format!("run `{fix} --all` to apply every suggestion shown, or `{fix} --interactive` to choose"))?;
        }
        if by_hand > 0 {
            help(format!("edit the {} without a suggestion by hand", counted(by_hand, "comment")))?;
        }
    }
    if advice.stops_commit {
        help("then commit again; to commit as it is, use `git commit --no-verify`".to_owned())?;
    }
    Ok(())
}

/// What was left out, and notes on the run.
pub fn write_notes(out: &mut impl Write, report: &Report) -> Result<()> {
    for skipped in &report.skipped {
        warn(out, &format!("{} was not checked: {}", skipped.path, skipped.reason))?;
    }
    report.notes.iter().try_for_each(|note| writeln!(out, "{BOLD}note{BOLD:#}: {}", printable(note)))
}

pub fn warn(out: &mut impl Write, message: &str) -> Result<()> {
    writeln!(out, "{WARNING}warning{WARNING:#}: {}", printable(message))
}

pub fn write_error(out: &mut impl Write, error: &anyhow::Error) -> Result<()> {
    write!(out, "{ERROR}error{ERROR:#}: ")?;
    format!("{error:#}").lines().try_for_each(|line| writeln!(out, "{}", printable(line)))
}

pub fn write_finding(out: &mut impl Write, file: &FileReport, finding: &Finding, folder: &str) -> Result<()> {
    for reason in &finding.reasons {
        let (style, level) = if reason.certain { (ERROR, "certain") } else { (WARNING, "likely") };
        writeln!(out, "{style}{level}[{}]{style:#}{BOLD}: {}{BOLD:#}", reason.rule, printable(&reason.message))?;
    }
    let width = (finding.end_line + 1).to_string().len();
    let place = printable(&format!("{folder}{}:{} in {}", finding.path, finding.line, finding.method));
    writeln!(out, "{:width$}{FRAME}-->{FRAME:#} {place}", "")?;

    let edit = LineEdit::whole(&file.file, finding, finding.suggested_text());
    let hunks = diff::hunks(&edit.old, &edit.new);
    let lines = diff::merge(&hunks, edit.old.len());
    let is_shown = |at: usize| match hunks.is_empty() {
        true if lines.len() <= MAX_PLAIN_LINES || finding.focus.is_empty() => at < MAX_PLAIN_LINES,
        true => finding.focus.iter().take(MAX_PLAIN_LINES).any(|&line| line == at),
        false => lines[at.saturating_sub(1)..lines.len().min(at + 2)].iter().any(|(op, _)| *op != Op::Equal),
    };
    let indent = edit.old[0].len() - edit.old[0].trim_start().len();
    let unindented = |line: &str| printable(line.trim_prefix(&edit.old[0][..indent]));
    for (at, &(op, index)) in lines.iter().enumerate().filter(|(at, _)| is_shown(*at)) {
        if at > 0 && !is_shown(at - 1) && (0..at).any(is_shown) {
            writeln!(out, "{FRAME}{:>width$}{FRAME:#}", "...")?;
        }
        let (number, line, others) = match op {
            Op::Insert => (String::new(), &edit.new[index], &edit.old[facing(&hunks, op, index)]),
            _ => ((edit.line + index).to_string(), &edit.old[index], &edit.new[facing(&hunks, op, index)]),
        };
        write!(out, "{FRAME}{number:>width$}{FRAME:#} ")?;
        write_line(out, op, &unindented(line), &printable(&others.join(" ")))?;
    }
    if let Some(origin) = &finding.origin {
        writeln!(
            out,
            "{:width$} {FRAME}={FRAME:#} stale since {}, {} {}",
            "",
            origin.date(),
            &origin.commit[..10],
            printable(&origin.subject)
        )?;
    }
    writeln!(out)
}

/// The lines on the other side of a line's hunk that its words may have moved to or from.
fn facing(hunks: &[Hunk], op: Op, line: usize) -> Range<usize> {
    let sides = |hunk: &Hunk| {
        if op == Op::Insert { [hunk.new.clone(), hunk.old.clone()] } else { [hunk.old.clone(), hunk.new.clone()] }
    };
    let hunk = hunks.get(hunks.partition_point(|hunk| sides(hunk)[0].end <= line));
    let Some([own, other]) = hunk.map(sides).filter(|[own, _]| own.contains(&line)) else { return 0..0 };
    let middle = other.start + (line - own.start) * other.len() / own.len();
    middle.saturating_sub(REFLOW).max(other.start)..other.end.min(middle + REFLOW)
}

/// In a changed line, the words that `other` lacks stand out.
fn write_line(out: &mut impl Write, op: Op, line: &str, other: &str) -> Result<()> {
    let colour = match op {
        Op::Equal => return writeln!(out, "{FRAME}|{FRAME:#} {line}"),
        Op::Delete => AnsiColor::Red.on_default(),
        Op::Insert => AnsiColor::Green.on_default(),
    };
    write!(out, "{colour}{}{colour:#} ", op.sign())?;
    let words: Vec<_> = line.split(' ').collect();
    let changed = diff::hunks(&words, &other.split(' ').collect::<Vec<_>>());
    for (at, word) in words.iter().enumerate() {
        let style = if changed.iter().any(|hunk| hunk.old.contains(&at)) && *word != "*" {
            colour.bold().underline()
        } else {
            colour
        };
        write!(out, "{}{style}{word}{style:#}", if at > 0 { " " } else { "" })?;
    }
    writeln!(out)
}
