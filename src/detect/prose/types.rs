//! Prose about a return type or a parameter type that changed.

use std::ops::Range;

use super::{Clue, is_another, speaks_of_result};
use crate::java::{CodeChange, JavaFile, Lineage, Shape, erase, is_keyword};
use crate::javadoc::{Prose, markup, references};
use crate::propose::editor;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words;

/// "Returns immediately" promises no value.
const HOW_IT_RETURNS: &[&str] =
    &["immediately", "quietly", "silently", "normally", "early", "without", "when", "once", "after"];
const CONTAINERS: &[&str] = &["list", "set", "map", "queue", "stream"];

pub fn clues(change: &CodeChange, prose: &Prose) -> Vec<Clue> {
    let tag = prose.part.tag();
    let mut clues = Vec::new();
    if let Some((old, new)) = change.result_change().filter(|_| matches!(tag, None | Some("return" | "throws"))) {
        let retyping = Retyping { change, prose, parameter: None, old, new, is_topic: speaks_of_result(prose) };
        clues.extend(retyping.clue().filter(|clue| tag != Some("throws") || clue.is_strong));
    }
    for (old, new) in change.changed_parameters() {
        let is_topic = tag == Some("param") && prose.part.argument() == Some(&old.name);
        if let Some(new) = new.filter(|new| new.ty != old.ty && (is_topic || matches!(tag, None | Some("return")))) {
            clues.extend(
                Retyping { change, prose, parameter: Some(&new.name), old: &old.ty, new: &new.ty, is_topic }.clue(),
            );
        }
    }
    clues
}

struct Retyping<'a> {
    change: &'a CodeChange<'a>,
    prose: &'a Prose<'a>,
    /// Absent for the result.
    parameter: Option<&'a str>,
    old: &'a str,
    new: &'a str,
    /// The part is about the value that has this type.
    is_topic: bool,
}

