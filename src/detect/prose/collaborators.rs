//! Prose that names a class or a member which the method's body no longer uses.

use itertools::Itertools;

use super::{Clue, StillUsed};
use crate::java::{CodeChange, CodeToken, Lineage, Role, TokenKind};
use crate::javadoc::references::{self, Reference};
use crate::javadoc::{Prose, markup};
use crate::propose::editor;
use crate::rule::Rule;
use crate::text::is_identifier_char;
use crate::words;

pub fn clue(change: &CodeChange, prose: &Prose, still_used: StillUsed) -> Option<Clue> {
    let is_in_body = |role| matches!(role, Role::Body | Role::Returned | Role::Exception);
    let gone = change.deleted().filter(|token| token.kind == TokenKind::Word && is_in_body(token.role));
    let is_own = |name: &str| change.pair.old.has_parameter(name) || ["null", "true", "false"].contains(&name);
    let mut gone = gone.map(|token| token.text).filter(|name| !change.new.has(name) && !is_own(name)).unique();
    let text = prose.text();
    // The rule for links knows better what became of a member of this class.
    let is_own_link = |name: &str| {
        references::members(text).into_iter().any(|link| link.owner.is_empty() && text[link.name] == *name)
    };
    let is_broken_link = |name: &str| !still_used(name) && is_own_link(name);
    let name = gone.find(|name| text.contains(name) && prose.names(name) && !is_broken_link(name))?;
    let (kind, place) = if still_used(name) { ("name-moved", "method") } else { ("name-vanished", "file") };
    let clue = |message| Clue::new(Rule::StaleMention, kind, message).naming(name);
    let swap = |message| clue(message).strong_if(true).swap_if(true).arguable_if(true);
    let is_glossed = [", so ", ", which "].iter().any(|mark| text.contains(mark));

    let places = markup::identifiers(text).into_iter().filter(|place| text[place.clone()] == *name).collect_vec();
    let mentions = places.iter().map(|place| Mention { before: &text[..place.start], after: &text[place.end..] });
    let is_followed = |next: &&str| {
        let mut mentions = mentions.clone();
        !tells_apart(prose, next)
            && (mentions.clone().all(|mention| mention.cites_a_member_of(change, next))
                || (is_renamed_call(change, name, next)
                    && mentions.clone().all(|it| it.is_the_call(change, name, next)))
                || (is_thrown_instead(change, prose, name, next) && mentions.all(|it| !it.before.ends_with('.'))))
    };
    if let Some(next) = change.successor_of(name).filter(is_followed) {
        let clue = swap(format!("`{name}` in the code is now `{next}`, but the text has the old name"));
        let splices = places.iter().flat_map(|place| editor::renamed(text, place.clone(), next));
        // Another class may have the member with other parameters, and the JDK's methods are never just renamed.
        let lists_types = |link: Reference| link.owner == name && link.parameters.is_some_and(|list| !list.is_empty());
        let is_a_guess = references::members(text).into_iter().any(lists_types)
            || mentions.clone().any(|mention| mention.owner().is_some_and(|owner| is_of_the_jdk(change, owner)));
        return Some(if is_glossed || is_a_guess { clue.beyond_an_edit() } else { clue.repaired(prose, splices) });
    }
    let message = format!("the text names `{name}`, which the {place} no longer uses");
    Some(match is_other_class(change, prose, name) {
        true if is_glossed => swap(message).beyond_an_edit(),
        true => swap(message),
        false => clue(message),
    })
}

/// The text around one use of a name.
struct Mention<'a> {
    before: &'a str,
    after: &'a str,
}

impl Mention<'_> {
    /// It is `Cones#SIX`, and the code now has `Heats.SIX`.
    fn cites_a_member_of(&self, change: &CodeChange, class: &str) -> bool {
        let member = self.after.strip_prefix(['#', '.']).and_then(|rest| rest.split(|c| !is_identifier_char(c)).next());
        class.starts_with(char::is_uppercase)
            && !self.before.ends_with('.')
            && member.is_some_and(|member| change.new.has_sequence(&[class, ".", member]))
    }

    fn owner(&self) -> Option<&str> {
        self.before.strip_suffix('.')?.rsplit(|c| !is_identifier_char(c)).next()
    }

    /// A link is judged by what it resolves to, a property keeps its name behind a getter, and a class must have both.
    fn is_the_call(&self, change: &CodeChange, name: &str, next: &str) -> bool {
        let is_property = !self.after.starts_with('(') && words::split(next).get(1..) == Some(&words::split(name));
        let is_on_an_object = change.new.has_sequence(&[".", next]) && !change.new.has_sequence(&["this", ".", next]);
        let has_both =
            |owner: &str| change.new.has_sequence(&[owner, ".", next]) || (is_on_an_object && !change.old.has(owner));
        !self.before.ends_with('#') && !is_property && self.owner().is_none_or(has_both)
    }
}

/// A text that has the new name too, or draws a contrast, means the old one.
fn tells_apart(prose: &Prose, new: &str) -> bool {
    prose.names(new) || prose.has("unlike")
}

fn is_of_the_jdk(change: &CodeChange, class: &str) -> bool {
    let import = change.pair.new.file.import_of(class);
    import.map_or(Lineage::is_in_java_lang(class), |import| import.starts_with("java."))
}

/// The new name keeps about half of the old one's words, and the file has no use left for the old one.
fn is_renamed_call(change: &CodeChange, name: &str, next: &str) -> bool {
    let (lost, gained) = (words::stems(name), words::stems(next));
    let kept = lost.iter().filter(|stem| gained.contains(stem) && !words::is_filler(stem)).count();
    name.starts_with(char::is_lowercase)
        && (2..=2 * kept + 1).contains(&lost.len())
        && !words::are_opposed(name, next)
        && change.new.has_sequence(&[next, "("])
        && !change.pair.new.file.uses(name)
}

/// For an exception that the prose tells of; the rule for `@throws` deals with a tag.
fn is_thrown_instead(change: &CodeChange, prose: &Prose, name: &str, next: &str) -> bool {
    prose.part.tag().is_none()
        && prose.has("throw")
        && change.old.thrown().contains(&name)
        && change.new.thrown().contains(&next)
        && change.exception(next, change.pair.new.file).is_some_and(|lineage| !lineage.includes(name))
}

/// The method's one change is to make or expect another class.
fn is_other_class(change: &CodeChange, prose: &Prose, name: &str) -> bool {
    let swap = change.hunks.iter().exactly_one().ok().and_then(|hunk| change.swap_in(hunk));
    let is_class = |token: &CodeToken| token.text.starts_with(char::is_uppercase) && token.value().is_none();
    swap.is_some_and(|(old, new)| {
        is_class(old)
            && is_class(new)
            && !tells_apart(prose, new.text)
            && !change.is_a(new.text, name, change.pair.new.file)
            && (change.new.has_sequence(&["new", new.text]) || change.new.has_sequence(&[new.text, ".", "class"]))
            && old.role != Role::Exception
    })
}
