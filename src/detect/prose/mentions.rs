//! Prose that names a parameter, a type or a member which the method no longer has.

use std::ops::Range;

use itertools::Itertools;

use super::{Clue, StillUsed};
use crate::java::{CodeChange, CodeToken, Role, TokenKind};
use crate::javadoc::{Prose, markup, mentions, references};
use crate::propose::editor;
use crate::rule::Rule;
use crate::text::{self, Splice};
use crate::words;

pub fn clues(change: &CodeChange, prose: &Prose, still_used: StillUsed) -> Vec<Clue> {
    let mut clues = Vec::new();
    for (name, successor) in change.parameters.gone.iter().filter(|(name, _)| prose.part.argument() != Some(name)) {
        let is_rename = successor.as_ref().is_some_and(|next| next.is_rename);
        let clue = |kind| {
            Clue::new(Rule::StaleMention, kind, format!("the text speaks of `{name}`, which is no longer a parameter"))
        };
        let places = mentions::of_variable(prose.text(), name, |word| change.old.has(word));
        if !places.is_empty() {
            let is_only_one = change.parameters.gone.len() == 1 && successor.is_none();
            let repair = places.into_iter().exactly_one().ok().filter(|_| is_only_one);
            let repair = repair.and_then(|place| without_last_item(change, prose, place));
            // The rule for parameters deals with a plain rename.
            clues.extend((!is_rename).then(|| {
                clue("parameter-named").strong_if(!change.new.has(name)).repaired(prose, repair.into_iter().flatten())
            }));
        } else if speaks_of_it(prose, name) && words::stems(name).iter().any(|stem| change.word(stem).new.is_none()) {
            let clue = clue(if is_rename { "parameter-renamed-word" } else { "parameter-word" });
            let is_dropped = successor.is_none() && is_only_dropped(change, name);
            clues.push(clue.strong_if(is_dropped).arguable_if(is_dropped));
        }
    }
    let is_in_body = |role| matches!(role, Role::Body | Role::Returned | Role::Exception);
    let gone = change.deleted().filter(|token| token.kind == TokenKind::Word && is_in_body(token.role));
    let is_own = |name: &str| {
        change.pair.old.parameters.iter().any(|p| p.name == name) || ["null", "true", "false"].contains(&name)
    };
    let mut gone = gone.map(|token| token.text).filter(|name| !change.new.has(name) && !is_own(name)).unique();
    // The rule for links knows better what became of a member of this class.
    let is_own_link = |name: &str| {
        references::members(prose.text())
            .into_iter()
            .any(|link| link.owner.is_empty() && prose.text()[link.name] == *name)
    };
    let is_broken_link = |name: &str| !still_used(name) && is_own_link(name);
    if let Some(name) = gone.find(|name| prose.text().contains(name) && prose.names(name) && !is_broken_link(name)) {
        let (kind, place) = if still_used(name) { ("name-moved", "method") } else { ("name-vanished", "file") };
        let message = format!("the text names `{name}`, which the {place} no longer uses");
        // The method's one change is to make or expect another class.
        let swap = change.hunks.iter().exactly_one().ok().and_then(|hunk| change.swap_in(hunk));
        let is_class = |token: &CodeToken| token.text.starts_with(char::is_uppercase) && token.value().is_none();
        let is_swapped = swap.is_some_and(|(old, new)| {
            is_class(old)
                && is_class(new)
                && !prose.names(new.text)
                && !prose.has("unlike")
                && !change.is_a(new.text, name, change.pair.new.file)
                && (change.new.has_sequence(&["new", new.text]) || change.new.has_sequence(&[new.text, ".", "class"]))
                && old.role != Role::Exception
        });
        let clue = Clue::new(Rule::StaleMention, kind, message).naming(name);
        if let Some(next) = followed_name(change, prose, name) {
            let places =
                markup::identifiers(prose.text()).into_iter().filter(|place| prose.text()[place.clone()] == *name);
            let splices = places.flat_map(|place| editor::renamed(prose.text(), place, next));
            let message = format!("`{name}` in the code is now `{next}`, but the text has the old name");
            clues.push(
                Clue { message, ..clue }.strong_if(true).swap_if(true).arguable_if(true).repaired(prose, splices),
            );
            return clues;
        }
        let clue = clue.strong_if(is_swapped).swap_if(is_swapped).arguable_if(is_swapped);
        clues.push(if is_swapped && [", so ", ", which "].iter().any(|mark| prose.text().contains(mark)) {
            clue.beyond_an_edit()
        } else {
            clue
        });
    }
    clues
}

