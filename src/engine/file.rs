//! Turns the faults in one file into findings.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Engine;
use crate::detect::displaced::Displaced;
use crate::detect::links::{Break, Links, classes::ClassLinks, imports::DroppedImports, mentions, moves::FindHome};
use crate::detect::{Case, Fault, defaults, inline};
use crate::finding::{Finding, Reason, Repair};
use crate::git::Origin;
use crate::java::{CodeChange, FindClass, JavaFile, Member, Pair};
use crate::javadoc::{Comment, Edit, Style};
use crate::propose::wording::{FindNeighbours, Wordings};
use crate::rule::Rule;
use crate::text::LineIndex;

/// The repository around a file. It is asked only when a comment is in doubt.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub neighbours: FindNeighbours<'a>,
    pub classes: FindClass<'a>,
    pub homes: FindHome<'a>,
}

/// Gathers what is wrong in one version of one file.
pub struct FileCheck<'a> {
    engine: &'a Engine,
    path: &'a str,
    file: &'a JavaFile,
    wordings: Wordings<'a>,
    pub classes: FindClass<'a>,
    homes: FindHome<'a>,
    pub faults: Faults,
    /// If not all are, the indexes of the declarations that are checked.
    only: Option<FxHashSet<usize>>,
    lines: OnceCell<LineIndex>,
}

#[derive(Default)]
pub struct Faults {
    /// By the declaration's index: each fault of its doc comment, with the edits that need judgement.
    docs: BTreeMap<usize, Vec<(Fault, Vec<Edit>)>>,
    /// Those about any other comment: one in a body, or one that is out of its place.
    loose: Vec<Finding>,
}

impl<'a> FileCheck<'a> {
    pub fn new(engine: &'a Engine, path: &'a str, file: &'a JavaFile, around: Surroundings<'a>) -> Self {
        let wordings = Wordings::new(file, around.neighbours);
        Self {
            engine,
            path,
            file,
            wordings,
            classes: around.classes,
            homes: around.homes,
            faults: Faults::default(),
            only: None,
            lines: OnceCell::new(),
        }
    }

    pub fn only(self, members: FxHashSet<usize>) -> Self {
        Self { only: Some(members), ..self }
    }

    fn covers(&self, member: Member) -> bool {
        let checks = &self.engine.checks;
        self.only.as_ref().is_none_or(|only| only.contains(&member.index))
            && !member.ignored
            && member.visibility >= checks.visibility
            && (checks.checks_generated || !member.is_generated())
    }

    /// Checks the comments of a declaration whose code may have changed.
    pub fn add_change(&mut self, pair: Pair) -> Result<()> {
        if !pair.code_changed() || !self.covers(pair.new) {
            return Ok(());
        }
        self.add_inline(pair, None);
        Case::new(pair, self.classes).map_or(Ok(()), |case| self.add_faults(&case, self.engine.diagnose(&case, Some)?))
    }

    /// Finds repairs for the faults of a doc comment.
    pub fn add_faults(&mut self, case: &Case, mut faults: Vec<Fault>) -> Result<()> {
        if self.covers(case.change.pair.new) {
            faults.retain(|fault| !self.engine.checks.disabled.contains(&fault.rule));
            let mended = self.engine.mend(case, faults, &self.wordings)?;
            self.faults.docs.entry(case.change.pair.new.index).or_default().extend(mended);
        }
        Ok(())
    }

    /// Checks the ordinary comments in a body.
    pub fn add_inline(&mut self, pair: Pair, origin: Option<Origin>) {
        if !pair.new.is_callable() || !self.covers(pair.new) || inline::body_comments(pair.new).next().is_none() {
            return;
        }
        for found in inline::check(&CodeChange::new(pair)) {
            let is_new = self
                .faults
                .loose
                .iter()
                .rev()
                .take_while(|other| other.member == pair.new.index)
                .all(|other| other.range != found.comment.range());
            if is_new && !self.engine.checks.disabled.contains(&found.fault.rule) {
                let suggestion = Some(Repair { text: found.text, edits: Vec::new() });
                self.faults.loose.push(Finding {
                    suggestion,
                    origin: origin.clone(),
                    ..self.finding(pair.new, found.comment.range(), &[(found.fault, Vec::new())])
                });
            }
        }
    }

