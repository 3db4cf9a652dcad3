//! The members that a class has without declaring them: a record's accessors and constructor, and what Lombok writes.

use super::breaks::{Break, Signature, around, is_in_reach};
use crate::java::{Kind, ListChange, Member, Pair, Successor, Visibility, erase};
use crate::words;

pub fn breaks(pairs: &[Pair]) -> Vec<Break> {
    let of_pair = |&pair: &Pair| match [pair.old.kind, pair.new.kind] {
        [Kind::Record, Kind::Record] if pair.old.parameters != pair.new.parameters => of_record(pair),
        [Kind::Field, Kind::Field] if pair.old.name != pair.new.name => of_renamed_field(pair),
        _ => Vec::new(),
    };
    pairs.iter().flat_map(of_pair).collect()
}

fn declares(class: Member, name: &str) -> bool {
    class.file.members().any(|member| member.name == name && is_in_reach(member, class))
}

fn doubtful(class: Member, old: Signature, successor: Option<Signature>) -> Break {
    Break {
        is_shared: class.visibility > Visibility::Private,
        owner: class.qualified_name(),
        package: class.file.package.clone(),
        outer: around(class, class.file.members().filter(|member| member.name == old.name)),
        old,
        successor,
        remaining: Vec::new(),
        paths: Vec::new(),
        is_certain: false,
        is_evident: false,
        may_be_pulled_up: false,
        origin: None,
    }
}

fn of_record(record: Pair) -> Vec<Break> {
    let (class, ListChange { gone, added }) = (record.new, ListChange::of_parameters(record));
    let to_break = |(name, successor): (String, Option<Successor>)| {
        // A component that was split, or that has a unit now, may not be what the text around the link means.
        let is_evident = added.is_empty()
            && successor.as_ref().is_some_and(|next| next.is_rename && words::unit(&next.name) == words::unit(&name));
        let successor = successor.map(|next| Signature::of_accessor(&next.name));
        (!declares(record.old, &name) && !declares(class, &name) && (is_evident || !class.may_inherit())).then(|| {
            Break {
                is_certain: !class.may_inherit(),
                is_evident,
                ..doubtful(class, Signature::of_accessor(&name), successor)
            }
        })
    };
    gone.into_iter().filter_map(to_break).chain(canonical_constructor(record)).collect()
}

fn canonical_constructor(Pair { old, new }: Pair) -> Option<Break> {
    let constructors =
        new.file.members().filter(|member| member.kind == Kind::Constructor && is_in_reach(*member, new));
    (old.name == new.name && Signature::of(old) != Signature::of(new)).then(|| Break {
        remaining: constructors.chain([new]).map(Signature::of).collect(),
        outer: Vec::new(),
        paths: Signature::of(new).paths_in(new.file),
        is_certain: true,
        is_evident: true,
        ..doubtful(new, Signature::of(old), Some(Signature::of(new)))
    })
}

/// Never certain, since `lombok.config` may name accessors in another way.
fn of_renamed_field(field: Pair) -> Vec<Break> {
    let Some((was, class)) = field.old.parent().zip(field.new.parent()) else { return Vec::new() };
    let successors = from_lombok(field.new);
    let to_break = |(old, new): (Option<Signature>, Option<Signature>)| {
        let (old, new) = old.zip(new).filter(|(old, new)| old != new)?;
        (!declares(was, &old.name) && !declares(class, &old.name)).then(|| doubtful(class, old, Some(new)))
    };
    from_lombok(field.old).into_iter().zip(successors).filter_map(to_break).collect()
}

/// The getter and the setter.
fn from_lombok(field: Member) -> [Option<Signature>; 2] {
    let has = |annotations: &[&str]| {
        let has_one = |scope: Member| annotations.iter().any(|name| scope.has_annotation(name));
        field.file.uses("lombok") && !field.file.uses("Accessors") && field.ancestors().take(2).any(has_one)
    };
    let ty = field.result.as_deref().map_or_default(erase);
    let after_is = field.name.strip_prefix("is").filter(|rest| ty == "boolean" && rest.starts_with(char::is_uppercase));
    let noun = words::capitalize(after_is.unwrap_or(&field.name));
    let verb = if ty == "boolean" { "is" } else { "get" };
    [
        has(&["Getter", "Data", "Value"]).then(|| Signature::of_accessor(&format!("{verb}{noun}"))),
        has(&["Setter", "Data"])
            .then(|| Signature { name: format!("set{noun}"), parameters: Some(vec![[ty.clone(), ty]]) }),
    ]
}
