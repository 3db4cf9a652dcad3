//! Plain features of a part and of its candidates. Renaming one means training again.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::assure::{Quality, WordMap};
use crate::diff::{self, Hunk};
use crate::java::{CodeChange, CodeToken, JavaFile, Member, Pair, Role, erase};
use crate::javadoc::{Part, Prose, markup};
use crate::network::{Row, bucket};
use crate::propose::Candidate;
use crate::propose::editor::events;
use crate::request::Request;
use crate::words;

/// Bounds the features of a long hunk.
const WORDS_A_HUNK: usize = 6;
const MAX_CODE_WORDS: usize = 12;
/// QAcom's α for updates.
const IGNORE_RATE: f32 = 0.8;

/// One part of a comment, with the change that may have made it stale.
pub struct Subject<'a> {
    pub change: &'a CodeChange<'a>,
    pub prose: Prose<'a>,
    pub events: Vec<String>,
    /// The stems of the header's names before and after: the method's, the result's, and the tag's parameter's.
    names: Vec<(&'static str, [Vec<String>; 2])>,
    /// The words that are new in the header or in what is returned.
    news: Vec<&'a str>,
    /// The whole identifiers and words of the part.
    identifiers: FxHashSet<&'a str>,
}

/// A candidate as the words that it changes.
pub struct Rewrite {
    pub stems: Vec<String>,
    pub hunks: Vec<Hunk>,
    pub argument: Option<String>,
}

impl Rewrite {
    pub fn inserted(&self) -> impl Iterator<Item = &String> {
        self.hunks.iter().flat_map(|hunk| &self.stems[hunk.new.clone()])
    }

    /// How many words it replaces, inserts or deletes.
    pub fn size(&self) -> usize {
        self.hunks.iter().map(|hunk| hunk.old.len().max(hunk.new.len())).sum()
    }
}

fn role(role: Option<Role>) -> &'static str {
    role.map_or("-", Into::into)
}

fn flag(value: bool) -> &'static str {
    if value { "y" } else { "n" }
}

impl<'a> Subject<'a> {
    pub fn new(change: &'a CodeChange<'a>, part: &'a Part) -> Self {
        let pair = change.pair;
        let results = [pair.old, pair.new].map(|member| words::stems(&erase(member.returns().unwrap_or_default())));
        let nouns = [pair.old, pair.new].map(|member| words::stems(&member.name).into_iter().skip(1).collect());
        let mut names = vec![("result", results), ("noun", nouns)];
        if let Some((old, Some(new))) = part.argument().and_then(|name| change.parameter_change(name)) {
            names.push(("own-name", [old, new].map(|parameter| words::stems(&parameter.name))));
            names.push(("own-type", [old, new].map(|parameter| words::stems(&erase(&parameter.ty)))));
        }
        let news = change.changed_words().into_iter().filter(|(_, word)| {
            word.new.is_some_and(|new| new <= Role::Returned && word.old.is_none_or(|old| new < old))
        });
        let identifiers = markup::identifiers(&part.text).into_iter().map(|name| &part.text[name]).collect();
        let news = news.map(|(stem, _)| stem).take(8).collect();
        Self { change, prose: Prose::new(part), events: events::of_part(change, part), names, news, identifiers }
    }

    /// Whether the code change touches what the part is about: its parameter, the result, or for a summary either.
    ///
    /// JITDATA selects its samples in this way, so figures on this subset are comparable with those on JITDATA.
    pub fn is_on_topic(&self) -> bool {
        let (change, part) = (self.change, self.prose.part);
        let is_returned = |token: &CodeToken| token.role == Role::Returned;
        let result = change.result_change().is_some() || change.deleted().chain(change.inserted()).any(is_returned);
        match part.category() {
            "param" => change.changed_parameters().any(|(old, _)| part.argument() == Some(&old.name)),
            "return" => result,
            "summary" => result || change.changed_parameters().next().is_some(),
            _ => false,
        }
    }

    pub fn rewrite(&self, text: &str) -> Rewrite {
        let part = Part::alone(text);
        let stems = Prose::new(&part).stems;
        Rewrite { hunks: diff::hunks(&self.prose.stems, &stems), stems, argument: part.argument().map(str::to_owned) }
    }

    pub fn is_grounded(&self, text: &str) -> bool {
        let stems =
            Prose::new(&Part::alone(text)).stems.into_iter().filter(|stem| !words::is_filler(stem)).collect_vec();
        let known = stems.iter().filter(|stem| self.prose.has(stem) || self.change.word(stem).new.is_some());
        2 * known.count() >= stems.len()
    }

    pub fn deleted<'r>(&'r self, rewrite: &'r Rewrite) -> impl Iterator<Item = &'r String> {
        rewrite.hunks.iter().flat_map(|hunk| &self.prose.stems[hunk.old.clone()])
    }

    /// The most telling words that the code changed.
    pub fn code_words(&self) -> Vec<&str> {
        self.change.changed_words().into_iter().map(|(stem, _)| stem).take(MAX_CODE_WORDS).collect()
    }

