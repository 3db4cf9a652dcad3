//! Differences between two sequences of lines, tokens or words.

use std::hash::Hash;
use std::ops::Range;

use gix_imara_diff::{Algorithm, Diff, InternedInput, Interner};

/// The items `old` of the first sequence became the items `new` of the second.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub fn hunks<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<Hunk> {
    let mut input =
        InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(old.len() + new.len()) };
    input.update_before(old.iter());
    input.update_after(new.iter());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| Hunk { old: widen(hunk.before), new: widen(hunk.after) }).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Equal,
    Delete,
    Insert,
}

impl Op {
    /// The mark before a line in a diff.
    pub fn sign(self) -> char {
        match self {
            Self::Equal => ' ',
            Self::Delete => '-',
            Self::Insert => '+',
        }
    }
}

/// Both sequences as one, with deletions before insertions. An index is into `new` for an insertion, else `old`.
pub fn merge(hunks: &[Hunk], old_len: usize) -> Vec<(Op, usize)> {
    let mut merged = Vec::with_capacity(old_len);
    let mut done = 0;
    for hunk in hunks {
        merged.extend((done..hunk.old.start).map(|at| (Op::Equal, at)));
        merged.extend(hunk.old.clone().map(|at| (Op::Delete, at)));
        merged.extend(hunk.new.clone().map(|at| (Op::Insert, at)));
        done = hunk.old.end;
    }
    merged.extend((done..old_len).map(|at| (Op::Equal, at)));
    merged
}

/// [`merge`], with the items in place of their indexes.
pub fn interleave<'a, T: Eq + Hash>(old: &'a [T], new: &'a [T]) -> Vec<(Op, &'a T)> {
    let item = |(op, at)| (op, if op == Op::Insert { &new[at] } else { &old[at] });
    merge(&hunks(old, new), old.len()).into_iter().map(item).collect()
}

/// The share of both sequences that they have in common, in order: from 0 to 1.
pub fn similarity<T: Eq + Hash>(old: &[T], new: &[T]) -> f32 {
    let changed: usize = hunks(old, new).iter().map(|hunk| hunk.old.len() + hunk.new.len()).sum();
    1.0 - changed as f32 / (old.len() + new.len()).max(1) as f32
}
