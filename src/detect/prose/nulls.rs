//! Promises about `null` that the body no longer keeps.

use std::ops::Range;

use itertools::Itertools;

use super::{Clue, speaks_of_result};
use crate::diff::Hunk;
use crate::java::{CodeChange, CodeToken, Role, Shape, Side, Visibility, erase};
use crate::javadoc::Prose;
use crate::propose::editor;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words;

pub fn clues(change: &CodeChange, prose: &Prose) -> Vec<Clue> {
    let result = empty_result(change, prose).or_else(|| untold_result(change, prose));
    itertools::chain!(null_result(change, prose), result, null_argument(change, prose)).collect()
}

fn says_null_once(prose: &Prose) -> bool {
    prose.stems.iter().filter(|stem| *stem == "null").count() == 1
}

fn null_argument(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let name = prose.part.argument().filter(|_| prose.part.tag() == Some("param") && says_null_once(prose))?;
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| prose.says(phrase));
    let is_aside = prose.text().contains("(may be") || prose.text().contains("(can be");
    let is_qualified =
        says(&["unless", "except", "element", "entry", "item", "each", "whose"]) || (prose.has("which") && !is_aside);
    let forbids = says(&["not be null", "never be null", "never null", "cannot be null"]) && !says(&["if", "when"]);
    let starts_a_clause = |run: &Range<usize>| {
        let gap =
            run.start.checked_sub(1).map(|before| &prose.text()[prose.spans[before].end..prose.spans[run.start].start]);
        gap.is_none_or(|gap| gap.contains([',', ';', '.', '(']))
    };
    let mut meanings =
        ["if null", "null to", "null for", "null means"].iter().flat_map(|phrase| prose.places_of(phrase));
    let gives_it_a_meaning =
        meanings.any(|run| starts_a_clause(&run)) && !says(&["throw", "thrown", "exception", "NPE", "fail"]);
    let permits = (says(&["may be null", "can be null", "or null"]) || gives_it_a_meaning)
        && !says(&["not", "cannot", "can't", "never", "no", "non"]);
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
    let run = phrases.iter().flat_map(|phrase| prose.places_of(phrase)).find(|run| run.end == prose.stems.len());
    let repair = run.map(|run| {
        Splice::new(prose.bytes(&(run.start..run.end - 1)), words::capitalize_like(reverse, prose.word(run.start)))
    });
    (takes == Some(forbids) && took != takes)
        .then(|| Clue::new(Rule::StaleNull, "null-argument", message).strong_if(true).repaired(prose, repair))
}

/// How a part first speaks of `null` as a result.
struct Promise {
    /// The index of the word.
    at: usize,
    /// "never null"
    is_denial: bool,
    /// "or null", "null if", and not "if the key is null".
    is_outcome: bool,
    is_sole: bool,
}

impl Promise {
    fn of(prose: &Prose) -> Option<Self> {
        // `NULL_TYPE` is a value like any other.
        let is_null = |&at: &usize| prose.stems[at] == "null" && !prose.text()[prose.identifier(at)].contains('_');
        let at = (0..prose.stems.len()).find(is_null).filter(|_| speaks_of_result(prose))?;
        // "Unlike `Map.get`, which returns null" is about another method.
        (!prose.stems[..at].iter().any(|stem| stem == "unlike")).then_some(())?;
        let before = prose.stems[..at].iter().rev().find(|word| !["be", "return", "a"].contains(&word.as_str()));
        let is_of_something_else = (at > 0 && ["is", "are", "t"].contains(&&*prose.stems[at - 1]))
            || prose.stems[at.saturating_sub(5)..at].iter().any(|stem| stem == "whose")
            || prose
                .stems
                .get(at + 1)
                .is_some_and(|next| prose.word(at + 1) != next && prose.word(at + 1).ends_with('s'));
        Some(Self {
            at,
            is_denial: before.is_some_and(|word| ["never", "not", "non"].contains(&&**word)),
            is_outcome: !is_of_something_else,
            is_sole: says_null_once(prose),
        })
    }
}

fn null_result(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let promise = Promise::of(prose)?;
    if promise.is_denial { null_new(change, prose, &promise) } else { null_gone(change, prose, &promise) }
}

fn null_new(change: &CodeChange, prose: &Prose, &Promise { at, is_sole, .. }: &Promise) -> Option<Clue> {
    let is_qualified =
        prose.stems.get(at + 1).is_some_and(|next| ["unless", "within", "if", "when", "except"].contains(&&**next));
    let follows_return =
        prose.part.tag().is_some() || prose.stems[..at].iter().any(|stem| stem.starts_with("return") || stem == "get");
    // Where the body shows that the text is right, an annotation is what is wrong.
    let is_shown = change.new.gives_null() || (prose.has("never") && !change.new.has_sequence(&["return", "new"]));
    let message = "the text rules out `null`, but the method can now return it";
    (is_sole && !is_qualified && follows_return && is_shown && !change.old.returns_null() && change.new.returns_null())
        .then(|| Clue::new(Rule::StaleNull, "null-new", message.to_owned()).strong_if(true))
}

