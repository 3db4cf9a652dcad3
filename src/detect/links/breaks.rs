//! The members that a change took out of reach of references to them.

use std::cell::LazyCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::survivors::Survivors;
use crate::git::Origin;
use crate::java::{Declaration, FindClass, JavaFile, Kind, Member, Pair, Visibility, erase, simple_name};
use crate::words;

/// A member as a reference spells it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub name: String,
    /// For each parameter, its type without arguments and, for a type variable, the erasure; `None` for a field.
    pub parameters: Option<Vec<[String; 2]>>,
}

impl Signature {
    pub fn of(member: Member) -> Self {
        let spellings = |ty: &str| [member.erasure(ty), erase(ty)];
        let parameters =
            (member.kind != Kind::Field).then(|| member.parameters.iter().map(|p| spellings(&p.ty)).collect());
        Self { name: member.name.clone(), parameters }
    }

    pub fn of_accessor(name: &str) -> Self {
        Self { name: name.to_owned(), parameters: Some(Vec::new()) }
    }

    /// The full names of its parameters' classes, to spell them in other files than the one that declares it.
    pub fn paths_in(&self, file: &JavaFile) -> Vec<String> {
        let types = self.parameters.iter().flatten().map(|[ty, _]| ty.trim_end_matches(['[', ']', '.']));
        types.filter_map(|ty| file.path_of(ty)).collect()
    }

    /// `types` are those of a reference with this name; one without a list matches any member.
    pub fn accepts(&self, types: Option<&[&str]>) -> bool {
        let Some(types) = types else { return true };
        self.parameters
            .as_ref()
            .is_some_and(|own| own.len() == types.len() && own.iter().zip(types).all(|(own, ty)| is_spelled(own, ty)))
    }
}

/// `written` may be qualified, and may be followed by the parameter's name.
pub(super) fn is_spelled(spellings: &[String; 2], written: &str) -> bool {
    let unnamed = written.trim().rsplit_once(' ').filter(|(_, name)| name.chars().all(crate::text::is_identifier_char));
    let written = erase(&unnamed.map_or(written, |(ty, _)| ty).replace('\\', "")).replace("...", "[]");
    spellings.iter().any(|spelling| spelling.replace("...", "[]") == written)
}

/// A member that references can no longer reach by its old signature.
#[derive(Clone, Debug, PartialEq)]
pub struct Break {
    /// Other files can refer to it.
    pub is_shared: bool,
    /// The class that held it, as it is named now: `Outer.Inner`.
    pub owner: String,
    pub package: String,
    pub(super) old: Signature,
    pub(super) successor: Option<Signature>,
    /// The members with the old name that the class still has.
    pub(super) remaining: Vec<Signature>,
    /// Those of the classes around it, where a reference without a class ends up next.
    pub(super) outer: Vec<Signature>,
    /// The successor's [`Signature::paths_in`] its file.
    pub(super) paths: Vec<String>,
    /// No superclass or code generator can still supply the old member.
    pub(super) is_certain: bool,
    /// The successor is the same member beyond doubt.
    pub(super) is_evident: bool,
    /// A superclass may have taken it in, so it is lost only if it turns up in another class.
    pub(super) may_be_pulled_up: bool,
    pub(super) origin: Option<Origin>,
}

