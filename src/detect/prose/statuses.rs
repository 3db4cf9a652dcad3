//! Prose that gives an HTTP status in whose place the method now answers with another.

use itertools::Itertools;

use super::Clue;
use crate::java::{CodeChange, CodeToken, Side};
use crate::javadoc::Prose;
use crate::rule::Rule;
use crate::text::Splice;
use crate::words;

type Status = (&'static str, &'static str);

const STATUSES: &[Status] = &[
    ("200", "OK"),
    ("201", "Created"),
    ("202", "Accepted"),
    ("204", "No Content"),
    ("301", "Moved Permanently"),
    ("302", "Found"),
    ("303", "See Other"),
    ("304", "Not Modified"),
    ("307", "Temporary Redirect"),
    ("400", "Bad Request"),
    ("401", "Unauthorized"),
    ("403", "Forbidden"),
    ("404", "Not Found"),
    ("409", "Conflict"),
    ("410", "Gone"),
    ("422", "Unprocessable Entity"),
    ("429", "Too Many Requests"),
    ("500", "Internal Server Error"),
    ("503", "Service Unavailable"),
];
/// The classes whose constants and methods are named after statuses.
const OWNERS: &[&str] =
    &["HttpStatus", "HttpServletResponse", "Response", "ResponseEntity", "ServerResponse", "Status"];

pub fn clue(change: &CodeChange, prose: &Prose) -> Option<Clue> {
    STATUSES.iter().any(|(number, _)| prose.has(number)).then_some(())?;
    let (before, after) = (statuses(&change.old), statuses(&change.new));
    let [lost, gained] = [(&before, &after), (&after, &before)]
        .map(|(own, other)| own.iter().filter(|status| !other.contains(status)).copied().collect_vec());
    let swaps = lost.iter().zip(&gained).filter(|((was, _), _)| lost.len() == gained.len() && !change.new.has(was));
    let stale = swaps.filter_map(|(&old, &new)| Some((old.0, new.0, swap(prose, old, new)?))).collect_vec();
    let (was, is, _) = stale.first()?;
    let message = format!("the method now answers {is} in place of {was}, but the text still says \"{was}\"");
    let clue = Clue::new(Rule::StaleValue, "value-number", message).strong_if(true);
    if gained.contains(&("204", "No Content")) && prose.has("with") {
        return Some(clue.beyond_an_edit());
    }
    Some(clue.repaired(prose, stale.into_iter().flat_map(|(_, _, splices)| splices)))
}

/// Whether the text has this number with the name of its status: "403 Forbidden".
pub fn is_named(prose: &Prose, number: &str) -> bool {
    STATUSES.iter().any(|(known, name)| *known == number && prose.says(&format!("{number} {name}")))
}

/// Puts one status for the other, with its name if the text has that.
fn swap(prose: &Prose, (was, old_name): Status, (is, new_name): Status) -> Option<Vec<Splice>> {
    let numbers = prose.find(&[was.to_owned()]).into_iter().filter(|run| prose.stands_alone(run));
    let number = numbers.exactly_one().ok()?;
    let mut names = prose.places_of(old_name).into_iter();
    let name = names.find(|name| name.start == number.end || name.end == number.start).map(|name| {
        let (bytes, written) = (prose.bytes(&name), &prose.text()[prose.bytes(&name)]);
        let spelled = match written {
            _ if written == old_name => new_name.to_owned(),
            _ if written.contains(char::is_lowercase) => new_name.to_lowercase(),
            _ => new_name.to_uppercase().replace(' ', "_"),
        };
        Splice::new(bytes, spelled)
    });
    // "At most 200 orders" is a count.
    let is_introduced = prose.follows(number.start, &["status", "http", "code"]);
    let has_a_condition =
        prose.stems.get(number.end).is_some_and(|next| ["if", "when", "on", "otherwise"].contains(&&**next));
    (name.is_some() || is_introduced || has_a_condition)
        .then(|| name.into_iter().chain([Splice::new(prose.bytes(&number), is)]).collect())
}

/// In the order of the code.
fn statuses(side: &Side) -> Vec<Status> {
    let status = |tokens: &[CodeToken; 3]| match tokens.each_ref().map(|token| token.text) {
        [owner, ".", member] if OWNERS.contains(&owner) => {
            let name = words::split(member.trim_prefix("SC_"));
            STATUSES.iter().find(|(_, known)| words::split(known) == name)
        }
        ["status" | "setStatus" | "sendError", "(", number] => STATUSES.iter().find(|(known, _)| *known == number),
        _ => None,
    };
    side.tokens.array_windows().filter_map(status).copied().unique().collect()
}
