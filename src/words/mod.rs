//! Identifiers and prose as sequences of words.

mod opposites;
mod units;

use std::ops::Range;

pub use opposites::{are_opposed, is_negated, reversal};
pub use units::{Unit, differ_in_unit, unit};

/// Where the words are: runs of letters or of digits, split at camel-case humps (`parseURLList` has three).
pub fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut chars = text.char_indices().peekable();
    let mut previous = ' ';
    while let Some((at, c)) = chars.next() {
        if c.is_alphanumeric() {
            let next = chars.peek().map_or(' ', |&(_, next)| next);
            // `URLs` is one word, `URLList` two.
            let plural = || next == 's' && !text[at + c.len_utf8() + 1..].starts_with(char::is_lowercase);
            let hump = c.is_uppercase() && (!previous.is_uppercase() || (next.is_lowercase() && !plural()));
            match spans.last_mut() {
                Some(span) if span.end == at && !hump && c.is_numeric() == previous.is_numeric() => {
                    span.end += c.len_utf8();
                }
                _ => spans.push(at..at + c.len_utf8()),
            }
        }
        previous = c;
    }
    spans
}

/// The words in lower case, without punctuation. Two comments match exactly when these are equal.
pub fn split(text: &str) -> Vec<String> {
    spans(text).into_iter().map(|span| text[span].to_lowercase()).collect()
}

/// A lower-case word without its plural or third-person ending.
pub fn singular(word: &str) -> String {
    let keeps_its_s = word.len() < 3 || ["ss", "us", "is", "ias", "has", "was"].iter().any(|end| word.ends_with(end));
    match word.strip_suffix('s') {
        Some(_) if keeps_its_s => word.to_owned(),
        Some(stem) if stem.len() > 3 && stem.ends_with("ie") => format!("{}y", &stem[..stem.len() - 2]),
        Some(stem) if ["sse", "xe", "she", "tche", "nche", "use"].iter().any(|end| stem.ends_with(end)) => {
            let keeps_e = stem.ends_with("use") && !stem.ends_with("tuse");
            stem[..stem.len() - usize::from(!keeps_e)].to_owned()
        }
        Some(stem) => stem.to_owned(),
        None => word.to_owned(),
    }
}

pub fn plural(word: &str) -> String {
    const UNCOUNTED: [&str; 4] = ["data", "Data", "information", "Information"];
    match word.strip_suffix('y') {
        _ if UNCOUNTED.iter().any(|noun| word.ends_with(noun)) => word.to_owned(),
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "sh", "ch"].iter().any(|end| word.ends_with(end)) => format!("{word}es"),
        _ => format!("{word}s"),
    }
}

/// [`split`], with plurals made singular: the form in which code and prose are compared.
pub fn stems(text: &str) -> Vec<String> {
    split(text).iter().map(|word| singular(word)).collect()
}

pub fn capitalize(word: &str) -> String {
    let mut chars = word.chars();
    chars.next().map_or_default(|first| first.to_uppercase().chain(chars).collect())
}

/// With a capital if `other` starts with one.
pub fn capitalize_like(word: &str, other: &str) -> String {
    if other.starts_with(char::is_uppercase) { capitalize(word) } else { word.to_owned() }
}

pub fn decapitalize(word: &str) -> String {
    let mut chars = word.chars();
    chars.next().map_or_default(|first| first.to_lowercase().chain(chars).collect())
}

/// `a` or `an`, by how the word is spoken.
pub fn article(word: &str) -> &'static str {
    let lower = word.to_lowercase();
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| lower.starts_with(prefix));
    let capitals = word.chars().all(|c| !c.is_lowercase());
    let spelled_out = (capitals && word.len() <= 3) || !lower.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    let vowel_sound = if spelled_out {
        lower.starts_with(['a', 'e', 'f', 'h', 'i', 'l', 'm', 'n', 'o', 'r', 's', 'x', '8'])
    } else if starts(&["unin", "unim", "unid", "hour", "honest", "http", "html", "xml"]) {
        true
    } else {
        lower.starts_with(['a', 'e', 'i', 'o', 'u']) && !starts(&["uni", "us", "uu", "uri", "url", "ut", "eu", "one"])
    };
    if vowel_sound { "an" } else { "a" }
}