impl Break {
    pub fn name(&self) -> &str {
        &self.old.name
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    pub fn has_successor(&self) -> bool {
        self.successor.is_some()
    }

    /// A break from the past as it stands in today's file, after the `newer` ones; `None` if it no longer tells.
    pub fn as_of(self, today: &JavaFile, newer: &[Self], origin: Origin) -> Option<Self> {
        let class = today.members().find(|class| class.is_type() && class.qualified_name() == self.owner)?;
        let named = |name: &str| {
            today
                .members()
                .filter(|member| member.name == name && is_in_reach(*member, class))
                .map(Signature::of)
                .chain(class.parameters.iter().filter(|p| p.name == name).map(|p| Signature::of_accessor(&p.name)))
                .collect_vec()
        };
        let next = |signature: &Signature| {
            newer.iter().rev().find(|later| later.owner == self.owner && later.old == *signature)
        };
        let (successor, is_evident) = match &self.successor {
            Some(successor) if named(&successor.name).contains(successor) => (Some(successor.clone()), self.is_evident),
            successor => successor
                .as_ref()
                .and_then(next)
                .map_or((None, false), |later| (later.successor.clone(), self.is_evident && later.is_evident)),
        };
        // Over the years, a superclass or a generator may have come to supply the old member.
        let is_alone = (!class.may_inherit() || self.old.name == class.name) && !generates_members(today);
        // Where an overload overrides, the superclass likely has the other overloads too.
        let overrides = |member: Member| {
            let is_kin =
                member.name == self.old.name || successor.as_ref().is_some_and(|next| next.name == member.name);
            is_kin && is_in_reach(member, class) && member.has_annotation("Override")
        };
        let is_sure = is_alone || (successor.is_some() && self.is_certain && !today.members().any(overrides));
        (is_sure && !self.may_be_pulled_up).then(|| Self {
            remaining: named(&self.old.name),
            outer: around(class, today.members().filter(|member| member.name == self.old.name)),
            is_certain: self.is_certain && is_alone,
            package: today.package.clone(),
            paths: successor.as_ref().map_or_default(|next| next.paths_in(today)),
            origin: Some(origin),
            successor,
            is_evident,
            ..self
        })
    }

    fn top_class(&self) -> &str {
        super::split_first(&self.owner).0
    }

    /// Whether the file declares the class that had the member, or one with the same full name.
    pub(super) fn is_at_home_in(&self, file: &JavaFile) -> bool {
        let is_top = |class: &Declaration| class.is_type() && class.owner.is_empty() && class.name == self.top_class();
        file.package == self.package && file.declarations.iter().any(is_top)
    }

    /// Whether a reference in `file` means a class of the same full name, in a nearer module, that keeps the member.
    pub(super) fn has_a_twin(&self, file: &JavaFile, classes: FindClass) -> bool {
        let is_it = |member: Member| {
            member.name == self.old.name && member.owner == self.owner && Signature::of(member) == self.old
        };
        if self.is_at_home_in(file) {
            return file.members().any(is_it);
        }
        classes(self.top_class())
            .iter()
            .find(|home| home.package == self.package)
            .is_some_and(|home| home.members().any(is_it))
    }

    /// What a reference from another file holds: `Pool#grow`.
    pub fn qualified_reference(&self) -> String {
        format!("{}#{}", simple_name(&self.owner), self.old.name)
    }
}

fn generates_members(file: &JavaFile) -> bool {
    file.uses("lombok")
}

/// Whether the class declares the member, or inherits it from another class of its file. A record's header declares
/// its constructor.
pub(super) fn is_in_reach(member: Member, class: Member) -> bool {
    (member.kind == Kind::Record && member.index == class.index)
        || member.parent().is_some_and(|owner| owner.index == class.index || class.supertypes.contains(&owner.name))
}

/// Those of the members that the classes around `class` have.
pub(super) fn around<'a>(class: Member, members: impl Iterator<Item = Member<'a>>) -> Vec<Signature> {
    let is_outer = |member: &Member| class.ancestors().skip(1).any(|outer| is_in_reach(*member, outer));
    members.filter(is_outer).map(Signature::of).collect()
}

/// Where a class became a record, the accessor that stands for a getter.
fn accessor(class: Member, getter: Member) -> Option<Signature> {
    let noun = ["get", "is"].iter().find_map(|verb| getter.name.strip_prefix(verb))?;
    let component = class.parameters.iter().find(|p| p.name.eq_ignore_ascii_case(noun))?;
    (getter.kind == Kind::Method && getter.parameters.is_empty()).then(|| Signature::of_accessor(&component.name))
}

/// The members of `old` that a reference may have lost.
pub fn breaks(old: &JavaFile, pairs: &[Pair]) -> Vec<Break> {
    [declared_members(old, pairs), super::accessors::breaks(pairs)].concat()
}

