//! A field's old value in the comments of its class and of the methods that use it: "The default is 3."

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fault, Rule, prose};
use crate::java::{CodeChange, Kind, Member, Pair};
use crate::javadoc::{Edit, Prose};

/// A getter, a setter or a builder's method has no more tokens in its body than this.
const ACCESSOR: usize = 24;

/// Each fault, with the declaration whose comment has it.
pub fn check<'a>(pairs: &[Pair<'a>]) -> Vec<(Member<'a>, Fault)> {
    let fields = pairs.iter().filter(|pair| pair.new.kind == Kind::Field && pair.old.name == pair.new.name);
    let changed = fields.clone().filter(|pair| pair.code_changed()).map(|&pair| CodeChange::new(pair));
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
    for reader in pairs.iter().filter(|pair| pair.new.doc.is_some() && pair.old.doc.is_some()) {
        let used = reader.new.code().filter_map(|name| by_name.get(name)).unique().map(|&at| &changed[at]);
        // In all but an accessor, the text may mean another use of the old value.
        let is_meant = |change: &&CodeChange| {
            let is_accessor = !reader.new.is_type() && reader.new.body.len() <= ACCESSOR;
            let is_elsewhere =
                |value: &str| if is_accessor { reader.new.code().contains(&value) } else { literals.contains(value) };
            change.pair.new.index != reader.new.index
                && change.deleted().filter(|token| token.value().is_some()).all(|token| !is_elsewhere(token.text))
        };
        faults.extend(
            used.filter(is_meant).flat_map(|change| stale_parts(change, *reader)).map(|fault| (reader.new, fault)),
        );
    }
    faults
}

fn stale_parts(change: &CodeChange, reader: Pair) -> Vec<Fault> {
    let Some((before, comment)) = reader.old.comment().zip(reader.new.comment()) else { return Vec::new() };
    let untouched =
        comment.parts.iter().enumerate().filter(|(_, part)| part.describes_behaviour() && before.parts.contains(part));
    let fault = |(index, part)| {
        let clue = prose::value_clue(change, &Prose::new(part)).filter(|clue| clue.is_strong)?;
        let message = format!("`{}` changed: {}", change.pair.new.name, clue.message);
        Some(Fault::likely(Rule::StaleValue, message).suggesting(Edit::rewrite(index, &part.text, &clue.repair?)))
    };
    untouched.take(super::MAX_PARTS).filter_map(fault).collect()
}
