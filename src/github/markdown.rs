//! All that docmend writes on GitHub. Text from files and models only ever stands escaped or inside a fence.

use std::fmt::Write;

use itertools::Itertools;

use crate::finding::{FileReport, Finding, Report};
use crate::report::{LineEdit, patch, printable};
use crate::text;
use crate::words::counted;

/// GitHub's limit is 65,536 characters.
pub const MAX_BODY: usize = 60_000;

/// Shows as it is: no markup, link, mention or reference.
pub fn plain(text: &str) -> String {
    printable(text).chars().fold(String::new(), |mut plain, c| {
        match c {
            '@' | '#' => plain.extend(['\\', c, '\u{200B}']),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '$' | '!' => plain.extend(['\\', c]),
            // GitHub makes a link of any bare address.
            '/' if plain.ends_with(":/") => plain.extend(['\u{200B}', c]),
            '.' if plain.ends_with("www") => plain.extend(['\u{200B}', c]),
            _ => plain.push(c),
        }
        plain
    })
}

pub fn code(text: &str) -> String {
    format!("`{}`", printable(text).replace('`', "'"))
}

/// The fence is longer than any run of backticks inside.
pub fn fenced(language: &str, content: &str) -> String {
    let fence = "`".repeat(content.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}{language}\n{content}{fence}\n")
}

/// Keeps the message's code spans, unless one is unclosed or empty and would change where the next begins.
fn message(text: &str) -> String {
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return plain(text);
    }
    text.split('`').enumerate().map(|(at, piece)| if at % 2 == 1 { code(piece) } else { plain(piece) }).collect()
}

pub fn reasons(finding: &Finding) -> String {
    let level = if finding.certain { "is stale" } else { "is likely stale" };
    let heading = if finding.comment.is_empty() {
        format!("**{} has no comment.**", code(&finding.method))
    } else {
        format!("**The comment on {} {level}.**", code(&finding.method))
    };
    finding
        .reasons
        .iter()
        .fold(heading + "\n\n", |text, reason| format!("{text}- {} ({})\n", message(&reason.message), reason.rule))
}

pub fn suggestion(edit: &LineEdit) -> String {
    fenced("suggestion", &edit.new.iter().map(|line| format!("{line}\n")).join(""))
}

/// How a repair outside the diff gets applied.
#[derive(Clone)]
pub struct Offer {
    /// Something answers `/docmend apply`.
    pub takes_commands: bool,
    /// The `docmend fix` command for a checkout of the branch.
    pub local_command: String,
}

impl Offer {
    pub fn new(takes_commands: bool, merge_base: &str) -> Self {
        Self {
            takes_commands,
            local_command: format!("docmend fix --interactive --base {}", &merge_base[..merge_base.len().min(12)]),
        }
    }

    /// The repair as a diff, with the way to apply it.
    pub fn diff(&self, file: &FileReport, finding: &Finding, in_thread: bool) -> String {
        let Some(repair) = &finding.suggestion else {
            return format!("The comment starts on line {}.\n", finding.line);
        };
        let whole_patch = || patch::pinned(file, (finding, repair.clone())).ok().map(|bytes| text::decode(&bytes));
        let (diff, advice) = match (self.takes_commands, whole_patch()) {
            (false, Some(patch)) if survives(&patch) => {
                (patch, format!("Give this to `git apply --ignore-whitespace`, or run `{}`.", self.local_command))
            }
            (false, patch) => (patch.unwrap_or_default(), format!("Run `{}` to apply this.", self.local_command)),
            _ => {
                let advice =
                    if in_thread { "Reply `/docmend apply` to commit this, or `/docmend ignore`." } else { "" };
                (LineEdit::whole(&file.file, finding, &repair.text).unified(), advice.to_owned())
            }
        };
        format!("{}\n{advice}\n", fenced("diff", &lines(&diff)))
    }
}

/// Whether a patch that is copied from the page is the same. Without its CRs, it would mix the file's line ends.
pub fn survives(patch: &str) -> bool {
    !patch.contains('\r') && patch.lines().all(|line| printable(line) == line)
}

/// Printable lines, each with its break.
pub fn lines(text: &str) -> String {
    text.lines().map(|line| printable(line) + "\n").collect()
}

pub fn listed(file: &FileReport, finding: &Finding, offer: &Offer) -> String {
    format!(
        "\n---\n{} line {}\n\n{}\n{}",
        code(&finding.path),
        finding.line,
        reasons(finding),
        offer.diff(file, finding, false)
    )
}

pub fn headline(count: usize) -> String {
    if count == 0 { "No stale Javadoc".to_owned() } else { counted(count, "stale comment") }
}

/// What was not checked.
pub fn gaps(report: &Report) -> String {
    let skipped = report
        .skipped
        .iter()
        .take(20)
        .map(|skipped| format!("\n- {} was not checked: {}", code(&skipped.path), plain(&skipped.reason)));
    let more = report
        .skipped
        .len()
        .checked_sub(20)
        .filter(|&more| more > 0)
        .map(|more| format!("\n- {more} more were not checked"));
    skipped
        .chain(more)
        .chain(report.notes.iter().map(|note| format!("\n- {}", plain(&crate::words::capitalize(note)))))
        .join("")
        + "\n"
}

/// Every finding, as far as they fit: for a check run or a job's summary.
pub fn summary(report: &Report, offer: &Offer) -> String {
    let count = report.findings().count();
    let mut text = format!("### {}\n{}", headline(count), gaps(report));
    for (shown, (file, finding)) in report.located().enumerate() {
        let entry = listed(file, finding, offer);
        if text.len() + entry.len() > MAX_BODY {
            let _ = write!(text, "\n---\n{} more; run `{}` to see all.\n", count - shown, offer.local_command);
            break;
        }
        text.push_str(&entry);
    }
    text
}
