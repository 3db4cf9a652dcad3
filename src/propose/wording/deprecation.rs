//! A `@deprecated` tag that points to a successor, in the words of the project's other such tags.

use itertools::Itertools;

use crate::java::{JavaFile, Member};
use crate::javadoc::markup;
use crate::words;

/// How many of a file's tags show its way of wording one.
const EXAMPLES: usize = 16;
const VERBS: &str = "favor favour prefer replaced superseded use";
const SMALL_WORDS: &str = "by in instead of please since with";

/// The commonest wording among the files, if any has one. `target` is a reference such as `#stop(int)`.
pub fn worded_like<'a>(files: impl IntoIterator<Item = &'a JavaFile>, member: Member, target: &str) -> Option<String> {
    let header = member.code().take_while(|&token| token != "{").collect_vec();
    let since = header.array_windows().find(|[key, _, _]| *key == "since");
    let since = since.and_then(|[_, _, value]| value.strip_circumfix('"', '"'));
    let tags = files.into_iter().flat_map(|file| {
        let deprecated = file.members().filter(|other| other.doc_text().is_some_and(|doc| doc.contains("@deprecated")));
        deprecated.take(EXAMPLES).filter_map(|other| Some(other.comment()?.tags("deprecated").next()?.1.clone()))
    });
    let texts = tags.filter_map(|tag| pointing_like(tag.description(), target, since)).collect_vec();
    let counts = texts.iter().counts_by(|text| markup::wording(text));
    texts.iter().rev().max_by_key(|text| counts[&markup::wording(text)]).cloned()
}

/// Takes the words around the example's first link. Its reason holds only for its own member, and so does its version.
fn pointing_like(example: &str, target: &str, since: Option<&str>) -> Option<String> {
    let is_among = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    let points =
        |word: &&str| markup::wording(word).iter().all(|word| is_among(VERBS, word) || is_among(SMALL_WORDS, word));
    let (before, link) = example.split_once(" {@link ")?;
    let is_version = |word: &&str| word.starts_with(char::is_numeric);
    let mut lead = before.split(' ').rev().take_while(|word| points(word) || is_version(word)).collect_vec();
    let dated = match (lead.iter().position(is_version), since) {
        (Some(at), Some(own)) if lead[at + 1..].iter().any(|word| word.eq_ignore_ascii_case("since")) => {
            Some((lead[at].trim_end_matches([',', ';', '.']), own))
        }
        (at, _) => {
            lead.truncate(at.unwrap_or(lead.len()));
            None
        }
    };
    let lead = lead.into_iter().rev().join(" ");
    let lead = dated.map_or(lead.clone(), |(theirs, own)| lead.replacen(theirs, own, 1));
    let after = link.split_once('}')?.1;
    let ending = if after.starts_with(" instead") { " instead" } else { "" };
    let stop = if example.ends_with('.') { "." } else { "" };
    let has_verb = markup::wording(&lead).iter().any(|word| is_among(VERBS, word));
    (has_verb && !words::is_negated(before)).then(|| format!("{lead} {{@link {target}}}{ending}{stop}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn keeps_the_pointing_words_and_drops_the_reason() {
        for (example, since, text) in [
            ("Use {@link Old} instead.", None, Some("Use {@link #x} instead.")),
            ("will be removed in 2.0; use {@link Old}", None, Some("use {@link #x}")),
            ("since 1.2 in favor of {@link Old}, which is faster.", None, Some("in favor of {@link #x}.")),
            ("since 1.2, use {@link Old}.", Some("3.0"), Some("since 3.0, use {@link #x}.")),
            ("It does not work with {@link Old}.", None, None),
            ("since 1.2, see {@link Old}.", Some("3.0"), None),
            ("Do not use {@link Old} here.", None, None),
            ("No longer needed.", None, None),
        ] {
            assert_eq!(super::pointing_like(example, "#x", since).as_deref(), text, "{example}");
        }
    }
}
