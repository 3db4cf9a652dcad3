//! `{@inheritDoc}` on a method that has stopped overriding.

use super::{Case, Fault, Rule};
use crate::java::Pair;

pub fn check(case: &Case) -> Vec<Fault> {
    let Pair { old, new } = case.change.pair;
    let is_dropped = old.has_annotation("Override") && !new.has_annotation("Override");
    let part = is_dropped.then(|| case.comment.inheriting_part()).flatten();
    let (Some(_), Some(class), Some(was)) = (part, new.parent(), old.parent()) else { return Vec::new() };
    let modifier = case.change.new.before_name().iter().find(|token| ["static", "private"].contains(&token.text));
    let message = |cause: &str| format!("`{{@inheritDoc}}` is left, but {cause}");
    let fault = if let Some(modifier) = modifier {
        Fault::certain(Rule::OverrideRemoved, message(&format!("a {} method inherits nothing", modifier.text)))
    } else if new.is_of_every_object() {
        return Vec::new();
    } else if class.is_type() && class.supertypes.is_empty() && !was.supertypes.is_empty() {
        Fault::certain(Rule::OverrideRemoved, message(&format!("`{}` has no supertype any more", class.name)))
    } else if new.file.uses("Override") || was.supertypes.iter().any(|ty| !class.supertypes.contains(ty)) {
        Fault::likely(Rule::OverrideRemoved, message("`@Override` is gone"))
    } else {
        // The file may have given up the annotation as a matter of style.
        return Vec::new();
    };
    vec![Fault { part, ..fault }]
}