/// A lower-case word that says nothing about what a method does.
pub fn is_filler(word: &str) -> bool {
    const FILLERS: &[&str] = &[
        "a", "an", "and", "are", "as", "at", "be", "by", "code", "for", "from", "get", "if", "in", "is", "it", "its",
        "link", "new", "of", "on", "or", "param", "return", "that", "the", "this", "to", "which", "will", "with",
    ];
    FILLERS.binary_search(&word).is_ok()
}

/// "Silently", but not "supply" or "family".
pub fn is_adverb(word: &str) -> bool {
    ["tly", "lly", "ely", "sly", "kly", "dly"].iter().any(|end| word.ends_with(end))
}

/// Whether a name can only be code, wherever it stands: `maxSize` and `MAX_SIZE`, but not `size` or `Size`.
pub fn looks_like_code(name: &str) -> bool {
    name.contains('_') || (name.contains(char::is_lowercase) && spans(name).len() > 1)
}

/// Whether a word is the other, or the other with letters left out: `ctx` and `context`.
pub fn shortens(short: &str, long: &str) -> bool {
    let mut letters = long.chars();
    short == long
        || (short.len() > 1
            && short.chars().next() == long.chars().next()
            && short.chars().all(|c| letters.any(|letter| letter == c)))
}

/// Whether one name is the other with more words or with words shortened: `key` and `numericKey`, `src` and `source`.
pub fn are_related(a: &str, b: &str) -> bool {
    let within = |few: &[String], many: &[String]| {
        few.iter().all(|word| many.iter().any(|other| shortens(word, other) || shortens(other, word)))
    };
    if are_opposed(a, b) {
        return false;
    }
    let (a, b) = (stems(a), stems(b));
    let initials = |name: &[String]| name.iter().filter_map(|word| word.chars().next()).collect::<String>();
    let abbreviated = a.concat() == initials(&b) || b.concat() == initials(&a);
    abbreviated || a.concat() == b.concat() || within(&a, &b) || within(&b, &a)
}

/// Whether a stem is surely a noun where it follows a number.
pub fn is_counted(stem: &str) -> bool {
    const COUNTED: &str = "attempt byte character connection day decimal digit element entry file hour item line \
        message minute month request retry row second task thread time week worker year";
    COUNTED.split(' ').any(|noun| noun == stem)
}

pub const NUMBER_NAMES: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// A small number as prose spells it out.
pub fn number_name(digits: &str) -> Option<&'static str> {
    NUMBER_NAMES.get(digits.parse::<usize>().ok()?).copied()
}

/// A number that takes the place of `written`: in words if that is, and if it is small.
pub fn number_like(digits: &str, written: &str) -> String {
    if written.contains(',') {
        return with_thousands(digits);
    }
    let spelled = number_name(digits).filter(|_| written.starts_with(char::is_alphabetic));
    capitalize_like(spelled.unwrap_or(digits), written)
}

/// "16,384"
pub fn with_thousands(number: &str) -> String {
    let (start, end) = (usize::from(number.starts_with('-')), number.find('.').unwrap_or(number.len()));
    let mut text = number.to_owned();
    if number[start..end].bytes().all(|byte| byte.is_ascii_digit()) {
        (start + 1..end).rev().skip(2).step_by(3).for_each(|at| text.insert(at, ','));
    }
    text
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {}", if count == 1 { noun.to_owned() } else { plural(noun) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_at_humps_digits_and_punctuation() {
        assert_eq!(split("parseURLList, MAX_SIZE2 {@link URLs}").join(" "), "parse url list max size 2 link urls");
    }

    #[test]
    fn inflects() {
        for word in ["entry", "class", "index", "key", "cache", "match", "cause", "status", "id"] {
            assert_eq!(singular(&plural(word)), word);
        }
        let articles = ["Appendable", "user", "URL", "SQL", "hour", "unused", "JSON", "list", "ssl"].map(article);
        assert_eq!(articles, ["an", "a", "a", "an", "an", "an", "a", "a", "an"]);
    }

    #[test]
    fn tells_related_names_from_others() {
        for (a, b) in [("key", "numericKey"), ("src", "source"), ("sb", "stringBuilder"), ("filename", "fileName")] {
            assert!(are_related(a, b), "{a} {b}");
        }
        for (a, b) in [("port", "timeout"), ("minSize", "maxSize"), ("cache", "noCache"), ("waitMillis", "waitSecs")] {
            assert!(!are_related(a, b), "{a} {b}");
        }
    }
}
