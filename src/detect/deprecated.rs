//! `@deprecated` against `@Deprecated`.

use itertools::Itertools;

use super::{Case, Fault, Rule};
use crate::java::{JavaFile, Kind, Member, Pair, Visibility, erase};
use crate::javadoc::{Comment, Edit, markup};

/// How many of the file's other tags show its way of wording one.
const EXAMPLES: usize = 16;
const POINTING_WORDS: &[&str] =
    &["deprecated", "please", "use", "instead", "in", "favor", "favour", "of", "replaced", "superseded", "by", "with"];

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
            .suggesting(delegate(pair.new).or_else(|| newcomer(pair)).map(|other| {
                let types = other.parameters.iter().map(|parameter| erase(&parameter.ty)).join(", ");
                Edit::AddTag { text: pointing_to(pair.new.file, &format!("#{}({types})", other.name)), before: None }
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

/// A tag that points to the target, in the words of the file's other such tags.
fn pointing_to(file: &JavaFile, target: &str) -> String {
    let in_same_words = |comment: Comment| {
        let (before, link) = comment.tags("deprecated").next()?.1.text.split_once("{@link ")?;
        let after = link.split_once('}')?.1;
        // A version or a reason holds only for its own member.
        let is_plain =
            markup::wording(&format!("{before} {after}")).iter().all(|word| POINTING_WORDS.contains(&&**word));
        is_plain.then(|| format!("{before}{{@link {target}}}{after}"))
    };
    let deprecated = file.members().filter(|member| member.doc_text().is_some_and(|doc| doc.contains("@deprecated")));
    let commonest = deprecated
        .take(EXAMPLES)
        .filter_map(|member| in_same_words(member.comment()?))
        .sorted()
        .dedup_with_count()
        .max();
    commonest.map_or_else(|| format!("@deprecated Use {{@link {target}}} instead."), |(_, text)| text)
}

/// The only member that the change added to the class under this name, or a longer form of it.
fn newcomer(Pair { old, new }: Pair<'_>) -> Option<Member<'_>> {
    let is_void = |member: &Member| member.result.as_deref() == Some("void");
    let is_kin = |other: &Member| {
        other.is_callable()
            && other.kind == new.kind
            && other.parent == new.parent
            && !other.has_annotation("Deprecated")
            && other.name.strip_prefix(&new.name).is_some_and(|rest| !rest.starts_with(char::is_lowercase))
            && is_void(other) == is_void(&new)
    };
    let is_new = |other: &Member| {
        !old.file.members().any(|was| was.name == other.name && was.erased_parameters() == other.erased_parameters())
    };
    new.file
        .members()
        .filter(is_kin)
        .filter(is_new)
        .exactly_one()
        .ok()
        .filter(|other| other.visibility >= new.visibility)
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
