//! Words for a parameter or a class that took another's place, where the two declarations show how they are related.

use itertools::Itertools;

use crate::java::{CodeChange, Shape, erase};
use crate::javadoc::{Part, Prose};
use crate::propose::editor;
use crate::words;

/// The whole new tag, for the `@param` tag of a parameter that is gone.
pub fn tag(change: &CodeChange, old_tag: &Prose) -> Option<String> {
    let (old, new) = change.parameter_change(old_tag.part.argument()?)?;
    let (new, said) = (new?, old_tag.part.description());
    let (class, list) = (erase(&new.ty), &change.parameters);
    let is_bundle = list.gone.len() > 1
        && list.added.is_empty()
        && list.gone.iter().filter(|(_, successor)| successor.is_some()).count() == 1
        && Shape::of(&new.ty) == Shape::Other
        && class.contains(char::is_lowercase)
        && class != "Object"
        && !words::are_related(&old.name, &new.name);
    let is_its_id = new.name == format!("{}Id", old.name)
        && Shape::of(&old.ty) == Shape::Other
        && old_tag.stems.first().is_some_and(|stem| stem == "the")
        && !["id", "identifier", "null"].iter().any(|stem| old_tag.has(stem));
    let description = if is_bundle {
        format!("the {}", editor::spelled_out(&class))
    } else if is_its_id {
        format!("the ID of {}", words::decapitalize(said))
    } else {
        return None;
    };
    Some(format!("@param {} {}", new.name, super::styled_like(said, &description)))
}

/// The old tag's description, where the `borrowed` one only repeats the name of a parameter that is the old one put to
/// use, or named more fully.
pub fn kept_description(change: &CodeChange, old_tag: &Prose, borrowed: &str) -> Option<String> {
    let (old, new) = change.parameter_change(old_tag.part.argument()?)?;
    let (new, said) = (new?, old_tag.part.description());
    let name = words::stems(&new.name);
    let says_more = |stems: &[String]| stems.iter().any(|stem| !words::is_filler(stem) && !name.contains(stem));
    let was_idle = ["unused", "ignored"].iter().any(|start| old.name.starts_with(start));
    let is_same = old.ty == new.ty
        && (was_idle || !says_more(&words::stems(&old.name)))
        && !words::are_opposed(&old.name, &new.name)
        && !words::differ_in_unit(&new.name, said);
    let tells_of_disuse = old_tag.has("unused") || old_tag.has("ignored");
    (is_same && !tells_of_disuse && !says_more(&words::stems(borrowed)) && says_more(&old_tag.stems))
        .then(|| said.to_owned())
}

/// The text with the new class wherever it marks the old one up as code.
pub fn retyped(change: &CodeChange, prose: &Prose, class: &str) -> Option<String> {
    let swaps = change.hunks.iter().filter_map(|hunk| change.swap_in(hunk)).filter(|(old, _)| old.text == class);
    let heir =
        swaps.map(|(_, new)| new.text).all_equal_value().ok().filter(|heir| heir.starts_with(char::is_uppercase))?;
    let places = prose.code_spans().filter(|&span| prose.text()[span.clone()] == *class);
    let splices = places.flat_map(|span| editor::renamed(prose.text(), span.clone(), heir)).collect_vec();
    editor::edited(prose, &splices).filter(|text| !Prose::new(&Part::alone(text)).names(class))
}
