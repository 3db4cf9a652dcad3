//! Makes a summary from a method's name and signature, in the words that the project uses for such names.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Documented, Method};
use crate::javadoc::{Part, Prose};
use crate::propose::editor::spelled_out;
use crate::propose::frame::Frame;
use crate::words;

/// A frame that fewer methods share is one author's sentence, not the project's habit.
const MIN_USES: usize = 3;

/// The project's habits, by the verb of a method's name.
pub struct Frames {
    /// The commonest sentence around the rest of the name: "Gets the ….".
    sentences: FxHashMap<String, Frame>,
    /// The words that summaries start with, the commonest last.
    openings: FxHashMap<String, Vec<String>>,
}

/// The values that enough methods share, the commonest last.
fn habits<T: Ord>(uses: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    uses.sorted().dedup_with_count().filter(|(count, _)| *count >= MIN_USES).sorted().map(|(_, value)| value)
}

impl Frames {
    pub fn learn(corpus: &[Documented]) -> Self {
        let frame = |example: &Documented| {
            let frame = Frame::around(&Prose::new(&Part::alone(&example.summary)), &example.method.noun)?;
            // A long frame says things that hold only for its own methods.
            (frame.wording().len() <= 4).then(|| (example.method.verb.clone(), frame))
        };
        let opening = |example: &Documented| {
            let first = example.summary.split(' ').next().filter(|word| !NOT_VERBS.contains(word))?;
            first.chars().all(char::is_alphabetic).then(|| (example.method.verb.clone(), first.to_owned()))
        };
        Self {
            sentences: habits(corpus.iter().filter_map(frame)).collect(),
            openings: habits(corpus.iter().filter_map(opening)).into_group_map().into_iter().collect(),
        }
    }

    pub fn opening(&self, verb: &str) -> Option<&String> {
        self.openings.get(verb)?.last()
    }

    pub fn can_open(&self, verb: &str, word: &str) -> bool {
        self.openings.get(verb).is_some_and(|words| words.iter().any(|known| known == word))
    }

    pub fn summary(&self, method: &Method) -> Option<String> {
        let noun = spelled_out(&method.noun);
        // `printWithQuotes` and `parseAndClose` do not name a thing.
        if NOT_NOUNS.split(' ').any(|word| noun.split(' ').next() == Some(word)) {
            return None;
        }
        // A frame that names a type suits only a noun that is one.
        let suits = |frame: &&Frame| {
            !noun.is_empty()
                && (!(frame.has_link() || frame.is_code) || method.header.contains(&format!("{} ", method.noun)))
        };
        if let Some(frame) = self.sentences.get(&method.verb).filter(suits) {
            return Some(frame.fill(&method.noun));
        }
        let class = spelled_out(&method.class);
        Some(match (method.verb.as_str(), method.returns.as_deref()) {
            ("new", _) => format!("Creates a new {{@code {}}}.", method.noun),
            _ if noun.is_empty() => return None,
            ("get", Some(_)) => format!("Returns the {noun}."),
            ("is" | "has" | "can", Some("boolean")) => format!("Returns whether this {class} {} {noun}.", method.verb),
            ("to" | "as", Some(_)) => format!("Returns this {class} as {} {noun}.", words::article(&noun)),
            ("create" | "build" | "make", Some(_)) => format!("Creates {} {noun}.", words::article(&noun)),
            (verb, _) if takes_a_noun(verb) => {
                format!("{} the {noun}.", words::capitalize(&words::plural(verb)))
            }
            _ => return None,
        })
    }
}

fn takes_a_noun(verb: &str) -> bool {
    VERBS.split(' ').any(|known| known == verb)
}

/// Whether a name's first word can start a sentence, as `last`, `of` and `main` cannot.
pub fn is_verb(word: &str) -> bool {
    takes_a_noun(word) || ["get", "create", "build", "make", "put"].contains(&word)
}

const NOT_VERBS: &[&str] = &["A", "An", "False", "If", "The", "This", "True", "When", "Whether"];
const NOT_NOUNS: &str = "all and any as at by for from if in into on or to with without";

const VERBS: &str = "add append apply calculate cancel check clear close compute convert copy decode delete disable \
    enable encode execute extract fetch find format generate handle initialize insert load open parse print process \
    read register remove render replace reset resolve run save send set sort start stop update validate verify write";