    /// The words that a candidate takes out or puts in.
    pub fn changed_words<'r>(&'r self, rewrite: &'r Rewrite) -> Vec<&'r str> {
        self.deleted(rewrite)
            .chain(rewrite.inserted())
            .map(String::as_str)
            .filter(|stem| !words::is_filler(stem))
            .collect()
    }

    /// QAcom's view of a candidate: whether the words that it changes go with those that the code changed.
    pub fn quality(&self, map: &WordMap, rewrite: &Rewrite) -> Quality {
        Quality::new(map, &self.code_words(), &self.changed_words(rewrite), IGNORE_RATE, None)
    }

    /// The part itself, which also stands for "none of these", and then each candidate.
    pub fn rows(&self, candidates: &[Candidate]) -> Vec<Row> {
        [self.row()].into_iter().chain(candidates.iter().map(|candidate| self.candidate_row(candidate))).collect()
    }

    /// What the part says, and what the change did to its words.
    pub fn row(&self) -> Row {
        let (mut row, category) = (Row::default(), self.prose.part.category());
        row.add(&["category", category]);
        row.add(&["length", category, bucket(self.prose.stems.len())]);
        row.add(&["first", category, self.prose.stems.first().map_or("", String::as_str)]);
        row.add(&["hunks", bucket(self.change.hunks.len())]);
        row.add(&["deleted", bucket(self.change.deleted().count())]);
        row.add(&["inserted", bucket(self.change.inserted().count())]);
        row.add(&["code", bucket(self.change.new.tokens.len() / 4)]);
        self.events.iter().for_each(|event| row.add(&["event", category, event]));
        let changed = self
            .prose
            .stems
            .iter()
            .unique()
            .filter(|stem| self.change.word(stem).is_changed() && !words::is_filler(stem));
        changed.take(12).for_each(|stem| self.add_word(&mut row, "said", stem));
        self.add_names(&mut row, "old", &self.prose.stems);
        row
    }

    /// A word by what the change did to it.
    fn add_word(&self, row: &mut Row, what: &str, stem: &str) {
        let (word, category) = (self.change.word(stem), self.prose.part.category());
        let kind = if words::is_filler(stem) { "filler" } else { category };
        row.add(&[what, "roles", kind, role(word.old), role(word.new)]);
        row.add(&[what, "edits", role(word.deleted), role(word.inserted), flag(word.is_gone() || word.is_fresh())]);
        for (name, [old, new]) in &self.names {
            let (was, is) = (old.iter().any(|other| other == stem), new.iter().any(|other| other == stem));
            if was || is {
                row.add(&[what, name, category, flag(was), flag(is)]);
            }
        }
    }

    /// Which of the header's names a text spells out in full.
    fn add_names(&self, row: &mut Row, what: &str, stems: &[String]) {
        let says = |text: &[String], name: &[String]| {
            flag(!name.is_empty() && text.windows(name.len()).any(|run| run == name))
        };
        for (name, [old, new]) in &self.names {
            let category = self.prose.part.category();
            row.add(&[
                what,
                name,
                category,
                flag(old == new),
                says(&self.prose.stems, old),
                says(stems, old),
                says(stems, new),
            ]);
        }
    }

    pub(super) fn candidate_row(&self, candidate: &Candidate) -> Row {
        let (mut row, category) = (Row::default(), self.prose.part.category());
        let rewrite = self.rewrite(&candidate.text);
        let origins = candidate.origins.iter().unique().take(10).collect_vec();
        for origin in &origins {
            row.add(&["origin", category, origin]);
            origin.split(' ').take(3).for_each(|word| row.add(&["origin-word", word]));
        }
        self.add_identifiers(&mut row, &candidate.text);
        self.add_argument(&mut row, rewrite.argument.as_deref());
        row.add(&["origins", bucket(origins.len())]);
        row.add(&["shape", category, bucket(rewrite.hunks.len()), bucket(rewrite.size())]);
        row.add(&["counts", bucket(self.deleted(&rewrite).count()), bucket(rewrite.inserted().count())]);
        row.add(&["lengths", bucket(self.prose.stems.len()), bucket(rewrite.stems.len())]);
        self.add_names(&mut row, "new", &rewrite.stems);
        rewrite.hunks.iter().take(4).for_each(|hunk| self.add_hunk(&mut row, &rewrite.stems, hunk));

        let is_left = |stem: &&String| {
            let word = self.change.word(stem);
            word.old.is_some() && word.old != word.new && !words::is_filler(stem) && self.prose.has(stem)
        };
        rewrite.stems.iter().filter(is_left).take(6).for_each(|stem| self.add_word(&mut row, "left", stem));
        for stem in self.news.iter().filter(|&stem| !rewrite.stems.iter().any(|said| said == stem)) {
            row.add(&["unsaid", category, role(self.change.word(stem).new)]);
        }
        if rewrite.stems.windows(2).any(|pair| pair[0] == pair[1]) {
            row.add(&["stutter"]);
        }
        row
    }

