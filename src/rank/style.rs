//! The stylist's input: what tells a developer's edit from an LLM's rewrite among given texts.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::features::{Rewrite, Subject};
use crate::diff::{self, Hunk};
use crate::java::Role;
use crate::network::Row;
use crate::text::is_identifier_char;
use crate::words;

/// Bounds the work for a text that rambles.
const MAX_TOKENS: usize = 160;

/// One row for each text, which the network holds against the others.
pub fn rows(subject: &Subject, texts: &[&str]) -> Vec<Row> {
    let rewrites = texts.iter().map(|text| subject.rewrite(text)).collect_vec();
    let old = tokens(subject.prose.text());
    let row = |(at, (text, rewrite)): (usize, (&&str, &Rewrite))| {
        let rivals = rewrites.iter().enumerate().filter(|(other, _)| *other != at).map(|(_, rival)| rival);
        let new = tokens(text);
        let hunks = diff::hunks(&old, &new);
        let counts = [
            &of_words(subject, rewrite)[..],
            &against_rivals(subject, rewrite, &rivals.collect_vec()),
            &of_marks(subject.prose.text(), text),
            &[hunks.len() as f32],
        ];
        let numbers = counts.concat().into_iter().map(|count| count.abs().ln_1p().copysign(count)).collect();
        let mut row = Row { ids: Vec::new(), numbers };
        add_differences(&mut row, "word", [&old, &new], 2);
        let shapes = [&old, &new].map(|tokens| tokens.iter().map(|token| shape(token)).collect_vec());
        add_differences(&mut row, "shape", shapes.each_ref(), 3);
        for hunk in hunks {
            let with_neighbours = &new[hunk.new.start.saturating_sub(1)..new.len().min(hunk.new.end + 1)];
            for (side, tokens, longest) in [("taken", &old[hunk.old], 2), ("put", with_neighbours, 3)] {
                let origins = tokens.iter().map(|token| origin(subject, token)).collect_vec();
                let origins = origins.iter().map(String::as_str).collect_vec();
                runs(&origins, longest).for_each(|run| row.add(&[&[side], run].concat()));
            }
        }
        row
    };
    texts.iter().zip(&rewrites).enumerate().map(row).collect()
}

/// Whole names and single marks, in their own case, between a mark for either end.
fn tokens(text: &str) -> Vec<&str> {
    let mut rest = text;
    let next = || {
        rest = rest.trim_start();
        let length = rest.find(|c| !is_identifier_char(c)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(length.max(rest.chars().next()?.len_utf8()));
        rest = after;
        Some(token)
    };
    itertools::chain!(["^^"], std::iter::from_fn(next).take(MAX_TOKENS), ["$$"]).collect()
}

fn runs<'a>(tokens: &'a [&'a str], longest: usize) -> impl Iterator<Item = &'a [&'a str]> {
    (1..=longest).flat_map(|length| tokens.windows(length)).unique()
}

/// The runs of tokens that only the old text has, and those that only the new one has.
fn add_differences(row: &mut Row, what: &str, [old, new]: [&Vec<&str>; 2], longest: usize) {
    for (side, own, other) in [("lost", old, new), ("gained", new, old)] {
        let shared: FxHashSet<_> = runs(other, longest).collect();
        runs(own, longest).filter(|run| !shared.contains(run)).for_each(|run| row.add(&[&[what, side], run].concat()));
    }
}

fn is_grammar(token: &str) -> bool {
    !token.starts_with(char::is_alphanumeric) || words::is_filler(&token.to_lowercase())
}

fn shape(token: &str) -> &str {
    match token {
        _ if is_grammar(token) => token,
        _ if words::looks_like_code(token) => "camelCase",
        _ if token.starts_with(char::is_uppercase) => "Word",
        _ => "word",
    }
}

fn is_in_header(subject: &Subject, stem: &str) -> bool {
    subject.change.word(stem).new.is_some_and(|role| role <= Role::ParameterType)
}

/// Where else a word stands.
fn origin(subject: &Subject, token: &str) -> String {
    let Some(stem) = words::stems(token).pop().filter(|_| !is_grammar(token)) else { return token.to_owned() };
    let word = subject.change.word(&stem);
    let is_capital = token.starts_with(char::is_uppercase);
    let places = [is_in_header(subject, &stem), word.new.is_some(), word.old.is_some(), subject.prose.has(&stem)];
    format!("{places:?} {is_capital}")
}

fn of_words(subject: &Subject, rewrite: &Rewrite) -> [f32; 21] {
    let (change, prose) = (subject.change, &subject.prose);
    let inserted = |test: &dyn Fn(&str) -> bool| rewrite.inserted().filter(|stem| test(stem)).count();
    let deleted = |test: &dyn Fn(&str) -> bool| subject.deleted(rewrite).filter(|stem| test(stem)).count();
    let has_cause = |hunk: &&Hunk| {
        prose.stems[hunk.old.clone()].iter().any(|stem| change.word(stem).is_gone())
            || rewrite.stems[hunk.new.clone()].iter().any(|stem| change.word(stem).is_fresh())
    };
    let counts = [
        usize::from(prose.part.category() == "param"),
        usize::from(prose.part.category() == "return"),
        prose.stems.len(),
        rewrite.stems.len(),
        rewrite.stems.len().saturating_sub(prose.stems.len()),
        prose.stems.len().saturating_sub(rewrite.stems.len()),
        rewrite.size(),
        rewrite.hunks.len(),
        rewrite.hunks.iter().filter(|hunk| !has_cause(hunk)).count(),
        inserted(&|_| true),
        inserted(&words::is_filler),
        inserted(&|stem| prose.has(stem)),
        inserted(&|stem| is_in_header(subject, stem)),
        inserted(&|stem| change.word(stem).new.is_some()),
        inserted(&|stem| change.word(stem).new.is_none() && !prose.has(stem)),
        deleted(&|_| true),
        deleted(&words::is_filler),
        deleted(&|stem| change.word(stem).is_gone()),
        deleted(&|stem| change.word(stem).new.is_some()),
        rewrite.stems.iter().filter(|stem| change.word(stem).is_gone()).count(),
        rewrite.stems.iter().unique().filter(|stem| change.word(stem).is_fresh()).count(),
    ];
    counts.map(|count| count as f32)
}

/// The words that only this text has, by where they come from, and the new words that the texts agree on.
fn against_rivals(subject: &Subject, rewrite: &Rewrite, rivals: &[&Rewrite]) -> [f32; 5] {
    let mean = |is_shared: bool, test: &dyn Fn(bool, bool) -> bool| {
        let fits = |stem: &&String| test(subject.prose.has(stem), subject.change.word(stem).new.is_some());
        let pairs = rewrite.stems.iter().unique().filter(fits).cartesian_product(rivals);
        pairs.filter(|(stem, rival)| rival.stems.contains(stem) == is_shared).count() as f32 / rivals.len() as f32
    };
    let is_invented = |is_old: bool, is_in_code: bool| !is_old && !is_in_code;
    [
        mean(false, &|_, _| true),
        mean(false, &|is_old, _| is_old),
        mean(false, &|_, is_in_code| is_in_code),
        mean(false, &is_invented),
        mean(true, &is_invented),
    ]
}

/// How many more of each kind of mark the new text has.
fn of_marks(old: &str, new: &str) -> [f32; 4] {
    let counts: [fn(&str) -> usize; 4] = [
        |text| usize::from(text.ends_with('.')),
        |text| text.matches("{@").count(),
        |text| text.matches(',').count(),
        |text| text.matches(char::is_uppercase).count(),
    ];
    counts.map(|count| count(new) as f32 - count(old) as f32)
}
