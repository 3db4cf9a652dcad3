//! Members that a change took out of one class and put into another.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::breaks::{Break, Signature};
use super::split_first;
use crate::java::{FindClass, JavaFile, Kind, Lineage, Member, Pair, Visibility, full_name, simple_name};
use crate::words;

/// Past this many new members of one name, none stands out as the one that moved.
const MAX_NAMESAKES: usize = 20;
/// In words.
const TELLING_COMMENT: usize = 6;

/// Where a lost member went. It is asked only once a link to that member is found.
pub type FindHome<'a> = &'a (dyn Fn(&Break) -> Option<Home> + Sync);

#[derive(Clone)]
pub struct Home {
    package: String,
    /// `Outer.Inner`
    owner: String,
    pub(super) signature: Signature,
    pub(super) paths: Vec<String>,
    visibility: Visibility,
    /// It is the same member beyond doubt.
    pub(super) is_evident: bool,
    /// The code of the class that lost it now says `Class.member`.
    is_cited: bool,
}

/// By package, class and member.
#[derive(Default)]
pub struct Moves(FxHashMap<(String, String, Signature), Home>);

impl Moves {
    /// `files` are the old and the new version of the files of a change that can see each other.
    pub fn add_among(&mut self, files: &[[JavaFile; 2]]) {
        let arrivals = files.iter().flat_map(|[old, new]| {
            // Where a class lost a namesake, its own member only changed.
            let changed: FxHashSet<_> = only_in(old, new).map(|member| member.qualified_name()).collect();
            only_in(new, old).filter(move |member| !changed.contains(&member.qualified_name()))
        });
        let arrivals = arrivals.into_group_map_by(|member| (member.kind, member.declaration().name.as_str()));
        let follow = |old: Member, rest: &JavaFile| {
            let namesakes = arrivals.get(&(old.kind, old.name.as_str())).filter(|all| all.len() <= MAX_NAMESAKES)?;
            let homes = namesakes.iter().filter_map(|&new| Home::of(Pair { old, new }, rest));
            let home = homes.max_set_by_key(|home| home.is_evident).into_iter().exactly_one().ok()?;
            Some(((old.file.package.clone(), old.owner.clone(), Signature::of(old)), home))
        };
        let moves = files.iter().flat_map(|[old, new]| only_in(old, new).filter_map(|member| follow(member, new)));
        self.0.extend(moves);
    }

    pub fn home_of(&self, broken: &Break) -> Option<Home> {
        self.0.get(&(broken.package.clone(), broken.owner.clone(), broken.old.clone())).cloned()
    }
}

/// The methods and fields that `other` does not have in the same class.
fn only_in<'a>(file: &'a JavaFile, other: &'a JavaFile) -> impl Iterator<Item = Member<'a>> {
    let identity = |member: Member| (member.qualified_name(), Signature::of(member));
    let known: FxHashSet<_> = other.members().map(identity).collect();
    file.members().filter(move |&member| {
        matches!(member.kind, Kind::Method | Kind::Field)
            && member.parent().is_some_and(|class| class.is_type() && !class.is_implicit_class())
            && !known.contains(&identity(member))
    })
}

