//! Finds the version of a file that each of a branch's own comments was written for.

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::java::{self, JavaFile, Pair};

/// Visits each of the `drafts`, the oldest first, that is the first to have some of `new`'s comments: with its pairs,
/// and the indexes of those declarations. `from_base` pairs the merge base, whose comments are not the branch's.
pub(super) fn for_each_draft(
    mut drafts: impl Iterator<Item = JavaFile>,
    new: &JavaFile,
    from_base: &[Pair],
    mut visit: impl FnMut(&JavaFile, &[Pair], FxHashSet<usize>) -> Result<()>,
) -> Result<()> {
    let mut fresh: FxHashSet<_> = new.members().positions(|member| member.doc.is_some()).collect();
    take_unchanged(&mut fresh, from_base);
    while !fresh.is_empty()
        && let Some(draft) = drafts.next()
    {
        let pairs = java::pair(&draft, new);
        let written = take_unchanged(&mut fresh, &pairs);
        if !written.is_empty() {
            visit(&draft, &pairs, written)?;
        }
    }
    Ok(())
}

/// Takes those of the declarations whose comment is the same on both sides of their pair.
fn take_unchanged(members: &mut FxHashSet<usize>, pairs: &[Pair]) -> FxHashSet<usize> {
    pairs.iter().filter(|pair| pair.has_same_doc()).filter_map(|pair| members.take(&pair.new.index)).collect()
}
