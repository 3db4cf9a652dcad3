//! Prose about a return type or a parameter type that changed.

use super::{Clue, speaks_of_result};
use crate::java::{CodeChange, JavaFile, Shape, erase, is_keyword};
use crate::javadoc::{Prose, markup};
use crate::propose::editor;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words;

pub fn clues(change: &CodeChange, prose: &Prose) -> Vec<Clue> {
    let tag = prose.part.tag();
    let mut clues = Vec::new();
    if let Some((old, new)) = change.result_change().filter(|_| matches!(tag, None | Some("return" | "throws"))) {
        let retyping = Retyping { what: "the return type".to_owned(), old, new, is_topic: speaks_of_result(prose) };
        let clue = retyping.doubt(change, prose, ["result-named", "result-word", "result-shape", "result-other"]);
        clues.extend(clue.filter(|clue| tag != Some("throws") || clue.is_strong));
    }
    for (old, new) in change.changed_parameters() {
        let is_topic = tag == Some("param") && prose.part.argument() == Some(&old.name);
        if let Some(new) = new.filter(|new| new.ty != old.ty && (is_topic || matches!(tag, None | Some("return")))) {
            let retyping =
                Retyping { what: format!("the type of `{}`", new.name), old: &old.ty, new: &new.ty, is_topic };
            clues.extend(retyping.doubt(change, prose, ["param-named", "param-word", "param-shape", "param-other"]));
        }
    }
    clues
}

struct Retyping<'a> {
    what: String,
    old: &'a str,
    new: &'a str,
    /// The part is about the value that has this type.
    is_topic: bool,
}

