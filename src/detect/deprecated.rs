//! `@deprecated` against `@Deprecated`.

use itertools::Itertools;

use super::{Case, Fault, Need, Rule};
use crate::java::{Kind, Member, Pair, Visibility, is_keyword};
use crate::javadoc::{Edit, markup};

/// How many of the new members around a deprecated one may be its successor.
const NEAREST: usize = 20;

pub fn check(case: &Case) -> Vec<Fault> {
    let pair = case.change.pair;
    let tag = case.comment.tags("deprecated").next();
    // Neither is certain: the tag alone still deprecates, and only the author knows what to use instead.
    let fault = match (pair.old.has_annotation("Deprecated"), pair.new.has_annotation("Deprecated"), tag) {
        (false, true, None)
            if !case.comment.inherits()
                && pair.new.visibility > if pair.new.is_type() { Visibility::Package } else { Visibility::Private }
                && !pair.new.ancestors().skip(1).any(|class| class.has_annotation("Deprecated")) =>
        {
            let message = "`@Deprecated` is new, and no `@deprecated` tag says what to use instead";
            let successor = successor(pair);
            let overload = successor.filter(|other| other.name == pair.new.name);
            let need = overload.or_else(|| delegate(pair.new)).or(successor).map(|other| {
                let types = other.parameters.iter().map(|parameter| other.erasure(&parameter.ty)).join(", ");
                Need::Deprecation { target: format!("#{}({types})", other.name) }
            });
            Fault { need, ..Fault::likely(Rule::DeprecatedAdded, message.into()) }
        }
        (true, false, Some((part, _))) => {
            Fault::likely(Rule::DeprecatedRemoved, "`@Deprecated` is gone, but the `@deprecated` tag is left".into())
                .suggesting([Edit::Remove { part }])
        }
        _ => return Vec::new(),
    };
    vec![fault]
}

/// The member that the change added to take this one's place. Each sign narrows the choice, the surest first.
fn successor(Pair { old, new }: Pair<'_>) -> Option<Member<'_>> {
    let is_void = |member: &Member| member.result.as_deref() == Some("void");
    let is_kin = |other: &Member| {
        other.kind == new.kind
            && other.is_callable()
            && other.parent == new.parent
            && !other.has_annotation("Deprecated")
    };
    let is_new = |other: &Member| {
        let is_same = |was: Member| was.name == other.name && was.erased_parameters() == other.erased_parameters();
        !old.file.uses(&other.name) || (other.name == new.name && !old.file.members().any(is_same))
    };
    let added = new.file.members().filter(|other| is_kin(other) && is_new(other));
    let mut added = added.k_smallest_by_key(NEAREST, |other| other.index.abs_diff(new.index)).collect_vec();
    let summary = |member: Member| Some(markup::wording(&member.comment()?.summary()?.text));
    let (body, own_summary) = (new.body_code(), summary(new));
    let is_one_statement = body.iter().filter(|&&token| token == ";").count() == 1;
    let is_stub = old.body_code().iter().all(|&token| {
        is_keyword(token) || !token.starts_with(char::is_alphabetic) || ["true", "false", "null"].contains(&token)
    });
    let signs: [&dyn Fn(Member) -> bool; 4] = [
        &|other| {
            let is_longer =
                other.name.strip_prefix(&new.name).is_some_and(|rest| !rest.starts_with(char::is_lowercase));
            is_longer && is_void(&other) == is_void(&new)
        },
        &|other| {
            is_one_statement
                && body
                    .array_windows()
                    .any(|[before, name, open]| *before != "." && *name == other.name && *open == "(")
        },
        &|other| own_summary.is_some() && summary(other) == own_summary,
        &|other| {
            !is_stub && Pair { old, new: other }.has_same_body() && other.erased_parameters() == new.erased_parameters()
        },
    ];
    let mut has_sign = false;
    for sign in signs {
        if added.iter().any(|&other| sign(other)) {
            added.retain(|&other| sign(other));
            has_sign = true;
        }
    }
    added.into_iter().exactly_one().ok().filter(|other| has_sign && other.visibility >= new.visibility)
}

/// The member of the same class that does all of this one's work, if callers can turn to it.
fn delegate(member: Member) -> Option<Member> {
    let body = member.body_code();
    let ["{", statement @ .., ")", ";", "}"] = &body[..] else { return None };
    let statement = statement.trim_prefix(&["return"]);
    let [name, "(", arguments @ ..] = statement.trim_prefix(&["this", "."]) else { return None };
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
