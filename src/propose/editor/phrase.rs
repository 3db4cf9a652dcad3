//! Writes new words into prose so that they fit: as an identifier or as words, with case, number and article.

use std::ops::Range;

use itertools::Itertools;

use crate::java::simple_name;
use crate::javadoc::{Part, Prose, markup};
use crate::text::Splice;
use crate::words;

const OPENERS: &[&str] = &["{@link ", "{@linkplain ", "{@code ", "{@literal ", "<code>", "<tt>", "`", "["];

fn is_acronym(word: &str) -> bool {
    word.len() > 1 && !word.contains(char::is_lowercase)
}

/// An identifier written out: `maxURLCount` is "max URL count".
pub fn spelled_out(name: &str) -> String {
    let keeps_acronyms = name.contains(char::is_lowercase) || !name.contains('_');
    let spell = |word: &str| if keeps_acronyms && is_acronym(word) { word.to_owned() } else { word.to_lowercase() };
    words::spans(name).into_iter().map(|span| spell(&name[span])).join(" ")
}

/// `name` as a piece of the identifier `like`.
fn joined_like(name: &str, like: &str, is_capital: bool) -> String {
    let pieces = || words::spans(name).into_iter().map(|span| &name[span]);
    if is_acronym(like) && like.contains('_') {
        return pieces().map(str::to_uppercase).join("_");
    }
    let piece =
        |piece: &str| words::capitalize(&if name.contains('_') { piece.to_lowercase() } else { piece.to_owned() });
    let camel: String = pieces().map(piece).collect();
    if is_capital || is_acronym(&camel) { camel } else { words::decapitalize(&camel) }
}

/// Puts `new` where the words `run` stand for `old`. Both are identifiers, pieces of them, or literals.
pub fn replace(prose: &Prose, run: &Range<usize>, old: &str, new: &str) -> Vec<Splice> {
    let (text, mut bytes) = (prose.text(), prose.bytes(run));
    // A word takes the place of a number's sign too.
    let loses_sign =
        old.starts_with(char::is_numeric) && new.starts_with(char::is_alphabetic) && prose.stands_alone(run);
    bytes.start -= usize::from((old.starts_with('-') || loses_sign) && text[..bytes.start].ends_with('-'));
    let (written, identifier) = (&text[bytes.clone()], prose.identifier(run.start));
    let is_capital = written.starts_with(char::is_uppercase);
    let starts_sentence = run.start == 0 || text[..bytes.start].ends_with(". ");
    let is_exact = written == old && identifier == bytes;
    let is_code = prose.is_in_code(run.start) || words::looks_like_code(&text[identifier.clone()]);
    let is_literal = !new.starts_with(char::is_alphabetic) || new.contains([' ', '.', '-', '<', '[']);

    let mut replacement = if is_literal || (is_exact && (is_code || (is_capital && !starts_sentence))) {
        new.to_owned()
    } else if is_acronym(written) && written == old.replace('_', "-") && old.contains('_') {
        new.replace('_', "-")
    } else if is_code && bytes.end <= prose.qualified_name(run.start).end {
        joined_like(new, &text[identifier.clone()], is_capital)
    } else if is_capital && (!is_acronym(written) || starts_sentence) {
        words::capitalize(&spelled_out(new))
    } else if is_acronym(old) && !is_acronym(written) {
        spelled_out(new).to_lowercase()
    } else {
        spelled_out(new)
    };
    // "Removes" stands for `remove`, and "entries" for `entry`.
    let last = |phrase: &str| words::split(phrase).pop().unwrap_or_default();
    let is_plural = |phrase: &str| words::singular(&last(phrase)) != last(phrase);
    if is_plural(written) && !is_plural(old) && !is_plural(new) && !is_literal {
        replacement = words::plural(&replacement);
    } else if !is_plural(written) && is_plural(old) && is_plural(new) && !is_literal && !is_code {
        // "The partition count" stands for `partitions`.
        replacement = words::singular(&replacement);
    }
    let counted = (old == "1") != (new == "1") && is_literal && text[bytes.end..].starts_with(' ');
    let noun = (counted && run.end < prose.spans.len()).then(|| prose.word(run.end)).and_then(|noun| {
        let one = words::singular(noun);
        let fitted = words::is_counted(&one).then(|| if new == "1" { one.clone() } else { words::plural(&one) });
        Some(Splice::new(prose.spans[run.end].clone(), fitted.filter(|fitted| fitted != noun)?))
    });
    [Splice::new(bytes, replacement)].into_iter().chain(noun).collect()
}

