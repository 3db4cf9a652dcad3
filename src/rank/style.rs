//! What tells a developer's edit from an LLM's rewrite: how much of the old text's order, markup and tone it keeps.

use itertools::Itertools;

use super::features::{Rewrite, Subject};
use crate::javadoc::Part;
use crate::network::{Row, bucket};

const MAX_WORDS: usize = 8;
const MARKS: [&str; 9] = ["{@code", "{@link", "<", ",", ";", ":", "(", "'", "-"];

/// `rivals` are the other given texts.
pub fn add_features(row: &mut Row, subject: &Subject, text: &str, rewrite: &Rewrite, rivals: &[&Rewrite]) {
    let (old, new) = (subject.prose.part, Part::alone(text));
    let compared = |a: usize, b: usize| format!("{:?} {}", a.cmp(&b), bucket(a.abs_diff(b)));
    for mark in MARKS {
        let [before, after] = [old.text.as_str(), text].map(|text| text.matches(mark).count());
        if before + after > 0 {
            row.add(&["mark", mark, &compared(after, before)]);
        }
    }
    let form = |part: &Part| (part.description().starts_with(char::is_uppercase), part.text.ends_with('.'));
    row.add(&["form", &format!("{:?}", [old, &new].map(form))]);
    row.add(&["growth", &compared(rewrite.stems.len(), subject.prose.stems.len())]);
    let moved = rewrite.inserted().filter(|stem| subject.deleted(rewrite).contains(stem)).count();
    row.add(&["moved", bucket(moved), bucket(rewrite.hunks.len())]);
    let keeps = |end: fn(&[String]) -> Option<&String>| end(&rewrite.stems) == end(&subject.prose.stems);
    row.add(&["ends", old.category(), &format!("{:?}", [keeps(<[_]>::first), keeps(<[_]>::last)])]);

    for rival in rivals.iter().take(3) {
        row.add(&["rival-size", &compared(rewrite.size(), rival.size())]);
        row.add(&["rival-length", &compared(rewrite.stems.len(), rival.stems.len())]);
        row.add(&["rival-hunks", &compared(rewrite.hunks.len(), rival.hunks.len())]);
    }
    if !rivals.is_empty() {
        let is_shared = |stem: &String| rivals.iter().any(|rival| rival.stems.contains(stem));
        let source = |stem: &String| match (subject.prose.has(stem), subject.change.word(stem).new) {
            (true, _) => "comment",
            (_, Some(_)) => "code",
            _ => "nowhere",
        };
        for stem in rewrite.stems.iter().filter(|stem| !is_shared(stem)).unique().take(MAX_WORDS) {
            row.add(&["alone", source(stem)]);
            row.add(&["alone", source(stem), stem]);
        }
    }
}
