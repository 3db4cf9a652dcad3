//! Clues that a sentence or a description speaks of something that the change took away.
//!
//! A strong clue is a finding by itself. A weak one is only evidence for the learned detector, and gives the
//! reason when that fires.

mod amounts;
mod bounds;
mod calls;
mod collaborators;
mod exception;
mod fallbacks;
mod guarantees;
mod mentions;
mod names;
mod nulls;
mod opposites;
mod order;
mod percents;
mod quotes;
mod routes;
mod statuses;
mod stock;
mod strings;
mod stubs;
mod types;
mod units;
mod values;

pub use nulls::null_condition;
pub use values::advises_new_flag;

use super::Rule;
use crate::java::{CodeChange, Side};
use crate::javadoc::Prose;
use crate::propose::editor;
use crate::text::Splice;
use crate::words;

#[derive(Clone, Debug)]
pub struct Clue {
    pub rule: Rule,
    /// Tells the rule's kinds of evidence apart, for the learned detector.
    pub kind: &'static str,
    pub is_strong: bool,
    /// One name or value in the text is wrong, and putting the new one in its place makes the text right.
    pub is_swap: bool,
    /// A reader could take the text either way, as an ordinary word or a type that still fits.
    pub is_arguable: bool,
    /// Its kind mostly tells more than it does here.
    pub is_slight: bool,
    /// The identifier that the text still has.
    pub name: Option<String>,
    /// The stale word or name in lower case, which other parts of the comment may repeat.
    pub word: Option<String>,
    /// The whole new text, where the clue itself shows it.
    pub repair: Option<String>,
    /// A small edit would leave the text false or ungrammatical.
    pub needs_rewriting: bool,
    pub message: String,
}

impl Clue {
    fn new(rule: Rule, kind: &'static str, message: String) -> Self {
        let is_swap = matches!(rule, Rule::StaleName | Rule::StaleValue);
        Self {
            rule,
            kind,
            is_strong: false,
            is_swap,
            is_arguable: false,
            is_slight: false,
            name: None,
            word: None,
            repair: None,
            needs_rewriting: false,
            message,
        }
    }

    fn arguable_if(self, is_arguable: bool) -> Self {
        Self { is_arguable, ..self }
    }

    fn naming(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self.saying(name) }
    }

    fn saying(self, word: &str) -> Self {
        Self { word: Some(word.to_lowercase()), ..self }
    }

    fn repaired(self, prose: &Prose, splices: impl IntoIterator<Item = Splice>) -> Self {
        let splices: Vec<_> = splices.into_iter().collect();
        let end = splices.iter().map(|splice| splice.range.end).max();
        if self.rule == Rule::StaleValue && end.is_some_and(|end| draws_a_figure_from(&prose.text()[end..])) {
            return self.beyond_an_edit();
        }
        Self { repair: end.and_then(|_| editor::edited(prose, &splices)), ..self }
    }

    fn beyond_an_edit(self) -> Self {
        Self { needs_rewriting: true, ..self }
    }

    fn swap_if(self, is_swap: bool) -> Self {
        Self { is_swap, ..self }
    }

    /// Whether, on its own, the text is still true more often than not.
    pub fn is_faint(&self) -> bool {
        const FAINT: &[&str] = &[
            "result-other",
            "param-other",
            "name-verb",
            "name-dropped",
            "name-moved",
            "name-vanished",
            "throw-gone",
            "value-constant",
            "value-text",
            "parameter-renamed-word",
        ];
        !self.is_strong && (self.is_slight || FAINT.contains(&self.kind))
    }

    fn faint_if(self, is_slight: bool) -> Self {
        Self { is_slight, ..self }
    }

    fn strong_if(self, is_strong: bool) -> Self {
        Self { is_strong, ..self }
    }
}

/// Whether the text after a value goes on to one that follows from it: "5000 (5 seconds)", "3, so at most 4 in all".
fn draws_a_figure_from(rest: &str) -> bool {
    let aside = rest.split_once('(').filter(|(before, _)| words::spans(before).len() <= 1);
    let aside = aside.and_then(|(_, rest)| rest.split(')').next());
    let marks = [", so ", "for example", "e.g.", "i.e.", "that is,"];
    let conclusions = marks.iter().filter_map(|mark| Some(rest.split_once(mark)?.1));
    let is_in_words =
        |aside: &str| words::split(aside).first().is_some_and(|word| words::NUMBER_NAMES.contains(&&**word));
    conclusions.chain(aside).any(|text| text.contains(|c: char| c.is_ascii_digit() || c == '"'))
        || aside.is_some_and(is_in_words)
}

