//! An audit as one page that needs no other file. `maud` escapes every value, so source text stays text.

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{LineEdit, printable};
use crate::diff::{self, Op};
use crate::finding::{FileReport, Finding, Report};
use crate::java::Member;
use crate::words::counted;

const STYLE: &str = include_str!("html/page.css");
const SCRIPT: &str = include_str!("html/page.js");
/// How long ago a comment went stale: each label, and the years up to which it holds.
const AGES: [(&str, f64); 4] =
    [("under 1 year", 1.0), ("1 to 3 years", 3.0), ("3 to 6 years", 6.0), ("over 6 years", f64::MAX)];
const YEAR: f64 = 365.25 * 86_400.0;
const CHARTED_PACKAGES: usize = 15;

struct Entry<'a> {
    file: &'a FileReport,
    finding: &'a Finding,
    package: &'a str,
    age: usize,
}

/// Ages count back from `now`, in seconds since 1970.
pub fn page(report: &Report, project: &str, now: i64) -> String {
    let entries = report.located().map(|(file, finding)| {
        let years = finding.origin.as_ref().map_or(0.0, |origin| (now - origin.time) as f64 / YEAR);
        let package = if file.file.package.is_empty() { "(no package)" } else { &file.file.package };
        Entry { file, finding, package, age: AGES.iter().position(|(_, most)| years < *most).unwrap_or(0) }
    });
    let entries = entries.collect_vec();
    let count = |test: fn(&Finding) -> bool| entries.iter().filter(|entry| test(entry.finding)).count();
    let totals = [
        (entries.len(), if entries.len() == 1 { "stale comment" } else { "stale comments" }),
        (count(|finding| finding.certain), "certain"),
        (count(|finding| finding.suggestion.is_some()), "with a suggestion"),
        (report.checked, "files audited"),
    ];
    let rules = report
        .findings()
        .flat_map(|finding| &finding.reasons)
        .map(|reason| reason.rule)
        .sorted()
        .dedup()
        .map(|rule| rule.to_string());
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Stale Javadoc in " (project) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { "Stale Javadoc in " (project) }
                ul.totals { @for (number, label) in totals { li { b { (number) } " " (label) } } }
                @if !entries.is_empty() {
                    (chart(&entries))
                    h2 { "Findings" }
                    form #filters {
                        input name="text" type="search" placeholder="Search" aria-label="Search";
                        (filter("level", "Certain and likely", ["certain", "likely"].map(String::from)))
                        (filter("rules", "All rules", rules))
                        (filter("package", "All packages", entries.iter().map(|entry| entry.package.to_owned()).sorted().dedup()))
                        (filter("age", "Any age", AGES.map(|(label, _)| label.to_owned())))
                        output #shown { (counted(entries.len(), "finding")) }
                    }
                    @for entry in &entries { (card(entry)) }
                    script { (PreEscaped(SCRIPT)) }
                }
                @for note in &report.notes { p { "Note: " (printable(note)) "." } }
                @if !report.skipped.is_empty() {
                    h2 { "Not checked" }
                    ul { @for skipped in &report.skipped { li { code { (skipped.path) } ": " (printable(&skipped.reason)) } } }
                }
            }
        }
    };
    page.into_string()
}

fn filter(name: &str, all: &str, values: impl IntoIterator<Item = String>) -> Markup {
    html! { select name=(name) aria-label=(name) { option value="" { (all) } @for value in values { option { (value) } } } }
}

fn chart(entries: &[Entry]) -> Markup {
    let packages = entries.iter().into_group_map_by(|entry| entry.package).into_iter();
    let packages = packages
        .sorted_by_key(|(package, found)| (std::cmp::Reverse(found.len()), *package))
        .take(CHARTED_PACKAGES)
        .collect_vec();
    html! {
        h2 { "By package and age" }
        p.legend { @for (age, (label, _)) in AGES.iter().enumerate() { span { i class={"age" (age)} {} (label) } } }
        div.chart {
            @for (package, found) in &packages {
                span title=(package) { (package) }
                div {
                    @for (age, count) in found.iter().counts_by(|entry| entry.age).into_iter().sorted() {
                        i class={"age" (age)} title={(count) ", " (AGES[age].0)} style={"width:" (90.0 * count as f32 / packages[0].1.len() as f32) "%"} {}
                    }
                    (found.len())
                }
            }
        }
    }
}

fn card(entry: &Entry) -> Markup {
    let Entry { file, finding, package, age } = entry;
    let level = if finding.certain { "certain" } else { "likely" };
    let lines = |code: &str| code.lines().map(str::to_owned).collect_vec();
    let edit = LineEdit::whole(&file.file, finding, finding.suggested_text());
    let today = Member { file: &file.file, index: finding.member }.excerpt();
    let before = finding.origin.as_ref().map(|origin| origin.old_code.as_str()).filter(|code| !code.is_empty());
    html! {
        article data-level=(level) data-package=(package) data-age=(AGES[*age].0) data-rules=(finding.reasons.iter().map(|reason| reason.rule).join("|")) {
            h3 { span class={"badge " (level)} { (level) } " " (printable(&finding.method)) }
            p.place {
                (finding.path) ":" (finding.line)
                @if let Some(origin) = &finding.origin { " · stale since " (origin.date()) ", " code { (&origin.commit[..10]) } " " (printable(&origin.subject)) }
            }
            ul { @for reason in &finding.reasons { li { (with_code_spans(&reason.message)) " " small { (reason.rule) } } } }
            div.sides {
                section { h4 { @if before.is_some() { "The code, then and now" } @else { "The code" } } (listing(&lines(before.unwrap_or(today)), &lines(today))) }
                section { h4 { @if finding.suggestion.is_some() { "The proposed comment" } @else { "The comment" } } (listing(&edit.old, &edit.new)) }
            }
        }
    }
}

fn with_code_spans(message: &str) -> Markup {
    html! { @for (at, piece) in printable(message).split('`').enumerate() { @if at % 2 == 1 { code { (piece) } } @else { (piece) } } }
}

fn listing(old: &[String], new: &[String]) -> Markup {
    let [old, new] = [old, new].map(|lines| {
        let indent = |line: &String| line.len() - line.trim_start_matches([' ', '\t']).len();
        let shared = lines.iter().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
        lines.iter().map(|line| printable(line.get(shared..).unwrap_or_default())).collect_vec()
    });
    html! {
        pre {
            @for (op, line) in diff::interleave(&old, &new) {
                @match op {
                    Op::Equal => span { "  " (line) },
                    Op::Delete => del { "- " (line) },
                    Op::Insert => ins { "+ " (line) },
                }
            }
        }
    }
}