/// Puts one identifier for another, and turns an "a" or "an" before it to fit.
pub fn renamed(text: &str, name: Range<usize>, new: &str) -> Vec<Splice> {
    let article = |name: &str| {
        let name = simple_name(name);
        words::article(words::spans(name).first().map_or(name, |first| &name[first.clone()]))
    };
    let before = &text[..name.start];
    let before = OPENERS.iter().find_map(|open| before.strip_suffix(open)).unwrap_or(before);
    let end = before.trim_suffix(' ').len();
    let start = before[..end].rfind([' ', '>', '(']).map_or(0, |at| at + 1);
    let (written, fitting) = (&text[start..end], article(new));
    let is_unfit = written.eq_ignore_ascii_case(article(&text[name.clone()])) && !written.eq_ignore_ascii_case(fitting);
    let is_labelled = text[..name.start].ends_with(' ')
        && text[end..name.start].contains("{@link")
        && text[name.end..].starts_with(' ')
        && !text[name.end..].starts_with(" }");
    let is_unfit = is_unfit && (!is_labelled || text[name.end + 1..].starts_with(&text[name.clone()]));
    let refit = is_unfit.then(|| Splice::new(start..end, words::capitalize_like(fitting, written)));
    [Splice::new(name, new)].into_iter().chain(refit).collect()
}

/// Puts `new` before or after one word.
pub fn insert(prose: &Prose, word: usize, new: &str, is_before: bool) -> Vec<Splice> {
    let (text, span, identifier) = (prose.text(), prose.spans[word].clone(), prose.identifier(word));
    let (written, whole) = (prose.word(word), &text[identifier.clone()]);
    let is_capital = written.starts_with(char::is_uppercase);
    let replacement = if prose.is_in_code(word) || words::looks_like_code(whole) || (is_capital && word > 0) {
        let pieces = if is_before { format!("{new} {written}") } else { format!("{written} {new}") };
        joined_like(&pieces, whole, is_capital)
    } else if is_before && is_capital {
        format!("{} {}", words::capitalize(&spelled_out(new)), words::decapitalize(written))
    } else if is_before {
        format!("{} {written}", spelled_out(new))
    } else {
        format!("{written} {}", spelled_out(new))
    };
    vec![Splice::new(span, replacement)]
}

/// Takes words out, with a code span or link that holds nothing else.
pub fn delete(prose: &Prose, run: &Range<usize>) -> Vec<Splice> {
    let (text, mut bytes) = (prose.text(), with_markup(prose.text(), prose.bytes(run)));
    let hands_on_case = run.end < prose.spans.len() && text[bytes.end..prose.spans[run.end].start].trim().is_empty();
    let mut next = String::new();
    if hands_on_case {
        let in_identifier = prose.spans[run.end].start == bytes.end;
        let starts_identifier = prose.identifier(run.start).start == prose.spans[run.start].start;
        next = match (prose.word(run.start).starts_with(char::is_uppercase), prose.word(run.end)) {
            (true, word) if run.start == 0 => words::capitalize(word),
            (false, word) if in_identifier && starts_identifier && !is_acronym(word) => words::decapitalize(word),
            (_, word) => text[bytes.end..prose.spans[run.end].start]
                .chars()
                .filter(|_| !starts_identifier)
                .chain(word.chars())
                .collect(),
        };
        bytes.end = prose.spans[run.end].end;
    }
    vec![Splice::new(bytes, next)]
}

