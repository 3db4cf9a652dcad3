//! Finds which declaration of the old file each declaration of the new file continues.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{JavaFile, Kind, Member, simple_name};
use crate::{diff, words};

/// Past this many comparisons among leftovers, only those that share a name or a comment are compared.
const MAX_COMPARISONS: usize = 2500;
/// Enough of a body to recognise it, and a bound on the cost of one comparison.
const COMPARED_TOKENS: usize = 400;
/// In tokens: many methods have `{ return size; }`.
const TELLING_BODY: usize = 5;

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub old: Member<'a>,
    pub new: Member<'a>,
}

impl Pair<'_> {
    /// Whether more than layout and comments changed. For a type, only its header counts.
    pub fn code_changed(self) -> bool {
        let compared =
            |member: Member| if member.is_type() { member.body.start - member.tokens.start } else { usize::MAX };
        !self.old.code().take(compared(self.old)).eq(self.new.code().take(compared(self.new)))
    }

    /// Whether both have the same statements, and at least one.
    pub fn has_same_body(self) -> bool {
        self.old.body.len() > 2 && self.old.body_code() == self.new.body_code()
    }

    /// Whether the file uses the new name just as it used the old one, and neither file has both.
    pub fn is_used_alike(self) -> bool {
        let [old, new] =
            [self.old, self.new].map(|member| [self.old, self.new].map(|side| side.file.usage(&member.name)));
        matches!((old, new), ([Some(before), None], [None, Some(after)]) if before == after && before.count > 1)
    }

    /// Whether both have a comment, and the same.
    pub fn has_same_doc(self) -> bool {
        self.old.doc.is_some() && self.old.doc_text() == self.new.doc_text()
    }

    /// Of a field, its value; of an enum constant, its arguments.
    pub fn has_same_value(self) -> bool {
        value(self.old).eq(value(self.new))
    }

    /// How alike the bodies are, from 0 to 1; `None` unless both have enough code to tell.
    pub fn body_similarity(self) -> Option<f32> {
        let [old, new] = [self.old, self.new].map(|member| {
            let tokens = member.file.tokens[member.body.clone()].iter().map(|token| token.text(&member.file.text));
            let substance = tokens.filter(|token| !["{", "}", "(", ")", ";", ".", ",", "return"].contains(token));
            substance.take(COMPARED_TOKENS).collect::<Vec<_>>()
        });
        (old.len() > 2 && new.len() > 2).then(|| diff::similarity(&old, &new))
    }
}

/// Pairs in the order of the new file. Stronger evidence is used first, and each declaration at most once.
pub fn pair<'a>(old: &'a JavaFile, new: &'a JavaFile) -> Vec<Pair<'a>> {
    let mut pairing = Pairing { old: old.members().collect(), new: new.members().collect(), pairs: Vec::new() };
    let signature = |member: Member<'a>| (member.kind, own_name(member), member.erased_parameters());
    let identity = |member: Member<'a>| (member.declaration().owner.as_str(), signature(member));

    pairing.by_key(|member| Some((identity(member), member.doc_text()?)), InOrder);
    // A comment stays with the signature below it, even where the old signature lives on as a new overload.
    pairing.by_key(|member| Some((member.kind, own_name(member), member.doc_text()?)), OnlyUnique);
    pairing.shifted_overloads();
    pairing.by_key(|member| Some(identity(member)), InOrder);
    // The class around it was renamed, or it moved to another class of the file.
    pairing.by_key(|member| Some((signature(member), member.doc_text(), member.body_code())), InOrder);
    // A method took a more exact name, to make room for a new one under the old.
    let substance = |member: Member<'a>| {
        let is_telling = member.kind == Kind::Method && member.body.len() > TELLING_BODY;
        is_telling.then(|| {
            (
                member.declaration().owner.as_str(),
                member.visibility,
                // Stubs share a body, and do different things.
                words::split(&member.name).into_iter().next(),
                member.erased_parameters(),
                member.doc_text(),
                member.body_code(),
            )
        })
    };
    pairing.by_key(substance, OnlyUnique);
    pairing.by_likeness(|member| Some(own_name(member)));
    pairing.by_likeness(doc_words);
    pairing.by_likeness(|_| Some(()));
    // A class became a record, or the reverse.
    pairing.by_key(|member| member.is_type().then(|| member.qualified_name()), OnlyUnique);
    // A file's class, renamed with it.
    let is_top = |member: &Member| member.is_type() && member.parent.is_none();
    let header = |member: Member| (member.kind, member.supertypes.clone(), member.parameters.clone());
    pairing.by_key(|member| is_top(&member).then(|| header(member)), OnlyUnique);
    pairing.pairs.sort_by_key(|pair| pair.new.index);
    pairing.pairs
}