fn declared_members(old: &JavaFile, pairs: &[Pair]) -> Vec<Break> {
    let successors: FxHashMap<usize, Pair> = pairs.iter().map(|pair| (pair.old.index, *pair)).collect();
    let is_intact = |member: &Member| {
        let same = |pair: &Pair| {
            pair.new.name == member.name
                && pair.new.parent == member.parent.and_then(|class| Some(successors.get(&class)?.new.index))
                && pair.new.parameters.iter().map(|p| &p.ty).eq(member.parameters.iter().map(|p| &p.ty))
        };
        successors.get(&member.index).is_some_and(same)
    };
    let changed: Vec<_> = old.members().filter(|member| !member.is_type() && !is_intact(member)).collect();
    let Some(new) = pairs.first().map(|pair| pair.new.file).filter(|_| !changed.is_empty()) else { return Vec::new() };
    let by_name = new.members().into_group_map_by(|member| member.declaration().name.as_str());
    let changed_overloads = changed.iter().counts_by(|member| (member.parent, member.declaration().name.as_str()));
    let (generates_members, survivors) = (generates_members(new), LazyCell::new(|| Survivors::new(old, new)));

    let to_break = |member: &Member| {
        let class = successors.get(&member.parent?)?.new;
        let pair = successors.get(&member.index).filter(|pair| pair.new.parent == Some(class.index));
        let namesakes = by_name.get(member.name.as_str()).into_iter().flatten().copied();
        let accessor = accessor(class, *member).filter(|_| pair.is_none() && !class.may_inherit());
        let is_implicit = match member.kind {
            Kind::Constructor => {
                (member.parameters.is_empty() && !survivors.constructed.contains(&class.index))
                    || class.kind == Kind::Record
            }
            _ => {
                member.is_of_every_object()
                    || ["name", "values", "valueOf"].contains(&member.name.as_str())
                    || class.parameters.iter().any(|p| p.name == member.name)
            }
        };
        let may_be_inherited = member.kind != Kind::Constructor && class.may_inherit();
        let is_same = pair.is_some_and(|pair| Signature::of(pair.new) == Signature::of(*member));
        let is_gone = pair.is_none() && accessor.is_none();
        let is_supplied = generates_members || is_implicit || (may_be_inherited && member.has_annotation("Override"));
        if is_same || !class.is_type() || (is_gone && is_supplied) {
            return None;
        }
        let may_be_pulled_up = is_gone && may_be_inherited;
        // A link is for the class's users, who now come in by another way.
        let is_hidden = pair.is_some_and(|pair| {
            (pair.new.name == member.name || member.kind == Kind::Field)
                && pair.new.visibility == Visibility::Private
                && member.visibility.min(class.visibility) > Visibility::Private
        });
        let door = (is_hidden || is_gone).then(|| survivors.front_door(class, *member)).flatten();
        let successor = door.or(pair.map(|pair| pair.new)).map(Signature::of).or(accessor);
        let is_evident = pair.map_or(!is_gone, |&pair| {
            let is_sole_overload = changed_overloads[&(member.parent, member.name.as_str())] == 1;
            let has_lost_a_parameter = pair.new.parameters.len() < member.parameters.len();
            is_one_member(pair, is_sole_overload)
                && !is_hidden
                && !(has_lost_a_parameter && survivors.is_split(pair, class))
        });
        // Where the code now fills in a parent's hook under another name, the parent likely has the old method.
        let became_hook = pair.is_some_and(|pair| pair.new.name != member.name && pair.new.has_annotation("Override"));
        let overrides =
            member.has_annotation("Override") || became_hook || (is_implicit && member.kind == Kind::Method);
        Some(Break {
            is_shared: member.visibility > Visibility::Private && !class.is_implicit_class() && !may_be_pulled_up,
            owner: class.qualified_name(),
            package: new.package.clone(),
            old: Signature::of(*member),
            paths: successor.as_ref().map_or_default(|next| next.paths_in(new)),
            successor,
            remaining: namesakes.clone().filter(|other| is_in_reach(*other, class)).map(Signature::of).collect(),
            outer: around(class, namesakes),
            is_certain: !overrides && !generates_members && (is_evident || !may_be_inherited),
            is_evident,
            may_be_pulled_up,
            origin: None,
        })
    };
    changed.iter().filter_map(to_break).collect()
}

/// Whether a link to the old one means the new one beyond doubt.
fn is_one_member(pair @ Pair { old, new }: Pair, is_sole_overload: bool) -> bool {
    let is_related = || words::are_related(&old.name, &new.name);
    let is_alike = match old.kind {
        // A constant with the same value, or the same stock comment, may still mean something else.
        Kind::Field => {
            let is_same = pair.has_same_doc() && (old.is_enum_constant() || pair.has_same_value());
            is_same || is_related() || pair.is_used_alike()
        }
        kind => {
            (is_sole_overload && new.name == old.name)
                || pair.has_same_doc()
                || pair.has_same_body()
                || pair.body_similarity().map_or_else(|| kind != Kind::Method || is_related(), |share| share >= 0.8)
        }
    };
    // Code that moved into a private helper has left its callers another method.
    is_alike && (new.name == old.name || new.visibility > Visibility::Private || old.visibility == Visibility::Private)
}
