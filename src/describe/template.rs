//! Makes a summary from a method's name and signature, in the words that the project uses for such names.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Documented, Method};
use crate::javadoc::{Part, Prose};
use crate::propose::editor::spelled_out;
use crate::words;

const AS_WORDS: &str = "\u{1}";
const AS_CODE: &str = "\u{2}";
/// A frame that fewer methods share is one author's sentence, not the project's habit.
const MIN_USES: usize = 3;

/// For each verb, the project's commonest sentence around the rest of the name: "Gets the ….".
pub struct Frames(FxHashMap<String, String>);

impl Frames {
    pub fn learn(corpus: &[Documented]) -> Self {
        let frame = |example: &Documented| {
            let part = Part::alone(&example.summary);
            let prose = Prose::new(&part);
            let run = prose.find(&words::stems(&example.method.noun)).into_iter().next()?;
            let bytes = prose.bytes(&run);
            let is_code = prose.is_in_code(run.start) || words::looks_like_code(&part.text[bytes.clone()]);
            let frame = format!(
                "{}{}{}",
                &part.text[..bytes.start],
                if is_code { AS_CODE } else { AS_WORDS },
                &part.text[bytes.end..]
            );
            // A long frame says things that hold only for its own methods.
            (prose.stems.len() - run.len() <= 4).then(|| (example.method.verb.clone(), frame))
        };
        let counts = corpus.iter().filter_map(frame).counts().into_iter().filter(|(_, count)| *count >= MIN_USES);
        Self(counts.sorted_by(|a, b| (a.1, &a.0).cmp(&(b.1, &b.0))).map(|(entry, _)| entry).collect())
    }

    pub fn summary(&self, method: &Method) -> Option<String> {
        let noun = spelled_out(&method.noun);
        // `printWithQuotes` and `parseAndClose` do not name a thing.
        if NOT_NOUNS.split(' ').any(|word| noun.split(' ').next() == Some(word)) {
            return None;
        }
        // A frame that links to a type suits only a noun that is one.
        let suits = |frame: &&String| {
            !noun.is_empty() && (!frame.contains("{@link") || method.header.contains(&format!("{} ", method.noun)))
        };
        if let Some(frame) = self.0.get(&method.verb).filter(suits) {
            let frame = ["a", "an"].iter().fold(frame.clone(), |frame, article| {
                frame.replace(&format!(" {article} {AS_WORDS}"), &format!(" {} {AS_WORDS}", words::article(&noun)))
            });
            return Some(frame.replace(AS_WORDS, &noun).replace(AS_CODE, &method.noun));
        }
        let class = spelled_out(&method.class);
        Some(match (method.verb.as_str(), method.returns.as_deref()) {
            ("new", _) => format!("Creates a new {{@code {}}}.", method.noun),
            _ if noun.is_empty() => return None,
            ("get", Some(_)) => format!("Returns the {noun}."),
            ("is" | "has" | "can", Some("boolean")) => format!("Returns whether this {class} {} {noun}.", method.verb),
            ("to" | "as", Some(_)) => format!("Returns this {class} as {} {noun}.", words::article(&noun)),
            ("create" | "build" | "make", Some(_)) => format!("Creates {} {noun}.", words::article(&noun)),
            (verb, _) if VERBS.split(' ').any(|known| known == verb) => {
                format!("{} the {noun}.", words::capitalize(&words::plural(verb)))
            }
            _ => return None,
        })
    }
}

const NOT_NOUNS: &str = "and as at by for from if in into on or to with without";

const VERBS: &str = "add append apply calculate cancel check clear close compute convert copy decode delete disable \
    enable encode execute extract fetch find format generate handle initialize insert load open parse print process \
    read register remove render replace reset resolve run save send set sort start stop update validate verify write";