fn value(field: Member<'_>) -> impl Iterator<Item = &str> {
    field.code().skip_while(move |&token| token != if field.is_enum_constant() { "(" } else { "=" })
}

/// A constructor keeps its identity when its class is renamed.
fn own_name(member: Member<'_>) -> &str {
    if member.kind == Kind::Constructor { "" } else { &member.declaration().name }
}

fn doc_words(member: Member) -> Option<Vec<String>> {
    member.doc_text().map(words::split)
}

#[derive(PartialEq)]
enum Ties {
    InOrder,
    OnlyUnique,
}
use Ties::{InOrder, OnlyUnique};

/// The members that are still unpaired, and the pairs so far.
struct Pairing<'a> {
    old: Vec<Member<'a>>,
    new: Vec<Member<'a>>,
    pairs: Vec<Pair<'a>>,
}

impl<'a> Pairing<'a> {
    fn groups<K: Hash + Eq>(&self, key: impl Fn(Member<'a>) -> Option<K>) -> Vec<[Vec<Member<'a>>; 2]> {
        let mut groups: FxHashMap<K, [Vec<Member>; 2]> = FxHashMap::default();
        if !self.old.is_empty() && !self.new.is_empty() {
            for (side, members) in [&self.old, &self.new].into_iter().enumerate() {
                for (key, member) in members.iter().filter_map(|&member| Some((key(member)?, member))) {
                    groups.entry(key).or_default()[side].push(member);
                }
            }
        }
        groups.into_values().collect()
    }

    fn by_key<K: Hash + Eq>(&mut self, key: impl Fn(Member<'a>) -> Option<K>, ties: Ties) {
        let groups = self.groups(key).into_iter().filter(|[old, new]| ties == InOrder || old.len() * new.len() == 1);
        self.accept(groups.flat_map(|[old, new]| old.into_iter().zip(new)).map(|(old, new)| Pair { old, new }));
    }

    /// Where all overloads gained or lost the same parameters, one may now have the types that another had.
    fn shifted_overloads(&mut self) {
        let overloads = |member: Member<'a>| {
            let declaration = member.declaration();
            member.is_callable().then_some((declaration.owner.as_str(), declaration.name.as_str()))
        };
        let only_in = |own: &Member<'a>, other: &Member| {
            own.declaration().parameters.iter().filter(|p| !other.parameters.contains(p)).collect_vec()
        };
        let is_shifted = |[old, new]: &[Vec<Member<'a>>; 2]| {
            let mut shifts = old.iter().zip(new).map(|(old, new)| (only_in(old, new), only_in(new, old)));
            old.len() > 1
                && old.len() == new.len()
                && shifts.all_equal_value().is_ok_and(|(lost, gained)| lost.is_empty() != gained.is_empty())
        };
        let groups = self.groups(overloads).into_iter().filter(is_shifted);
        self.accept(groups.flat_map(|[old, new]| old.into_iter().zip(new)).map(|(old, new)| Pair { old, new }));
    }

