//! Follows one file's methods back in time, to the code that each part of their comments was written for.

use std::rc::Rc;

use anyhow::Result;
use bstr::ByteSlice;
use git2::Oid;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::hindsight::Hindsight;
use crate::detect::displaced::{self, Displaced};
use crate::detect::links::{self, Break};
use crate::detect::{Case, Fault, inline};
use crate::engine::{Engine, FileCheck};
use crate::git::{Commit, Origin, Repository};
use crate::history;
use crate::java::{self, FindClass, JavaFile, Kind, Lineage, Member, Pair};
use crate::javadoc::{Comment, Part, markup};

/// A declaration in some version of the file.
#[derive(Clone)]
struct Snapshot {
    /// Absent for today's version.
    file: Option<Rc<JavaFile>>,
    index: usize,
}

/// One of today's declarations, and what is known of its past.
struct Timeline<'a> {
    today: Member<'a>,
    /// The oldest version of it that has been reached.
    oldest: Snapshot,
    /// Each commit that changed its code, newest first, with the declaration before it.
    changes: Vec<(&'a Commit, Snapshot)>,
    /// The parts of today's comment that `oldest` has too: each one's index and wording.
    unsettled: Vec<(usize, Vec<String>)>,
    /// For the other parts: how many of `changes` came after they were written, and the declaration then.
    settled: Vec<(Vec<usize>, usize, Snapshot)>,
    /// A comment in its body holds a name that its code lacks.
    has_stray_name: bool,
}

impl<'a> Timeline<'a> {
    fn member<'s>(&self, snapshot: &'s Snapshot) -> Member<'s>
    where
        'a: 's,
    {
        Member { file: snapshot.file.as_deref().unwrap_or(self.today.file), index: snapshot.index }
    }

    /// The parts that the `earlier` comment lacks were written for the code of `oldest`.
    fn settle(&mut self, earlier: Option<&Comment>) {
        let wordings = earlier.map_or_default(|comment| wordings(self.today, comment));
        let written = self
            .unsettled
            .extract_if(.., |(_, wording)| !wordings.contains(wording))
            .map(|(part, _)| part)
            .collect_vec();
        if !written.is_empty() && !self.changes.is_empty() {
            self.settled.push((written, self.changes.len(), self.oldest.clone()));
        }
    }

    fn is_open(&self) -> bool {
        !self.unsettled.is_empty() || self.has_stray_name
    }

    /// The first commit from which on the rule has found fault without a break.
    fn culprit(&self, engine: &Engine, classes: FindClass, written: &Snapshot, changes: usize, fault: &Fault) -> usize {
        let mut culprit = 0;
        while culprit + 1 < changes {
            let pair = Pair { old: self.member(written), new: self.member(&self.changes[culprit].1) };
            let Some(case) = Case::with_comment(pair, self.today.comment(), classes) else { break };
            if !engine.suspects(&case, fault) {
                break;
            }
            culprit += 1;
        }
        culprit
    }

    /// The faults of the parts that were written together, against the code of their time.
    fn diagnose<'s>(
        &'s self,
        engine: &Engine,
        hindsight: &Hindsight,
        classes: FindClass<'s>,
    ) -> Result<Vec<(Case<'s>, Vec<Fault>)>> {
        let mut found = Vec::new();
        for (at, (parts, changes, written)) in self.settled.iter().enumerate() {
            let Some(case) = Case::new(Pair { old: self.member(written), new: self.today }, classes) else { continue };
            // A missing tag belongs to no part; it is measured from when the oldest part was written.
            let is_oldest = at + 1 == self.settled.len();
            let mut faults = engine.diagnose(&case, |clue| hindsight.weigh(&case, clue))?;
            faults.retain(|fault| fault.part.map_or(is_oldest, |part| parts.contains(&part)));
            for fault in &mut faults {
                fault.origin = Some(self.origin(self.culprit(engine, classes, written, *changes, fault)));
            }
            found.extend((!faults.is_empty()).then_some((case, faults)));
        }
        Ok(found)
    }

    fn origin(&self, change: usize) -> Origin {
        let (commit, before) = &self.changes[change];
        commit.origin(self.member(before).excerpt().to_owned())
    }
}

/// What each part says. A tag that `today`'s header has no place for is false in any words, so only its head counts.
fn wordings(today: Member, comment: &Comment) -> Vec<Vec<String>> {
    let is_checked =
        |name: &str| Lineage::of_exception(name, today.file, &|_| Vec::new()).is_some_and(|it| it.is_checked());
    let wording = |part: &Part| match (part.tag(), part.argument()) {
        (Some(tag), name) if today.has_no_place_for(part) => vec![format!("@{tag} {}", name.unwrap_or_default())],
        (Some("throws"), Some(name)) if today.throws.is_empty() && is_checked(name) => vec![format!("@throws {name}")],
        _ => markup::wording(&part.text),
    };
    comment.parts.iter().map(wording).collect()
}

pub struct Past<'a> {
    timelines: Vec<Timeline<'a>>,
    /// As they stand against today's file.
    pub breaks: Vec<Break>,
    /// The comments that are still out of their place.
    displaced: Vec<Displaced<'a>>,
}

