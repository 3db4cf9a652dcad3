//! Substitutions drawn from the code: where one name became another, so may its words in the comment.

use std::ops::Range;

use itertools::Itertools;

use super::{Step, phrase};
use crate::java::{CodeChange, CodeToken, Role, TokenKind, erase, is_keyword};
use crate::javadoc::{Prose, markup};
use crate::text::Splice;
use crate::{diff, words};

/// In a hunk with more ways than this to pair names, only those that share a word are paired.
const MAX_FREE_PAIRS: usize = 9;
const MAX_SWAPS: usize = 40;

/// In the code, `old` became `new`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Swap {
    old: String,
    new: String,
    source: &'static str,
}

/// For a `@param` tag whose parameter is gone: each name that it could take, the likeliest first.
pub fn arguments(change: &CodeChange, prose: &Prose) -> Vec<Step> {
    let part = prose.part;
    let (Some(range), Some(name)) = (part.argument_range(), part.argument()) else { return Vec::new() };
    let (old, new) = (change.pair.old, change.pair.new);
    let rename = |to: &str, origin: &str| Step::new(vec![Splice::new(range.clone(), to)], format!("argument {origin}"));
    if let Some(variable) = name.strip_prefix('<').map(|rest| rest.trim_end_matches('>')) {
        let is_gone = new.type_parameters.iter().all(|p| p.name != variable);
        let fresh =
            new.type_parameters.iter().filter(|p| is_gone && old.type_parameters.iter().all(|q| q.name != p.name));
        return fresh.map(|p| rename(&format!("<{}>", p.name), "type")).collect();
    }
    if part.tag() == Some("throws") {
        let fresh = change.inserted().filter(|token| token.role == Role::Exception && !change.old.has(token.text));
        let fresh = fresh.filter(|token| change.now_throws(token.text));
        return fresh.filter(|_| !change.new.has(name)).take(3).map(|token| rename(token.text, "exception")).collect();
    }
    if new.has_parameter(name) {
        return Vec::new();
    }
    let successor = change.parameters.gone.iter().find(|(gone, _)| gone == name).and_then(|(_, next)| next.as_ref());
    let mut steps =
        Vec::from_iter(successor.map(|next| rename(&next.name, if next.is_rename { "renamed" } else { "replaced" })));
    for other in new.parameters.iter().filter(|p| successor.is_none_or(|next| next.name != p.name)).take(6) {
        let is_new = old.parameters.iter().all(|p| p.name != other.name);
        let step = rename(&other.name, if is_new { "added" } else { "kept" });
        let swapped = steps_for(prose, &Swap { old: name.to_owned(), new: other.name.clone(), source: "other" });
        let echoing = swapped.first().and_then(|swap| step.and(swap));
        steps.extend([step].into_iter().chain(echoing));
    }
    steps
}

/// The edits that mirror a swap in the code, those from the header first.
pub fn direct(change: &CodeChange, prose: &Prose) -> Vec<Step> {
    let is_echoed = |swap: &Swap| swap.old != swap.new && words::stems(&swap.old).iter().any(|stem| prose.has(stem));
    let swaps = header_swaps(change, prose).into_iter().chain(body_swaps(change, prose)).filter(is_echoed);
    let swaps = swaps.unique_by(|swap| (swap.old.clone(), swap.new.clone())).take(MAX_SWAPS);
    swaps.flat_map(|swap| steps_for(prose, &swap)).collect()
}

fn header_swaps(change: &CodeChange, prose: &Prose) -> Vec<Swap> {
    let swap = |old: &str, new: &str, source| Swap { old: old.to_owned(), new: new.to_owned(), source };
    let type_swaps = |old: &str, new: &str, source| {
        let (before, after) = (type_names(old), type_names(new));
        let replaced = diff::hunks(&before, &after).into_iter();
        let replaced = replaced.flat_map(|hunk| itertools::iproduct!(&before[hunk.old], &after[hunk.new]));
        let mut swaps = replaced.take(MAX_FREE_PAIRS).map(|(old, new)| swap(old, new, source)).collect_vec();
        swaps.push(swap(
            erase(old).trim_end_matches(['[', ']', '.']),
            erase(new).trim_end_matches(['[', ']', '.']),
            source,
        ));
        swaps
    };
    let mut swaps = Vec::new();
    let is_own = |name: &str| prose.part.argument() == Some(name);
    for (old, new) in change.changed_parameters().sorted_by_key(|(old, _)| !is_own(&old.name)) {
        let Some(new) = new else { continue };
        swaps.push(swap(&old.name, &new.name, if is_own(&old.name) { "own-name" } else { "param-name" }));
        swaps.extend(type_swaps(&old.ty, &new.ty, if is_own(&old.name) { "own-type" } else { "param-type" }));
    }
    let name = swap(&change.pair.old.name, &change.pair.new.name, "name");
    let result = change.result_change().into_iter().flat_map(|(old, new)| type_swaps(old, new, "result"));
    let at = if prose.part.tag() == Some("param") { swaps.len() } else { 0 };
    swaps.splice(at..at, result.chain([name]));
    swaps
}

