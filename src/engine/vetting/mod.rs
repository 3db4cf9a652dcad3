//! Rules out the texts that are plainly false, however well they rank.

mod slips;

use itertools::Itertools;

use crate::detect::prose::{self, Clue};
use crate::diff::Hunk;
use crate::java::CodeChange;
use crate::javadoc::{Part, Prose, references};
use crate::propose::wording::successor;
use crate::rank::Ranked;
use crate::rule::Rule;
use crate::{text, words};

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

    /// The same, if it only puts a new name or value in the old one's place.
    pub fn exact_repair(&self) -> Option<String> {
        self.clue.as_ref().filter(|clue| clue.is_swap).and_then(|_| self.repair())
    }

    /// A text that says only what the declarations show, for where no better one is found.
    pub fn last_resort(&self) -> Option<String> {
        if self.argument.is_some() {
            return successor::tag(self.change, self.old);
        }
        let clue = self.clue.as_ref().filter(|clue| clue.rule == Rule::StaleType && clue.is_strong && clue.is_swap)?;
        let new = Part::alone(&successor::retyped(self.change, self.old, clue.name.as_ref()?)?);
        (self.has_true_argument(&new) && self.is_mended(&new) && !self.has_a_slip(&new)).then_some(new.text)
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

    fn has_true_argument(&self, new: &Part) -> bool {
        let member = self.change.pair.new;
        match (self.old.part.tag(), new.argument(), self.argument) {
            (Some("param"), name, Some(wanted)) => name == Some(wanted),
            (Some("param"), name, None) => member.parameters.iter().any(|p| name == Some(&p.name)),
            (Some("throws"), Some(name), _) if self.old.part.argument() != Some(name) => self.change.now_throws(name),
            _ => true,
        }
    }

    /// A small edit cannot reverse a description, and must not leave it in the old unit or measure.
    fn keeps_the_sense(&self, new: &Part) -> bool {
        let Some((was, is)) = self.old.part.argument().zip(new.argument()).filter(|(was, is)| was != is) else {
            return true;
        };
        let keeps_old_unit = |word: &String| words::differ_in_unit(is, word) && Prose::new(new).has(word);
        let is_in_old_unit =
            words::differ_in_unit(is, self.old.part.description()) && self.old.stems.iter().any(keeps_old_unit);
        // `page * size` became `offset`.
        let is_converted = |hunk: &Hunk| {
            let tokens =
                self.change.old.tokens[hunk.old.clone()].iter().chain(&self.change.new.tokens[hunk.new.clone()]);
            let has = |texts: &[&str]| tokens.clone().any(|token| texts.contains(&token.text));
            has(&[was]) && has(&[is]) && has(&["+", "-", "*", "/"]) && tokens.count() <= 5
        };
        if new.description() == self.old.part.description() && self.change.hunks.iter().any(is_converted) {
            return false;
        }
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
}