    pub fn add_displaced<'d>(&mut self, displaced: impl IntoIterator<Item = Displaced<'d>>) {
        for Displaced { holder, comment, fault } in displaced {
            if self.covers(holder) && !self.engine.checks.disabled.contains(&fault.rule) {
                self.faults.loose.push(self.finding(holder, comment, &[(fault, Vec::new())]));
            }
        }
    }

    /// Checks the comments that may state the value of a field which changed.
    pub fn add_changed_values(&mut self, pairs: &[Pair]) {
        self.add_to_others(defaults::check(pairs));
    }

    /// Faults in other comments than the changed declaration's own.
    fn add_to_others(&mut self, faults: Vec<(Member, Fault)>) {
        for (member, fault) in faults {
            if self.covers(member) && !self.engine.checks.disabled.contains(&fault.rule) {
                // The repair is exact, so it goes before any rewording of the same words.
                self.faults.docs.entry(member.index).or_default().insert(0, (fault, Vec::new()));
            }
        }
    }

    /// Checks the comments that may name a renamed member of this file without a link.
    pub fn add_renamed_members(&mut self, pairs: &[Pair], breaks: &[Break]) {
        self.add_to_others(mentions::check(pairs, breaks));
    }

    pub fn add_links(&mut self, links: &Links) {
        let (classes, homes) = (self.classes, self.homes);
        self.add_references(
            |doc| links.may_affect(doc.as_bytes()),
            |member, comment| links.faults(member, comment, classes, homes),
        );
    }

    /// `before` is the file at the time when the classes were lost, if that is known.
    pub fn add_class_links(&mut self, links: &ClassLinks, before: Option<&JavaFile>) {
        self.add_references(|doc| links.may_affect(doc), |member, comment| links.faults(member.file, before, comment));
    }

    /// Comes last, to speak only of the parts that nothing else finds fault with.
    pub fn add_dropped_imports(&mut self, dropped: &DroppedImports) {
        for member in self.file.members().filter(|member| member.doc_text().is_some_and(|doc| dropped.may_affect(doc)))
        {
            let is_open = |fault: &Fault| {
                let mut known = self.faults.docs.get(&member.index).into_iter().flatten();
                known.all(|(other, _)| other.part != fault.part)
            };
            let faults = member.comment().map_or_default(|comment| dropped.faults(&comment));
            self.add_to_others(faults.into_iter().filter(is_open).map(|fault| (member, fault)).collect());
        }
    }

    fn add_references(&mut self, may_affect: impl Fn(&str) -> bool, find: impl Fn(Member, &Comment) -> Vec<Fault>) {
        for member in self.file.members().filter(|member| member.doc_text().is_some_and(&may_affect)) {
            if let Some(comment) = member.comment().filter(|_| self.covers(member)) {
                let known = self.faults.docs.entry(member.index).or_default();
                // A part that is reworded anyway needs no second reason that has no repair.
                let is_said = |fault: &Fault| {
                    let is_covered = |part| known.iter().any(|(other, _)| other.covers(part));
                    !fault.is_certain && fault.edits.is_empty() && fault.part.is_some_and(is_covered)
                };
                let mut faults = find(member, &comment);
                faults.retain(|fault| !self.engine.checks.disabled.contains(&fault.rule) && !is_said(fault));
                // A link's repair is exact, so it goes before any rewording of the same words.
                known.splice(0..0, faults.into_iter().map(|fault| (fault, Vec::new())));
            }
        }
    }

    /// Adds the faults that a check against a later version finds, in place of those that they tell better.
    pub fn adopt(&mut self, later: FileCheck) {
        for (member, faults) in later.faults.docs {
            let known = self.faults.docs.entry(member).or_default();
            known.retain(|(fault, _)| !faults.iter().any(|(other, _)| other.supersedes(fault)));
            known.splice(0..0, faults);
        }
    }

    /// Drops the faults that another check of the same change has too.
    pub fn subtract(&mut self, other: &FileCheck) {
        let key = |file: &JavaFile, member: usize, message: &str| {
            (file.declarations[member].qualified_name(), message.to_owned())
        };
        let theirs =
            other.faults.docs.iter().flat_map(|(&member, faults)| {
                faults.iter().map(move |(fault, _)| key(other.file, member, &fault.message))
            });
        let loose = other.faults.loose.iter().map(|found| key(other.file, found.member, &found.reasons[0].message));
        let theirs: FxHashSet<_> = theirs.chain(loose).collect();
        for (&member, faults) in &mut self.faults.docs {
            faults.retain(|(fault, _)| !theirs.contains(&key(self.file, member, &fault.message)));
        }
        self.faults.loose.retain(|found| !theirs.contains(&key(self.file, found.member, &found.reasons[0].message)));
    }

    /// In the order of their comments.
    pub fn findings(mut self) -> Vec<Finding> {
        let style = OnceCell::new();
        let loose = std::mem::take(&mut self.faults.loose);
        let finding = |(&index, faults): (&usize, &Vec<(Fault, Vec<Edit>)>)| {
            let member = Member { file: self.file, index };
            let comment = member.comment().filter(|_| !faults.is_empty())?;
            let repair = |edits: Vec<&Edit>| {
                let text = comment.edited(edits.iter().copied(), style.get_or_init(|| Style::of(&self.file.text)));
                (!edits.is_empty() && Some(text.as_str()) != member.doc_text())
                    .then(|| Repair { text, edits: edits.into_iter().cloned().collect() })
            };
            let safe = faults.iter().filter(|(fault, _)| fault.is_safe).flat_map(|(fault, _)| &fault.edits);
            let all = faults.iter().flat_map(|(fault, supplied)| supplied.iter().chain(&fault.edits));
            let finding = self.finding(member, member.doc.clone()?, faults);
            // A tag that is missing belongs among the others.
            let tags = || comment.parts.iter().positions(|part| part.tag().is_some()).collect_vec();
            let parts = faults.iter().flat_map(|(fault, _)| fault.part.map_or_else(tags, |part| vec![part]));
            let focus = parts.flat_map(|part| comment.lines_of(part)).sorted().dedup().collect();
            Some(Finding { fix: repair(safe.collect()), suggestion: repair(all.collect()), focus, ..finding })
        };
        self.faults.docs.iter().filter_map(finding).chain(loose).sorted_by_key(|finding| finding.range.start).collect()
    }

    fn finding(&self, member: Member, range: Range<usize>, faults: &[(Fault, Vec<Edit>)]) -> Finding {
        let lines = self.lines.get_or_init(|| LineIndex::new(&self.file.text));
        let reason = |(fault, supplied): &(Fault, Vec<Edit>)| {
            let has_repair = !fault.edits.is_empty() || !supplied.is_empty() || fault.rule == Rule::InlineName;
            let alike = faults.iter().filter(|(other, _)| other.message == fault.message);
            Reason {
                rule: fault.rule,
                message: fault.message.clone(),
                certain: fault.is_certain,
                settled_by: [fault.is_safe, has_repair],
                edits: alike.flat_map(|(fault, supplied)| supplied.iter().chain(&fault.edits)).cloned().collect(),
            }
        };
        let confidence = faults.iter().map(|(fault, _)| fault.confidence).fold(0.0, f32::max);
        Finding {
            path: self.path.to_owned(),
            line: lines.line_at(range.start),
            end_line: lines.line_at(range.end),
            method: member.label(),
            certain: faults.iter().any(|(fault, _)| fault.is_certain),
            confidence: (confidence * 100.0).round() / 100.0,
            reasons: faults
                .iter()
                .map(reason)
                .sorted_by_key(|reason| (!reason.certain, reason.settled_by[1]))
                .unique_by(|reason| reason.message.clone())
                .collect(),
            comment: self.file.text[range.clone()].to_owned(),
            suggestion: None,
            fix: None,
            origin: faults.iter().filter_map(|(fault, _)| fault.origin.clone()).min_by_key(|origin| origin.time),
            range,
            focus: Vec::new(),
            member: member.index,
            code: member.code_hash(),
        }
    }
}
