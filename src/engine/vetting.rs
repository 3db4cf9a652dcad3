//! Rules out the texts that are plainly false, however well they rank.

use itertools::Itertools;

use crate::detect::prose::{self, Clue};
use crate::java::{CodeChange, CodeToken, Role};
use crate::javadoc::{Part, Prose, markup, references};
use crate::rank::Ranked;
use crate::rule::Rule;
use crate::{diff, text, words};

pub struct Vetting<'a> {
    change: &'a CodeChange<'a>,
    old: &'a Prose<'a>,
    /// The name that a tag must take, if not one of the method's own.
    argument: Option<&'a str>,
    /// The strongest against the old text.
    pub clue: Option<Clue>,
}

fn strongest_clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    prose::clues(change, prose, &|_| true).into_iter().next()
}

impl<'a> Vetting<'a> {
    pub fn new(change: &'a CodeChange, old: &'a Prose, argument: Option<&'a str>) -> Self {
        Self { change, old, argument, clue: strongest_clue(change, old) }
    }

    /// The clue's own repair, under the parameter's new name, if it leaves nothing stale.
    pub fn repair(&self) -> Option<String> {
        // A tag without words needs only that name.
        let is_bare = self.argument.is_some() && self.old.part.description().is_empty();
        let mut new = Part::alone(if is_bare { self.old.text() } else { self.clue.as_ref()?.repair.as_ref()? });
        let renamed = self.old.part.argument().and_then(|name| self.change.parameter_change(name)?.1);
        if let Some((range, parameter)) = new.argument_range().zip(renamed) {
            new.text.replace_range(range, &parameter.name);
        }
        (self.has_true_argument(&new) && self.is_mended(&new)).then_some(new.text)
    }

    fn is_mended(&self, new: &Part) -> bool {
        let prose = Prose::new(new);
        let stale_name = self.clue.as_ref().filter(|clue| clue.is_strong).and_then(|clue| clue.name.as_ref());
        strongest_clue(self.change, &prose).is_none_or(|clue| !clue.is_strong)
            && stale_name.is_none_or(|name| {
                !prose.names(name) || self.old.text().matches(name).count() > new.text.matches(name).count()
            })
    }

    pub fn passes(&self, ranked: &Ranked) -> bool {
        let new = Part::alone(&ranked.text);
        // Dropping a stale value, or the clause around it, loses what the text was there to say.
        let is_about_a_value = self.clue.as_ref().is_some_and(|clue| clue.is_strong && clue.rule == Rule::StaleValue);
        !self.old.part.is_emptied_by(&ranked.text)
            && (ranked.is_given || ranked.is_mirror || !is_about_a_value)
            && (ranked.is_given || self.clue.as_ref().is_none_or(|clue| !clue.needs_rewriting))
            && self.has_true_argument(&new)
            && self.is_mended(&new)
            && !self.redirects_a_link(&new)
            && (ranked.is_given || (self.keeps_the_sense(&new) && !self.has_a_slip(&new)))
            && text::fits_encoding(&ranked.text, &self.change.pair.new.file.text)
    }

    /// What the offline editor gets wrong, and an LLM may do on purpose.
    fn has_a_slip(&self, new: &Part) -> bool {
        self.links_to_a_stranger(new)
            || self.invents_a_path(new)
            || self.doubles_a_name(new)
            || self.renames_a_namesake(new)
            || self.cuts_a_second_statement(new)
            || self.drops_what_is_always_done(new)
            || self.puts_a_value_for_a_parameter(new)
            || self.takes_an_idiom_for_a_type(new)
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

    fn has_true_argument(&self, new: &Part) -> bool {
        let member = self.change.pair.new;
        match (self.old.part.tag(), new.argument(), self.argument) {
            (Some("param"), name, Some(wanted)) => name == Some(wanted),
            (Some("param"), name, None) => member.parameters.iter().any(|p| name == Some(&p.name)),
            (Some("throws"), Some(name), _) if self.old.part.argument() != Some(name) => self.change.now_throws(name),
            _ => true,
        }
    }

    /// A small edit cannot reverse a description, and must not leave it in the old unit.
    fn keeps_the_sense(&self, new: &Part) -> bool {
        let Some((was, is)) = self.old.part.argument().zip(new.argument()).filter(|(was, is)| was != is) else {
            return true;
        };
        let is_in_old_unit = words::differ_in_unit(is, new.description());
        let turned = words::reversal(was, is).unwrap_or_default();
        let said = Prose::new(new);
        let is_turned = turned.iter().any(|(_, is)| said.has(is))
            && turned.iter().all(|(was, _)| !said.has(was))
            && !said.has("true");
        (is_turned || !words::are_opposed(was, is)) && !is_in_old_unit
    }

    /// `BigDecimal#toBigInteger` stays as it is when the result becomes a `BigInteger`, unless the class was renamed.
    fn redirects_a_link(&self, new: &Part) -> bool {
        let links = |text: &str| {
            references::members(text).into_iter().map(|link| (link.owner, text[link.name].to_owned())).collect_vec()
        };
        let (before, after) = (links(self.old.text()), links(&new.text));
        let is_redirected = |(owner, name): &(String, String)| {
            let was = before.iter().find(|(_, old_name)| old_name == name).map(|(was, _)| was);
            was.is_some_and(|was| was != owner)
                && !before.contains(&(owner.clone(), name.clone()))
                && !self.change.new.has(name)
        };
        after.iter().any(is_redirected)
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
            let spans = markup::code_spans(text).into_iter().filter(|span| markup::is_namesake(&text[span.end..]));
            spans.map(|span| text[span].to_owned()).collect_vec()
        };
        let lives_on = |name: &String| self.change.new.has(name) || self.change.new.has(&format!("\"{name}\""));
        namesakes(self.old.text()).iter().any(|name| lives_on(name) && !namesakes(&new.text).contains(name))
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
