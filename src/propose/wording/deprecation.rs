//! A `@deprecated` tag that points to a successor, in the words of the project's other such tags.

use itertools::Itertools;

use super::commonest;
use crate::java::{JavaFile, Member};

/// How many of a file's tags show its way of wording one.
const EXAMPLES: usize = 16;
const POINTERS: &[&str] =
    &["please use", "use", "prefer", "in favor of", "in favour of", "replaced by", "replaced with", "superseded by"];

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
    commonest(&texts.iter().map(String::as_str).collect_vec()).map(|(text, _)| text.to_owned())
}

/// Takes the words around the example's first link. Its reason holds only for its own member, and so does its version.
fn pointing_like(example: &str, target: &str, since: Option<&str>) -> Option<String> {
    let (before, link) = example.split_once(" {@link ")?;
    let start = POINTERS.iter().find_map(|pointer| before.to_ascii_lowercase().strip_suffix(pointer).map(str::len))?;
    let (reason, pointer) = before.split_at(start);
    // In "unsafe to use", the verb belongs to the reason.
    if reason.trim_end().ends_with(char::is_alphabetic) && !pointer.contains(" fav") {
        return None;
    }
    let date = || {
        let (word, rest) = reason.split_once(' ').filter(|(word, _)| word.eq_ignore_ascii_case("since"))?;
        let version = rest.trim_end_matches(|c: char| !c.is_alphanumeric());
        (!version.contains(' ')).then_some(format!("{word} {}{}", since?, &rest[version.len()..]))
    };
    let after = link.split_once('}')?.1;
    let ending = if after.starts_with(" instead") { " instead" } else { "" };
    let stop = if example.ends_with('.') { "." } else { "" };
    Some(format!("{}{pointer} {{@link {target}}}{ending}{stop}", date().unwrap_or_default()))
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
            ("Unsafe for concurrent use. Use {@link Old}", None, Some("Use {@link #x}")),
            ("only for use by {@link Old}", None, None),
            ("No longer needed.", None, None),
        ] {
            assert_eq!(super::pointing_like(example, "#x", since).as_deref(), text, "{example}");
        }
    }
}