/// Tells whether a name that left the method is still somewhere in its file.
pub type StillUsed<'a> = &'a dyn Fn(&str) -> bool;

/// Strong clues first.
pub fn clues(change: &CodeChange, prose: &Prose, still_used: StillUsed) -> Vec<Clue> {
    let mut clues = [
        Vec::from_iter(units::clue(change, prose).or_else(|| fallbacks::clue(change, prose))),
        types::clues(change, prose),
        Vec::from_iter(order::clue(change, prose).or_else(|| opposites::clue(change, prose))),
        names::clues(change, prose),
        Vec::from_iter(
            [routes::clue, strings::clue, statuses::clue, bounds::clue, value_clue]
                .iter()
                .find_map(|find| find(change, prose)),
        ),
        mentions::clues(change, prose),
        Vec::from_iter(collaborators::clue(change, prose, still_used)),
        nulls::clues(change, prose),
        Vec::from_iter(exception::clue(change, prose)),
        Vec::from_iter(
            [guarantees::clue, stock::clue, stubs::clue, calls::clue].iter().find_map(|find| find(change, prose)),
        ),
    ]
    .concat();
    clues.sort_by_key(|clue| !clue.is_strong);
    clues
}

/// A clue that the text states a value which the code had.
pub fn value_clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    match amounts::compare(change, prose) {
        amounts::Verdict::Stale(clue) => Some(clue),
        amounts::Verdict::Same => None,
        amounts::Verdict::Unknown => [percents::clue, quotes::clue, values::clue, opposites::switched_default]
            .iter()
            .find_map(|find| find(change, prose)),
    }
}

/// Whether the part says what the method gives back.
fn speaks_of_result(prose: &Prose) -> bool {
    match prose.part.tag() {
        Some(tag) => tag == "return",
        None => {
            prose.has("return")
                || prose.has("returned")
                || prose.says("returning null")
                || prose.text().starts_with("{@return")
                || prose.text().starts_with("Get")
        }
    }
}

/// Past the summary, "an admin user" is not the user that the method is about.
fn is_another(change: &CodeChange, prose: &Prose, word: usize) -> bool {
    let is_foreign = |stem: &String| !words::is_filler(stem) && change.word(stem).old.is_none();
    prose.part.category() == "sentence"
        && prose.stems[..word].last().is_some_and(is_foreign)
        && prose.follows(word - 1, &["a", "an"])
        && !prose.is_in_code(word)
}

/// By the literal, or by a call that is known for that result.
fn may_give_minus_one(side: &Side) -> bool {
    ["-1", "indexOf", "lastIndexOf", "read", "compare", "compareTo", "signum"].iter().any(|token| side.has(token))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::java::{JavaFile, Pair};
    use crate::javadoc::Part;

    fn clues_in(text: &str, old: &str, new: &str) -> Vec<Clue> {
        let [old, new] = [old, new].map(JavaFile::parse_member);
        let change = CodeChange::new(Pair { old: old.sole_member(), new: new.sole_member() });
        clues(&change, &Prose::new(&Part::alone(text)), &|_| true)
    }

    #[test]
    fn a_plain_word_is_no_clue_where_it_fits_the_new_type_or_names_a_file() {
        let (date, future) = ("@return the date of the firing", "@return a future for the pots");
        for (text, old, new, is_a_clue) in [
            (date, "Date fired();", "Temporal fired();", false),
            (date, "Date fired();", "Ledger fired();", true),
            (future, "Future<Pots> cool();", "CompletionStage<Pots> cool();", false),
            (future, "Future<Pots> cool();", "Pots cool();", true),
            ("Reads kiln.xml.", "void read(Path kilnXml);", "void read();", false),
            ("Reads the kiln xml.", "void read(Path kilnXml);", "void read();", true),
        ] {
            let found = clues_in(text, old, new);
            assert_eq!(found.iter().any(|clue| clue.kind.ends_with("-word")), is_a_clue, "{found:?}");
        }
    }

    #[test]
    fn a_clue_is_faint_where_the_text_may_well_hold() {
        let (renamed, retyped) = ("Fills the outer tray slot.", "@return the owner");
        for (text, old, new, is_faint) in [
            (renamed, "void fillTrayRow() { rack.load(); }", "void fillBinRow() { rack.load(); }", true),
            (renamed, "void fillTrayRow() { tray.load(); }", "void fillBinRow() { bin.load(); }", false),
            (retyped, "String find();", "Optional<String> find();", true),
            ("@return the number of owners", "int find();", "Tally find();", false),
        ] {
            let found = clues_in(text, old, new);
            assert_eq!(found[0].is_faint(), is_faint, "{found:?}");
        }
    }
}
