//! A doc comment that a change has parted from its declaration, by putting another between them or deleting its own.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fault, Rule};
use crate::java::{JavaFile, Kind, Member, Pair};
use crate::words;

#[derive(Clone)]
pub struct Displaced<'a> {
    /// The declaration that the comment stands above now.
    pub holder: Member<'a>,
    pub comment: Range<usize>,
    pub fault: Fault,
}

impl Displaced<'_> {
    pub fn text(&self) -> &str {
        &self.holder.file.text[self.comment.clone()]
    }
}

pub fn check<'a>(old: &JavaFile, new: &'a JavaFile, pairs: &[Pair]) -> Vec<Displaced<'a>> {
    let successors: FxHashMap<_, _> =
        pairs.iter().map(|pair| (pair.old.index, Member { file: new, index: pair.new.index })).collect();
    let has_lost_doc = |member: &Member| {
        successors.get(&member.index).is_none_or(|next| next.doc.is_none())
            && member.doc_text().is_some_and(|doc| !is_a_heading(doc))
    };
    let owners = old.members().filter(has_lost_doc).collect_vec();
    if owners.is_empty() {
        return Vec::new();
    }
    let kept: FxHashSet<_> = pairs.iter().map(|pair| pair.new.index).collect();
    let (before, after) = (siblings(old), siblings(new));
    let position = |member: Member, among: &[Member]| among.partition_point(|other| other.index < member.index);
    let displaced = |owner: Member| {
        let successor = successors.get(&owner.index).copied();
        let holder = match successor {
            // The first of those that were put in above it.
            Some(next) => {
                let all = &after[&next.parent];
                *all[..position(next, all)].iter().rev().take_while(|other| !kept.contains(&other.index)).last()?
            }
            None => {
                let all = &before[&owner.parent];
                let below = all.get(position(owner, all) + 1).filter(|below| below.doc_text() != owner.doc_text())?;
                *successors.get(&below.index)?
            }
        };
        let comment = holder.docs_above().find(|doc| Some(&new.text[doc.clone()]) == owner.doc_text())?;
        let is_attached = holder.doc.as_ref() == Some(&comment);
        if is_attached && (was_out_of_place(holder, owner) || takes_over(holder, owner, successor)) {
            return None;
        }
        let fate = if successor.is_some() { "which now has none" } else { "which is gone" };
        let message = format!("this comment was written for `{}`, {fate}", owner.label());
        let verdict = if is_attached && has_a_foreign_tag(holder) { Fault::certain } else { Fault::likely };
        Some(Displaced { holder, comment, fault: verdict(Rule::CommentDisplaced, message) })
    };
    owners.into_iter().filter_map(displaced).collect()
}

/// The declarations of each class, in source order.
fn siblings(file: &JavaFile) -> FxHashMap<Option<usize>, Vec<Member<'_>>> {
    file.members().into_group_map_by(|member| member.parent).into_iter().collect()
}

/// Whether the comment suits `holder` better than it did `owner`, so that the change put it right.
fn was_out_of_place(holder: Member, owner: Member) -> bool {
    let said = words::stems(owner.doc_text().unwrap_or_default());
    let share_said = |member: Member| {
        let name = words::stems(&member.name).into_iter().filter(|stem| !words::is_filler(stem)).collect_vec();
        name.iter().filter(|stem| said.contains(stem)).count() as f32 / name.len().max(1) as f32
    };
    has_a_foreign_tag(owner) || (!has_a_foreign_tag(holder) && share_said(holder) > share_said(owner))
}

/// Whether the comment may have been left to `holder` on purpose, as it does the work now or is the way to it.
fn takes_over(holder: Member, owner: Member, successor: Option<Member>) -> bool {
    let calls = |caller: Member, callee: Member| caller.body_code().contains(&callee.name.as_str());
    let takes_the_same = holder.erased_parameters() == owner.erased_parameters();
    let fits = takes_the_same || !has_a_foreign_tag(holder);
    match successor {
        _ if holder.name == owner.name => true,
        // One comment often serves a group of constants.
        _ if owner.kind == Kind::Field => holder.kind == Kind::Field && holder.result == owner.result,
        Some(next) if calls(holder, next) => fits,
        Some(next) => takes_the_same && holder.result == owner.result && calls(next, holder),
        None => fits && calls(owner, holder),
    }
}

/// A banner, a licence or a script's first line is about no one declaration.
fn is_a_heading(doc: &str) -> bool {
    let is_a_title = words::spans(doc).len() < 4 && !doc.contains('.');
    !doc.contains(" @")
        && (is_a_title || ["***", "---", "===", "Copyright", "///usr/"].iter().any(|mark| doc.contains(mark)))
}

fn has_a_foreign_tag(member: Member) -> bool {
    member.comment().is_some_and(|comment| comment.parts.iter().any(|part| member.has_no_place_for(part)))
}
