//! Prose that repeats words which a method's name lost.

use super::{Clue, is_another};
use crate::java::{CodeChange, CodeToken, Kind};
use crate::javadoc::{Prose, references};
use crate::rule::Rule;
use crate::{diff, words};

/// `onLeave`, `tryLock`
const BEFORE_A_VERB: &[&str] = &["on", "before", "after", "do", "try", "can", "should"];

pub fn clues(change: &CodeChange, prose: &Prose) -> Vec<Clue> {
    let (old, new) = (&change.pair.old.name, &change.pair.new.name);
    if old == new || (old.eq_ignore_ascii_case(new) && !prose.names(old)) {
        return Vec::new();
    }
    let clue = |kind, said: &str| {
        Clue::new(Rule::StaleName, kind, format!("`{old}` is now `{new}`, but the text still says {said}"))
    };
    // `Decimal.parse(text)` in the body is another class's method.
    let is_own = |pair: &[CodeToken]| pair[1].text == old && pair[0].text != ".";
    let is_called_bare = prose.text().contains(&format!(" {old}("));
    let is_still_meant = if is_called_bare { change.new.tokens.windows(2).any(is_own) } else { change.new.has(old) };
    // A link is judged by what it resolves to.
    let links = references::members(prose.text()).into_iter().filter(|link| prose.text()[link.name.clone()] == **old);
    let mentions = prose.text().matches(old.as_str()).count();
    if mentions > 0 && links.count() == mentions && change.pair.new.kind != Kind::Constructor {
        return Vec::new();
    }
    if prose.names(old) && !is_still_meant {
        let is_class = change.pair.new.kind == Kind::Constructor;
        let clue = clue("name-named", &format!("`{old}`")).arguable_if(!is_class && !words::looks_like_code(old));
        return vec![clue.strong_if(!is_class || !change.pair.new.file.uses(old))];
    }
    // "Must be called first" is about something else than `getFirst`.
    if matches!(prose.part.category(), "sentence" | "throws") && words::reversal(old, new).is_some() {
        return Vec::new();
    }
    let (before, after) = (words::stems(old), words::stems(new));
    let from_hunk = |hunk: diff::Hunk| {
        let (lost, gained) = (&before[hunk.old.clone()], &after[hunk.new]);
        let has = |stem: &str| {
            prose.stems.iter().enumerate().any(|(at, word)| word == stem && !is_another(change, prose, at))
        };
        let is_said = |stem: &&String| {
            has(stem) && !words::is_filler(stem) && !after.contains(stem) && !stem.starts_with(char::is_numeric)
        };
        let word = lost.iter().find(is_said)?;
        let says_new_too = gained.iter().any(|stem| prose.has(stem));
        // The first word is the verb, which is mostly changed for a synonym.
        let kind = match (gained.is_empty(), hunk.old.start) {
            (true, _) => "name-dropped",
            (_, 0) => "name-verb",
            (_, 1) if BEFORE_A_VERB.contains(&before[0].as_str()) && lost.len() == before.len() - 1 => "name-verb",
            _ => "name-noun",
        };
        let is_abbreviation = words::are_related(&lost.join(" "), &gained.join(" "));
        let is_respelled = is_abbreviation
            && gained.len() == lost.len()
            && (gained.concat().len() < lost.concat().len() || gained.concat().starts_with(&lost.concat()));
        // "The monthly billing report" fits `getMonthlyReport` as well as it did `getBillingReport`.
        if is_respelled || (!gained.is_empty() && gained.iter().all(|stem| prose.has(stem))) {
            return None;
        }
        let is_other_thing = kind == "name-noun"
            && change.word(word).is_gone()
            && !is_abbreviation
            && prose.find(&before[1..]).len() == 1;
        // `washAndDry` became `wash`.
        let does_less = kind == "name-dropped"
            && lost.iter().any(|stem| stem == "and")
            && change.word(word).is_gone()
            && change.new.tokens.len() < change.old.tokens.len();
        // A new name alone leaves what the method does as it was.
        let is_only_renamed = change.deleted().all(|token| token.text == old) || !change.word(word).is_gone();
        let clue = clue(kind, &format!("\"{}\"", prose.spelling(word))).arguable_if(true).faint_if(is_only_renamed);
        // `wipeGently` does not say what is wiped in place of the shelves.
        let clue = if kind == "name-noun"
            && gained.last().is_some_and(|word| words::is_adverb(word) && Some(word) == after.last())
        {
            clue.beyond_an_edit()
        } else {
            clue
        };
        Some(clue.strong_if((is_other_thing && !says_new_too) || does_less))
    };
    diff::hunks(&before, &after).into_iter().filter_map(from_hunk).take(1).collect()
}