impl Retyping<'_> {
    fn clue(&self) -> Option<Clue> {
        let Self { change, prose, old, new, .. } = *self;
        let kept: Vec<_> = markup::identifiers(new).into_iter().map(|name| &new[name]).collect();
        let lost = markup::identifiers(old)
            .into_iter()
            .filter(|name| !old[name.end..].starts_with('.') || old[name.end..].starts_with("..."))
            .map(|name| &old[name]);
        let lost: Vec<_> = lost.filter(|name| !kept.contains(name) && !is_keyword(name) && name.len() > 1).collect();
        if self.still_fits(&lost, &kept) {
            return None;
        }
        let clue = match lost.iter().find(|name| prose.names(name) && !kept.iter().any(|other| is_boxed(name, other))) {
            Some(name) => self.named(name, &kept),
            None => self.described(&lost),
        }?;
        // Other classes are read only once there is a clue.
        let is_narrowed = descends(change, new, old, change.pair.new.file);
        let is_widened = || clue.is_strong && descends(change, old, new, change.pair.old.file);
        let is_arguable = clue.is_arguable || is_narrowed || is_widened();
        // A narrower result is still what the text says; a narrower parameter refuses some of what it says.
        (!is_narrowed || self.parameter.is_some()).then(|| clue.arguable_if(is_arguable))
    }

    /// `kinds` are for the result and for a parameter.
    fn doubt(&self, kinds: [&'static str; 2], detail: &str) -> Clue {
        let own = if self.change.pair.new.is_callable() { "the return type" } else { "its type" };
        let what = self.parameter.map_or(own.to_owned(), |name| format!("the type of `{name}`"));
        let message = format!("{what} changed from `{}` to `{}`, but {detail}", self.old, self.new);
        Clue::new(Rule::StaleType, kinds[usize::from(self.parameter.is_some())], message)
    }

    /// By the names alone: a type variable mostly has the old type as its bound, and a `FastList` is a `Collection`.
    fn still_fits(&self, lost: &[&str], kept: &[&str]) -> bool {
        let member = self.change.pair.new;
        let variables = || member.ancestors().flat_map(|scope| &scope.declaration().type_parameters);
        let is_container =
            ["List", "Set", "Queue", "Deque", "Collection"].iter().any(|end| erase(self.new).ends_with(end));
        let narrows = |name: &&str| {
            kept.iter().any(|other| {
                other.ends_with(name)
                    && (member.file.uses(name) || (self.parameter.is_none() && Lineage::is_well_known(name)))
            }) || *name == "Object"
                || variables().any(|p| kept.contains(&&*p.name) && erase(&p.ty).ends_with(name))
                || (["Collection", "Iterable"].contains(name) && is_container)
        };
        // A value that is only declared as an `Object` is still what the text says.
        let is_erased = self.new == "Object" && self.parameter.is_none();
        is_erased || variables().any(|p| p.name == self.new) || (!lost.is_empty() && lost.iter().all(narrows))
    }

    /// The text has the name of a class that the type lost.
    fn named(&self, name: &str, kept: &[&str]) -> Option<Clue> {
        let Self { change, prose, old, new, is_topic, .. } = *self;
        let (member, text) = (change.pair.new, prose.text());
        // A text that names the new type too means something else by the old one.
        if kept.iter().any(|name| prose.names(name) && !old.contains(name)) {
            return None;
        }
        // `{@link BigDecimal#toBigInteger()}` is about that class's member, not about the value.
        let linked = references::members(text).iter().filter(|link| link.owner == name).count();
        let dotted =
            text.split(&format!("{name}.")).skip(1).filter(|rest| rest.starts_with(char::is_alphabetic)).count();
        let is_only_owner = linked + dotted == text.matches(name).count();
        let is_marked_up = prose.places_of(name).iter().any(|run| prose.is_in_code(run.start));
        // In `getCleanedUrl`, a URL is what the method is about, in whichever type.
        let is_the_job =
            !words::looks_like_code(name) && words::stems(&member.name).contains(&name.to_lowercase()) && !is_marked_up;
        // A `GeoPoint` is still there in an `IGeoPoint`, a `GeoPointFactory` or the name of its class.
        let holds = |whole: &str, part: &str| {
            let whole = words::stems(whole);
            words::stems(part).iter().all(|stem| whole.contains(stem))
        };
        let mut fresh = kept.iter().filter(|other| !markup::identifiers(old).into_iter().any(|at| old[at] == ***other));
        // What is returned may well be a `DefaultVocabulary` still, where the header says `Vocabulary`.
        let is_kin = fresh.any(|other| holds(other, name) || (self.parameter.is_none() && holds(name, other)))
            || member.name.contains(name)
            || member.ancestors().any(|scope| scope.name == name)
            || ["String", "Class", "Collection", "Iterable"].contains(&erase(new).as_str());
        // "The parent Invoice" is a plain noun, and fits an `InvoiceView`.
        let is_noun = !is_marked_up && words::spans(name).len() == 1;
        let is_fitting_noun = is_noun && (is_plainly_a(new, &name.to_lowercase()) || is_a_form_of(&erase(new), name));
        let clue = self.doubt(["result-named", "param-named"], &format!("the text still says `{name}`"));
        Some(
            clue.naming(name)
                .arguable_if(is_kin || !(is_topic || is_marked_up))
                .strong_if(!change.new.has(name) && !is_only_owner && !is_the_job && !is_fitting_noun)
                .faint_if(is_fitting_noun)
                .swap_if(Shape::of(old) == Shape::of(new)),
        )
    }

    /// The text may describe the old type in plain words.
    fn described(&self, lost: &[&str]) -> Option<Clue> {
        let Self { change, prose, old, new, is_topic, .. } = *self;
        // Only a package was dropped.
        if lost.is_empty() && erase(old) == erase(new) && old.len() > new.len() {
            return None;
        }
        let (before, after) = (Shape::of(old), Shape::of(new));
        // A word that the method is named by describes its job, whatever the types.
        let name = &change.pair.new.name;
        let new_stems =
            [words::stems(new), words::stems(if self.parameter.is_some() { name.trim_prefix("set") } else { name })]
                .concat();
        let own_name = self.parameter.filter(|name| words::looks_like_code(name)).map_or_default(words::stems);
        let is_lost = |stem: &String| {
            (!own_name.contains(stem) || CONTAINERS.contains(&&**stem))
                && !new_stems.contains(stem)
                && !words::is_filler(stem)
                && !is_boxed(stem, new)
        };
        let mut said = lost.iter().flat_map(|name| telling_words(prose, name));
        let word = said.find(|stem| is_lost(stem) && says_as_a_type(change, prose, stem));
        // A span of time without a unit is what it was.
        if word.as_deref().map_or(before == Shape::Number && erase(new) == "Duration", |word| is_plainly_a(new, word)) {
            return None;
        }
        let is_contradicted = is_topic && self.is_contradicted(word.as_deref());
        let reshaped = ["result-shape", "param-shape"];
        match word {
            Some(word) => {
                let is_other_number = is_topic
                    && [before, after] == [Shape::Number; 2]
                    && (["int", "float", "double"].contains(&old) || prose.text().contains(&format!("as a {old}")))
                    && word == old
                    && is_called_a(prose, old)
                    && !is_boxed(old, new);
                // In plain words, an array is a list, and a project's own class may hold the set.
                let is_arguable =
                    !matches!(before, Shape::Array | Shape::Flag) && matches!(after, Shape::Array | Shape::Other);
                let clue = self.doubt(
                    ["result-word", "param-word"],
                    &format!("the text still says \"{}\"", prose.spelling(&word)),
                );
                let clue = clue.saying(&word).arguable_if(is_arguable);
                // A set has neither a list's order nor its repeats.
                let kinds = [old, new].map(erase);
                let is_other_kind = (kinds == ["List", "Set"] || kinds == ["Set", "List"])
                    && word == kinds[0].to_lowercase()
                    && prose.find(&[word.clone(), "of".to_owned()]).len() == 1;
                if is_topic && is_other_kind {
                    let tells_of_those = ["order", "ordered", "duplicate"].iter().any(|stem| prose.has(stem));
                    let clue = clue.arguable_if(true).strong_if(true);
                    return Some(if tells_of_those && kinds[1] == "Set" { clue.beyond_an_edit() } else { clue });
                }
                Some(clue.strong_if(is_contradicted || is_other_number).swap_if(is_other_number))
            }
            None if before == Shape::Array && after == Shape::Many && prose.has("array") => {
                let clue = self.doubt(reshaped, "the text still says \"array\"").saying("array");
                Some(clue.strong_if(is_contradicted).repaired(prose, as_collection(prose, new)))
            }
            None if is_topic => {
                let place = prose.part.tag().map_or("the text about it".to_owned(), |tag| format!("its `@{tag}` tag"));
                let kinds = if before == after { ["result-other", "param-other"] } else { reshaped };
                let tells_a_shape =
                    ["true", "whether", "array", "list", "map", "number", "null"].iter().any(|stem| prose.has(stem))
                        || prose.stems.first().is_some_and(|stem| stem == "this");
                Some(
                    self.doubt(kinds, &format!("{place} is as it was"))
                        .strong_if(is_contradicted)
                        .faint_if(!tells_a_shape),
                )
            }
            None => None,
        }
    }

    /// Whether the text describes another kind of value than the new type holds. `word` is one of the old type's.
    fn is_contradicted(&self, word: Option<&str>) -> bool {
        let Self { prose, old, new, .. } = *self;
        let (before, after) = (Shape::of(old), Shape::of(new));
        let is_lazy = |ty: &str| ["Stream", "Iterator", "Flux"].contains(&erase(ty).as_str());
        let became_lazy = is_lazy(new) && !is_lazy(old) && word == Some(&erase(old).to_lowercase());
        let says_flag = prose.has("true") || prose.has("whether");
        // A project's own container, such as `Chunk<T>`, may still be called a list.
        let keeps_elements = after == Shape::Other && old.find('<').is_some_and(|at| new.ends_with(&old[at..]));
        match (before, after) {
            _ if before == after && !became_lazy => false,
            (Shape::Nothing, _) => false,
            // "The controller will return" is about something else.
            (_, Shape::Nothing) => prose.stems.iter().position(|stem| stem == "return").is_some_and(|at| {
                let is_about_control = prose.stems.get(at + 1).is_some_and(|next| HOW_IT_RETURNS.contains(&&**next));
                (at == 0 || prose.follows(at, &["and", "method", "it", "then"])) && !is_about_control
            }),
            (Shape::Flag, _) => {
                says_flag && !matches!(after, Shape::Deferred | Shape::Optional) && !erase(new).contains("Boolean")
            }
            (_, Shape::Flag) => !says_flag && !prose.stems.is_empty(),
            (Shape::Many | Shape::Map, _) => {
                let names_the_container = word.is_some_and(|word| erase(old).to_lowercase().contains(word));
                names_the_container && !new.contains(old) && !keeps_elements
            }
            (Shape::Text, Shape::Other | Shape::Number) => {
                // "Logged as a string" is what becomes of it.
                let is_its_form = |run: &Range<usize>| run.start > 0 && !prose.word(run.start - 1).ends_with("ed");
                prose.places_of("as a string").iter().any(is_its_form) && new != "Object"
            }
            (Shape::Array, _) => prose.has("array") && !new.contains("[]") && new != "Object",
            _ => false,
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
    // "The backing array" is another one.
    let is_the_value = |at: usize| at == 0 || prose.follows(at, &["a", "an", "the", "empty", "new"]);
    let runs =
        prose.find(&["array".to_owned()]).into_iter().filter(|run| prose.stands_alone(run) && is_the_value(run.start));
    runs.filter_map(|run| Some(editor::replace(prose, &run, "array", &noun.as_ref()?.to_lowercase())))
        .flatten()
        .collect()
}

/// `InvoiceView` and `IInvoice` are invoices, and an `InvoiceId` is none.
fn is_a_form_of(class: &str, noun: &str) -> bool {
    class.strip_prefix('I') == Some(noun)
        || class.strip_prefix(noun).is_some_and(|form| ["View", "Dto", "DTO", "Entity", "Impl", "Info"].contains(&form))
}

/// Whether people call a value of this type by the word: an array is a list, and an `Instant` a date.
fn is_plainly_a(ty: &str, word: &str) -> bool {
    match word {
        "list" => Shape::of(ty) == Shape::Array,
        "string" => Shape::of(ty) == Shape::Text,
        "date" => ["Instant", "Temporal"].contains(&erase(ty).as_str()),
        "future" => Shape::of(ty) == Shape::Deferred,
        _ => false,
    }
}

/// The words of a class's name that the text may mean it by. One of several, as "harbour" of `HarbourClientOptions`,
/// counts only beside its neighbour, unless it names a kind of container.
fn telling_words(prose: &Prose, class: &str) -> Vec<String> {
    let stems = words::stems(class);
    let pairs = stems.windows(2).filter(|pair| !prose.find(pair).is_empty()).flatten().collect::<Vec<_>>();
    let tells = |stem: &&String| stems.len() == 1 || CONTAINERS.contains(&stem.as_str()) || pairs.contains(stem);
    stems.iter().filter(tells).cloned().collect()
}

/// "Lists the hosts on the allow list" has a verb, and another list.
fn says_as_a_type(change: &CodeChange, prose: &Prose, stem: &str) -> bool {
    let is_container = CONTAINERS.contains(&stem);
    let is_verb =
        |at: usize| at == 0 && prose.part.tag().is_none() && !prose.stems.get(1).is_some_and(|next| next == "of");
    // What is returned stands first in its tag: "the markers on the map".
    let least_back =
        if prose.part.tag() == Some("return") && change.changed_parameters().next().is_none() { 1 } else { 2 };
    let is_a_place = |at: usize| {
        let is_article = |word: usize| prose.stems[word] == "the" && prose.follows(word, &["on", "in", "from"]);
        at > 2 && (least_back..=2).any(|back| is_article(at - back))
    };
    let is_type = |at: usize| {
        !prose.is_idiom(at) && !if is_container { is_verb(at) || is_a_place(at) } else { is_another(change, prose, at) }
    };
    prose.stems.iter().enumerate().any(|(at, word)| word == stem && is_type(at))
}

/// Whether the text calls the value a `double`, and does not double it or round it to one.
fn is_called_a(prose: &Prose, ty: &str) -> bool {
    let at = prose.stems.iter().position(|stem| stem == ty).unwrap_or_default();
    let is_noun = prose.is_in_code(at) || prose.follows(at, &["a", "an", "the", "as"]);
    is_noun && !prose.stems[..at].iter().any(|stem| ["to", "not", "never", "than"].contains(&&**stem))
}

/// `int` and `Integer` are one thing to a reader.
fn is_boxed(a: &str, b: &str) -> bool {
    let primitive = |name: &str| name.to_lowercase().replace("integer", "int").replace("character", "char");
    primitive(a) == primitive(b) && Shape::of(a) != Shape::Other
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::javadoc::Part;

    #[test]
    fn one_word_of_a_long_class_name_tells_only_beside_its_neighbour_or_as_a_container() {
        let telling = |text, class| telling_words(&Prose::new(&Part::alone(text)), class).join(" ");
        assert_eq!(telling("Sails to the nearest harbour.", "HarbourClientOptions"), "");
        assert_eq!(telling("Reads the harbour client.", "HarbourClientOptions"), "harbour client");
        assert_eq!(telling("Reads the list.", "HarbourList"), "list");
    }
}