impl Home {
    /// `rest` is what is left of the old member's file.
    fn of(pair @ Pair { old, new }: Pair, rest: &JavaFile) -> Option<Self> {
        let likeness = pair.body_similarity().unwrap_or_default();
        let class = simple_name(&new.owner);
        let is_named_there = rest.uses(&new.name) && rest.uses(class);
        let is_cited =
            is_named_there && rest.code().tuple_windows().any(|code| (class, ".", new.name.as_str()) == code);
        // A file has the names of all that it declares.
        let is_called_there =
            is_cited || (is_named_there && (old.kind == Kind::Field || !std::ptr::eq(rest, new.file)));
        // Many a class has its own `DEFAULT = 0`, or a `close()` that "closes it".
        let shares_a_comment =
            pair.has_same_doc() && old.doc_text().is_some_and(|doc| words::spans(doc).len() >= TELLING_COMMENT);
        let is_same = match old.kind {
            Kind::Field if old.is_enum_constant() => shares_a_comment,
            Kind::Field => old.result == new.result && pair.has_same_value() && (is_called_there || shares_a_comment),
            _ => likeness >= 0.8 || (shares_a_comment && (is_called_there || old.body.is_empty())),
        };
        // Another package may be in a module that this one cannot see.
        let is_in_view = is_called_there || old.file.package == new.file.package;
        let is_equal_constant =
            old.kind == Kind::Field && old.result == new.result && old.code().contains(&"=") && pair.has_same_value();
        let is_a_supertypes = new.has_annotation("Override") && !old.has_annotation("Override");
        (!is_a_supertypes && (is_same || is_called_there || likeness >= 0.6 || shares_a_comment || is_equal_constant))
            .then(|| Self {
                package: new.file.package.clone(),
                owner: new.owner.clone(),
                signature: Signature::of(new),
                paths: Signature::of(new).paths_in(new.file),
                visibility: new.visibility,
                is_evident: is_same && is_in_view && Signature::of(old) == Signature::of(new),
                is_cited,
            })
    }

    fn top_class(&self) -> &str {
        split_first(&self.owner).0
    }

    /// Whether the class that lost the member inherits it from here.
    pub(super) fn is_above(&self, broken: &Break, file: &JavaFile, classes: FindClass) -> bool {
        Lineage::of(simple_name(&broken.owner), file, classes).includes(simple_name(&self.owner))
    }

    /// Whether the repository has the member there now.
    pub fn stands(&self, classes: FindClass) -> bool {
        let mut files = classes(self.top_class()).into_iter().filter(|file| file.package == self.package);
        files.any(|file| file.members().any(|it| it.owner == self.owner && Signature::of(it) == self.signature))
    }

    pub(super) fn class(&self) -> &str {
        &self.owner
    }

    /// What stands before `#` in a link on `reader`; `None` if the member is hidden from there.
    pub(super) fn spelled_for(&self, reader: Member) -> Option<String> {
        let file = reader.file;
        let declares = |name: &str| file.members().any(|class| class.is_type() && class.name == name);
        let is_at_home = file.package == self.package && declares(self.top_class());
        let least = match (is_at_home, file.package == self.package) {
            (true, _) => Visibility::Private,
            (false, true) => Visibility::Package,
            (false, false) => Visibility::Protected,
        };
        let full = |path: &str| full_name(&self.package, path);
        let is_in_scope = match file.import_of(self.top_class()) {
            Some(import) => import == full(self.top_class()),
            // A class of the file's own package would hide one that a wildcard imports.
            None => file.package == self.package,
        };
        let scopes = || reader.ancestors().filter(|scope| scope.is_type()).map(|scope| scope.qualified_name());
        (self.visibility >= least).then(|| match scopes().next() {
            Some(own) if is_at_home && own == self.owner => String::new(),
            _ if is_at_home => scopes()
                .find_map(|scope| self.owner.strip_prefix(&format!("{scope}.")))
                .unwrap_or(&self.owner)
                .to_owned(),
            _ if file.imports.contains(&full(&self.owner)) => simple_name(&self.owner).to_owned(),
            _ if is_in_scope => self.owner.clone(),
            _ => full(&self.owner),
        })
    }
}

impl Break {
    /// Of a lookalike in the old class and the same member in another, the link means the latter.
    pub(super) fn home(&self, homes: FindHome) -> Option<Home> {
        let needs_proof = self.has_successor() || self.may_be_pulled_up;
        let is_proven = |home: &Home| home.is_evident && (home.is_cited || !self.may_be_pulled_up);
        (!self.is_evident).then(|| homes(self))?.filter(|home| !needs_proof || is_proven(home))
    }
}