fn null_gone(change: &CodeChange, prose: &Prose, promise: &Promise) -> Option<Clue> {
    let is_optional = |ty| Shape::of(ty) == Shape::Optional;
    let now_optional = change.result_change().is_some_and(|(old, new)| !is_optional(old) && is_optional(new));
    let empty = empty_value(change);
    let falls_back =
        ["==", "!="].iter().any(|test| change.new.has_sequence(&[test, "null", "?"]) && !change.old.has("null"));
    // Where the statement itself was rewritten, the `null` did not just move into a helper.
    let is_replaced = |hunk: &Hunk| {
        let is_stand_in =
            |token: &CodeToken| ["throw", "\"\"", "of", "orElseThrow"].contains(&token.text) || is_empty(token);
        change.old.tokens[hunk.old.clone()].iter().any(|token| token.text == "null")
            && change.new.tokens[hunk.new.clone()].iter().any(is_stand_in)
    };
    let (kind, now, is_shown) = match (change.old.returns_null(), change.new.returns_null()) {
        _ if now_optional => ("null-optional", "now returns an `Optional`", true),
        (_, false) if change.result_change().is_some_and(|(old, new)| !is_reactive(old) && is_reactive(new)) => {
            ("null-optional", "now returns a publisher, which completes empty", true)
        }
        (false, false) if falls_back && empty.is_some() => {
            ("null-gone", "now returns an empty value in its place", true)
        }
        (_, false) if rules_out_null(&change.new) && !rules_out_null(&change.old) => {
            ("null-gone", "now throws or gives a default in its place", true)
        }
        (true, false) if change.new.promises_a_result() && prose.follows(promise.at, &["or"]) => {
            ("null-gone", "is now declared never to return it", true)
        }
        _ if change.result_change().is_some_and(is_unboxed) => {
            let is_a_result =
                promise.is_sole && prose.follows(promise.at, &["or"]) && !is_in_a_condition(prose, promise.at);
            ("null-gone", "now returns a primitive", is_a_result && !change.new.has("null"))
        }
        // An annotation may only have moved to a bound, or to another checker's.
        (true, false) if change.old.gives_null() => (
            "null-gone",
            "no longer returns it",
            (change.old.is_nullable() && !returns_a_call(&change.new)) || change.hunks.iter().any(is_replaced),
        ),
        _ => return None,
    };
    let null = prose.spans[promise.at].clone();
    let is_alternative = promise.is_sole
        && (prose.follows(promise.at, &["or", "return", "returning", "otherwise"])
            || prose.stems[promise.at + 1..] == ["otherwise"])
        && !prose.has("empty")
        && !prose.text()[null.end..].starts_with('-');
    let repair = empty
        .filter(|_| is_alternative)
        .map(|value| Splice::new(editor::with_markup(prose.text(), null), format!("an empty {value}")));
    let repair = repair.or_else(|| {
        without_alternative(prose, promise.at..promise.at + 1).filter(|_| is_alternative && throws_instead(change))
    });
    let clue = Clue::new(Rule::StaleNull, kind, format!("the text promises `null`, but the method {now}"));
    Some(clue.strong_if(is_shown && promise.is_outcome).repaired(prose, repair))
}

pub(super) fn throws_instead(change: &CodeChange) -> bool {
    change.inserted().any(|token| ["throw", "orElseThrow"].contains(&token.text))
}

/// Cuts ", or null if there is none" from the end of the text. `value` is the words between "or" and "if".
pub(super) fn without_alternative(prose: &Prose, value: Range<usize>) -> Option<Splice> {
    let null = value.start;
    let (text, or) = (prose.text(), prose.spans[null.checked_sub(1)?].start);
    let clause = or..text.trim_end_matches('.').len();
    let said = text[clause.clone()].replacen("empty()", "", 1);
    let is_last = !said.contains([',', ';', '(', ')', '<']) && !said.contains(". ");
    let has_its_condition = prose.stems.get(value.end).is_some_and(|next| ["if", "when"].contains(&&**next));
    (null > 1 && prose.stems[null - 1] == "or" && is_last && has_its_condition && !is_in_a_condition(prose, null))
        .then(|| Splice::new(text[..or].trim_end_matches([' ', ',']).len()..clause.end, ""))
}

pub(super) fn is_in_a_condition(prose: &Prose, word: usize) -> bool {
    prose.stems[..word].iter().any(|stem| ["if", "when", "either"].contains(&&**stem))
}

/// "if there is none", where the text ends with "or null" and that.
pub fn null_condition<'a>(prose: &Prose<'a>) -> Option<&'a str> {
    let null = Promise::of(prose).filter(|promise| promise.is_sole)?.at;
    without_alternative(prose, null..null + 1).map(|_| &prose.text()[prose.spans[null + 1].start..])
}