impl Retyping<'_> {
    /// Other classes are read only once there is a clue.
    fn doubt(&self, change: &CodeChange, prose: &Prose, kinds: [&'static str; 4]) -> Option<Clue> {
        let (old_file, new_file) = (change.pair.old.file, change.pair.new.file);
        let clue = self.clue(change, prose, kinds)?;
        let is_narrowed = descends(change, self.new, self.old, new_file);
        let is_widened = || clue.is_strong && descends(change, self.old, self.new, old_file);
        // A narrower result is still what the text says; a narrower parameter refuses some of what it says.
        let is_true = is_narrowed && kinds[0] == "result-named";
        (!is_true).then(|| Clue { is_arguable: clue.is_arguable || is_narrowed || is_widened(), ..clue.clone() })
    }

    fn clue(
        &self,
        change: &CodeChange,
        prose: &Prose,
        [named, worded, shaped, other]: [&'static str; 4],
    ) -> Option<Clue> {
        let Self { what, old, new, is_topic } = self;
        let kept: Vec<_> = markup::identifiers(new).into_iter().map(|name| &new[name]).collect();
        let lost = markup::identifiers(old)
            .into_iter()
            .filter(|name| !old[name.end..].starts_with('.') || old[name.end..].starts_with("..."))
            .map(|name| &old[name]);
        let lost: Vec<_> = lost.filter(|name| !kept.contains(name) && !is_keyword(name) && name.len() > 1).collect();
        // A type variable mostly has the old type as its bound, and a `SortedMap` is still a `Map`.
        let is_variable = change.pair.new.ancestors().any(|scope| scope.type_parameters.iter().any(|p| p.name == *new));
        let is_bounded = |name: &str| {
            change
                .pair
                .new
                .ancestors()
                .any(|scope| scope.type_parameters.iter().any(|p| kept.contains(&&*p.name) && p.ty.ends_with(name)))
        };
        let is_container =
            |name: &str| ["List", "Set", "Queue", "Deque", "Collection"].iter().any(|end| name.ends_with(end));
        let narrows = |name: &&str| {
            kept.iter().any(|other| other.ends_with(name) && change.pair.new.file.uses(name))
                || *name == "Object"
                || is_bounded(name)
                || (["Collection", "Iterable"].contains(name) && is_container(&erase(new)))
        };
        if is_variable || (!lost.is_empty() && lost.iter().all(narrows)) {
            return None;
        }
        let clue = |kind, detail: String| {
            Clue::new(Rule::StaleType, kind, format!("{what} changed from `{old}` to `{new}`{detail}"))
        };

        if let Some(name) =
            lost.iter().find(|name| prose.names(name) && !kept.iter().any(|other| is_boxed(name, other)))
        {
            // A text that names the new type too means something else by the old one.
            if kept.iter().any(|name| prose.names(name) && !old.contains(name)) {
                return None;
            }
            // `{@link BigDecimal#toBigInteger()}` is about that class's member, not about the value.
            let owned = markup::references(prose.text()).iter().filter(|link| link.owner == **name).count();
            let owned = owned
                + prose
                    .text()
                    .split(&format!("{name}."))
                    .skip(1)
                    .filter(|rest| rest.starts_with(char::is_alphabetic))
                    .count();
            let is_only_owner = owned == prose.text().matches(name).count();
            let is_marked_up = prose.find(&words::stems(name)).iter().any(|run| prose.is_in_code(run.start));
            // In `getCleanedUrl`, a URL is what the method is about, in whichever type.
            let is_the_job = !words::looks_like_code(name)
                && words::stems(&change.pair.new.name).contains(&name.to_lowercase())
                && !is_marked_up;
            // A `GeoPoint` is still there in an `IGeoPoint`, a `GeoPointFactory` or the name of its class.
            let holds = |whole: &str, part: &str| {
                let whole = words::stems(whole);
                words::stems(part).iter().all(|stem| whole.contains(stem))
            };
            let mut fresh =
                kept.iter().filter(|other| !markup::identifiers(old).into_iter().any(|at| old[at] == ***other));
            // What is returned may well be a `DefaultVocabulary` still, where the header says `Vocabulary`.
            let is_kin = fresh.any(|other| holds(other, name) || (named == "result-named" && holds(name, other)))
                || change.pair.new.name.contains(name)
                || change.pair.new.ancestors().any(|scope| scope.name == **name)
                || ["String", "Class", "Collection", "Iterable"].contains(&erase(new).as_str());
            return Some(
                clue(named, format!(", but the text still says `{name}`"))
                    .naming(name)
                    .arguable_if(is_kin || !(*is_topic || is_marked_up))
                    .strong_if(!change.new.has(name) && !is_only_owner && !is_the_job)
                    .swap_if(Shape::of(old) == Shape::of(new)),
            );
        }
        // Only a package was dropped.
        if lost.is_empty() && erase(old) == erase(new) && old.len() > new.len() {
            return None;
        }
        let (before, after) = (Shape::of(old), Shape::of(new));
        // A word that the method is named by describes its job, whatever the types.
        let new_stems = [words::stems(new), words::stems(&change.pair.new.name)].concat();
        let mut lost_stems = lost.iter().flat_map(|name| words::stems(name));
        let word = lost_stems.find(|stem| prose.has(stem) && !new_stems.contains(stem) && !words::is_filler(stem));
        let says_flag = prose.has("true") || prose.has("whether");
        let is_lazy = |ty: &str| ["Stream", "Iterator"].contains(&erase(ty).as_str());
        let is_other_number = *is_topic
            && before == Shape::Number
            && after == Shape::Number
            && ["int", "float", "double"].contains(old)
            && word.as_deref() == Some(old)
            && is_called_a(prose, old)
            && !is_boxed(old, new);
        // A project's own container, such as `Chunk<T>`, may still be called a list.
        let keeps_elements = after == Shape::Other && old.find('<').is_some_and(|at| new.ends_with(&old[at..]));
        let is_contradicted = *is_topic
            && (before != after
                || (is_lazy(new) && !is_lazy(old) && word.as_ref() == Some(&erase(old).to_lowercase())))
            && match (before, after) {
                (Shape::Nothing, _) => false,
                // "The controller will return" is about something else.
                (_, Shape::Nothing) => prose
                    .stems
                    .iter()
                    .position(|stem| stem == "return")
                    .is_some_and(|at| at == 0 || ["and", "method", "it", "then"].contains(&&*prose.stems[at - 1])),
                (Shape::Flag, _) => {
                    says_flag && after != Shape::Deferred && after != Shape::Optional && !erase(new).contains("Boolean")
                }
                (_, Shape::Flag) => !says_flag && !prose.stems.is_empty(),
                (Shape::Many | Shape::Map, _) => word.is_some() && !new.contains(old) && !keeps_elements,
                (Shape::Array, _) => prose.has("array") && !new.contains("[]") && *new != "Object",
                _ => false,
            };
        match word {
            Some(word) => {
                let clue = clue(worded, format!(", but the text still says \"{word}\""));
                // In plain words, an array is a list, and a project's own class may hold the set.
                let clue = clue.saying(&word).arguable_if(
                    before != Shape::Array && matches!(after, Shape::Array | Shape::Other) && before != Shape::Flag,
                );
                Some(clue.strong_if(is_contradicted || is_other_number).swap_if(is_other_number))
            }
            None if before == Shape::Array && after == Shape::Many && prose.has("array") => {
                let clue = clue(shaped, ", but the text still says \"array\"".to_owned()).saying("array");
                Some(clue.strong_if(is_contradicted).repaired(prose, as_collection(prose, new)))
            }
            None if *is_topic => {
                let detail = match prose.part.tag() {
                    Some(tag) => format!(", but its `@{tag}` tag is as it was"),
                    None => ", but the text about it is as it was".to_owned(),
                };
                Some(clue(if before == after { other } else { shaped }, detail).strong_if(is_contradicted))
            }
            None => None,
        }
    }
}

/// Whether every `ty`, as `file` spells it, is also an `other` under another name.
fn descends(change: &CodeChange, ty: &str, other: &str, file: &JavaFile) -> bool {
    let (own, others) = (editor::type_names(ty), editor::type_names(other));
    let is_comparable = own.len() == others.len() || own.len() == 1 || others.len() == 1;
    is_comparable
        && (Shape::of(ty) == Shape::Array) == (Shape::of(other) == Shape::Array)
        && own.iter().zip(&others).any(|(own, other)| own != other)
        && own.iter().zip(&others).all(|(own, other)| own == other || change.is_a(own, other, file))
}

/// Calls an array by the name of the collection that took its place.
fn as_collection(prose: &Prose, ty: &str) -> Vec<Splice> {
    let noun = Some(erase(ty)).filter(|name| ["List", "Set", "Collection", "Stream"].contains(&&**name));
    let runs = prose.find(&["array".to_owned()]).into_iter().filter(|run| prose.stands_alone(run));
    runs.filter_map(|run| Some(editor::replace(prose, &run, "array", &noun.as_ref()?.to_lowercase())))
        .flatten()
        .collect()
}

/// Whether the text calls the value a `double`, and does not double it or round it to one.
fn is_called_a(prose: &Prose, ty: &str) -> bool {
    let at = prose.stems.iter().position(|stem| stem == ty).unwrap_or_default();
    let is_noun = prose.is_in_code(at) || (at > 0 && ["a", "an", "the", "as"].contains(&&*prose.stems[at - 1]));
    is_noun && !prose.stems[..at].iter().any(|stem| ["to", "not", "never", "than"].contains(&&**stem))
}

/// `int` and `Integer` are one thing to a reader.
fn is_boxed(a: &str, b: &str) -> bool {
    let primitive = |name: &str| name.to_lowercase().replace("integer", "int").replace("character", "char");
    primitive(a) == primitive(b) && Shape::of(a) != Shape::Other
}