/// Widens a range to the markup that opens or closes within it, or encloses just it.
pub fn with_markup(text: &str, bytes: Range<usize>) -> Range<usize> {
    let start = OPENERS.iter().find_map(|open| text[..bytes.start].strip_suffix(open)).map_or(bytes.start, str::len);
    let closers = ["}", "</code>", "</tt>", "`", "]"];
    let end =
        closers.iter().find(|close| text[bytes.end..].starts_with(**close)).map_or(bytes.end, |c| bytes.end + c.len());
    let options = [start..end, start..bytes.end, bytes.start..end];
    options.into_iter().find(|range| markup::is_balanced_like(&text[range.clone()], "")).unwrap_or(bytes)
}

/// Mends the spaces, punctuation, articles and links that an edit leaves wrong.
pub fn tidy(text: &str, original: &str) -> String {
    let mut text = text.split_whitespace().join(" ");
    for (stray, clean) in [
        (" ,", ","),
        (" ;", ";"),
        (" .", "."),
        (",.", "."),
        (";.", "."),
        (",,", ","),
        (",)", ")"),
        ("(, ", "("),
        (" ()", ""),
        ("( ", "("),
        (" )", ")"),
        (" every 1 ", " every "),
        (" every one ", " every "),
        (" the, ", " the "),
        (" given, ", " given "),
        (" specified, ", " specified "),
    ] {
        if !original.contains(stray) && text.contains(stray) {
            text = text.replace(stray, clean);
        }
    }
    // The comma opened an aside that is gone.
    for conjunction in [" and, ", " or, ", " but, "] {
        let next = text.split_once(conjunction).and_then(|(_, rest)| rest.split(' ').next());
        if next
            .is_some_and(|next| original.contains(conjunction) && !original.contains(&format!("{conjunction}{next}")))
        {
            text = text.replacen(conjunction, &conjunction.replace(',', ""), 1);
        }
    }
    if !original.ends_with([',', ';']) {
        text.truncate(text.trim_end_matches([',', ';', ' ']).len());
    }
    if text.ends_with("..") && !text.ends_with("...") && !original.ends_with("..") {
        text.pop();
    }
    for primitive in ["boolean", "byte", "char", "double", "float", "int", "long", "short", "void"] {
        if text.contains("{@link") && !original.contains(primitive) {
            text = text.replace(&format!("{{@link {primitive}}}"), &format!("{{@code {primitive}}}"));
        }
    }
    with_fitting_articles(&with_fitting_direction(text, original), original)
}

/// "The entries that is due" was about one entry, and the reverse.
pub fn with_fitting_number(text: String, original: &str) -> String {
    const VERBS: [[&str; 2]; 4] = [["is", "are"], ["has", "have"], ["was", "were"], ["does", "do"]];
    let fitted = |pronoun: &str| {
        let [(before, rest), (old_before, old_rest)] = [text.split_once(pronoun)?, original.split_once(pronoun)?];
        let [noun, old_noun] = [before, old_before].map(|text| text.rsplit(' ').next().unwrap_or_default());
        let verb = rest.split(' ').next().filter(|verb| old_rest.starts_with(verb))?;
        let &[one, many] = VERBS.iter().find(|forms| forms.contains(&verb))?;
        let (is_turned, fitting) =
            if verb == one { (noun == words::plural(old_noun), many) } else { (old_noun == words::plural(noun), one) };
        (is_turned && noun != old_noun).then(|| [before, pronoun, fitting, &rest[verb.len()..]].concat())
    };
    [" that ", " which ", " who "].into_iter().find_map(fitted).unwrap_or(text)
}

