//! Prose that gives a web endpoint's old path or verb: `GET /users`.

use super::Clue;
use crate::java::{CodeChange, Role, TokenKind};
use crate::javadoc::{Prose, markup};
use crate::rule::Rule;
use crate::text::Splice;

const VERBS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let name = change.old.tokens.iter().position(|token| token.role == Role::Name)?;
    let in_annotations = change.hunks.iter().filter(|hunk| hunk.old.end <= name);
    let (mut splices, mut message) = (Vec::new(), None);
    for (old, new) in in_annotations.filter_map(|hunk| change.swap_in(hunk)) {
        let stale = match old.kind {
            TokenKind::Quoted => old.value().zip(new.value()).map(|(was, is)| paths(prose.text(), &was, &is)),
            _ => verb(old.text).zip(verb(new.text)).map(|(was, is)| verbs(prose.text(), was, is)),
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

fn verbs(text: &str, old: &str, new: &str) -> Vec<Splice> {
    let names = markup::identifiers(text);
    let says = |verb: &str| names.iter().filter(|name| text[(*name).clone()] == *verb).cloned().collect::<Vec<_>>();
    says(old).into_iter().filter(|_| says(new).is_empty()).map(|name| Splice::new(name, new)).collect()
}

/// Only the whole path counts: a longer one may be another endpoint's.
fn paths(text: &str, old: &str, new: &str) -> Vec<Splice> {
    let in_path = |c: char| c.is_alphanumeric() || "/-_{".contains(c);
    let is_whole = |at: &usize| !text[..*at].ends_with(in_path) && !text[at + old.len()..].starts_with(in_path);
    let is_path = |path: &str| path.len() > 1 && path.starts_with('/');
    let found = text.match_indices(old).map(|(at, _)| at).filter(is_whole).filter(|_| is_path(old) && is_path(new));
    found.map(|at| Splice::new(at..at + old.len(), new)).collect()
}
