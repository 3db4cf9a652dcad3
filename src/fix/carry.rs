//! Carries repairs from the version that was checked to the one on disk, which may have more edits.

use std::cell::LazyCell;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Choice, replacement};
use crate::detect::inline;
use crate::java::{self, JavaFile, Member, Pair};
use crate::javadoc::{Comment, Style};
use crate::rule::Rule;
use crate::text::{self, Splice};

/// For each choice, its splice in `to`, or `None` where `to` has moved on so far that the repair may be wrong.
pub fn carry(from: &JavaFile, to: &JavaFile, choices: &[Choice]) -> Vec<Option<Splice>> {
    if from.text == to.text {
        return choices
            .iter()
            .map(|(finding, repair)| Some(replacement(to, finding.range.clone(), &repair.text)))
            .collect();
    }
    let pairs: FxHashMap<usize, Pair> = java::pair(from, to).into_iter().map(|pair| (pair.old.index, pair)).collect();
    let style = Style::of(&to.text);
    let same = |a: &str, b: &str| style.with_line_breaks(a) == style.with_line_breaks(b);
    let keeps_members = LazyCell::new(|| {
        let labels: FxHashSet<_> = to.members().map(|member| member.label()).collect();
        from.members().all(|member| labels.contains(&member.label()))
    });
    let carry_one = |(finding, repair): &Choice| {
        let Pair { old, new } = *pairs.get(&finding.member)?;
        // The repair fits the header that was checked and, for a link, the members that were there.
        let names = |list: &[java::Parameter]| list.iter().map(|p| p.name.clone()).sorted().collect_vec();
        let header = |member: Member| {
            let lists = [&member.parameters, &member.type_parameters].map(|list| names(list));
            (lists, member.throws.clone(), member.returns().is_some())
        };
        let is_link = finding.reasons.iter().any(|reason| reason.rule == Rule::LinkBroken);
        if header(old) != header(new) || (is_link && !*keeps_members) {
            return None;
        }
        let style = style.at(new.doc_text().unwrap_or_default());
        let text = style.with_line_breaks(&repair.text);
        if old.doc.as_ref() != Some(&finding.range) {
            let earlier = inline::body_comments(old)
                .filter(|c| c.range().start < finding.range.start && same(c.text(&from.text), &finding.comment));
            let twin = inline::body_comments(new)
                .filter(|comment| same(comment.text(&to.text), &finding.comment))
                .nth(earlier.count())?;
            return Some(replacement(to, twin.range(), &text));
        }
        let (range, written) = (new.doc.clone()?, new.doc_text()?);
        if same(written, &finding.comment) || same(written, &repair.text) {
            return Some(replacement(to, range, &text));
        }
        let (checked, on_disk): (Comment, Comment) = (old.comment()?, new.comment()?);
        let edits: Vec<_> = repair.edits.iter().map(|edit| edit.carried(&checked, &on_disk)).collect::<Option<_>>()?;
        let text = on_disk.edited(&edits, &style);
        (!edits.is_empty() && text::fits_encoding(&text, &to.text)).then(|| replacement(to, range, &text))
    };
    choices.iter().map(carry_one).collect()
}
