//! `@deprecated` against `@Deprecated`.

use super::{Case, Fault, Rule};
use crate::javadoc::Edit;

pub fn check(case: &Case) -> Vec<Fault> {
    let pair = case.change.pair;
    let tag = case.comment.tags("deprecated").next();
    // Neither is certain: the tag alone still deprecates, and only the author knows what to use instead.
    let fault = match (pair.old.has_annotation("Deprecated"), pair.new.has_annotation("Deprecated"), tag) {
        (false, true, None)
            if !case.comment.inherits()
                && !pair.new.ancestors().skip(1).any(|class| class.has_annotation("Deprecated")) =>
        {
            Fault::likely(
                Rule::DeprecatedAdded,
                "`@Deprecated` is new, and no `@deprecated` tag says what to use instead".into(),
            )
        }
        (true, false, Some((part, _))) => {
            Fault::likely(Rule::DeprecatedRemoved, "`@Deprecated` is gone, but the `@deprecated` tag is left".into())
                .suggesting([Edit::Remove { part }])
        }
        _ => return Vec::new(),
    };
    vec![fault]
}
