//! The encoder's input: the part's words, a mark for its end, and the most telling words of the code change.

use itertools::Itertools;

use super::super::{events, swaps};
use super::script::{self, FIRST_COPY, KNOWN_WORDS, LAST_FIXED, Lexicon};
use crate::java::{CodeChange, CodeToken, Parameter, Role, Shape, Side};
use crate::javadoc::Prose;
use crate::network::{Input, Row, bucket};
use crate::text::Splice;
use crate::words;

pub const MAX_WORDS: usize = 56;
const MAX_CODE_WORDS: usize = 44;
const MAX_NAMES_A_GROUP: usize = 6;

// These must match `models/training/editor.py`.
const HASHED_TRAITS: u16 = 4096;
const TRAITS: usize = 9;
/// A token's word and stem, its traits, a number that it shares with its like, and the actions that point at it.
const COLUMNS: usize = 2 + TRAITS + 1 + ACTIONS;
/// Start here, end here, copy the word, and copy it in its other number.
const ACTIONS: usize = 4;

pub struct Source<'a> {
    lexicon: &'a Lexicon,
    /// The part's words.
    pub wording: Vec<String>,
    /// The words that can only be copied.
    copies: Vec<String>,
    pub ids: Vec<u16>,
}

struct Token {
    word: String,
    /// Where in the comment or the code it stands.
    place: String,
    /// How it is written, and what stands before it.
    form: String,
}

/// A name, a type or a literal of the code, and what it is to the change.
type Name = (String, String);

/// The words of the description in lower case.
pub fn wording(prose: &Prose) -> Vec<String> {
    (0..prose.spans.len()).map(|at| prose.word(at).to_lowercase()).collect()
}

impl<'a> Source<'a> {
    pub fn new(lexicon: &'a Lexicon, change: &CodeChange, prose: &Prose) -> Option<Self> {
        if prose.spans.len() > MAX_WORDS || change.pair.new.name.is_empty() {
            return None;
        }
        let (header, body) = (header_names(change, prose), body_names(change));
        let code = header.iter().chain(&body).flat_map(|(place, name)| name_tokens(place, name));
        let tokens = comment_tokens(change, prose).chain(code.take(MAX_CODE_WORDS)).collect_vec();
        let stems = tokens.iter().map(|token| words::singular(&token.word)).collect_vec();
        let header = header.iter().map(|(place, name)| (place, words::stems(name))).collect_vec();
        let category = prose.part.category();
        let role = |role: Option<Role>| role.map_or("-", Into::into);

        let swaps = swaps::direct(change, prose);
        let (retyping, results) = (retyping(change, prose), results(change));

        let mut source = Self { lexicon, wording: wording(prose), copies: Vec::new(), ids: Vec::new() };
        for (at, (token, stem)) in tokens.iter().zip(&stems).enumerate() {
            let (word, is_comment) = (change.word(stem), at <= prose.spans.len());
            let side = if is_comment { "comment" } else { "code" };
            let homes = |is_same: fn(&str, &str) -> bool| {
                let names = header.iter().filter(move |(_, name)| name.iter().any(|word| is_same(word, stem)));
                names.map(|(place, _)| place).dedup()
            };
            let said = prose.stems.iter().filter(|other| *other == stem).count();
            let is_swapped = |splice: &Splice| match prose.spans.get(at) {
                Some(span) => splice.range.start <= span.start && span.end <= splice.range.end,
                None => !is_comment && words::stems(&splice.text).contains(stem),
            };
            let swap = swaps.iter().find(|step| step.splices.iter().any(is_swapped));
            let is_end = at == prose.spans.len();
            let traits: [&[&str]; TRAITS] = [
                &["place", category, &token.place],
                &["form", side, &token.form],
                &["roles", side, role(word.old), role(word.new)],
                &["edits", side, role(word.deleted), role(word.inserted)],
                &["homes", &homes(str::eq).take(2).join(" ")],
                &["kin", side, homes(are_kin).next().map_or("", |place| place)],
                &["said", side, bucket(said), if *stem == token.word { "one" } else { "many" }],
                &["swap", side, if is_end { &retyping } else { swap.map_or("", |step| &step.origins[0]) }],
                &[
                    "ending",
                    if is_end {
                        &results
                    } else {
                        &token.word[token.word.floor_char_boundary(token.word.len().saturating_sub(2))..]
                    },
                ],
            ];
            source.ids.extend([&token.word, stem].map(|word| lexicon.id(word)));
            source.ids.extend(traits.map(|name| KNOWN_WORDS as u16 + Row::hash(name, HASHED_TRAITS)));
            source.ids.push(1 + stems.iter().position(|other| other == stem).unwrap_or(at) as u16);
            source.ids.extend(if is_comment { [script::start(at), script::end(at)] } else { [0; 2] });
            let other_number = if *stem == token.word { words::plural(stem) } else { stem.clone() };
            let copies = [&token.word, &other_number].map(|word| if stem.is_empty() { 0 } else { source.learn(word) });
            source.ids.extend(copies);
        }
        Some(source)
    }

