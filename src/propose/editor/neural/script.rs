//! An edit as a list of actions: for each hunk its start, its end and its new words, and then a stop.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::source::{MAX_WORDS, Source, wording};
use crate::diff;
use crate::javadoc::{Part, Prose};

// These must match `models/training/editor.py`.
pub const STOP: u16 = 1;
/// A word that is neither in the lexicon nor in the source.
pub const UNKNOWN: u16 = 2;
pub const VOCABULARY: usize = 510;
pub const KNOWN_WORDS: usize = 3071;
/// The actions from 1 to this are open for every source.
pub const LAST_FIXED: u16 = UNKNOWN + VOCABULARY as u16;
pub const STEP_COLUMNS: usize = 4;

/// The first action for a word that only the source has.
pub const FIRST_COPY: u16 = end(MAX_WORDS) + 1;

pub const fn start(word: usize) -> u16 {
    LAST_FIXED + 1 + 2 * word as u16
}

/// `word` is the first that stays.
pub const fn end(word: usize) -> u16 {
    start(word) + 1
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Start(usize),
    End(usize),
    Word,
    Stop,
}

fn kind(action: u16) -> Kind {
    let pointer = || usize::from(action - start(0));
    match action {
        STOP => Kind::Stop,
        _ if !(start(0)..FIRST_COPY).contains(&action) => Kind::Word,
        _ if pointer() % 2 == 0 => Kind::Start(pointer() / 2),
        _ => Kind::End(pointer() / 2),
    }
}

/// The words that the editor knows. It can write the first [`VOCABULARY`] of them without copying.
pub struct Lexicon {
    words: Vec<String>,
    places: FxHashMap<String, u16>,
}

impl Lexicon {
    /// One word a line.
    pub fn parse(table: &str) -> Self {
        let words: Vec<_> = table.lines().take(KNOWN_WORDS).map(str::to_owned).collect();
        Self { places: words.iter().cloned().zip(0..).collect(), words }
    }

    /// Zero for a word that it does not know.
    pub(super) fn id(&self, word: &str) -> u16 {
        self.places.get(word).map_or(0, |place| place + 1)
    }

    pub(super) fn action(&self, word: &str) -> Option<u16> {
        self.places.get(word).map(|place| UNKNOWN + 1 + place).filter(|&action| action <= LAST_FIXED)
    }

    pub(super) fn word(&self, action: u16) -> Option<&str> {
        let place = action.checked_sub(UNKNOWN + 1).filter(|_| action <= LAST_FIXED)?;
        self.words.get(usize::from(place)).map(String::as_str)
    }
}

/// A run of the part's words, which may be empty, and the lower-case words that take its place.
pub struct Edit<'a> {
    pub run: Range<usize>,
    pub words: Vec<&'a str>,
}

#[derive(Clone, Default)]
pub struct Script(pub Vec<u16>);

impl Script {
    pub fn towards(source: &Source, text: &str) -> Self {
        let new = wording(&Prose::new(&Part::alone(text)));
        let hunks = diff::hunks(&source.wording, &new).into_iter().flat_map(|hunk| {
            let words = new[hunk.new].iter().map(|word| source.action(word).unwrap_or(UNKNOWN));
            [start(hunk.old.start), end(hunk.old.end)].into_iter().chain(words)
        });
        Self(hunks.chain([STOP]).collect())
    }

    pub fn then(&self, action: u16) -> Self {
        Self([&self.0[..], &[action]].concat())
    }

    /// Whether the script stays well formed: hunks in order, apart from each other, and none of them void.
    pub fn allows(&self, action: u16) -> bool {
        let mut kinds = self.0.iter().rev().map(|&action| kind(action));
        let (last, before) = (kinds.next(), kinds.next());
        let is_void = matches!((before, last), (Some(Kind::Start(from)), Some(Kind::End(to))) if from == to);
        match (last, kind(action)) {
            (Some(Kind::Start(from)), next) => matches!(next, Kind::End(to) if to >= from),
            (_, Kind::End(_)) => false,
            (_, Kind::Word) => last.is_some() && action > UNKNOWN,
            (_, Kind::Start(from)) => {
                !is_void && self.0.iter().all(|&a| !matches!(kind(a), Kind::End(to) if to >= from))
            }
            (_, Kind::Stop) => !is_void,
        }
    }

    /// What the decoder knows before each action, and after the last: the previous action and its kind, the place
    /// that was last pointed at, and the word that the new text ends in so far.
    pub fn states<'s>(&'s self, source: &'s Source) -> impl Iterator<Item = [u16; STEP_COLUMNS]> + 's {
        let after = self.0.iter().scan([0; STEP_COLUMNS], |state, &action| {
            let [.., cursor, last_word] = *state;
            let word_before = |at: usize| source.action(source.wording.get(at.checked_sub(1)?)?);
            *state = match kind(action) {
                Kind::Start(at) => [action, 1, at as u16, word_before(at).unwrap_or(0)],
                Kind::End(at) => [action, 2, at as u16, last_word],
                Kind::Word | Kind::Stop => [action, 3, cursor, action],
            };
            Some(*state)
        });
        [[0; STEP_COLUMNS]].into_iter().chain(after)
    }

    pub fn edits<'s>(&self, source: &'s Source) -> Vec<Edit<'s>> {
        let mut edits: Vec<Edit> = Vec::new();
        for &action in &self.0 {
            match (kind(action), edits.last_mut()) {
                (Kind::Start(at), _) => edits.push(Edit { run: at..at, words: Vec::new() }),
                (Kind::End(at), Some(edit)) => edit.run.end = at,
                (Kind::Word, Some(edit)) => edit.words.extend(source.word(action)),
                _ => {}
            }
        }
        edits
    }
}
