//! Promises about `null` and exceptions that the body no longer keeps.

use super::{Clue, speaks_of_result};
use crate::diff::Hunk;
use crate::java::{CodeChange, CodeToken, Role, Shape, erase};
use crate::javadoc::Prose;
use crate::propose::editor;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words;

pub fn clues(change: &CodeChange, prose: &Prose) -> Vec<Clue> {
    [null_result, empty_result, null_argument, exception].iter().filter_map(|clue| clue(change, prose)).collect()
}

fn null_argument(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let says_null_once = prose.stems.iter().filter(|stem| *stem == "null").count() == 1;
    let name = prose.part.argument().filter(|_| says_null_once && prose.part.tag() == Some("param"))?;
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| !prose.find(&words::stems(phrase)).is_empty());
    let is_qualified = says(&["unless", "except", "element", "entry", "item", "each", "which", "whose"]);
    let forbids = says(&["not be null", "never be null", "never null", "cannot be null"]) && !says(&["if", "when"]);
    let permits =
        says(&["may be null", "can be null", "or null"]) && !says(&["not", "cannot", "can't", "never", "no", "non"]);
    let (old, new) = change.parameter_change(name).filter(|_| !is_qualified && forbids != permits)?;
    let (took, takes) = (change.old.takes_null(&old.name), change.new.takes_null(&new?.name));
    let message = match forbids {
        true => format!("the text rules out `null`, but `{name}` is now declared to take it"),
        false => format!("the text allows `null`, but the method now rules it out for `{name}`"),
    };
    // Words after "null" say what it meant, and no swap mends those.
    let (phrases, reverse) = if forbids {
        (["must not be null", "cannot be null"], "may be")
    } else {
        (["may be null", "can be null"], "must not be")
    };
    let run =
        phrases.iter().flat_map(|phrase| prose.find(&words::stems(phrase))).find(|run| run.end == prose.stems.len());
    let repair = run.map(|run| {
        let is_capital = prose.word(run.start).starts_with(char::is_uppercase);
        Splice::new(
            prose.bytes(&(run.start..run.end - 1)),
            if is_capital { words::capitalize(reverse) } else { reverse.to_owned() },
        )
    });
    (takes == Some(forbids) && took != takes)
        .then(|| Clue::new(Rule::StaleNull, "null-argument", message).strong_if(true).repaired(prose, repair))
}

fn null_result(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let null = prose.stems.iter().position(|stem| stem == "null").filter(|_| speaks_of_result(prose))?;
    let before = prose.stems[..null].iter().rev().find(|word| !["be", "return", "a"].contains(&word.as_str()));
    let is_qualified =
        prose.stems.get(null + 1).is_some_and(|next| ["unless", "within", "if", "when", "except"].contains(&&**next));
    let denies = before.is_some_and(|word| ["never", "not", "non"].contains(&&**word));
    // "if the key is null" is about an argument.
    let is_condition = null > 0 && prose.stems[null - 1] == "is";
    let is_sole = prose.stems.iter().filter(|stem| *stem == "null").count() == 1;
    let follows_return = prose.part.tag().is_some()
        || prose.stems[..null].iter().any(|stem| stem.starts_with("return") || stem == "get");
    let is_alternative = is_sole && null > 0 && ["or", "return", "otherwise"].contains(&&*prose.stems[null - 1]);
    let emptied = empty_value(change).filter(|_| is_alternative).map(|value| {
        Splice::new(editor::with_markup(prose.text(), prose.spans[null].clone()), format!("an empty {value}"))
    });
    // Where the body shows that the text is right, the annotation is what is wrong.
    let is_plain_contradiction =
        before.is_some_and(|word| word == "never") && !change.new.has_sequence(&["return", "new"]);
    let clue = |kind, message: &str| Clue::new(Rule::StaleNull, kind, message.to_owned());
    let now_optional = change
        .result_change()
        .is_some_and(|(old, new)| Shape::of(old) != Shape::of(new) && Shape::of(new) == Shape::Optional);
    let falls_back =
        ["==", "!="].iter().any(|test| change.new.has_sequence(&[test, "null", "?"]) && !change.old.has("null"));
    let is_filled_in =
        falls_back && change.inserted().any(|token| token.text == "\"\"" || token.text.starts_with("empty"));
    match (denies, change.old.returns_null(), change.new.returns_null()) {
        (false, ..) if now_optional => Some(
            clue("null-optional", "the text promises `null`, but the method now returns an `Optional`")
                .strong_if(!is_condition)
                .repaired(prose, emptied),
        ),
        (false, false, false) if is_filled_in && !is_condition => Some(
            clue("null-gone", "the text promises `null`, but the method now returns an empty value in its place")
                .strong_if(true)
                .repaired(prose, emptied),
        ),
        // An annotation may only have moved to a bound, or to another checker's.
        (false, true, false) if change.old.gives_null() => {
            // Where the statement itself was rewritten, the `null` did not just move into a helper.
            let replaced = |hunk: &Hunk| {
                let new = &change.new.tokens[hunk.new.clone()];
                change.old.tokens[hunk.old.clone()].iter().any(|token| token.text == "null")
                    && new.iter().any(|token| {
                        ["throw", "\"\"", "of", "orElseThrow"].contains(&token.text) || token.text.starts_with("empty")
                    })
            };
            let clue = clue("null-gone", "the text promises `null`, but the method no longer returns it");
            Some(clue.strong_if(!is_condition && change.hunks.iter().any(replaced)).repaired(prose, emptied))
        }
        (true, false, true)
            if !is_qualified && is_sole && follows_return && (change.new.gives_null() || is_plain_contradiction) =>
        {
            Some(clue("null-new", "the text rules out `null`, but the method can now return it").strong_if(true))
        }
        _ => None,
    }
}

