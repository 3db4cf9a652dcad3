//! A field's old value in the comments of its class and of the methods that use it: "The default is 3."

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fault, Rule, prose};
use crate::java::{CodeChange, Kind, Member, Pair};
use crate::javadoc::{Edit, Part, Prose, references};
use crate::words;

/// A comment is held against this many changed fields at most.
const MAX_FIELDS: usize = 20;
/// The tokens in the body of a getter, a setter or a builder's method that has one field and a check.
const ACCESSOR: usize = 24;

/// Each fault, with the declaration whose comment has it.
pub fn check<'a>(pairs: &[Pair<'a>]) -> Vec<(Member<'a>, Fault)> {
    let fields = pairs.iter().filter(|pair| pair.new.kind == Kind::Field && pair.old.name == pair.new.name);
    // `int a = 3, b = 5;` is one change for two fields.
    let is_alone = |field: Member| {
        let beside = [field.index.wrapping_sub(1), field.index + 1].map(|index| field.file.declarations.get(index));
        beside.into_iter().flatten().all(|other| other.tokens != field.tokens)
    };
    let changed =
        fields.clone().filter(|pair| pair.code_changed() && is_alone(pair.new)).map(|&pair| CodeChange::new(pair));
    let changed = changed.filter(|change| change.deleted().any(|token| token.value().is_some())).collect_vec();
    let Some(file) = changed.first().map(|change| change.pair.new.file) else { return Vec::new() };
    let mut by_name: FxHashMap<_, _> =
        changed.iter().enumerate().map(|(at, change)| (&*change.pair.new.name, at)).collect();
    // `int retries = DEFAULT_RETRIES;` has the value too.
    for field in fields.map(|pair| pair.new) {
        if let Some(("=", constant, ";")) = field.code().tail(3).collect_tuple() {
            by_name.extend(by_name.get(constant).map(|&at| (field.declaration().name.as_str(), at)));
        }
    }
    let literals: FxHashSet<_> = file.code().collect();

    let mut faults = Vec::new();
    for reader in pairs.iter().filter(|pair| pair.new.doc.is_some()) {
        let used = reader.new.code().filter_map(|name| by_name.get(name)).unique().map(|&at| &changed[at]);
        let is_in_reach = |change: &&CodeChange| {
            let field = change.pair.new;
            field.index != reader.new.index && reader.new.ancestors().any(|scope| Some(scope.index) == field.parent)
        };
        let used = used.filter(is_in_reach).take(MAX_FIELDS).collect_vec();
        if !used.is_empty() {
            faults.extend(stale_parts(*reader, &used, &literals).into_iter().map(|fault| (reader.new, fault)));
        }
    }
    faults
}

fn is_number(word: &str) -> bool {
    word.starts_with(char::is_numeric) || words::NUMBER_NAMES.contains(&word)
}

fn stale_parts(reader: Pair, fields: &[&CodeChange], literals: &FxHashSet<&str>) -> Vec<Fault> {
    let Some((before, comment)) = reader.old.comment().zip(reader.new.comment()) else { return Vec::new() };
    let parts = comment.parts.iter().enumerate().take(super::MAX_PARTS);
    let untouched = parts.filter(|(_, part)| part.describes_behaviour() && before.parts.contains(part));
    let fault = |((index, part), change): ((usize, &Part), &&CodeChange)| {
        let (name, prose) = (&change.pair.new.name, Prose::new(part));
        let is_lost =
            || change.deleted().filter(|token| token.value().is_some()).all(|token| !literals.contains(token.text));
        // "3 times", but not "of length 3".
        let counts_something = || {
            let is_count = |at: usize| is_number(&prose.stems[at - 1]) && prose.word(at).ends_with('s');
            (1..prose.stems.len()).any(is_count)
        };
        // Any other number in a comment is a range, an example, or chance.
        let is_meant = match reader.new.is_type() {
            _ if prose.names(name) && !reader.new.has_parameter(name) => true,
            _ if references::members(&part.text).iter().any(|link| link.parameters.is_none()) => false,
            true => prose.has("default") && is_lost(),
            false => {
                (prose.has("default") && (is_lost() || reader.new.body.len() <= ACCESSOR))
                    || (!name.contains(char::is_lowercase) && counts_something() && is_lost())
            }
        };
        let clue = is_meant.then(|| prose::value_clue(change, &prose)).flatten().filter(|clue| clue.is_strong)?;
        let message = format!("`{name}` changed: {}", clue.message);
        let is_half = prose::advises_new_flag(change, &comment);
        let edits =
            if clue.needs_rewriting || is_half { Vec::new() } else { Edit::rewrite(index, &part.text, &clue.repair?) };
        Some(Fault { part: Some(index), ..Fault::likely(Rule::StaleValue, message).suggesting(edits) })
    };
    untouched.cartesian_product(fields).filter_map(fault).collect()
}