    /// Whole names in the text: those that the code has lost, those that it has gained, and those that it never had.
    fn add_identifiers(&self, row: &mut Row, text: &str) {
        let part = Part::alone(text);
        let prose = Prose::new(&part);
        let names = (0..prose.spans.len()).map(|word| (prose.identifier(word), word)).dedup_by(|a, b| a.0 == b.0);
        for (range, word) in names {
            let name = &part.text[range];
            let form = match (prose.is_in_code(word), words::looks_like_code(name)) {
                (true, _) => "code",
                (_, true) => "camel",
                _ if word > 0 && name.starts_with(char::is_uppercase) => "capital",
                _ => "word",
            };
            let (was, is, was_said) =
                (self.change.old.has(name), self.change.new.has(name), self.identifiers.contains(name));
            if (was != is || (!was_said && form != "word")) && !words::is_filler(name) {
                row.add(&["identifier", form, flag(was), flag(is), flag(was_said)]);
            }
        }
    }

    /// How the parameter that a tag now names stands to the one that it named.
    fn add_argument(&self, row: &mut Row, argument: Option<&str>) {
        let find = |member: Member<'a>, name: Option<&str>| {
            member.declaration().parameters.iter().find_position(|p| Some(&*p.name) == name)
        };
        let Pair { old, new } = self.change.pair;
        if let Some(((was_at, was), (at, is))) = find(old, self.prose.part.argument()).zip(find(new, argument)) {
            let is_successor = self.change.parameter_change(&was.name).is_some_and(|(_, next)| next == Some(is));
            row.add(&[
                "argument",
                flag(is_successor),
                flag(was_at == at),
                flag(was.ty == is.ty),
                flag(find(old, argument).is_some()),
            ]);
            row.add(&["argument-name", flag(is_successor), flag(words::are_related(&was.name, &is.name))]);
        }
    }

    fn add_hunk(&self, row: &mut Row, stems: &[String], hunk: &Hunk) {
        let (lost, gained) = (&self.prose.stems[hunk.old.clone()], &stems[hunk.new.clone()]);
        let before = hunk.new.start.checked_sub(1).map_or("^", |at| &stems[at]);
        let after = stems.get(hunk.new.end).map_or("$", String::as_str);
        let kind =
            ["replace", "insert", "delete", ""][usize::from(lost.is_empty()) + 2 * usize::from(gained.is_empty())];
        let (first, last) =
            (gained.first().map_or(after, String::as_str), gained.last().map_or(before, String::as_str));
        row.add(&["before", kind, before]);
        row.add(&["after", kind, after]);
        row.add(&["joins", before, first]);
        row.add(&["joins", last, after]);
        let usage = |stem: &str| role(self.change.word(stem).new);
        row.add(&["between", kind, usage(before), usage(after)]);
        row.add(&["adjacent", kind, flag(self.is_adjacent(before, first)), flag(self.is_adjacent(last, after))]);
        if !lost.is_empty() {
            let (start, end) = (hunk.old.start, hunk.old.end - 1);
            let is_whole = self.prose.identifier(start).start == self.prose.spans[start].start
                && self.prose.identifier(end).end == self.prose.spans[end].end;
            row.add(&[
                "target",
                kind,
                flag(self.prose.is_in_code(start)),
                flag(is_whole),
                flag(self.prose.word(start).starts_with(char::is_uppercase)),
            ]);
            row.add(&["swap", &lost[lost.len() - 1], gained.last().map_or("", String::as_str)]);
            let (old, new) = (self.change.word(&lost[0]), self.change.word(first));
            row.add(&[
                "swap-roles",
                kind,
                role(old.deleted),
                flag(old.is_gone()),
                role(new.inserted),
                flag(new.is_fresh()),
            ]);
        }
        for stem in lost.iter().take(WORDS_A_HUNK) {
            row.add(&["lost", stem]);
            row.add(&["lost-everywhere", flag(self.change.word(stem).is_gone()), flag(stems.contains(stem))]);
            self.add_word(row, "lost", stem);
        }
        for stem in gained.iter().take(WORDS_A_HUNK) {
            row.add(&["gained", stem]);
            self.add_word(
                row,
                if stems.iter().filter(|other| *other == stem).count() > 1 { "repeated" } else { "gained" },
                stem,
            );
        }
    }

    /// Whether the two words follow each other in a name of the new header.
    fn is_adjacent(&self, first: &str, second: &str) -> bool {
        self.names.iter().any(|(_, [_, new])| new.windows(2).any(|pair| pair[0] == first && pair[1] == second))
    }
}

impl Request {
    pub fn with_subject<T>(&self, task: impl FnOnce(&Subject) -> T) -> T {
        let [old, new] = [&self.old_code, &self.new_code].map(|code| JavaFile::parse_member(code));
        let change = CodeChange::new(Pair { old: old.sole_member(), new: new.sole_member() });
        task(&Subject::new(&change, &Part::alone(&self.old_comment)))
    }

    pub fn is_on_topic(&self) -> bool {
        self.with_subject(|subject| subject.is_on_topic())
    }
}
