//! What the offline editor gets wrong, and an LLM may do on purpose.

use itertools::Itertools;

use super::Vetting;
use crate::java::{CodeToken, Role, Successor};
use crate::javadoc::{Part, Prose, markup, mentions, references};
use crate::{diff, text, words};

/// Nouns whose second word makes no sense after another first.
const COMPOUNDS: &[[&str; 2]] = &[["email", "address"], ["phone", "number"], ["zip", "code"], ["time", "zone"]];

impl Vetting<'_> {
    pub(super) fn has_a_slip(&self, new: &Part) -> bool {
        self.links_to_a_stranger(new)
            || self.invents_a_path(new)
            || self.doubles_a_name(new)
            || self.renames_a_namesake(new)
            || self.renames_in_other_code(new)
            || self.cuts_a_second_statement(new)
            || self.drops_what_is_always_done(new)
            || self.puts_a_value_for_a_parameter(new)
            || self.mixes_old_and_new_parameters(new)
            || self.takes_an_idiom_for_a_type(new)
            || self.takes_the_verb_for_a_parameter(new)
            || self.stutters(new)
            || self.leaves_a_loose_hyphen(new)
            || self.breaks_brackets(new)
            || self.puts_an_adverb_for_a_noun(new)
            || self.puts_a_plural_after_a(new)
            || self.halves_a_compound(new)
    }

    /// A cut must not leave `put(Key,)`, or join a word to the aside after it.
    fn breaks_brackets(&self, new: &Part) -> bool {
        let was_an_aside = |at: usize| {
            let aside = new.text[at..].split_inclusive(')').next().unwrap_or_default();
            !new.text[..at].ends_with(' ') && aside.contains(' ') && self.old.text().contains(&format!(" {aside}"))
        };
        (new.text.contains(",)") && !self.old.text().contains(",)"))
            || new.text.match_indices('(').any(|(at, _)| was_an_aside(at))
    }

    /// Whether the new text has more words that end a noun phrase after one of the `articles`, and are unfit for that.
    fn adds_an_unfit_noun(&self, new: &Part, articles: &[&str], is_unfit: impl Fn(&str) -> bool) -> bool {
        let count = |prose: &Prose| {
            let ends_a_phrase = |at: usize| prose.stems.get(at + 1).is_none_or(|next| words::is_filler(next));
            (0..prose.stems.len())
                .filter(|&at| prose.follows(at, articles) && ends_a_phrase(at) && is_unfit(prose.word(at)))
                .count()
        };
        count(&Prose::new(new)) > count(self.old)
    }

    /// "Flushes the buffers" does not become "flushes the silently".
    fn puts_an_adverb_for_a_noun(&self, new: &Part) -> bool {
        self.adds_an_unfit_noun(new, &["a", "an", "the"], words::is_adverb)
    }

    /// "An item" does not become "an items".
    fn puts_a_plural_after_a(&self, new: &Part) -> bool {
        let is_plural = |word: &str| self.old.stems.iter().any(|stem| words::plural(stem) == word);
        self.adds_an_unfit_noun(new, &["a", "an"], is_plural)
    }

    /// "The email address" does not become "the username address".
    fn halves_a_compound(&self, new: &Part) -> bool {
        let said = Prose::new(new);
        COMPOUNDS.iter().any(|[first, second]| {
            self.old.says(&format!("{first} {second}"))
                && !said.has(first)
                && said.has(second)
                && self.change.word(second).new.is_none()
        })
    }

    /// "The GPS reading" does not become "the GPSReading reading".
    fn stutters(&self, new: &Part) -> bool {
        let repeats = |prose: &Prose| {
            let is_next = |at: usize| &prose.text()[prose.spans[at].end..prose.spans[at + 1].start] == " ";
            prose.stems.array_windows().enumerate().filter(|(at, [a, b])| a == b && is_next(*at)).count()
        };
        repeats(&Prose::new(new)) > repeats(self.old)
    }

    /// "Non-blocking" without its first word is not "-blocking".
    fn leaves_a_loose_hyphen(&self, new: &Part) -> bool {
        let loose = |text: &str| {
            let is_loose = |word: &&str| {
                let rest = word.strip_prefix('-').or_else(|| word.strip_suffix('-'));
                rest.is_some_and(|rest| rest.starts_with(char::is_alphabetic))
            };
            text.split(' ').filter(is_loose).count()
        };
        loose(&new.text) > loose(self.old.text())
    }

    /// "Between `start` and `end`" does not become "between `range` and `end`", nor `values` the `rest` after a `first`.
    fn mixes_old_and_new_parameters(&self, new: &Part) -> bool {
        let (said, gone) = (Prose::new(new), &self.change.parameters.gone);
        let is_split = gone.len() == 1 && !self.change.parameters.added.is_empty() && self.argument.is_none();
        let is_replaced = |next: &Successor| !next.is_rename && said.names(&next.name) && !self.old.names(&next.name);
        gone.iter().any(|(_, next)| next.as_ref().is_some_and(is_replaced))
            && (is_split || gone.iter().any(|(name, next)| next.is_none() && said.names(name)))
    }

    /// "Pages through the orders" stays when `page` becomes `offset`.
    fn takes_the_verb_for_a_parameter(&self, new: &Part) -> bool {
        let Some(verb) = self.old.stems.first().filter(|_| self.old.part.category() == "summary") else { return false };
        let is_inflected = self.old.word(0).len() > verb.len() && !self.old.is_in_code(0);
        is_inflected
            && self.change.pair.old.name == self.change.pair.new.name
            && self.change.parameters.gone.iter().any(|(name, _)| name == verb)
            && Prose::new(new).stems.first() != Some(verb)
    }

    /// "How long to wait" does not become "how duration to wait".
    fn takes_an_idiom_for_a_type(&self, new: &Part) -> bool {
        let hunks = diff::hunks(&self.old.stems, &Prose::new(new).stems);
        hunks.iter().any(|hunk| hunk.old.len() == 1 && self.old.is_idiom(hunk.old.start))
    }

    /// What follows a semicolon does not go along with a clause before it.
    fn cuts_a_second_statement(&self, new: &Part) -> bool {
        let [before, after] =
            [self.old.part, new].map(|part| part.description().split("; ").map(words::split).collect_vec());
        after.len() < before.len() && after.iter().any(|statement| !before.contains(statement))
    }

    /// Where only a condition left the code, "sends a receipt if `notify` is true" must go on sending one.
    fn drops_what_is_always_done(&self, new: &Part) -> bool {
        let is_gone = |name: &str| self.change.parameters.gone.iter().any(|(gone, _)| gone == name);
        let (names, syntax): (Vec<&CodeToken>, Vec<_>) =
            self.change.deleted().partition(|token| token.role != Role::Syntax);
        let said = Prose::new(new);
        let mut deed = self.old.stems.iter().take_while(|stem| !["if", "unless", "when"].contains(&stem.as_str()));
        syntax.iter().any(|token| token.text == "if")
            && names.iter().all(|token| token.role == Role::ParameterType || is_gone(token.text))
            && names.iter().any(|token| self.old.names(token.text))
            && deed.any(|stem| !words::is_filler(stem) && !is_gone(stem) && !said.has(stem))
    }

    /// "If `force` is false" does not become "if `true` is false".
    fn puts_a_value_for_a_parameter(&self, new: &Part) -> bool {
        let said = Prose::new(new);
        let is_lost = |name: &String| self.old.names(name) && !said.names(name);
        self.change.parameters.gone.iter().any(|(name, _)| is_lost(name))
            && ["true", "false", "null"]
                .iter()
                .any(|value| new.text.matches(value).count() > self.old.text().matches(value).count())
    }

    /// A link to a class that the file does not know breaks the Javadoc build.
    fn links_to_a_stranger(&self, new: &Part) -> bool {
        let targets = references::link_targets(&new.text).filter_map(|target| target.split(['#', '.']).next());
        let is_known = |name: &str| self.old.text().contains(name) || self.change.pair.new.file.uses(name);
        targets.into_iter().any(|name| !is_known(name))
    }

    /// Swapping one name in `com.shop.Cart` or `Cart.Line` may give a class that does not exist.
    fn invents_a_path(&self, new: &Part) -> bool {
        let file = self.change.pair.new.file;
        let is_known = |path: &str| {
            let own = path.strip_prefix(&file.package).and_then(|rest| rest.strip_prefix('.'));
            self.old.text().contains(path)
                || file.imports.iter().any(|import| import == path)
                || self.change.new.has_sequence(&Itertools::intersperse(path.split('.'), ".").collect_vec())
                || own.is_some_and(|name| {
                    file.uses(name) && file.imports.iter().all(|import| !import.ends_with(&format!(".{name}")))
                })
        };
        let paths = new.text.split(|c| !text::is_identifier_char(c) && c != '.').map(|path| path.trim_matches('.'));
        let names_a_class =
            |path: &&str| path.rsplit_once('.').is_some_and(|(_, name)| name.starts_with(char::is_uppercase));
        paths.filter(names_a_class).any(|path| !is_known(path))
    }

    /// "The `limit` query parameter" keeps its name for as long as the code has it.
    fn renames_a_namesake(&self, new: &Part) -> bool {
        let namesakes = |text: &'_ str| {
            let spans = markup::code_spans(text)
                .into_iter()
                .filter(|span| mentions::is_namesake(&text[..span.start], &text[span.end..]));
            spans.map(|span| text[span].to_owned()).collect_vec()
        };
        let lives_on = |name: &String| self.change.new.has(name) || self.change.new.has(&format!("\"{name}\""));
        namesakes(self.old.text()).iter().any(|name| lives_on(name) && !namesakes(&new.text).contains(name))
    }

    /// `git branch -d` stays as it is when `branch` becomes `ref`.
    fn renames_in_other_code(&self, new: &Part) -> bool {
        let text = self.old.text();
        let is_renamed = |(name, successor): &(String, Option<Successor>)| {
            let own = mentions::of_variable(text, name, |word| self.change.old.has(word));
            let spans =
                markup::code_spans(text).into_iter().filter(|span| !own.iter().any(|at| span.contains(&at.start)));
            let mut others =
                spans.map(|span| &text[span]).filter(|span| span.contains([' ', '/', ':', '=']) && span.contains(name));
            successor.as_ref().is_some_and(|next| others.any(|span| new.text.contains(&span.replace(name, &next.name))))
        };
        self.change.parameters.gone.iter().any(is_renamed)
    }

    /// Where the text told two things apart, a swap makes them one: "a `Long` rather than a `Long`".
    fn doubles_a_name(&self, new: &Part) -> bool {
        let count = |part: &Part, name: &str| {
            let text = part.description();
            markup::identifiers(text).into_iter().filter(|range| text[range.clone()] == *name).count()
        };
        let fresh = self.change.inserted().map(|token| token.text).unique().filter(|name| self.old.names(name));
        fresh.into_iter().any(|name| count(new, name) > count(self.old.part, name) && count(self.old.part, name) > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::java::{CodeChange, JavaFile, Pair};

    #[test]
    fn half_of_a_hyphenated_word_is_a_slip() {
        let [old, new] = ["Pot nonGlazed();", "Pot glazed();"].map(JavaFile::parse_member);
        let change = CodeChange::new(Pair { old: old.sole_member(), new: new.sole_member() });
        let part = Part::alone("@return the last non-glazed pot");
        let prose = Prose::new(&part);
        let is_slip = |text| Vetting::new(&change, &prose, None).has_a_slip(&Part::alone(text));
        assert!(is_slip("@return the last -glazed pot"));
        assert!(!is_slip("@return the last glazed pot"));
    }
}
