//! Whether a sentence that one method lends may be false for another, however well it reads.

use itertools::Itertools;

use super::signs::overlap;
use super::{Method, template};
use crate::javadoc::{markup, references};
use crate::{diff, words};

/// Stems that state no fact about a method.
const IDLE: &str = "all been check construct constructor create current given has instance method object provided set \
    specified supplied true use used using value whether";
const ACCESSORS: &[&str] = &["get", "is", "has", "set", "with"];
const PREPOSITIONS: &[&str] = &[" to ", " into ", " onto ", " from "];
/// Methods of one class whose code is this alike do the same to different things.
const PARALLEL: f32 = 0.75;

impl Method {
    /// Whether a text that was made from `summary`, this method's, may be false for `other`.
    pub fn is_foreign_to(&self, other: &Self, summary: &str, text: &str) -> bool {
        let (own, said) = (words::stems(&self.header), words::stems(text));
        let says_too_much =
            said.iter().any(|stem| !words::is_filler(stem) && own.contains(stem) && !other.stems.contains(stem));
        let misses_the_difference =
            words::stems(&other.noun).iter().any(|stem| !own.contains(stem) && !said.contains(stem));
        // A bare verb says too little to tell one class's `read` from another's.
        let is_namesake = other.noun.is_empty() && self.class != other.class && self.header != other.header;
        let is_invented = |name: &str| {
            words::looks_like_code(name)
                && !summary.contains(name)
                && !other.header.contains(name)
                && name != other.class
        };
        // A summary often has a synonym for the verb, so only the verbs themselves show whether the deed is the same.
        // A getter's still suits its setter once the first word is changed. Other verbs have their own prepositions.
        let keeps_a_preposition = PREPOSITIONS.iter().any(|word| summary.contains(word) && text.contains(word));
        let are_accessors = [self, other].iter().all(|method| ACCESSORS.contains(&method.verb.as_str()));
        let is_counterpart = self.home == other.home
            && self.noun == other.noun
            && (are_accessors || (template::is_verb(&other.verb) && !keeps_a_preposition))
            && text.split(' ').next() != summary.split(' ').next()
            && !said.iter().any(|stem| ["true", "null"].contains(&&**stem));
        (self.verb != other.verb && !is_counterpart)
            || words::is_negated(&self.noun) != words::is_negated(&other.noun)
            || words::reversal(&self.noun, &other.noun)
                .into_iter()
                .flatten()
                .any(|(was, _)| said.iter().any(|stem| stem == was))
            || says_too_much
            || misses_the_difference
            || is_namesake
            || markup::identifiers(text).into_iter().any(|name| is_invented(&text[name]))
    }

    /// Whether a text that was made from this method's summary tells of more than `other` shows, with no cause to
    /// think that it holds there too.
    pub fn is_unfounded_for(&self, other: &Self, text: &str) -> bool {
        let is_at_home = self.home == other.home;
        let is_kin = is_at_home || overlap(&words::stems(&self.class), &words::stems(&other.class)) >= 0.5;
        // "Creates an empty cart" tells what comes of giving it nothing.
        let is_by_default = self.verb == "new" && self.parameters.is_empty() && !other.parameters.is_empty();
        let takes_as_much =
            self.verb != other.verb || (self.parameters.len() <= other.parameters.len() && !is_by_default);
        let is_same_thing = self.noun == other.noun && takes_as_much && (is_kin || words::spans(&self.noun).len() > 1);
        // All plain accessors are alike.
        let is_parallel = is_at_home
            && overlap(&self.code, &other.code) >= PARALLEL
            && overlap(&words::stems(&self.noun), &words::stems(&other.noun)) >= 0.5;
        let is_shown = |stem: &String| {
            words::is_filler(stem) || other.stems.contains(stem) || IDLE.split(' ').any(|idle| idle == stem)
        };
        !(is_same_thing
            || is_parallel
            || markup::wording(text).iter().skip(1).all(|word| is_shown(&words::singular(word))))
    }

    /// Whether a text reads badly for having been made from `summary`. Only a swap is sure to keep the grammar.
    pub fn garbles(&self, summary: &str, text: &str) -> bool {
        let [before, after] = [summary, text].map(|text| text.split(' ').collect_vec());
        let is_property = |name: &str| {
            name.starts_with(char::is_uppercase)
                && name == self.noun
                && name != self.class
                && !self.code.iter().any(|token| token == name)
        };
        let stutters = |text: &str| text.split(' ').tuple_windows().any(|(a, b)| a.eq_ignore_ascii_case(b));
        diff::hunks(&before, &after).iter().any(|hunk| hunk.old.is_empty() || hunk.new.is_empty())
            || (stutters(text) && !stutters(summary))
            || markup::identifiers(text)
                .into_iter()
                .any(|name| name.start > 0 && is_property(&text[name.clone()]) && !summary.contains(&text[name]))
    }