    fn learn(&mut self, word: &str) -> u16 {
        self.action(word).unwrap_or_else(|| {
            self.copies.push(word.to_owned());
            FIRST_COPY + self.copies.len() as u16 - 1
        })
    }

    /// The action that writes a word.
    pub fn action(&self, word: &str) -> Option<u16> {
        let copy = || Some(FIRST_COPY + self.copies.iter().position(|other| other == word)? as u16);
        self.lexicon.action(word).or_else(copy)
    }

    pub fn word(&self, action: u16) -> Option<&str> {
        match action.checked_sub(FIRST_COPY) {
            Some(at) => self.copies.get(usize::from(at)).map(String::as_str),
            None => self.lexicon.word(action),
        }
    }

    pub fn tokens(&self) -> usize {
        self.ids.len() / COLUMNS
    }

    /// The action of each slot that the decoder gives a chance for. One word may have several slots.
    pub fn slots(&self) -> impl Iterator<Item = u16> {
        (1..=LAST_FIXED).chain(self.ids.chunks(COLUMNS).flat_map(|token| token[COLUMNS - ACTIONS..].iter().copied()))
    }

    pub fn input(&self) -> Input<i64> {
        Input { name: "source", shape: [self.tokens(), COLUMNS], data: self.ids.iter().copied().map_into().collect() }
    }
}

/// Two spellings of one thing: `ctx` and `context`, or `encoder` and `encoding`.
fn are_kin(a: &str, b: &str) -> bool {
    let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    a != b
        && ![a, b].into_iter().any(words::is_filler)
        && (shared >= 5 || words::shortens(a, b) || words::shortens(b, a))
}

fn comment_tokens<'t>(change: &CodeChange, prose: &'t Prose) -> impl Iterator<Item = Token> + 't {
    let word = |at: usize| {
        let (span, identifier) = (&prose.spans[at], prose.identifier(at));
        let gap = &prose.text()[at.checked_sub(1).map_or(span.start, |before| prose.spans[before].end)..span.start];
        let mark = gap.chars().find(|c| ",.;(#-".contains(*c));
        let shape = (span.start == identifier.start, span.end == identifier.end, prose.is_in_code(at));
        let form = format!("{mark:?} {shape:?} {}", prose.word(at).starts_with(char::is_uppercase));
        Token { word: prose.word(at).to_lowercase(), place: bucket(at).to_owned(), form }
    };
    let fate = events::of_parameter(change, prose.part).into_iter().next().unwrap_or_default();
    let counts = [change.pair.old, change.pair.new].map(|member| member.parameters.len());
    let form = format!("{fate} {:?} {}", counts[0].cmp(&counts[1]), change.result_change().is_some());
    (0..prose.spans.len()).map(word).chain([Token { word: String::new(), place: "end".to_owned(), form }])
}

