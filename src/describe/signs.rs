//! The signs of a good summary, which Ensum weighs.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::summarizers::{Draft, Summarizer};
use super::{Documented, Method};
use crate::assure::Quality;
use crate::words;

pub const SIGNS: usize = 41;
/// How many of the class's nearest summaries show how it opens one, and how long it makes one.
const HABIT: usize = 8;

/// A method, and how its class words the summaries of others.
pub struct Setting<'a> {
    method: &'a Method,
    /// The nearest first.
    mates: &'a [&'a Documented],
    /// Their runs of up to three words.
    phrases: FxHashSet<&'a [String]>,
    /// The stems of its noun, its parameters and its class.
    names: [Vec<String>; 3],
}

fn share<T>(all: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> f32 {
    let (hits, count) = all.into_iter().fold((0, 0), |(hits, count), one| (hits + u32::from(test(one)), count + 1));
    hits as f32 / count.max(1) as f32
}

/// The share of all their words that both have.
pub fn overlap(a: &[String], b: &[String]) -> f32 {
    share(a.iter().chain(b), |word| a.contains(word) && b.contains(word))
}

impl<'a> Setting<'a> {
    pub fn new(method: &'a Method, mates: &'a [&'a Documented]) -> Self {
        let phrases = mates.iter().flat_map(|mate| (1..=3).flat_map(|length| mate.wording.windows(length))).collect();
        let names = [&method.noun, &method.parameters.join(" "), &method.class].map(|name| words::stems(name));
        Self { method, mates, phrases, names }
    }

    /// `support` is the weight of the similar methods that give these very words, and of those that share its phrases.
    pub fn signs(&self, draft: &Draft, quality: Quality, is_foreign: bool, support: [f32; 2]) -> [f32; SIGNS] {
        let Self { method, mates, .. } = self;
        let (wording, [noun, parameters, class]) = (&draft.wording, &self.names);
        let said = wording.iter().map(|word| words::singular(word)).collect_vec();
        let share_said = |stems: &[String]| share(stems, |stem| said.contains(stem));
        let length = said.len() as f32 / 10.0;

        let (source, cosine) = draft.source.map_or((None, 0.0), |(example, cosine)| (Some(example), cosine));
        let of = |measure: &dyn Fn(&Method) -> f32| source.map_or(0.0, |example| measure(&example.method));
        let is = |test: &dyn Fn(&Method) -> bool| of(&|other| test(other).into());
        let is_at_home = is(&|other| other.home == method.home);
        let strays = |own: &[String], others: &[String]| {
            let is_stray = |stem: &&String| said.contains(stem) && !own.contains(stem) && !words::is_filler(stem);
            (others.iter().filter(is_stray).count() as f32).ln_1p()
        };
        let list = |method: &Method| method.header.split_once('(').map(|(_, list)| list.to_owned());

        let habit = || mates.iter().take(HABIT);
        let opens_alike = |mate: &&Documented| mate.wording.first() == wording.first();
        let usual_length = habit().map(|mate| mate.wording.len() + 1).sum::<usize>() as f32 / habit().len() as f32;
        let familiar = |length| share(wording.windows(length), |run| self.phrases.contains(run));
        let is_taken = |mate: &&Documented| mate.wording == *wording && mate.method.name != method.name;
        [
            quality.filtering.precision,
            quality.filtering.recall,
            quality.retrieval.unwrap_or(0.0),
            is_foreign.into(),
            support[0],
            support[1],
            length,
            support[1] * length,
            cosine * length,
            is_at_home * length,
            share_said(noun),
            share_said(parameters),
            share_said(class),
            (method.verb == "new").into(),
            matches!(draft.summarizer, Summarizer::Template | Summarizer::Llm).into(),
            (draft.summarizer == Summarizer::Field).into(),
            // How alike the lender is.
            cosine,
            is_at_home,
            of(&|other| is_at_home / other.place.abs_diff(method.place).max(1) as f32),
            is(&|other| other.package() == method.package()),
            is(&|other| other.verb == method.verb),
            is(&|other| other.noun == method.noun),
            is(&|other| list(other) == list(method)),
            is(&|other| other.returns == method.returns),
            of(&|other| overlap(&words::stems(&other.class), class)),
            of(&|other| overlap(&words::stems(&other.noun), noun)),
            of(&|other| overlap(&other.parameters, &method.parameters)),
            of(&|other| overlap(&other.code, &method.code)),
            // What became of its summary.
            source.is_some_and(|example| example.summary != draft.text).into(),
            source.map_or(0.0, |example| example.wording.len() as f32 / 10.0 - length),
            source.map_or(1.0, |Documented { method, summary, .. }| {
                let said = words::stems(summary);
                share(words::stems(&method.noun), |stem| said.contains(&stem))
            }),
            of(&|other| strays(&method.stems, &other.stems)),
            of(&|other| strays(class, &words::stems(&other.class))),
            // How it fits the class.
            habit().len() as f32 / HABIT as f32,
            share(habit(), opens_alike),
            share(mates.iter().filter(|mate| mate.method.verb == method.verb).take(HABIT), opens_alike),
            if mates.is_empty() { 0.0 } else { ((wording.len() + 1) as f32 / usual_length).ln().abs() },
            familiar(1),
            familiar(2),
            familiar(3),
            mates.iter().any(is_taken).into(),
        ]
    }
}
