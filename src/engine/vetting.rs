//! Rules out the texts that are plainly false, however well they rank.

use itertools::Itertools;

use crate::detect::prose::{self, Clue};
use crate::java::CodeChange;
use crate::javadoc::{Part, Prose, markup};
use crate::rank::Ranked;
use crate::{text, words};

pub struct Vetting<'a> {
    pub change: &'a CodeChange<'a>,
    pub old: &'a Prose<'a>,
    /// The name that a tag must take, if not one of the method's own.
    pub argument: Option<&'a str>,
}

impl Vetting<'_> {
    pub fn strong_clue(&self, prose: &Prose) -> Option<Clue> {
        prose::clues(self.change, prose, &|_| true).into_iter().find(|clue| clue.is_strong)
    }

    pub fn passes(&self, ranked: &Ranked) -> bool {
        let new = Part::alone(&ranked.text);
        let is_emptied = new.description().is_empty() && !self.old.part.description().is_empty();
        !is_emptied
            && self.has_true_argument(&new)
            && self.strong_clue(&Prose::new(&new)).is_none()
            && !self.redirects_a_link(&new)
            && (ranked.is_given || !self.links_to_a_stranger(&new))
            && (ranked.is_given || (self.keeps_the_sense(&new) && !self.doubles_a_name(&new)))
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

    /// A small edit cannot reverse a description, and must not leave it in the old unit.
    fn keeps_the_sense(&self, new: &Part) -> bool {
        let Some((was, is)) = self.old.part.argument().zip(new.argument()).filter(|(was, is)| was != is) else {
            return true;
        };
        let is_in_old_unit = words::unit(is).zip(words::unit(new.description())).is_some_and(|(own, said)| own != said);
        !words::are_opposed(was, is) && !is_in_old_unit
    }

    /// `BigDecimal#toBigInteger` stays as it is when the result becomes a `BigInteger`, unless the class was renamed.
    fn redirects_a_link(&self, new: &Part) -> bool {
        let links = |text: &str| {
            markup::references(text).into_iter().map(|link| (link.owner, text[link.name].to_owned())).collect_vec()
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
        let targets = new.text.split("{@link ").skip(1).filter_map(|rest| rest.split(['}', '#', ' ', '.', '<']).next());
        let is_known = |name: &str| self.old.text().contains(name) || self.change.pair.new.file.uses(name);
        targets.into_iter().any(|name| !is_known(name))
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