    /// Whether each link in the text is sure to resolve at this method. `proven` is a comment from its own class.
    pub fn resolves_links(&self, text: &str, proven: &str) -> bool {
        let is_known = |target: &str| {
            let is_used = target.starts_with(char::is_uppercase)
                && target.contains(char::is_lowercase)
                && self.code.iter().any(|token| token == target);
            is_used || target == self.class || references::link_targets(proven).contains(target)
        };
        references::link_targets(text).all(is_known)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::describe::fields::Fields;
    use crate::java::JavaFile;

    #[test]
    fn a_getters_sentence_suits_only_its_own_setter_and_only_with_another_verb() {
        let [getter, setter, other] = methods(
            "class Dial { int getAngle() { return angle; } void setAngle(int angle) {} void setTilt(int tilt) {} }",
        );
        let summary = "Gets the angle in degrees.";
        assert!(!getter.is_foreign_to(&setter, summary, "Sets the angle in degrees."));
        assert!(getter.is_foreign_to(&setter, summary, summary));
        assert!(getter.is_foreign_to(&other, summary, "Sets the tilt in degrees."));
        assert!(getter.is_foreign_to(&setter, "Gets the angle, or null.", "Sets the angle, or null."));
    }

    #[test]
    fn another_verb_must_be_one_and_cannot_keep_the_direction() {
        let [add, remove, find, last] =
            methods("class Rack { void addPot(Pot p) {} void removePot(Pot p) {} Pot findPot() {} Pot lastPot() {} }");
        let summary = "Adds a pot to the rack.";
        assert!(!add.is_foreign_to(&remove, summary, "Removes a pot from the rack."));
        assert!(add.is_foreign_to(&find, summary, "Finds a pot to the rack."));
        assert!(!add.is_foreign_to(&find, "Adds a pot.", "Finds a pot."));
        assert!(add.is_foreign_to(&last, "Adds a pot.", "Lasts a pot."));
    }

    #[test]
    fn what_comes_of_no_arguments_does_not_carry_over() {
        let [bare, filled] = methods("class Rack { Rack() {} Rack(List<Pot> pots) { this.pots = pots; } }");
        assert!(bare.is_unfounded_for(&filled, "Creates an empty rack."));
        assert!(!bare.is_unfounded_for(&filled, "Creates a rack."));
    }

    fn methods<const N: usize>(source: &str) -> [Method; N] {
        let file = JavaFile::parse(source.as_bytes()).unwrap();
        let methods = file.members().filter(|member| member.is_callable());
        methods.map(|member| Method::of(member, &Fields::default())).collect_array().unwrap()
    }

    #[test]
    fn a_detail_carries_over_only_to_the_same_thing() {
        let [port, time, other_port, other_time] = methods(
            "class Broker { void setPort(int port) {} void setIdleTime(int time) {} }
             class Appender { void setPort(int port) {} void setIdleTime(int time) {} }",
        );
        assert!(port.is_unfounded_for(&other_port, "Sets the port for clustering."));
        assert!(!port.is_unfounded_for(&other_port, "Sets the port to use."));
        assert!(port.is_unfounded_for(&time, "Sets the idle time for clustering."));
        assert!(!time.is_unfounded_for(&other_time, "Sets the idle time in seconds."));
    }

    #[test]
    fn only_a_swap_keeps_the_grammar() {
        let [method] = methods("class Pool { void setUserId(String id) {} }");
        assert!(!method.garbles("Sets the port.", "Sets the user id."));
        for (summary, text) in [
            ("Sets this pool.", "Sets user id this pool."),
            ("Sets and sends it.", "Sets and it."),
            ("Sets the port id now.", "Sets the user id id now."),
            ("Sets the Channel.", "Sets the UserId."),
        ] {
            assert!(method.garbles(summary, text), "{text}");
        }
    }

    #[test]
    fn a_link_must_be_known_where_it_goes() {
        let [method] = methods("class Appender { void setLayout(Layout layout) {} }");
        assert!(method.resolves_links("Sets the {@link Layout} of this {@linkplain Appender one}.", ""));
        assert!(method.resolves_links("See {@link #start()}.", "Call {@link #start()} first."));
        for link in ["com.broker.Layout", "Layout#NONE", "Layouts", "#start()"] {
            assert!(!method.resolves_links(&format!("Sets the {{@link {link}}}."), ""), "{link}");
        }
    }
}
