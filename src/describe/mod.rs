//! Summaries for methods that have none: several summarizers propose, Ensum picks, and QAcom withholds a poor one.

mod borrowing;
mod comment;
mod corpus;
mod ensum;
mod fields;
mod panel;
mod signs;
mod summarizers;
mod template;
mod weights;

use anyhow::Result;
pub use corpus::{Documented, Method};
pub use ensum::{Ballot, Describer, Rehearsal, hold_out};
use itertools::Itertools;
pub use panel::{Panel, Proposal};
use rustc_hash::FxHashSet;
pub use summarizers::Summarizer;

use crate::engine::{Change, Engine};
use crate::finding::{FileReport, Finding, Reason, Repair, Report, display_path};
use crate::git::ChangedFile;
use crate::java::{self, JavaFile, Member, Visibility};
use crate::javadoc::Style;
use crate::models::{Lazy, once};
use crate::propose::wording::Wordings;
use crate::rule::Rule;
use crate::text::{self, LineIndex};

/// Whether a reader would look for a comment here. An override has its parent's, and a test needs none.
pub fn lacks_comment(member: Member) -> bool {
    let is_exempt = member.is_of_every_object()
        || member.is_test()
        || member.has_annotation("Override")
        || member.has_annotation("Benchmark");
    member.is_callable() && member.doc.is_none() && !member.ignored && !is_exempt && !member.is_generated()
}

/// A finding for each of the members that gets a summary good enough to offer.
pub fn findings(
    engine: &Engine,
    describer: &Describer,
    path: &str,
    file: &JavaFile,
    members: &[Member],
) -> Result<Vec<Finding>> {
    let fields = fields::Fields::of(file);
    let summaries = engine.for_each(members, |&member| {
        let asked = engine.llm.as_ref().and_then(|llm| llm.summary_of(member));
        describer.describe(&Method::of(member, &fields), asked)
    })?;
    let (wordings, style, lines) =
        (Wordings::new(file, &|_, _| Vec::new()), Style::of(&file.text), LineIndex::new(&file.text));
    let habits = comment::Habits::of(file);
    let finding = |(&member, summary): (&Member, Option<Proposal>)| {
        let summary = summary.filter(|summary| text::fits_encoding(&summary.text, &file.text))?;
        let start = member.source_range().start;
        let message = format!("`{}` has no comment; this one comes from {}", member.name, summary.summarizer);
        Some(Finding {
            path: path.to_owned(),
            line: lines.line_at(start),
            end_line: lines.line_at(start),
            method: member.label(),
            certain: false,
            confidence: (summary.score() * 100.0).round() / 100.0,
            reasons: vec![Reason {
                rule: Rule::CommentMissing,
                message,
                certain: false,
                settled_by: [false, true],
                edits: Vec::new(),
            }],
            comment: String::new(),
            suggestion: Some(Repair {
                text: comment::write(member, &summary.text, habits, &wordings, &style)?,
                edits: Vec::new(),
            }),
            fix: None,
            origin: None,
            range: start..start,
            focus: Vec::new(),
            member: member.index,
            code: member.code_hash(),
        })
    };
    Ok(members.iter().zip(summaries).filter_map(finding).collect())
}

/// Adds a finding for each new public method of the change that gets a summary. Its files are the whole corpus.
pub fn add_new_methods(engine: &Engine, change: &Change, report: &mut Report) -> Result<()> {
    let parse = |version| JavaFile::parse(&change.read(version).ok()?).ok();
    let is_checked =
        |source: &&ChangedFile| report.skipped.iter().all(|skipped| skipped.path != display_path(&source.path));
    let files: Vec<_> = change
        .files
        .iter()
        .filter(is_checked)
        .filter_map(|source| Some((source, parse(&source.old)?, parse(&source.new)?)))
        .collect();
    let mut corpus = files.iter().flat_map(|(_, _, new)| Documented::all_in(new)).collect_vec();
    let tuned = Lazy::new();
    for (source, old, file) in files {
        let known: FxHashSet<_> = java::pair(&old, &file).iter().map(|pair| pair.new.index).collect();
        let is_wanted = |member: &Member| {
            !known.contains(&member.index) && member.visibility == Visibility::Public && lacks_comment(*member)
        };
        let members: Vec<_> = file.members().filter(is_wanted).collect();
        if members.is_empty() {
            continue;
        }
        let describer = once(&tuned, "Ensum", || Describer::new(engine.models.ensum()?, std::mem::take(&mut corpus)))?;
        let findings = findings(engine, describer, &display_path(&source.path), &file, &members)?;
        match report.files.iter_mut().find(|other| other.source.path == source.path) {
            Some(other) => other.findings.extend(findings),
            None if findings.is_empty() => {}
            None => report.files.push(FileReport { source: source.clone(), file, findings }),
        }
    }
    Ok(())
}
