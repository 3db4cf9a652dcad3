//! A code change in a few words that recur across projects: what sets off a learned pattern, and fills it in.

use super::swaps::type_names;
use crate::java::{CodeChange, Role, Shape, erase};
use crate::javadoc::Part;
use crate::words;

/// What happened to the method as a whole, such as `result+optional` or `name-all`.
pub fn of_method(change: &CodeChange) -> Vec<String> {
    let mut events = vec!["any".to_owned()];
    if let Some((old, new)) = change.result_change() {
        events.extend(retyping("result", old, new));
    }
    events.extend(rewording("name", &change.pair.old.name, &change.pair.new.name));
    let (old, new) = (change.pair.old.parameters.len(), change.pair.new.parameters.len());
    if old != new {
        events.push(format!("parameters{}", if new > old { '+' } else { '-' }));
    }
    if change.old.returns_null() != change.new.returns_null() {
        events.push(format!("null{}", if change.new.returns_null() { '+' } else { '-' }));
    }
    let telling = |role| matches!(role, Some(Role::Returned | Role::Annotation | Role::Exception));
    let in_body = change
        .changed_words()
        .into_iter()
        .filter(|(_, word)| word.is_fresh() && telling(word.new) || word.is_gone() && telling(word.old));
    events.extend(in_body.take(4).map(|(stem, word)| format!("body{}{stem}", if word.is_fresh() { '+' } else { '-' })));
    events
}

/// What happened to the parameter that a `@param` tag describes.
pub fn of_parameter(change: &CodeChange, part: &Part) -> Vec<String> {
    match part.argument().and_then(|name| change.parameter_change(name)) {
        Some((old, Some(new))) if old == new => vec!["own-kept".to_owned()],
        Some((old, Some(new))) => {
            let is_rename = change
                .parameters
                .gone
                .iter()
                .any(|(name, next)| *name == old.name && next.as_ref().is_some_and(|n| n.is_rename));
            let fate = match (old.name == new.name, is_rename) {
                (true, _) => "own-retyped",
                (_, true) => "own-renamed",
                _ => "own-replaced",
            };
            let retyped = if old.ty == new.ty { Vec::new() } else { retyping("type", &old.ty, &new.ty) };
            [vec![fate.to_owned()], retyped, rewording("own", &old.name, &new.name)].concat()
        }
        Some((_, None)) => vec!["own-removed".to_owned()],
        None => Vec::new(),
    }
}

pub fn of_part(change: &CodeChange, part: &Part) -> Vec<String> {
    [of_method(change), of_parameter(change, part)].concat()
}

fn retyping(what: &str, old: &str, new: &str) -> Vec<String> {
    let [before, after]: [&str; 2] = [old, new].map(|ty| Shape::of(ty).into());
    [vec![format!("{what}:{before}>{after}")], rewording(what, old, new)].concat()
}

fn rewording(what: &str, old: &str, new: &str) -> Vec<String> {
    let (old, new) = (words::split(old), words::split(new));
    let only_in = |a: &[String], b: &[String], sign| {
        a.iter()
            .rev()
            .filter(|word| !b.contains(word))
            .take(3)
            .map(|word| format!("{what}{sign}{word}"))
            .collect::<Vec<_>>()
    };
    let changed = (old != new).then(|| what.to_owned());
    [Vec::from_iter(changed), only_in(&new, &old, '+'), only_in(&old, &new, '-')].concat()
}

/// A name from the new code that a pattern can quote.
pub struct Slot {
    pub name: &'static str,
    pub text: String,
}

pub fn slots(change: &CodeChange, part: &Part) -> Vec<Slot> {
    let new = change.pair.new;
    let own = part.argument().and_then(|name| change.parameter_change(name)?.1);
    let added = || {
        new.declaration().parameters.iter().find(|p| change.pair.old.parameters.iter().all(|old| old.name != p.name))
    };
    let parameter = own.or_else(added);
    let base = |ty: &str| erase(ty).trim_end_matches(['[', ']', '.']).to_owned();
    let ty = if own.is_some() { own.map(|p| p.ty.as_str()) } else { new.returns() };
    let element = ty.filter(|ty| ty.contains('<')).and_then(|ty| type_names(ty).pop());
    let noun = words::spans(&new.name).get(1).map(|second| new.name[second.start..].to_owned());
    let slots = [
        ("parameter", parameter.map(|p| p.name.clone())),
        ("type", ty.map(base)),
        ("element", element.map(str::to_owned)),
        ("noun", noun),
        ("other", parameter.filter(|_| own.is_none()).map(|p| base(&p.ty))),
    ];
    slots
        .into_iter()
        .filter_map(|(name, text)| Some(Slot { name, text: text.filter(|text| text.len() > 1)? }))
        .collect()
}