/// "Removes it to the list" was about adding, and the reverse.
fn with_fitting_direction(text: String, original: &str) -> String {
    const DIRECTIONS: [(&str, &[&str]); 2] = [
        (" to ", &["add", "append", "attach", "write", "written"]),
        (" from ", &["remove", "delete", "detach", "read"]),
    ];
    let verb_in = |text: &str, verbs: &[&str]| {
        let ends = words::spans(text)
            .into_iter()
            .filter(|span| verbs.contains(&&*words::singular(&text[span.clone()].to_lowercase())));
        ends.map(|span| span.end).next()
    };
    let turned = |[(was, old_verbs), (is, new_verbs)]: [(&str, &[&str]); 2]| {
        original[verb_in(original, old_verbs)?..].contains(was).then_some(())?;
        let after = verb_in(&text, new_verbs)
            .filter(|_| verb_in(&text, old_verbs).or(verb_in(original, new_verbs)).is_none())?;
        let at = after + text[after..].find(was).filter(|_| !text[after..].contains(is))?;
        let has_object =
            ["the ", "this ", "a ", "an ", "{@"].iter().any(|start| text[at + was.len()..].starts_with(start));
        has_object.then(|| [&text[..at], is, &text[at + was.len()..]].concat())
    };
    let [to, from] = DIRECTIONS;
    let has_either = DIRECTIONS.iter().any(|(word, _)| text.contains(word));
    has_either.then(|| turned([to, from]).or_else(|| turned([from, to]))).flatten().unwrap_or(text)
}

/// Turns "a" into "an", or back, before each word that does not follow it in the `original`.
pub fn with_fitting_articles(text: &str, original: &str) -> String {
    if !text.split(' ').any(|word| word.eq_ignore_ascii_case("a") || word.eq_ignore_ascii_case("an")) {
        return text.to_owned();
    }
    let part = Part::alone(text);
    let fitted = |(article, next): (Range<usize>, Range<usize>)| {
        let (written, word) = (&text[article.clone()], &text[next.clone()]);
        let between = &text[article.end..next.start];
        let starts_sentence = article.start == part.description_start() || text[..article.start].ends_with(". ");
        let is_article = ["a", "an", "An"].contains(&written) || (written == "A" && starts_sentence);
        let stands_alone = text[..article.start].chars().next_back().is_none_or(|c| c == ' ')
            && between.strip_prefix(' ').is_some_and(|rest| rest.is_empty() || OPENERS.contains(&rest));
        // A variable may be called `a`.
        let is_noun_phrase = !words::is_filler(word) || word == "new";
        let is_new = !original.contains(&text[article.start..next.end]);
        let fitting = words::article(word);
        let fitting = if written.starts_with('A') { words::capitalize(fitting) } else { fitting.to_owned() };
        (is_article && stands_alone && is_noun_phrase && is_new).then(|| Splice::new(article, fitting))
    };
    let spans = markup::word_spans(text).into_iter().filter(|span| span.start >= part.description_start());
    crate::text::splice(text, &spans.tuple_windows().filter_map(fitted).collect_vec())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_verb_agrees_with_a_noun_that_changed_its_number() {
        for (original, edited, fitted) in [
            ("the pots which have cracked", "the pot which have cracked", "the pot which has cracked"),
            ("a row of pots that is full", "a row of jars that is full", "a row of jars that is full"),
        ] {
            assert_eq!(super::with_fitting_number(edited.to_owned(), original), fitted);
        }
    }

    #[test]
    fn an_edit_leaves_no_wrong_article_and_no_link_to_a_primitive() {
        for (original, edited, tidied) in [
            ("an unmodifiable {@link Set}", "an {@link Set}", "a {@link Set}"),
            ("Adds it to the list.", "Removes it to the list.", "Removes it from the list."),
            ("the bytes read from this file", "the bytes written from this file", "the bytes written to this file"),
            ("Adds a task to run.", "Removes a task to run.", "Removes a task to run."),
            ("Gets an entry.", "Gets a entry.", "Gets an entry."),
            ("@param a one of a or b", "@param a other of a and b", "@param a other of a and b"),
            ("@return it. A copy is made.", "@return it. A array is made.", "@return it. An array is made."),
            ("Writes and, if asked, flushes.", "Writes and, flushes.", "Writes and flushes."),
            ("Writes and, if asked, flushes.", "Saves and, if asked, flushes.", "Saves and, if asked, flushes."),
            ("With the given size, name and age.", "With the given, name and age.", "With the given name and age."),
            ("Calls it. May be null.", "Calls it..", "Calls it."),
            ("Takes a List.", "Takes a String...", "Takes a String..."),
            ("the {@link Pointer}", "the {@link long}", "the {@code long}"),
        ] {
            assert_eq!(super::tidy(edited, original), tidied);
        }
    }
}
