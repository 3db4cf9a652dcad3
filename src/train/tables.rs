//! Learns the models that are plain tables: the edit patterns, the neural editor's lexicon and QAcom's word map.
//!
//! An entry must come from several projects, which makes it general and keeps any one project's text out.

use std::fmt::Write;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::assure::WordMap;
use crate::diff;
use crate::javadoc::{Part, Prose};
use crate::propose::editor::patterns::{Pattern, Patterns};
use crate::propose::editor::{events, neural};
use crate::rank::features::Subject;
use crate::request::Request;

const MIN_PROJECTS: usize = 3;
const MIN_PATTERN_RATE: f32 = 0.002;
const MIN_WORD_PROJECTS: usize = 12;

fn project(request: &Request) -> &str {
    request.id.as_str().and_then(|id| id.split(' ').next()).unwrap_or_default()
}

fn triggers(subject: &Subject) -> Vec<String> {
    let part = subject.prose.part;
    events::of_part(subject.change, part).iter().map(|event| Patterns::trigger(part.category(), event)).collect()
}

/// The table that [`Patterns::new`] takes.
pub fn patterns(updates: &[Request]) -> String {
    let explain = |request: &Request| {
        let new = Part::alone(request.new_comment.as_deref().unwrap_or_default());
        request.with_subject(|subject| {
            (triggers(subject), Pattern::explaining(subject.change, &subject.prose, &Prose::new(&new)))
        })
    };
    let explained: Vec<_> = updates.par_iter().map(explain).collect();
    let mut uses: FxHashMap<(&String, &Pattern), Vec<&str>> = FxHashMap::default();
    for (request, (triggers, patterns)) in updates.iter().zip(&explained) {
        itertools::iproduct!(triggers, patterns).for_each(|key| uses.entry(key).or_default().push(project(request)));
    }
    uses.retain(|_, projects| projects.iter().unique().count() >= MIN_PROJECTS);

    let by_trigger = uses.keys().copied().into_group_map();
    let mut chances: FxHashMap<(&String, &Pattern), usize> = FxHashMap::default();
    for (request, (triggers, _)) in updates.iter().zip(&explained) {
        let part = Part::alone(&request.old_comment);
        let prose = Prose::new(&part);
        for trigger in triggers {
            let applicable =
                by_trigger.get(trigger).into_iter().flatten().filter(|pattern| pattern.locate(&prose).is_some());
            applicable.for_each(|pattern| *chances.entry((trigger, pattern)).or_default() += 1);
        }
    }
    // A few more chances than were seen keep a rare pattern from looking sure.
    let rate = |key: &(&String, &Pattern)| Some(uses.get(key)?.len() as f32 / (chances.get(key)? + 10) as f32);
    let mut table = String::new();
    for key @ (trigger, pattern) in uses.keys().sorted() {
        let any = Patterns::trigger(trigger.split(' ').next().unwrap_or_default(), "any");
        let adds_nothing =
            |own: f32| **trigger != any && rate(&(&any, *pattern)).is_some_and(|general| own < 1.5 * general);
        if let Some(rate) = rate(key).filter(|&own| own >= MIN_PATTERN_RATE && !adds_nothing(own)) {
            let _ = writeln!(table, "{trigger}\t{}\t{}\t{rate:.3}", pattern.place, pattern.text);
        }
    }
    table
}

/// One word a line: those that the most projects put into a comment without a cue from the code, and then those that
/// the most projects use at all.
pub fn lexicon(updates: &[Request]) -> String {
    let uncued = |request: &Request, subject: &Subject| {
        let new = neural::wording(&Prose::new(&Part::alone(request.new_comment.as_deref().unwrap_or_default())));
        let inserted =
            diff::hunks(&neural::wording(&subject.prose), &new).into_iter().flat_map(|hunk| new[hunk.new].to_vec());
        inserted.filter(|word| subject.change.word(word).new.is_none()).collect_vec()
    };
    let used = |_: &Request, subject: &Subject| {
        let in_code = subject.code_words().into_iter().map(str::to_owned);
        neural::wording(&subject.prose).into_iter().chain(subject.prose.stems.clone()).chain(in_code).collect()
    };
    let words = commonest(updates, uncued).take(neural::VOCABULARY).chain(commonest(updates, used));
    words.unique().take(neural::KNOWN_WORDS).map(|word| word + "\n").collect()
}

/// The words that `of` gives, by the number of projects that have them.
fn commonest(updates: &[Request], of: fn(&Request, &Subject) -> Vec<String>) -> impl Iterator<Item = String> {
    let words: Vec<_> =
        updates.par_iter().map(|request| request.with_subject(|subject| of(request, subject))).collect();
    let uses =
        updates.iter().zip(words).flat_map(|(request, words)| words.into_iter().map(|word| (word, project(request))));
    let counts = uses.unique().map(|(word, _)| word).counts();
    counts.into_iter().map(|(word, count)| (count, word)).sorted().rev().map(|(_, word)| word)
}

/// Pairs the words that the code changed with the words that the comment changed.
pub fn word_map(updates: &[Request]) -> WordMap {
    let changed_words = |request: &Request| {
        request.with_subject(|subject| {
            let rewrite = subject.rewrite(request.new_comment.as_deref().unwrap_or_default());
            let owned = |words: Vec<&str>| words.into_iter().map(str::to_owned).collect_vec();
            (owned(subject.code_words()), owned(subject.changed_words(&rewrite)))
        })
    };
    let pairs: Vec<_> = updates.par_iter().map(changed_words).collect();
    let mut projects: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
    for (request, (code, text)) in updates.iter().zip(&pairs) {
        for word in code.iter().chain(text) {
            projects.entry(word).or_default().insert(project(request));
        }
    }
    WordMap::train(&pairs, |word| projects[word].len() >= MIN_WORD_PROJECTS)
}
