//! Findings as SARIF 2.1.0, for code scanning.

use itertools::Itertools;
use serde_json::{Value, json};
use strum::IntoEnumIterator;

use super::{LineEdit, url_path};
use crate::finding::{FileReport, Finding, Report};
use crate::rule::Rule;
use crate::text;

pub fn document(report: &Report) -> Value {
    let rules = Rule::iter().map(|rule| json!({"id": rule, "shortDescription": {"text": rule.summary()}}));
    let results = report.located().map(|(file, finding)| result(file, finding));
    let skipped = report.skipped.iter().map(|skipped| json!({"level": "warning", "message": {"text": plain(&format!("{} was not checked: {}", skipped.path, skipped.reason))}}));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "docmend", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect_vec()}},
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": skipped.collect_vec()}],
            "results": results.collect_vec(),
        }],
    })
}

/// In a SARIF message, brackets make links and braces make placeholders.
fn plain(message: &str) -> String {
    text::readable(message).replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")
}

fn result(file: &FileReport, finding: &Finding) -> Value {
    let location = json!({"uri": url_path(&finding.path)});
    let edit = finding.suggestion.as_ref().map(|repair| LineEdit::whole(&file.file, finding, &repair.text));
    let fixes = edit.filter(|edit| edit.new.iter().all(|line| text::is_utf8(line))).map(|edit| {
        let replacement = json!({
            "deletedRegion": {"startLine": edit.line, "endLine": edit.last_line()},
            "insertedContent": {"text": edit.new.join(if file.file.text.contains("\r\n") { "\r\n" } else { "\n" })},
        });
        json!({"artifactChanges": [{"artifactLocation": location, "replacements": [replacement]}]})
    });
    let reason = &finding.reasons[0];
    json!({
        "ruleId": reason.rule,
        "level": if finding.certain { "error" } else { "warning" },
        "message": {"text": plain(&format!("{}: {}", finding.method, finding.reasons.iter().map(|r| &r.message).join("; ")))},
        "locations": [{"physicalLocation": {"artifactLocation": location, "region": {"startLine": finding.line, "endLine": finding.end_line}}}],
        "partialFingerprints": {"docmend/v1": finding.fingerprint(reason)},
        "fixes": Vec::from_iter(fixes),
    })
}
