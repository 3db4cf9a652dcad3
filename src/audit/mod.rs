//! Finds the comments that went stale anywhere in history and still are.

pub mod baseline;
mod classes;
mod hindsight;
mod lineage;
mod moves;
mod timeline;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::detect::links::classes::{ClassLinks, declared};
use crate::detect::links::{Break, Links};
use crate::engine::{Change, Engine, Faults, FileCheck, Sources, Surroundings};
use crate::finding::{FileReport, Report, Skipped, display_path};
use crate::git::{ChangedFile, HistoryRange, Repository, SHALLOW, Scope, Version};
use crate::history;
use crate::java::JavaFile;
use crate::javadoc::references;
use hindsight::Hindsight;
use lineage::Lineages;
use moves::PastMoves;

/// What the audited files refer to and declare.
#[derive(Default)]
struct Names {
    /// Each with its class.
    members: FxHashSet<(String, String)>,
    linked: FxHashSet<String>,
    declared: FxHashSet<String>,
}

impl Names {
    fn of(file: &[u8]) -> Self {
        Self {
            members: references::members_in_file(file).into_iter().collect(),
            linked: references::classes_in_file(file).into_iter().collect(),
            declared: declared(file),
        }
    }

    fn and(mut self, other: Self) -> Self {
        self.members.extend(other.members);
        self.linked.extend(other.linked);
        self.declared.extend(other.declared);
        self
    }
}

#[derive(Default)]
struct Traced {
    faults: Faults,
    breaks: Vec<Break>,
}

/// Audits the files at `HEAD` that `is_wanted` accepts. With `since`, only changes from that date on count.
pub fn audit(
    engine: &Engine,
    repository: &Repository,
    is_wanted: impl Fn(&ChangedFile) -> bool + Sync,
    since: Option<String>,
) -> Result<Report> {
    let head = repository.commit_id("HEAD")?;
    let scope = Scope::Range { base: head.clone(), head: head.clone() };
    let listing = repository.list(&scope, &[])?;
    let (all, living) = (listing.files()?, listing.stems());
    let today = Change { repository: Some((repository, &scope)), ..Change::default() };
    let sources = Sources::listed(&today, listing);
    let is_audited = |file: &ChangedFile| engine.checks.covers(&file.path) && is_wanted(file);
    let content = |file: &ChangedFile| match file.new {
        Version::Blob(id) => repository.blobs().read(id),
        _ => Ok(Vec::new()),
    };
    let range = HistoryRange { head: Some(head), since, first_parent: true, ..HistoryRange::default() };
    let (audited, others): (Vec<_>, Vec<_>) = all.iter().partition(|file| is_audited(file));
    let scan = |files: &[&ChangedFile]| {
        files.par_iter().map(|file| Names::of(&content(file).unwrap_or_default())).reduce(Names::default, Names::and)
    };
    let (commits, (branches, today_has)) = rayon::join(
        || repository.history(&range),
        || rayon::join(|| repository.merged_history(&range), || scan(&audited)),
    );
    let (mut commits, mut branches, referenced) = (commits?, branches?, &today_has.members);
    commits.iter_mut().chain(&mut branches).for_each(lineage::pair_moved_files);
    let classes: FxHashSet<_> = referenced.iter().map(|(class, _)| class.as_str()).collect();
    let (lineages, names) =
        (Lineages::new(&commits, &branches), referenced.iter().map(|(_, name)| name.as_str()).collect());

    let hindsight = Hindsight::new(engine.checks.sensitivity, &commits, &living);
    let mut gone: FxHashSet<_> = today_has.linked.difference(&today_has.declared).collect();
    gone.retain(|name| hindsight.is_gone(name));
    // A class may live on in a file that has another name.
    let elsewhere = if gone.is_empty() { Names::default() } else { scan(&others) };
    gone.retain(|name| !elsewhere.declared.contains(*name));
    let search = classes::Search { repository, listing: sources.listing(), linked: &today_has.linked, gone };
    let lost_classes = search.lost(&commits, &lineages, &all)?;
    let class_links = ClassLinks::new(&lost_classes);

    // A file outside the audit still matters if one inside refers to its members.
    let is_referenced = |file: &ChangedFile| file.class().is_some_and(|class| classes.contains(class));
    let files = all.iter().filter(|file| is_audited(file) || is_referenced(file)).collect_vec();
    let bar = history::progress(files.len(), "files");
    let trace = |source: &&ChangedFile| {
        bar.inc(1);
        let Ok(file) = JavaFile::parse(&content(source).unwrap_or_default()) else { return Ok(Traced::default()) };
        let path = display_path(&source.path);
        let find_class = |class: &str| sources.class(class, &source.path);
        let neighbours = |tag: &str, classes: &[String]| sources.documenting(&source.path, tag, classes);
        let around = Surroundings { neighbours: &neighbours, classes: &find_class, homes: &|_| None };
        let mut check = FileCheck::new(engine, &path, &file, around);
        let wants_breaks = is_referenced(source) || !references::members_in_file(file.text.as_bytes()).is_empty();
        let past = timeline::Past::trace(
            repository,
            &file,
            lineages.of(&source.path),
            is_audited(source),
            wants_breaks.then_some(&names),
        )?;
        past.check(engine, &hindsight, &mut check)?;
        Ok(Traced { faults: check.faults, breaks: past.breaks })
    };
    let traced = files.par_iter().with_max_len(1).map(trace).collect::<Result<Vec<_>>>()?;
    let (faults, breaks): (Vec<_>, Vec<_>) = traced.into_iter().map(|traced| (traced.faults, traced.breaks)).unzip();
    let links = Links::new(breaks.iter().flatten());
    let past_moves = PastMoves::new(repository, breaks.iter().flatten());

    let conclude = |(source, faults): (&ChangedFile, Faults)| {
        let path = display_path(&source.path);
        let skip = |cause: anyhow::Error| Skipped { path: path.clone(), reason: cause.to_string() };
        let bytes = content(source).map_err(skip)?;
        let file = JavaFile::parse(&bytes).map_err(|cause| skip(cause.into()))?;
        let find_class = |class: &str| sources.class(class, &source.path);
        let homes = |broken: &Break| past_moves.home_of(broken).filter(|home| home.stands(&find_class));
        let around = Surroundings { neighbours: &|_, _| Vec::new(), classes: &find_class, homes: &homes };
        let mut check = FileCheck::new(engine, &path, &file, around);
        check.faults = faults;
        check.add_links(&links);
        check.add_class_links(&class_links, None);
        let findings = check.findings();
        if findings.is_empty() {
            return Ok(None);
        }
        file.verify().map_err(|cause| skip(cause.into()))?;
        Ok(Some(FileReport { source: source.clone(), file, findings }))
    };
    let results: Vec<_> =
        files.into_par_iter().zip(faults).filter(|(file, _)| is_audited(file)).map(conclude).collect();
    let checked = results.len();
    let (reports, skipped): (Vec<_>, Vec<_>) = results.into_iter().partition_result();
    let mut report = Report { files: reports.into_iter().flatten().collect(), skipped, checked, notes: engine.notes() };
    report.files.par_iter_mut().for_each(|file| lineage::look_behind_merges(repository, range.since.as_ref(), file));
    report.notes.extend(repository.is_shallow.then(|| SHALLOW.to_owned()));
    Ok(report)
}
