//! Edits with less behind them: any words that the change put in doubt give way to any that it brought.

use std::ops::Range;

use itertools::Itertools;

use super::{Step, events, phrase};
use crate::java::{CodeChange, CodeToken, Role, Shape};
use crate::javadoc::{Prose, markup};
use crate::text::Splice;
use crate::words;

const MAX_RUNS: usize = 8;
const MAX_STEPS: usize = 150;

pub fn steps(change: &CodeChange, prose: &Prose) -> Vec<Step> {
    let (runs, fresh) = (doubtful_runs(change, prose), fresh_phrases(change, prose));
    let mut steps = inflections(change, prose);
    steps.extend(runs.iter().map(|run| Step::new(phrase::delete(prose, run), "loose deleted".to_owned())));
    steps.extend(insertions(change, prose));
    for ((new, source), run) in itertools::iproduct!(&fresh, &runs) {
        let (text, bytes) = (prose.text(), prose.bytes(run));
        let marked_up = phrase::with_markup(text, bytes.clone());
        if markup::is_balanced_like(&text[bytes.clone()], "") {
            steps.push(Step::new(phrase::replace(prose, run, &text[bytes.clone()], new), format!("loose {source}")));
        }
        // A link gives way to plain words, or words to a link.
        let other_form = match (marked_up == bytes, *source) {
            (false, _) => phrase::spelled_out(new),
            (true, "type" | "element") if new.starts_with(char::is_uppercase) && !prose.is_in_code(run.start) => {
                format!("{{@link {new}}}")
            }
            _ => continue,
        };
        if prose.identifier(run.start).start == bytes.start && prose.identifier(run.end - 1).end == bytes.end {
            steps.push(Step::new(vec![Splice::new(marked_up, other_form)], format!("loose form {source}")));
        }
    }
    steps.truncate(MAX_STEPS);
    steps
}

/// Stretches of words that lost their place in the code, with the whole identifiers around them and their ends.
fn doubtful_runs(change: &CodeChange, prose: &Prose) -> Vec<Range<usize>> {
    let own = prose.part.argument().and_then(|name| change.parameter_change(name));
    let is_retyped = own.map_or(change.result_change().is_some(), |(old, new)| new.is_some_and(|new| new.ty != old.ty));
    let is_doubtful = |word: usize| {
        let (stem, usage) = (&prose.stems[word], change.word(&prose.stems[word]));
        let has_moved =
            usage.old.is_some() && (usage.old != usage.new || usage.deleted.is_some_and(|role| role <= Role::Returned));
        // The comment may name a type that was out of date even before.
        let is_other_type =
            is_retyped && word > 0 && usage.new.is_none() && prose.word(word).starts_with(char::is_uppercase);
        !words::is_filler(stem) && (has_moved || is_other_type)
    };
    let (mut whole, mut partial) = (Vec::new(), Vec::new());
    for (_, group) in
        (0..prose.stems.len()).chunk_by(|&word| is_doubtful(word)).into_iter().filter(|(doubtful, _)| *doubtful)
    {
        let group = group.collect_vec();
        let (first, last) = (group[0], group[group.len() - 1]);
        let name = |word: usize| prose.qualified_name(word);
        let around =
            (0..prose.stems.len()).filter(|&word| name(word) == name(first) || name(word) == name(last)).collect_vec();
        whole.extend([first..last + 1, around[0]..around[around.len() - 1] + 1]);
        partial.extend([last..last + 1, first..first + 1, first.saturating_sub(1)..last + 1]);
    }
    whole.into_iter().chain(partial).unique().take(MAX_RUNS).collect()
}

fn fresh_phrases(change: &CodeChange, prose: &Prose) -> Vec<(String, &'static str)> {
    let slots = events::slots(change, prose.part).into_iter().map(|slot| (slot.text, slot.name)).collect_vec();
    let head = |(text, _): &(String, _)| Some((text[words::spans(text).pop()?].to_owned(), "head"));
    let heads = slots.iter().filter_map(head).collect_vec();
    let is_fresh = |token: &&CodeToken| token.role <= Role::Returned && !change.old.has(token.text);
    let tokens = change
        .inserted()
        .filter(is_fresh)
        .sorted_by_key(|token| token.role)
        .map(|token| (token.text.to_owned(), token.role.into()));
    let single = fresh_words(change, Role::ParameterType).map(|stem| (stem.to_owned(), "word"));
    itertools::chain!(slots, tokens.take(5), heads, single.take(5)).unique_by(|(text, _)| words::split(text)).collect()
}

/// The words that are new to the code, in a role at least as telling as `least`.
fn fresh_words<'a>(change: &'a CodeChange, least: Role) -> impl Iterator<Item = &'a str> {
    change
        .changed_words()
        .into_iter()
        .filter(move |(_, word)| word.is_fresh() && word.new <= Some(least))
        .map(|(stem, _)| stem)
}

/// A new word goes before the first words that the comment shares with the header: "the live nodes".
fn insertions(change: &CodeChange, prose: &Prose) -> Vec<Step> {
    let in_header = |word: usize| {
        change.word(&prose.stems[word]).new.is_some_and(|role| role <= Role::ParameterType)
            && !words::is_filler(&prose.stems[word])
    };
    let follows_article = |word: usize| ["the", "a", "an"].contains(&prose.stems[word - 1].as_str());
    let anchors = (1..prose.stems.len())
        .filter(|&word| follows_article(word) || (in_header(word) && !in_header(word - 1)))
        .take(2);
    let fresh =
        fresh_words(change, Role::Returned).filter(|stem| !prose.has(stem) && stem.len() > 2).take(4).collect_vec();
    let step = |(word, stem)| Step::new(phrase::insert(prose, word, stem, true), "loose inserted".to_owned());
    anchors.cartesian_product(fresh).map(step).collect()
}

/// One becomes many, or many one.
fn inflections(change: &CodeChange, prose: &Prose) -> Vec<Step> {
    let mut types =
        change.changed_parameters().filter_map(|(old, new)| Some((&*old.ty, &*new?.ty))).chain(change.result_change());
    if !types.any(|(old, new)| Shape::of(old) != Shape::of(new)) {
        return Vec::new();
    }
    let is_from_code = |&word: &usize| {
        change.word(&prose.stems[word]).old.is_some()
            && !words::is_filler(&prose.stems[word])
            && !prose.is_in_code(word)
    };
    let step = |word: usize| {
        let written = prose.word(word);
        let other =
            if written.to_lowercase() == prose.stems[word] { words::plural(written) } else { words::singular(written) };
        Step::new(vec![Splice::new(prose.spans[word].clone(), other)], "number".to_owned())
    };
    (0..prose.stems.len()).filter(is_from_code).take(4).map(step).collect()
}
