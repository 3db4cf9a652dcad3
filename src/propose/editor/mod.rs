//! The offline editor: lists small edits that the code change suggests for one part of a comment.
//!
//! It lists generously, and leaves the choice to the ranker.

mod clauses;
pub mod events;
mod loose;
pub mod neural;
pub mod patterns;
mod phrase;
mod swaps;

use itertools::Itertools;
use patterns::Patterns;
pub use phrase::{renamed, replace, spelled_out, with_fitting_articles, with_fitting_number, with_markup};
use rustc_hash::FxHashMap;
pub use swaps::type_names;

use super::Candidate;
use crate::java::CodeChange;
use crate::javadoc::{Prose, markup};
use crate::text::{self, Splice};
use crate::words;

/// A longer part is an essay, which no small edit mends; the limit also bounds the work for one part.
pub const MAX_WORDS: usize = 120;
const MAX_CANDIDATES: usize = 200;
/// How many of the likeliest steps of each kind are also tried two at a time.
const PAIRED: usize = 4;

/// One way to edit the text.
#[derive(Clone, Debug, Default)]
struct Step {
    splices: Vec<Splice>,
    /// Where the idea came from, as features for the ranker.
    origins: Vec<String>,
}

impl Step {
    fn new(splices: Vec<Splice>, origin: String) -> Self {
        Self { splices, origins: vec![origin] }
    }

    /// With those of the other's splices that do not clash with its own.
    fn merged(mut self, other: &Self) -> Self {
        let is_free = |splice: &&Splice| !self.splices.iter().any(|own| own.overlaps(splice));
        let free = other.splices.iter().filter(is_free).cloned().collect_vec();
        if !free.is_empty() {
            self.splices.extend(free);
            self.origins.extend(other.origins.iter().cloned());
        }
        self
    }

    fn apply(&self, prose: &Prose) -> Option<String> {
        edited(prose, &self.splices)
    }

    fn and(&self, other: &Self) -> Option<Self> {
        let clashes = self.splices.iter().cartesian_product(&other.splices).any(|(a, b)| a.overlaps(b));
        (!clashes).then(|| Self {
            splices: [&self.splices[..], &other.splices].concat(),
            origins: [&self.origins[..], &other.origins].concat(),
        })
    }
}

/// The text after the splices, tidied; `None` where they would break the markup or the comment.
pub fn edited(prose: &Prose, splices: &[Splice]) -> Option<String> {
    let text = phrase::tidy(&text::splice(prose.text(), splices), prose.text());
    // A string from the code may hold what ends a comment.
    let is_inert = splices.iter().all(|splice| markup::is_inert(&splice.text))
        && text.matches("*/").count() <= prose.text().matches("*/").count();
    (is_inert && markup::is_balanced_like(&text, prose.text())).then_some(text)
}

/// The text with every swap in the header mirrored.
pub fn mirrored(change: &CodeChange, prose: &Prose) -> String {
    let swaps = swaps::direct(change, prose).into_iter().filter(|step| !step.origins[0].contains("after"));
    swaps
        .reduce(|all, step| all.merged(&step))
        .unwrap_or_default()
        .apply(prose)
        .unwrap_or_else(|| prose.text().to_owned())
}

/// Distinct texts, none with the old wording.
pub fn candidates(change: &CodeChange, prose: &Prose, patterns: &Patterns) -> Vec<Candidate> {
    let mut arguments = swaps::arguments(change, prose).into_iter();
    let argument = arguments.next().unwrap_or_default();
    let mut steps = vec![Step::default()];
    if prose.stems.len() <= MAX_WORDS {
        let direct = swaps::direct(change, prose);
        let learned = patterns.steps(change, prose);
        let dropped = clauses::steps(change, prose);
        let loose = loose::steps(change, prose);
        let together = direct.iter().cloned().reduce(|all, step| all.merged(&step));
        let distinct =
            |steps: &[Step]| steps.iter().unique_by(|step| &step.splices).take(PAIRED).cloned().collect_vec();
        let inflections = loose.partition_point(|step| step.origins[0] == "number");
        let likeliest = [&direct[..], &learned, &dropped, &loose[..inflections]].map(distinct).concat();
        let pairs = likeliest.iter().array_combinations().filter_map(|[a, b]| a.and(b)).collect_vec();
        steps.extend(itertools::chain!(together, direct, learned, dropped, pairs, loose));
    }
    let (plain, edited) = steps.split_at(1);
    let with_argument = |step| argument.and(step);
    let all = plain.iter().filter_map(with_argument).chain(arguments).chain(edited.iter().filter_map(with_argument));

    let old_wording = words::split(prose.text());
    let mut found: FxHashMap<Vec<String>, usize> = FxHashMap::default();
    let mut candidates: Vec<Candidate> = Vec::new();
    for step in all.take(2 * MAX_CANDIDATES) {
        let Some(text) = step.apply(prose) else { continue };
        let wording = words::split(&text);
        if wording == old_wording || wording.is_empty() {
            continue;
        }
        match found.get(&wording) {
            Some(&at) => candidates[at].origins.extend(step.origins),
            None if candidates.len() < MAX_CANDIDATES => {
                found.insert(wording, candidates.len());
                candidates.push(Candidate { text, origins: step.origins, ..Candidate::default() });
            }
            None => {}
        }
    }
    candidates
}
