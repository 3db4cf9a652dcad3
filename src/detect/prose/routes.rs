//! Prose that gives a web endpoint's old path or verb: `GET /users`.

use std::ops::Range;

use super::Clue;
use crate::java::{CodeChange, TokenKind};
use crate::javadoc::{Prose, markup};
use crate::rule::Rule;
use crate::text::Splice;

const VERBS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let quoted = change.old.before_name().iter().filter(|token| token.kind == TokenKind::Quoted);
    let own_paths: Vec<_> = quoted.map(|token| token.text.trim_matches('"')).filter(|text| is_path(text)).collect();
    let (mut splices, mut message) = (Vec::new(), None);
    for (old, new) in change.swaps_before_name() {
        let stale = match old.kind {
            TokenKind::Quoted => old.value().zip(new.value()).map(|(was, is)| paths(prose.text(), &was, &is)),
            _ => verb(old.text).zip(verb(new.text)).map(|(was, is)| verbs(prose.text(), was, is, &own_paths)),
        };
        for splice in stale.into_iter().flatten().filter(|_| !change.new.has(old.text)) {
            let said = &prose.text()[splice.range.clone()];
            message.get_or_insert(format!("`{}` is now `{}`, but the text still says `{said}`", old.text, new.text));
            splices.push(splice);
        }
    }
    Some(Clue::new(Rule::StaleValue, "value-text", message?).strong_if(true).repaired(prose, splices))
}

/// Of Spring's `PostMapping`, or of `POST` as JAX-RS and `RequestMethod` spell it.
fn verb(name: &str) -> Option<&'static str> {
    let of_mapping = name.strip_suffix("Mapping").map(str::to_uppercase);
    VERBS.into_iter().find(|&verb| verb == of_mapping.as_deref().unwrap_or(name))
}

fn is_path(text: &str) -> bool {
    text.len() > 1 && text.starts_with('/')
}

fn is_in_path(c: char) -> bool {
    c.is_alphanumeric() || "/-_{".contains(c)
}

/// A verb before another path is another endpoint's.
fn verbs(text: &str, old: &str, new: &str, own_paths: &[&str]) -> Vec<Splice> {
    let names = markup::identifiers(text);
    let says = |verb: &str| names.iter().filter(|name| text[(*name).clone()] == *verb).cloned().collect::<Vec<_>>();
    let is_own = |name: &Range<usize>| {
        let next = text[name.end..].split_whitespace().next().unwrap_or_default();
        !is_path(next)
            || own_paths.is_empty()
            || own_paths.iter().any(|path| next.replace(':', "{").contains(path.trim_suffix('}')))
    };
    let stale = if says(new).is_empty() { says(old) } else { Vec::new() };
    stale.into_iter().filter(is_own).map(|name| Splice::new(name, new)).collect()
}

/// Only the whole path counts: a longer one may be another endpoint's.
fn paths(text: &str, old: &str, new: &str) -> Vec<Splice> {
    let is_whole = |at: &usize| {
        !text[..*at].ends_with(is_in_path) && !text[at + old.len()..].trim_prefix('.').starts_with(is_in_path)
    };
    // A prefix may have moved to the class's annotation, and `{id:\d+}` only narrows a variable.
    let is_moved = is_path(old) && is_path(new) && !old.ends_with(new) && !new.contains(':');
    let found = text.match_indices(old).map(|(at, _)| at).filter(is_whole).filter(|_| is_moved);
    found.map(|at| Splice::new(at..at + old.len(), new)).collect()
}
