//! Ordinary comments in a body that still use the old name of a parameter or a local.

use itertools::Itertools;

use super::{Fault, Rule};
use crate::java::{CodeChange, Member, Token, TokenKind};
use crate::javadoc::{markup, mentions};
use crate::text::{self, Splice};

pub struct InlineFault {
    pub comment: Token,
    pub fault: Fault,
    /// The comment with the new names.
    pub text: String,
}

pub fn body_comments(member: Member<'_>) -> impl Iterator<Item = Token> {
    let start = member.file.tokens.get(member.body.start).map_or(usize::MAX, |brace| brace.range().start);
    let end = member.source_range().end;
    member
        .file
        .comments_within(start.min(end)..end)
        .iter()
        .copied()
        .filter(move |comment| !comment.is_doc(&member.file.text))
}

/// Whether a comment in the body holds a variable's name that the code lacks.
pub fn has_stray_name(member: Member) -> bool {
    body_comments(member).map(|comment| comment.text(&member.file.text)).any(|text| {
        let mut names = markup::identifiers(text)
            .into_iter()
            .map(|name| &text[name])
            .filter(|name| name.starts_with(char::is_lowercase));
        names.any(|name| {
            (crate::words::looks_like_code(name) || text.contains('`')) && member.code().all(|token| token != name)
        })
    })
}

pub fn check(change: &CodeChange) -> Vec<InlineFault> {
    let renames = renames(change);
    let (old, new) = (change.pair.old, change.pair.new);
    let before: rustc_hash::FxHashSet<_> =
        body_comments(old).map(|comment| comment.text(&old.file.text).trim_end()).collect();
    let fault = |comment: Token| {
        let written = comment.text(&new.file.text);
        // Code that is commented out is a record of what was, and a comment that is new knows the new name.
        let is_code = written.trim_end_matches(['/', '*', ' ']).ends_with([';', '{', '}']);
        // `/* size= */` names the parameter of the method that is called.
        let inside = written.strip_circumfix("/*", "*/").map(|inside| inside.trim().trim_suffix('=').trim_end());
        let is_label = inside.is_some_and(|inside| inside.chars().all(text::is_identifier_char));
        if is_code || is_label || !before.contains(written.trim_end()) {
            return None;
        }
        let mentions = renames.iter().flat_map(|&(old, new)| {
            mentions::of_variable(written, old, |word| change.old.has(word))
                .into_iter()
                .map(move |range| (old, Splice::new(range, new)))
        });
        let (names, splices): (Vec<_>, Vec<_>) = mentions.unzip();
        let message = format!("the comment says `{}`, which is now `{}`", names.first()?, splices.first()?.text);
        Some(InlineFault {
            comment,
            fault: Fault::likely(Rule::InlineName, message),
            text: text::splice(written, &splices),
        })
    };
    if renames.is_empty() { Vec::new() } else { body_comments(new).filter_map(fault).collect() }
}

/// The parameters that were renamed, and the locals and the variables of lambdas, patterns and
/// `catch` clauses whose declaration changed only in its name.
fn renames<'a>(change: &'a CodeChange) -> Vec<(&'a str, &'a str)> {
    let parameters = change
        .parameters
        .gone
        .iter()
        .filter_map(|(old, next)| Some((old.as_str(), next.as_ref().filter(|n| n.is_rename)?.name.as_str())));
    let local = |hunk: &crate::diff::Hunk| {
        let tokens = &change.old.tokens;
        let (old, new) = change.swap_in(hunk)?;
        let ty = tokens.get(hunk.old.start.checked_sub(1)?)?;
        let follows_type =
            (ty.kind == TokenKind::Word && !["return", "case"].contains(&ty.text)) || [">", "]"].contains(&ty.text);
        let next = tokens.get(hunk.old.end)?.text;
        // In `k > limit)`, that is no type; and a class or a constant stands before `)` and `->` too.
        let is_declaration = (follows_type && ["=", ":", ";"].contains(&next))
            || (old.text.starts_with(char::is_lowercase)
                && (next == "->" || (follows_type && ty.text != ">" && [")", ",", "&&"].contains(&next))));
        (is_declaration && new.kind == TokenKind::Word && !change.old.has(new.text)).then_some((old.text, new.text))
    };
    let all = parameters.chain(change.hunks.iter().filter_map(local));
    all.filter(|(old, new)| !change.new.has(old) && *new != "_").unique_by(|&(old, _)| old).collect()
}