/// What the method returns an empty one of, where it had `null`.
fn empty_value(change: &CodeChange) -> Option<String> {
    let ty = change.pair.new.returns()?;
    let is_empty =
        |token: &CodeToken| ["\"\"", "of", "0"].contains(&token.text) || token.text.to_lowercase().starts_with("empty");
    let is_filled_in = change.inserted().any(is_empty) && change.inserted().all(|token| token.text != "throw");
    match Shape::of(ty) {
        Shape::Optional => Some(format!("{{@link {}}}", erase(ty))),
        Shape::Array if is_filled_in => Some("array".to_owned()),
        Shape::Many | Shape::Map | Shape::Text if is_filled_in => words::split(&erase(ty)).pop(),
        _ => None,
    }
}

/// "or an empty list if there are none", where that very statement now returns `null`.
fn empty_result(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let says_so = speaks_of_result(prose) && !prose.has("null") && !prose.find(&words::stems("an empty")).is_empty();
    let is_nulled = |hunk: &Hunk| {
        let (old, new) = (&change.old.tokens[hunk.old.clone()], &change.new.tokens[hunk.new.clone()]);
        matches!(new, [token] if token.text == "null" && token.role == Role::Returned)
            && old.iter().any(|token| token.text == "of" || token.text.to_lowercase().starts_with("empty"))
    };
    let message = "the text promises an empty value, but the method now returns `null` in its place";
    (says_so && change.hunks.iter().any(is_nulled) && change.new.gives_null())
        .then(|| Clue::new(Rule::StaleNull, "null-new", message.to_owned()).strong_if(true))
}

fn exception(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let name = prose.part.argument().filter(|_| prose.part.tag() == Some("throws")).map(erase)?;
    let is_gone = change.old.thrown().contains(&name.as_str())
        && !change.new.has(&name)
        && change.new.thrown().len() < change.old.thrown().len();
    let is_call = |pair: &&[CodeToken]| {
        // In `throw invalid(n)`, a factory makes the exception.
        let is_factory = pair[0].role == Role::Exception && pair[0].text.starts_with(char::is_lowercase);
        pair[1].text == "("
            && (matches!(pair[0].role, Role::Body | Role::Returned)
                || is_factory
                || ["this", "super"].contains(&pair[0].text))
    };
    let calls: Vec<_> = change.new.tokens.windows(2).filter(is_call).map(|pair| pair[0].text).collect();
    // The JVM throws these without a statement or a call.
    let is_implicit = ["NullPointer", "OutOfBounds", "Arithmetic", "ClassCast", "NegativeArray"]
        .iter()
        .any(|kind| name.contains(kind));
    let clue = Clue::new(Rule::StaleBehaviour, "throw-gone", format!("the method no longer throws `{name}` itself"));
    let returns_instead = |hunk: &Hunk| {
        change.old.tokens[hunk.old.clone()].iter().any(|token| token.text == name)
            && matches!(change.new.tokens[hunk.new.clone()], [keyword, _] if keyword.text == "return")
    };
    let is_last_source =
        (calls.is_empty() && !change.pair.new.body.is_empty()) || change.hunks.iter().any(returns_instead);
    // A call that is new may be the helper that throws it now.
    (is_gone && calls.iter().all(|call| change.old.has(call))).then(|| clue.strong_if(is_last_source && !is_implicit))
}