/// In plain words. "Runs a full round" is about any round, and "build.xml" about a file.
fn speaks_of_it(prose: &Prose, name: &str) -> bool {
    prose.places_of(name).iter().any(|run| {
        let is_any = (run.start.saturating_sub(1)..=run.start).any(|at| prose.follows(at, &["a", "an"]));
        !is_any && !prose.is_in_code(run.start) && !prose.text()[prose.bytes(run)].contains('.')
    })
}

/// The parameter was in use, and nothing new came to do its work.
fn is_only_dropped(change: &CodeChange, name: &str) -> bool {
    change.old.tokens.iter().any(|token| token.text == name && token.role != Role::Parameter)
        && change.inserted().all(|token| token.role == Role::Syntax || change.old.has(token.text))
}

/// The name that took this one's place in the body, where the text must follow: the class of a member that it cites, a
/// method that was renamed, or an exception.
fn followed_name<'a>(change: &CodeChange<'a>, prose: &Prose, name: &str) -> Option<&'a str> {
    let (text, next) = (prose.text(), change.successor_of(name).filter(|next| !prose.names(next))?);
    let rests = markup::identifiers(text).into_iter().filter(|place| text[place.clone()] == *name);
    let around = rests.map(|place| (&text[..place.start], &text[place.end..])).collect_vec();
    let cites_its_member = |(before, rest): &(&str, &str)| {
        let member = rest.strip_prefix(['#', '.']).and_then(|rest| rest.split(|c| !text::is_identifier_char(c)).next());
        member.is_some_and(|member| change.new.has_sequence(&[next, ".", member])) && !before.ends_with('.')
    };
    let is_owner = next.starts_with(char::is_uppercase) && around.iter().all(cites_its_member);
    let keeps_its_owner = |before: &str| {
        let owner = before.strip_suffix('.').and_then(|path| path.rsplit(|c| !text::is_identifier_char(c)).next());
        owner.is_none_or(|owner| change.new.has(owner) || !change.old.has(owner))
    };
    let (lost, gained) = (words::stems(name), words::stems(next));
    let is_call = name.starts_with(char::is_lowercase)
        && change.new.has_sequence(&[next, "("])
        && lost.len() > 1
        && 2 * lost.iter().filter(|stem| gained.contains(stem) && !words::is_filler(stem)).count() >= lost.len() - 1
        && lost.iter().any(|stem| gained.contains(stem) && !words::is_filler(stem))
        && !words::are_opposed(name, next)
        && around.iter().all(|(before, _)| !before.ends_with('#') && keeps_its_owner(before))
        && change.pair.new.file.members().all(|member| member.name != name);
    let is_thrown = lost.len() > 1
        && prose.part.tag().is_none()
        && prose.has("throw")
        && change.old.thrown().contains(&name)
        && change.new.thrown().contains(&next)
        && around.iter().all(|(before, _)| !before.ends_with('.'))
        && change.exception(next, change.pair.new.file).is_some_and(|lineage| !lineage.includes(name));
    (is_owner || is_call || is_thrown).then_some(next)
}

/// "`a`, `b` or `c` is null" without its last item.
fn without_last_item(change: &CodeChange, prose: &Prose, name: Range<usize>) -> Option<[Splice; 2]> {
    let (text, item) = (prose.text(), editor::with_markup(prose.text(), name));
    let (list, conjunction) =
        [" or ", " and "].iter().find_map(|it| Some((text[..item.start].strip_suffix(it)?, it)))?;
    let list = list.trim_suffix(',');
    let (earlier, last) = list.rsplit_once(", ")?;
    let ends_with_a_parameter = |end: usize| {
        let mut spans = prose.code_spans().filter(|span| editor::with_markup(text, (*span).clone()).end == end);
        spans.any(|span| change.pair.new.parameters.iter().any(|p| p.name == text[span.clone()]))
    };
    (markup::wording(last).len() <= 3 && ends_with_a_parameter(earlier.len()) && ends_with_a_parameter(list.len()))
        .then(|| [Splice::new(earlier.len()..earlier.len() + 2, *conjunction), Splice::new(list.len()..item.end, "")])
}