/// What kind of value the part was about, and is now.
fn retyping(change: &CodeChange, prose: &Prose) -> String {
    let own = prose.part.argument().and_then(|name| change.parameter_change(name));
    let types = match own {
        Some((old, new)) => [Some(&old.ty), new.map(|new| &new.ty)],
        None => [change.pair.old, change.pair.new].map(|member| member.declaration().result.as_ref()),
    };
    format!("{:?} {}", types.map(|ty| ty.map(|ty| Shape::of(ty))), types[0] == types[1])
}

/// Whether each side can return `null`, the object itself, or a new one.
fn results(change: &CodeChange) -> String {
    let returns = |side: &Side| {
        (side.returns_null(), side.has_sequence(&["return", "this", ";"]), side.has_sequence(&["return", "new"]))
    };
    format!("{:?}", [&change.old, &change.new].map(returns))
}

fn name_tokens(place: &str, name: &str) -> Vec<Token> {
    let name = name.replace("[]", " array").replace("...", " varargs");
    let spans = words::spans(&name);
    let token = |(at, span): (usize, &std::ops::Range<usize>)| {
        let form =
            format!("{:?} {:?}", (at == 0, at + 1 == spans.len()), name[..span.start].ends_with(['<', ',', ' ']));
        Token { word: name[span.clone()].to_lowercase(), place: place.to_owned(), form }
    };
    spans.iter().enumerate().take(10).map(token).collect()
}

fn header_names(change: &CodeChange, prose: &Prose) -> Vec<Name> {
    let (old, new) = (change.pair.old.declaration(), change.pair.new.declaration());
    let mut names = Vec::new();
    let mut add = |what: &str, old: Option<&String>, new: Option<&String>| {
        let sides = if old == new { vec![("kept", new)] } else { vec![("old", old), ("new", new)] };
        names.extend(sides.into_iter().filter_map(|(side, name)| Some((format!("{side}-{what}"), name?.clone()))));
    };
    let own = prose.part.argument().and_then(|name| change.parameter_change(name));
    let mut add_parameter = |whose: &str, old: Option<&Parameter>, new: Option<&Parameter>| {
        add(&format!("{whose}-name"), old.map(|p| &p.name), new.map(|p| &p.name));
        add(&format!("{whose}-type"), old.map(|p| &p.ty), new.map(|p| &p.ty));
    };
    add_parameter("own", own.map(|(old, _)| old), own.and_then(|(_, new)| new));
    let changed = change.changed_parameters().collect_vec();
    for &(old, new) in changed.iter().filter(|pair| Some(**pair) != own).take(3) {
        add_parameter("other", Some(old), new);
    }
    let is_added = |p: &&Parameter| !old.parameters.contains(p) && changed.iter().all(|(_, new)| *new != Some(p));
    new.parameters.iter().filter(is_added).take(3).for_each(|added| add_parameter("added", None, Some(added)));
    add("result", old.result.as_ref(), new.result.as_ref());
    add("method", Some(&old.name), Some(&new.name));
    names
}

/// What was put in, what was taken out, and what is returned; in each group the most telling first.
fn body_names(change: &CodeChange) -> Vec<Name> {
    let group = |what: &'static str, tokens: &mut dyn Iterator<Item = &CodeToken>| {
        let is_telling = |token: &&CodeToken| (Role::Exception..Role::Syntax).contains(&token.role);
        let is_shared = |token: &CodeToken| change.old.has(token.text) && change.new.has(token.text);
        let tokens = tokens.filter(is_telling).sorted_by_key(|token| (is_shared(token), token.role));
        let name = |token: &CodeToken| (format!("{what} {:?} {}", token.role, is_shared(token)), token.text.to_owned());
        tokens.unique_by(|token| token.text).take(MAX_NAMES_A_GROUP).map(name).collect_vec()
    };
    let (inserted, deleted) = (group("inserted", &mut change.inserted()), group("deleted", &mut change.deleted()));
    let returned = group("kept", &mut change.new.tokens.iter().filter(|token| token.role == Role::Returned));
    inserted.into_iter().interleave(deleted).chain(returned).unique_by(|(_, name)| name.clone()).collect()
}