impl<'a> Past<'a> {
    /// `referenced` holds the names of the members that links refer to, if this file's matter.
    pub fn trace(
        repository: &Repository,
        today: &'a JavaFile,
        edits: impl Iterator<Item = (&'a Commit, Oid)>,
        with_comments: bool,
        referenced: Option<&FxHashSet<&str>>,
    ) -> Result<Self> {
        let start = |member: Member<'a>| Timeline {
            today: member,
            oldest: Snapshot { file: None, index: member.index },
            changes: Vec::new(),
            unsettled: member.comment().iter().flat_map(|comment| wordings(member, comment)).enumerate().collect(),
            settled: Vec::new(),
            has_stray_name: member.is_callable() && inline::has_stray_name(member),
        };
        let mut open = today
            .members()
            .filter(|member| with_comments && member.kind != Kind::Field)
            .map(start)
            .filter(Timeline::is_open)
            .collect_vec();
        let mut past = Self { timelines: Vec::new(), breaks: Vec::new(), displaced: Vec::new() };
        let (mut blobs, mut newer) = (repository.blobs(), None::<Rc<JavaFile>>);
        // The commits since `newer` whose earlier version does not parse, with that version.
        let mut unparsed = Vec::new();
        // What each class of `newer` is called today.
        let classes = today.members().filter(|class| class.is_type()).map(|class| class.qualified_name());
        let mut names: FxHashMap<_, _> = classes.map(|name| (name.clone(), name)).collect();
        for (commit, id) in edits {
            if open.is_empty() && referenced.is_none() {
                break;
            }
            let Some(older) = history::read(&mut blobs, id)?.map(Rc::new) else {
                unparsed.push((commit, blobs.read(id).unwrap_or_default()));
                continue;
            };
            let pairs = java::pair(&older, newer.as_deref().unwrap_or(today));
            if let Some(referenced) = referenced {
                let matters = |broken: &Break| referenced.contains(broken.name()) || broken.has_successor();
                for mut broken in links::breaks(&older, &pairs).into_iter().filter(matters) {
                    let Some(owner) = names.get(&broken.owner) else { continue };
                    broken.owner.clone_from(owner);
                    past.breaks.extend(broken.as_of(today, &past.breaks, commit.origin(String::new())));
                }
                let earlier =
                    |pair: &Pair| Some((pair.old.qualified_name(), names.get(&pair.new.qualified_name())?.clone()));
                names = pairs.iter().filter(|pair| pair.old.is_type()).filter_map(earlier).collect();
            }
            if with_comments {
                past.note_displaced(
                    displaced::check(&older, newer.as_deref().unwrap_or(today), &pairs),
                    &older,
                    today,
                    commit,
                );
            }
            let by_new: FxHashMap<usize, Pair> = pairs.iter().map(|pair| (pair.new.index, *pair)).collect();
            for timeline in &mut open {
                let Some(&pair) = by_new.get(&timeline.oldest.index) else {
                    timeline.settle(None);
                    timeline.has_stray_name = false;
                    continue;
                };
                if pair.old.doc_text() != pair.new.doc_text() {
                    timeline.settle(pair.old.comment().as_ref());
                }
                timeline.oldest = Snapshot { file: Some(Rc::clone(&older)), index: pair.old.index };
                if timeline.is_open() && pair.code_changed() {
                    let kept = unparsed.iter().find(|(_, before)| before.contains_str(pair.old.source()));
                    timeline.changes.push((kept.map_or(commit, |(later, _)| later), timeline.oldest.clone()));
                }
            }
            past.timelines.extend(
                open.extract_if(.., |timeline| !timeline.is_open()).filter(|timeline| !timeline.changes.is_empty()),
            );
            newer = Some(older);
            unparsed.clear();
        }
        open.iter_mut().for_each(|timeline| timeline.settle(None));
        past.timelines.extend(open);
        Ok(past)
    }

    /// Keeps those of the comments that a commit displaced in `older` which nobody has put right since.
    fn note_displaced(&mut self, then: Vec<Displaced>, older: &JavaFile, today: &'a JavaFile, commit: &Commit) {
        if then.is_empty() {
            return;
        }
        for mut now in displaced::check(older, today, &java::pair(older, today)) {
            let is_known = self.displaced.iter().any(|other| other.comment == now.comment);
            if !is_known && then.iter().any(|other| other.text() == now.text()) {
                now.fault.origin = Some(commit.origin(String::new()));
                self.displaced.push(now);
            }
        }
    }

    /// Checks today's comments against the code that they were written for.
    pub fn check(&self, engine: &Engine, hindsight: &Hindsight, check: &mut FileCheck) -> Result<()> {
        check.add_displaced(self.displaced.iter().cloned());
        for timeline in &self.timelines {
            let found = timeline.diagnose(engine, hindsight, check.classes)?;
            if !hindsight.overlooks(found.iter().flat_map(|(_, faults)| faults)) {
                found.into_iter().try_for_each(|(case, faults)| check.add_faults(&case, faults))?;
            }
            for (change, (_, before)) in
                timeline.changes.iter().enumerate().filter(|_| inline::has_stray_name(timeline.today))
            {
                check.add_inline(
                    Pair { old: timeline.member(before), new: timeline.today },
                    Some(timeline.origin(change)),
                );
            }
        }
        Ok(())
    }
}
