//! Decides what to say, given what has been said: nothing twice, and nothing that a person dismissed.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::conversation::Post;
use super::hunks::Hunks;
use super::markdown::{self, MAX_BODY, Offer};
use super::marker::{Entry, Marker, State};
use crate::finding::{FileReport, Finding, Repair, Report};
use crate::java::Member;
use crate::report::{LineEdit, printable};
use crate::text::LineIndex;

/// More than this buries a pull request, and risks GitHub's limits; the rest go in the review's own text.
const MAX_INLINE: usize = 25;

/// Not "fixed": the comment may only have been reworded, or its file moved or excluded.
const GONE: &str = "No longer found.";

/// Takes out the findings that a person has dismissed, and gives the others the repair that was shown for them,
/// which an LLM may word differently each time.
pub fn honour_earlier(report: &mut Report, posts: &mut [Post], was_checked: impl Fn(&str) -> bool) {
    let present: FxHashSet<String> = report.findings().flat_map(|finding| Entry::new(finding).ids).collect();
    for post in posts.iter_mut().filter(|post| post.is_comment) {
        // Committing a suggestion resolves its thread too, and that is no dismissal.
        let is_fixed = |entry: &Entry| {
            entry.state == State::Open && post.is_dismissed(entry) && !entry.ids.iter().any(|id| present.contains(id))
        };
        if post.marker.entries.first().is_some_and(|entry| is_fixed(entry) && was_checked(&entry.path)) {
            post.close(0, State::Closed, GONE);
        }
    }
    let entries = || posts.iter().flat_map(|post| post.marker.entries.iter().map(move |entry| (post, entry)));
    let dismissed: FxHashSet<_> = entries()
        .filter(|(post, entry)| post.is_dismissed(entry))
        .flat_map(|(_, entry)| &entry.ids)
        .map(String::as_str)
        .collect();
    let open: FxHashMap<_, _> =
        entries().filter(|(post, entry)| post.is_open(entry)).map(|(_, entry)| (&entry.ids, entry)).collect();
    for file in &mut report.files {
        file.findings.retain_mut(|finding| {
            if !finding.drop_reasons(&file.file, |id| dismissed.contains(id)) {
                return false;
            }
            let now = Entry::new(finding);
            let shown = open
                .get(&now.ids)
                .filter(|entry| entry.is_like(&now))
                .and_then(|entry| entry.repaired(&finding.comment));
            finding.suggestion = shown.map(|text| Repair { text, edits: Vec::new() }).or(finding.suggestion.take());
            true
        });
    }
    report.files.retain(|file| !file.findings.is_empty());
}

/// Brings earlier posts up to date, and returns the findings that are news, the certain ones first.
///
/// `was_checked` tells a path without findings from one that this run could not look at.
pub fn reconcile<'a>(
    report: &'a Report,
    posts: &mut [Post],
    offer: &Offer,
    was_checked: impl Fn(&str) -> bool,
    may_reopen: bool,
) -> Vec<(&'a FileReport, &'a Finding)> {
    let mut said: FxHashMap<String, Vec<(usize, usize)>> = FxHashMap::default();
    for (at, post) in posts.iter().enumerate() {
        for (index, entry) in post.marker.entries.iter().enumerate().filter(|(_, entry)| !post.is_dismissed(entry)) {
            entry.ids.iter().for_each(|id| said.entry(id.clone()).or_default().push((at, index)));
        }
    }
    let (mut news, mut current) = (Vec::new(), FxHashSet::default());
    for (file, finding) in report.located() {
        let now = Entry::new(finding);
        let has_all = |place: &&(usize, usize)| {
            now.ids.iter().all(|id| said.get(id).is_some_and(|places| places.contains(place)))
        };
        let places = said.get(&now.ids[0]).into_iter().flatten().filter(has_all);
        let preference = |&&(at, index): &&(usize, usize)| {
            (!current.contains(&(at, index)), posts[at].marker.entries[index].state == State::Open, at)
        };
        let Some(&(at, index)) = places.max_by_key(preference) else {
            news.push((file, finding));
            continue;
        };
        let post = &mut posts[at];
        let before = &post.marker.entries[index];
        if before.state != State::Open
            || !before.is_like(&now)
            || (post.is_comment && before.repair.is_none() && now.repair.is_some())
        {
            // The same fault with another repair, or one that came back: an edit to its thread tells nobody twice.
            let visible = format!("{}\n{}", markdown::reasons(finding), offer.diff(file, finding, true));
            if !post.is_comment || (post.is_resolved() && !may_reopen) || visible.len() > MAX_BODY / 3 {
                news.push((file, finding));
                continue;
            }
            (post.marker.entries[index], post.visible) = (now, visible);
        }
        post.marker.entries[index].code = finding.code;
        current.insert((at, index));
    }
    for (at, post) in posts.iter_mut().enumerate() {
        for index in 0..post.marker.entries.len() {
            let entry = &post.marker.entries[index];
            if post.is_open(entry) && !current.contains(&(at, index)) && was_checked(&entry.path) {
                let is_replaced =
                    news.iter().any(|(_, finding)| finding.path == entry.path && finding.method == entry.method);
                post.close(index, State::Closed, if is_replaced { "A newer comment replaces this one." } else { GONE });
            }
        }
    }
    news.sort_by_key(|(_, finding)| !finding.certain);
    news
}