    fn by_likeness<K: Hash + Eq>(&mut self, key: impl Fn(Member<'a>) -> Option<K>) {
        let mut scored = Vec::new();
        for [old, new] in self.groups(|member| Some((member.kind, key(member)?))) {
            let pair = |(&old, &new)| Pair { old, new };
            let pairs: Vec<_> = if old.len() * new.len() <= MAX_COMPARISONS {
                itertools::iproduct!(&old, &new).map(pair).collect()
            } else {
                old.iter().zip(&new).map(pair).collect()
            };
            scored.extend(pairs.into_iter().filter_map(|pair| Some((likeness(pair)?, pair))));
        }
        scored
            .sort_by(|(a, x), (b, y)| b.total_cmp(a).then((x.old.index, x.new.index).cmp(&(y.old.index, y.new.index))));
        self.accept(scored.into_iter().map(|(_, pair)| pair));
    }

    fn accept(&mut self, pairs: impl Iterator<Item = Pair<'a>>) {
        let unpaired = |members: &[Member]| members.iter().map(|member| member.index).collect();
        let (mut old, mut new): (rustc_hash::FxHashSet<usize>, rustc_hash::FxHashSet<usize>) =
            (unpaired(&self.old), unpaired(&self.new));
        for pair in pairs {
            if old.contains(&pair.old.index) && new.remove(&pair.new.index) {
                old.remove(&pair.old.index);
                self.pairs.push(pair);
            }
        }
        self.old.retain(|member| old.contains(&member.index));
        self.new.retain(|member| new.contains(&member.index));
    }
}

/// How far into its class it is declared.
fn place(member: Member) -> Option<usize> {
    member.parent.map(|class| member.index - class)
}

/// A method in the same place or with a like name, whose code differs only in names that gave way to new ones.
fn is_renamed_method(Pair { old, new }: Pair, has_a_like_name: bool) -> bool {
    let is_alike = |(was, is): (&str, &str)| {
        was == is
            || (was == old.name && is == new.name)
            || (old.has_parameter(was) && new.has_parameter(is))
            || (old.file.uses(was) && new.file.uses(is) && !new.file.uses(was) && !old.file.uses(is))
    };
    old.kind == Kind::Method
        && (&old.owner, old.tokens.len()) == (&new.owner, new.tokens.len())
        && (place(old) == place(new) || has_a_like_name)
        && (&old.result, old.doc_text()) == (&new.result, new.doc_text())
        && old.erased_parameters() == new.erased_parameters()
        // Any two without a body or parameters look alike.
        && (old.body.len() > 2 || !old.parameters.is_empty())
        && !words::are_opposed(&old.name, &new.name)
        && old.code().zip(new.code()).all(is_alike)
}

/// A field in the same place with the same uses, or a constant there with the same comment, arguments or value.
fn is_renamed_field(pair @ Pair { old, new }: Pair) -> bool {
    if old.kind != Kind::Field || place(old) != place(new) {
        return false;
    }
    let is_constant = old.is_enum_constant() || !old.name.contains(char::is_lowercase);
    let has_same_doc = pair.has_same_doc();
    // `CANCELED` and `CANCELLED`
    let is_respelled = old.name.len() > 5 && old.name.chars().dedup().eq(new.name.chars().dedup());
    (pair.has_same_value() && (pair.is_used_alike() || (is_constant && (has_same_doc || value(old).count() > 2))))
        || (old.is_enum_constant() && (has_same_doc || is_respelled))
}

/// How surely the two are one declaration; `None` if they are not.
fn likeness(pair: Pair) -> Option<f32> {
    let Pair { old, new } = pair;
    let doc = doc_words(old).zip(doc_words(new)).filter(|(old, _)| old.len() > 2);
    let doc = doc.map(|(old, new)| diff::similarity(&old, &new));
    let body = pair.body_similarity();
    let name = diff::similarity(&words::split(own_name(old)), &words::split(own_name(new)));
    let header = |member: Member| -> Vec<String> {
        let parameters = member.parameters.iter().flat_map(|p| [p.ty.clone(), p.name.clone()]);
        parameters.chain(member.result.clone()).collect()
    };
    let header = diff::similarity(&header(old), &header(new));
    let same_owner = old.owner == new.owner;

    let is_same = match (doc, body) {
        _ if name == 1.0 && (same_owner || !new.file.uses(simple_name(&old.owner))) => true,
        (Some(doc), _) if doc >= 0.8 => true,
        _ if is_renamed_method(pair, name >= 0.7) => true,
        (Some(doc), None) => doc >= 0.6 && name > 0.0,
        (_, Some(body)) => body >= 0.85 || (body >= 0.6 && doc.unwrap_or(name) >= 0.5),
        (None, None) if !same_owner || header < 1.0 => false,
        (None, None) if is_renamed_field(pair) => true,
        (None, None) if old.kind == Kind::Record && pair.is_used_alike() => !words::are_opposed(&old.name, &new.name),
        (None, None) if old.body.len() > 2 => pair.has_same_body(),
        (None, None) => {
            name >= 0.5
                && new.body.len() <= 2
                && (old.kind != Kind::Field || old.is_enum_constant() || pair.has_same_value())
        }
    };
    is_same.then(|| 2.0 * doc.unwrap_or(0.0) + body.unwrap_or(0.0) + name + header + f32::from(same_owner))
}
