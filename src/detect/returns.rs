//! `@return` against the return type.

use super::{Case, Fault, Need, Rule};
use crate::java::{Shape, erase};
use crate::javadoc::{Edit, Part, Prose};

pub fn check(case: &Case) -> Vec<Fault> {
    let Some((old, new)) = case.change.result_change() else { return Vec::new() };
    let comment = &case.comment;
    let inline = comment.parts.iter().position(|part| part.text.starts_with("{@return "));
    if new == "void" {
        let fault =
            |tag| Fault::certain(Rule::ReturnRemoved, format!("`{tag}` is left, but the method now returns `void`"));
        let tags =
            comment.tags("return").map(|(part, _)| fault("@return").suggesting([Edit::Remove { part }]).safe_if(true));
        return tags.chain(inline.map(|part| fault("{@return}").needing(Need::Rewording(part)))).collect();
    }
    let says_so =
        |part: &Part| part.tag().is_none() && part.text.contains("eturns") && Prose::new(part).names(&erase(new));
    let is_documented =
        inline.is_some() || comment.tags("return").next().is_some() || comment.parts.iter().any(says_so);
    if old != "void" || Shape::of(new) == Shape::Nothing || new.ends_with("Void>") || is_documented || !case.uses_tags()
    {
        return Vec::new();
    }
    let fault = Fault::likely(Rule::ReturnAdded, format!("the method now returns `{new}`, and has no `@return` tag"));
    vec![fault.needing(Need::Tag { head: "@return".to_owned(), before: case.place_for("return"), replaces: None })]
}