/// Whether the one `return` statement gives a value that was just checked, or that has a default.
fn rules_out_null(side: &Side) -> bool {
    let Ok(at) = side.tokens.iter().positions(|token| token.text == "return").exactly_one() else { return false };
    let statement = side.tokens[at + 1..].iter().map(|token| token.text).take_while(|&text| text != ";").collect_vec();
    let mut depth = 0;
    let outside_arguments = statement.iter().copied().filter(|&text| {
        depth += i32::from(text == "(") - i32::from(text == ")");
        depth == 0 && text != ")"
    });
    match outside_arguments.collect_vec()[..] {
        [.., "orElseThrow"] | ["requireNonNull"] | ["Objects", ".", "requireNonNull"] => !statement.contains(&"?"),
        [.., "getOrDefault"] => !statement.contains(&"?") && side.tokens[at + statement.len() - 1].value().is_some(),
        [name] if statement.len() == 1 => {
            let guard = |brace: &[&str]| {
                side.find_sequence(&[&["if", "(", name, "==", "null", ")"], brace, &["throw"]].concat())
            };
            let is_assigned =
                |from: &usize| side.tokens[*from..].windows(2).any(|pair| (pair[0].text, pair[1].text) == (name, "="));
            let is_outermost = |at: &usize| {
                let count = |brace| side.tokens[..*at].iter().filter(|token| token.text == brace).count();
                count("{") == count("}") + 1 && ["{", "}", ";"].contains(&side.tokens[at - 1].text)
            };
            guard(&[]).or_else(|| guard(&["{"])).filter(is_outermost).is_some_and(|at| !is_assigned(&at))
        }
        _ => false,
    }
}

/// What a call gives may be `null` still.
fn returns_a_call(side: &Side) -> bool {
    side.tokens.array_windows().any(|[before, name, open]| {
        name.role == Role::Returned && open.text == "(" && before.text != "new" && !is_empty(name)
    })
}

fn is_unboxed((old, new): (&str, &str)) -> bool {
    let is_primitive = |ty: &str| ty.chars().all(|c| c.is_ascii_lowercase()) && ty != "void";
    !is_primitive(old) && is_primitive(new) && Shape::of(old) == Shape::of(new)
}

/// These cannot hold `null`.
fn is_reactive(ty: &str) -> bool {
    ty.contains('<') && ["Mono", "Maybe", "Flux"].contains(&erase(ty).as_str())
}

pub(super) fn is_empty(token: &CodeToken) -> bool {
    token.text.to_lowercase().starts_with("empty")
}

/// What the method now returns an empty one of.
pub(super) fn empty_value(change: &CodeChange) -> Option<String> {
    let ty = change.pair.new.returns()?;
    let is_new = |code: &[&str]| change.new.has_sequence(code) && !change.old.has_sequence(code);
    let is_filled_in = |literal: &[&str]| {
        (is_new(literal) || change.inserted().any(is_empty)) && change.inserted().all(|token| token.text != "throw")
    };
    match Shape::of(ty) {
        shape if shape == Shape::Optional || is_reactive(ty) => Some(format!("{{@link {}}}", erase(ty))),
        Shape::Array if is_filled_in(&["[", "0", "]"]) => Some("array".to_owned()),
        Shape::Text if is_filled_in(&["\"\""]) => Some("string".to_owned()),
        Shape::Many | Shape::Map if is_filled_in(&["of", "(", ")"]) => words::split(&erase(ty)).pop(),
        _ => None,
    }
}

/// "or an empty list if there are none", where that very statement now returns `null`.
fn empty_result(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let says_so = speaks_of_result(prose) && !prose.has("null") && prose.says("an empty");
    let is_nulled = |hunk: &Hunk| {
        let (old, new) = (&change.old.tokens[hunk.old.clone()], &change.new.tokens[hunk.new.clone()]);
        matches!(new, [token] if token.text == "null" && token.role == Role::Returned)
            && old.iter().any(|token| token.text == "of" || is_empty(token))
    };
    let message = "the text promises an empty value, but the method now returns `null` in its place";
    (says_so && change.hunks.iter().any(is_nulled) && change.new.gives_null())
        .then(|| Clue::new(Rule::StaleNull, "null-new", message.to_owned()).strong_if(true))
}

/// A method for other classes to call has its first `return null;`, of which the comment says nothing.
fn untold_result(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    let member = change.pair.new;
    let is_new = prose.part.tag() == Some("return")
        && !prose.stems.is_empty()
        && !prose.has("if")
        && member.returns() != Some("Void")
        && !change.new.has("fail")
        && change.new.has_sequence(&["return", "null", ";"])
        && change.new.gives_null()
        && !change.old.has("null")
        && !change.old.is_nullable()
        && !change.pair.old.body.is_empty()
        && change.result_change().is_none();
    // A body that only returns it is a placeholder.
    let has_other_results = || change.new.tokens.iter().filter(|token| token.text == "return").count() > 1;
    (is_new && has_other_results() && member.visibility > Visibility::Private).then_some(())?;
    let doc = member.doc_text()?.to_lowercase();
    let is_told = prose.has("null") || doc.contains("null") || doc.contains("{@inheritdoc");
    let message = "the method can now return `null`, and the text does not say when";
    let clue = Clue::new(Rule::StaleNull, "null-new", message.to_owned());
    (!is_told).then(|| clue.strong_if(true).arguable_if(true).beyond_an_edit())
}
