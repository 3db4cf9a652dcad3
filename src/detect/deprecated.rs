//! `@deprecated` against `@Deprecated`.

use itertools::Itertools;

use super::{Case, Fault, Rule};
use crate::java::{Kind, Member, Visibility, erase};
use crate::javadoc::Edit;

pub fn check(case: &Case) -> Vec<Fault> {
    let pair = case.change.pair;
    let tag = case.comment.tags("deprecated").next();
    // Neither is certain: the tag alone still deprecates, and only the author knows what to use instead.
    let fault = match (pair.old.has_annotation("Deprecated"), pair.new.has_annotation("Deprecated"), tag) {
        (false, true, None)
            if !case.comment.inherits()
                && (!pair.new.is_type() || pair.new.visibility >= Visibility::Protected)
                && !pair.new.ancestors().skip(1).any(|class| class.has_annotation("Deprecated")) =>
        {
            Fault::likely(
                Rule::DeprecatedAdded,
                "`@Deprecated` is new, and no `@deprecated` tag says what to use instead".into(),
            )
            .suggesting(delegate(pair.new).map(|other| {
                let types = other.parameters.iter().map(|parameter| erase(&parameter.ty)).join(", ");
                Edit::AddTag {
                    text: format!("@deprecated Use {{@link #{}({types})}} instead.", other.name),
                    before: None,
                }
            }))
        }
        (true, false, Some((part, _))) => {
            Fault::likely(Rule::DeprecatedRemoved, "`@Deprecated` is gone, but the `@deprecated` tag is left".into())
                .suggesting([Edit::Remove { part }])
        }
        _ => return Vec::new(),
    };
    vec![fault]
}

/// The member of the same class that does all of this one's work, if callers can turn to it.
fn delegate(member: Member) -> Option<Member> {
    let body = member.body_code();
    let ["{", statement @ .., ")", ";", "}"] = &body[..] else { return None };
    let statement = statement.strip_prefix(&["return"]).unwrap_or(statement);
    let [name, "(", arguments @ ..] = statement.strip_prefix(&["this", "."]).unwrap_or(statement) else { return None };
    let (mut depth, mut count) = (0usize, usize::from(!arguments.is_empty()));
    for &token in arguments {
        match token {
            "(" | "{" => depth += 1,
            ")" | "}" => depth = depth.checked_sub(1)?,
            "," if depth == 0 => count += 1,
            _ => {}
        }
    }
    let is_called = |other: &Member| {
        let is_named = if *name == "this" { other.kind == Kind::Constructor } else { other.name == *name };
        is_named && other.is_callable() && other.parent == member.parent && other.parameters.len() == count
    };
    let others =
        member.file.members().filter(|other| other.index != member.index && !other.has_annotation("Deprecated"));
    others.filter(is_called).exactly_one().ok().filter(|other| other.visibility >= member.visibility)
}