/// The body of the request that posts one review, and how many findings fit in it. Without `hunks`, all goes in
/// the review's own text.
pub fn review(
    news: &[(&FileReport, &Finding)],
    hunks: Option<&FxHashMap<String, Hunks>>,
    offer: &Offer,
    gaps: &str,
) -> (Value, usize) {
    let mut comments = Vec::new();
    let (mut listed, mut list, mut marker_size, mut left_out) = (Vec::new(), String::new(), 0, 0);
    for &(file, finding) in news {
        if let Some(comment) = hunks
            .and_then(|hunks| hunks.get(&finding.path))
            .filter(|_| comments.len() < MAX_INLINE)
            .and_then(|hunks| inline(file, finding, hunks, offer))
        {
            comments.push(comment);
            continue;
        }
        let (mut entry, mut text) = (Entry::new(finding), markdown::listed(file, finding, offer));
        if text.len() > MAX_BODY / 6 {
            (entry.repair, text) = (
                None,
                format!(
                    "\n---\n{} line {}\n\n{}",
                    markdown::code(&finding.path),
                    finding.line,
                    markdown::reasons(finding)
                ),
            );
        }
        let size = Marker::of(vec![entry.clone()]).before("").len();
        if gaps.len() + list.len() + marker_size + text.len() + size > MAX_BODY - 1000 {
            // It is not marked as said, so a later review has it.
            left_out += 1;
            continue;
        }
        marker_size += size;
        list.push_str(&text);
        listed.push(entry);
    }
    let can_apply = offer.takes_commands && news.iter().any(|(_, finding)| finding.suggestion.is_some());
    let advice = if can_apply { " Comment `/docmend apply` to commit every repair." } else { "" };
    let more = if left_out > 0 {
        format!("\n---\n{left_out} more; run `{}` to see all.\n", offer.local_command)
    } else {
        String::new()
    };
    let text = format!("docmend found {}.{advice}\n{gaps}{list}{more}", markdown::headline(news.len()));
    (json!({"event": "COMMENT", "body": Marker::of(listed).before(&text), "comments": comments}), news.len() - left_out)
}

/// A native suggestion on just the lines to edit where GitHub allows one, or else a diff on the changed code.
fn inline(file: &FileReport, finding: &Finding, hunks: &Hunks, offer: &Offer) -> Option<Value> {
    let edit = finding.suggestion.as_ref().map(|repair| LineEdit::whole(&file.file, finding, &repair.text).narrowed());
    // GitHub writes back the text that it shows, so that must be the file's own.
    let is_native = |edit: &LineEdit| {
        hunks.take_suggestion(edit.line, edit.last_line()) && edit.new.iter().all(|line| printable(line) == *line)
    };
    let (first, last, repair) = match edit.filter(is_native) {
        Some(edit) => (edit.line, edit.last_line(), markdown::suggestion(&edit)),
        None => {
            let end = Member { file: &file.file, index: finding.member }.source_range().end;
            let line =
                hunks.anchor(&(finding.line..=LineIndex::new(&file.file.text).line_at(end).max(finding.line)))?;
            (line, line, offer.diff(file, finding, true))
        }
    };
    let body = Marker::of(vec![Entry::new(finding)]).before(&format!("{}\n{repair}", markdown::reasons(finding)));
    let mut comment = json!({"path": finding.path, "side": "RIGHT", "line": last, "body": body});
    if first < last {
        (comment["start_line"], comment["start_side"]) = (first.into(), "RIGHT".into());
    }
    (body.len() < MAX_BODY - 200).then_some(comment)
}
