//! CupRank's input: the code change and the comment change, each flattened to a sequence of edit tokens.
//!
//! As in LLMCup, a sequence is the old tokens followed by the new, each with its operation and its origin. One
//! value is added to each: what the other sequence did to the same word, which a small network cannot learn to
//! see for the rare words that matter most.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::features::Subject;
use crate::diff::{self, Op};
use crate::java::{Role, Side};
use crate::network::{Row, Tokenizer};
use crate::words;

/// These must match `models/training/cuprank.py`.
pub const CODE_TOKENS: usize = 56;
pub const COMMENT_TOKENS: usize = 40;
const HASHED_VOCABULARY: u16 = 4095;

/// A word's rows in the network's embedding table.
fn word_ids(word: &str, tokenizer: Option<&Tokenizer>) -> Vec<u16> {
    match tokenizer {
        // With a space before it, a word has the ids that it has within a sentence.
        Some(tokenizer) => tokenizer
            .ids(&format!(" {word}"), false)
            .into_iter()
            .flatten()
            .filter_map(|id| id.try_into().ok())
            .collect(),
        None => vec![Row::hash(&[word], HASHED_VOCABULARY)],
    }
}

#[derive(Clone)]
struct EditToken {
    word: String,
    op: Op,
    is_new: bool,
}

/// Keeps the `limit` tokens that are nearest to a change, or that `is_vital` names.
fn flatten(old: &[String], new: &[String], limit: usize, is_vital: impl Fn(bool, usize) -> bool) -> Vec<EditToken> {
    let hunks = diff::hunks(old, new);
    let mut tokens = Vec::with_capacity(old.len() + new.len());
    for (is_new, words, op) in [(false, old, Op::Delete), (true, new, Op::Insert)] {
        let ranges = hunks.iter().map(|hunk| if is_new { &hunk.new } else { &hunk.old }).collect_vec();
        for (at, word) in words.iter().enumerate() {
            let next = ranges.partition_point(|range| range.end <= at);
            let ahead =
                ranges.get(next).map(|range| (range.start + usize::from(range.start > at)).saturating_sub(at + 1));
            let behind = next.checked_sub(1).map(|before| at + 1 - ranges[before].end);
            let op = if ranges.get(next).is_some_and(|range| range.contains(&at)) { op } else { Op::Equal };
            let distance = ahead.into_iter().chain(behind).min().unwrap_or(at);
            tokens.push(((if is_vital(is_new, at) { 0 } else { distance + 1 }, at), tokens.len(), word, op, is_new));
        }
    }
    let kept = tokens.into_iter().k_smallest_by_key(limit, |token| token.0).sorted_by_key(|token| token.1);
    kept.map(|(_, _, word, op, is_new)| EditToken { word: word.clone(), op, is_new }).collect()
}

/// One row for each text: the tokens of both sequences, then their operations and origins, then their echoes.
pub fn rows<'t>(subject: &Subject, texts: impl Iterator<Item = &'t str>, tokenizer: Option<&Tokenizer>) -> Vec<Row> {
    let change = subject.change;
    let code_words = |side: &Side| -> (Vec<String>, Vec<Role>) {
        let tokens = side
            .tokens
            .iter()
            .filter(|token| token.role != Role::Syntax || ["return", "throw", "(", "{"].contains(&token.text));
        let stems = |text: &str| if text.len() == 1 { vec![text.to_lowercase()] } else { words::stems(text) };
        tokens.flat_map(|token| stems(token.text).into_iter().map(|stem| (stem, token.role))).unzip()
    };
    let [(old_code, old_roles), (new_code, new_roles)] = [&change.old, &change.new].map(code_words);
    let in_header = |is_new, at: usize| (if is_new { new_roles[at] } else { old_roles[at] }) <= Role::Name;
    let code = flatten(&old_code, &new_code, CODE_TOKENS, in_header);

    let old_comment = words::stems(subject.prose.text());
    let row = |text: &str| {
        let comment = flatten(&old_comment, &words::stems(text), COMMENT_TOKENS, |_, at| at == 0);
        let mut in_comment: FxHashMap<&str, u16> = FxHashMap::default();
        for token in &comment {
            *in_comment.entry(&token.word).or_default() |= 1 << token.op as u16;
        }
        let in_code = |word: &str| {
            let word = change.word(word);
            let fate = u16::from(word.old.is_some()) + 2 * u16::from(word.new.is_some());
            8 + 4 * word.deleted.into_iter().chain(word.inserted).min().map_or(10, |role| role as u16) + fate
        };
        let columns = |tokens: &[EditToken], length: usize, echo: &dyn Fn(&str) -> u16| {
            let column = |token: &EditToken| {
                let (edit, echo) = (1 + token.op as u16 + 3 * u16::from(token.is_new), echo(&token.word));
                word_ids(&token.word, tokenizer).into_iter().map(move |id| [id, edit, echo])
            };
            tokens.iter().flat_map(column).chain(std::iter::repeat([0; 3])).take(length).collect_vec()
        };
        let code = columns(&code, CODE_TOKENS, &|word| in_comment.get(word).copied().unwrap_or(0));
        let both = [code, columns(&comment, COMMENT_TOKENS, &in_code)].concat();
        Row {
            ids: (0..3).flat_map(|field| both.iter().map(move |column| column[field])).collect(),
            numbers: Vec::new(),
        }
    };
    texts.map(row).collect()
}