pub fn type_names(ty: &str) -> Vec<&str> {
    markup::identifiers(ty).into_iter().map(|name| &ty[name]).filter(|name| !is_keyword(name)).collect()
}

fn body_swaps(change: &CodeChange, prose: &Prose) -> Vec<Swap> {
    let said = |token: &CodeToken| token.value().unwrap_or_else(|| token.text.to_owned());
    let mut swaps = Vec::new();
    for hunk in &change.hunks {
        let names = |tokens: &[CodeToken<'_>]| {
            tokens
                .iter()
                .filter(|token| token.role != Role::Syntax)
                .map(|t| (said(t), t.kind, t.role))
                .take(50)
                .collect_vec()
        };
        let (old, new) = (names(&change.old.tokens[hunk.old.clone()]), names(&change.new.tokens[hunk.new.clone()]));
        for (before, kind, role) in &old {
            let stems = words::stems(before);
            if !stems.iter().any(|stem| prose.has(stem) && !words::is_filler(stem)) {
                continue;
            }
            let shares_word =
                |after: &str| words::stems(after).iter().any(|stem| stems.contains(stem) && !words::is_filler(stem));
            let partners = new.iter().filter(|(after, other, _)| {
                other == kind && (old.len() * new.len() <= MAX_FREE_PAIRS || shares_word(after))
            });
            let source = match (kind, role) {
                (TokenKind::Number, _) => "number",
                (TokenKind::Quoted, _) => "text",
                (_, Role::Returned) => "returned",
                (_, Role::Exception) => "exception",
                _ => "body",
            };
            swaps.extend(partners.take(3).map(|(after, ..)| Swap { old: before.clone(), new: after.clone(), source }));
        }
    }
    swaps
}

/// The swap as a whole, and each stretch of words in which its two sides differ.
fn steps_for(prose: &Prose, swap: &Swap) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut add = |level: &str, places: Vec<Vec<Splice>>| {
        let origin = |count: &str| format!("{} {level} {count}", swap.source);
        let single = |splices: &Vec<Splice>, count| Step::new(splices.clone(), origin(count));
        let all = places.iter().map(|place| single(place, "")).reduce(|all, step| all.merged(&step));
        steps.extend(all.map(|all| single(&all.splices, "all")));
        if let [first, .., last] = &places[..] {
            steps.extend([single(first, "first"), single(last, "last")]);
        }
    };
    let (before, after) = (words::stems(&swap.old), words::stems(&swap.new));
    let piece = |name: &str, run: Range<usize>| {
        let spans = words::spans(name);
        name[spans[run.start].start..spans[run.end - 1].end].to_owned()
    };
    let replaced = |stems: &[String], old: &str, new: &str| {
        // "30s" has the number, but "UTF-8" does not.
        let is_meant = |run: &&Range<usize>| {
            swap.source != "number" || prose.stands_alone(run) || prose.identifier(run.start).end > prose.bytes(run).end
        };
        prose.find(stems).iter().filter(is_meant).map(|run| phrase::replace(prose, run, old, new)).collect()
    };
    add("whole", replaced(&before, &swap.old, &swap.new));
    if after.is_empty() {
        return steps;
    }
    for hunk in diff::hunks(&words::split(&swap.old), &words::split(&swap.new)) {
        let lost = &before[hunk.old.clone()];
        if hunk.new.is_empty() {
            add("deleted", prose.find(lost).iter().map(|run| phrase::delete(prose, run)).collect());
            continue;
        }
        let gained = piece(&swap.new, hunk.new.clone());
        if lost.is_empty() {
            for (anchor, is_before) in [(Some(hunk.old.start), true), (hunk.old.start.checked_sub(1), false)] {
                let anchor = anchor.and_then(|at| before.get(at..=at)).filter(|stem| !words::is_filler(&stem[0]));
                let runs = anchor.map_or_default(|stem| prose.find(stem));
                let places = runs.iter().map(|run| phrase::insert(prose, run.start, &gained, is_before));
                add(if is_before { "before" } else { "after" }, places.collect());
            }
            continue;
        }
        add("piece", replaced(lost, &piece(&swap.old, hunk.old.clone()), &gained));
        // A comment often keeps only the last word of a name: "the factory" for `ConnectionFactory`.
        if prose.find(lost).is_empty() || hunk.new.len() > 1 {
            let last = |name: &str, run: &Range<usize>| piece(name, run.end - 1..run.end);
            add("head", replaced(&lost[lost.len() - 1..], &last(&swap.old, &hunk.old), &last(&swap.new, &hunk.new)));
        }
    }
    // The name in full in one place, and a piece of it in another.
    let everywhere =
        steps.iter().filter(|step| step.origins[0].ends_with("all")).cloned().reduce(|all, step| all.merged(&step));
    steps.extend(everywhere.map(|all| Step::new(all.splices, format!("{} everywhere", swap.source))));
    steps
}
