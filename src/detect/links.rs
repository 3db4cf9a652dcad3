//! `{@link}` and `@see` references to members that were renamed, changed their signature, or are gone.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fault, Rule};
use crate::java::{JavaFile, Kind, Member, Pair, Visibility, erase};
use crate::javadoc::markup::{self, Reference};
use crate::javadoc::{Comment, Edit};

/// What every class inherits, whatever it declares.
const OBJECT_METHODS: &[&str] = &["equals", "hashCode", "toString", "clone", "finalize", "name", "values", "valueOf"];

/// A member as a reference spells it.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Signature {
    name: String,
    /// For each parameter, its type without arguments and, for a type variable, the erasure; `None` for a field.
    parameters: Option<Vec<[String; 2]>>,
}

impl Signature {
    fn of(member: Member) -> Self {
        let spellings = |ty: &str| {
            let written = erase(ty);
            let base = written.trim_end_matches(['[', ']', '.']);
            let variable = member.ancestors().find_map(|scope| scope.declaration().type_parameters.iter().find(|p| p.name == base));
            let bound = variable.map(|p| erase(p.ty.trim_start_matches("extends ").split('&').next().unwrap_or_default()));
            let erased = bound.map(|bound| if bound.is_empty() { "Object".to_owned() } else { bound } + &written[base.len()..]);
            [erased.unwrap_or_else(|| written.clone()), written]
        };
        let parameters = (member.kind != Kind::Field).then(|| member.parameters.iter().map(|p| spellings(&p.ty)).collect());
        Self { name: member.name.clone(), parameters }
    }

    /// `types` are those of a reference with this name; one without a list matches any member.
    fn accepts(&self, types: Option<&[&str]>) -> bool {
        let Some(types) = types else { return true };
        self.parameters.as_ref().is_some_and(|own| own.len() == types.len() && own.iter().zip(types).all(|(own, ty)| is_spelled(own, ty)))
    }
}

/// `written` may be qualified, and may be followed by the parameter's name.
fn is_spelled(spellings: &[String; 2], written: &str) -> bool {
    let unnamed = written.trim().rsplit_once(' ').filter(|(_, name)| name.chars().all(crate::java::is_identifier_char));
    let written = erase(unnamed.map_or(written, |(ty, _)| ty)).replace("...", "[]");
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
    old: Signature,
    successor: Option<Signature>,
    /// The members with the old name that the class still has.
    remaining: Vec<Signature>,
    /// The declaring file's imports, to spell new parameter types in other files.
    imports: Vec<String>,
    /// No superclass or code generator can still supply the old member.
    is_certain: bool,
    /// The successor is the same member beyond doubt.
    is_evident: bool,
}

impl Break {
    pub fn name(&self) -> &str {
        &self.old.name
    }

    /// What a reference from another file holds: `Pool#grow`.
    pub fn qualified_reference(&self) -> String {
        format!("{}#{}", self.owner.rsplit('.').next().unwrap_or_default(), self.old.name)
    }
}

/// The members of `old` that a reference may have lost.
pub fn breaks(old: &JavaFile, pairs: &[Pair]) -> Vec<Break> {
    let successors: FxHashMap<usize, Pair> = pairs.iter().map(|pair| (pair.old.index, *pair)).collect();
    let is_intact = |member: &Member| {
        let same = |pair: &Pair| pair.new.name == member.name && pair.new.parameters == member.parameters;
        successors.get(&member.index).is_some_and(same)
    };
    let changed: Vec<_> = old.members().filter(|member| !member.is_type() && !is_intact(member)).collect();
    let Some(new) = pairs.first().map(|pair| pair.new.file).filter(|_| !changed.is_empty()) else { return Vec::new() };
    let by_name = new.members().into_group_map_by(|member| member.declaration().name.as_str());
    let changed_overloads = changed.iter().counts_by(|member| (member.parent, member.declaration().name.as_str()));
    let generates_members = new.imports.iter().any(|import| import.starts_with("lombok."));

    let to_break = |member: &Member| {
        let class = successors.get(&member.parent?)?.new;
        let pair = successors.get(&member.index).filter(|pair| pair.new.parent == Some(class.index));
        let in_reach = |other: &&Member| other.parent().is_some_and(|owner| owner.index == class.index || class.supertypes.contains(&owner.name));
        let remaining = by_name.get(member.name.as_str()).into_iter().flatten().filter(in_reach);
        let is_implicit = match member.kind {
            Kind::Constructor => member.parameters.is_empty() || class.kind == Kind::Record,
            _ => OBJECT_METHODS.contains(&member.name.as_str()) || class.parameters.iter().any(|p| p.name == member.name),
        };
        let may_be_inherited = member.kind != Kind::Constructor && !class.supertypes.is_empty();
        if !class.is_type() || (pair.is_none() && (may_be_inherited || generates_members || is_implicit)) {
            return None;
        }
        let is_evident = pair.is_some_and(|pair| {
            let sole_overload = pair.new.name == member.name && changed_overloads[&(member.parent, member.name.as_str())] == 1;
            let same_doc = member.doc.is_some() && member.doc_text() == pair.new.doc_text();
            sole_overload || same_doc || pair.body_similarity().is_none_or(|similarity| similarity >= 0.8)
        });
        let overrides = member.has_annotation("Override") || (is_implicit && member.kind == Kind::Method);
        Some(Break {
            is_shared: member.visibility > Visibility::Private,
            owner: class.qualified_name(),
            package: new.package.clone(),
            old: Signature::of(*member),
            successor: pair.map(|pair| Signature::of(pair.new)),
            remaining: remaining.map(|other| Signature::of(*other)).collect(),
            imports: new.imports.clone(),
            is_certain: !overrides && !generates_members && (is_evident || !may_be_inherited),
            is_evident,
        })
    };
    changed.iter().filter_map(to_break).collect()
}

/// Finds the references that some breaks affect.
pub struct Links<'a>(FxHashMap<&'a str, Vec<&'a Break>>);

impl<'a> Links<'a> {
    pub fn new(breaks: impl IntoIterator<Item = &'a Break>) -> Self {
        Self(breaks.into_iter().map(|broken| (broken.name(), broken)).into_group_map().into_iter().collect())
    }

    /// A quick test that rules out nearly every comment and file.
    pub fn may_affect(&self, text: &[u8]) -> bool {
        let name_after = |hash: usize| {
            let rest = &text[hash + 1..];
            let length = rest.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte >= 0x80 || b"_$".contains(&byte));
            crate::text::decode(&rest[..length.count()])
        };
        !self.0.is_empty() && memchr::memchr_iter(b'#', text).any(|hash| self.0.contains_key(name_after(hash).as_str()))
    }

    pub fn faults(&self, member: Member, comment: &Comment) -> Vec<Fault> {
        let mut faults = Vec::new();
        for (index, part) in comment.parts.iter().enumerate() {
            for reference in markup::references(&part.text) {
                let name = &part.text[reference.name.clone()];
                let types = reference.parameters.clone().map(|list| split_types(&part.text[list]));
                let is_lost = |broken: &&&Break| {
                    let reaches = |signature: &Signature| signature.accepts(types.as_deref());
                    reaches(&broken.old) && !broken.remaining.iter().any(reaches) && resolves(&reference, name, member, broken)
                };
                let lost: Vec<_> = self.0.get(name).into_iter().flatten().filter(is_lost).collect();
                if let Some(broken) = lost.first() {
                    let agreed = lost.iter().map(|other| other.successor.as_ref().map(|next| &next.name)).all_equal();
                    let fault = fault(broken, member.file, (index, &part.text), &reference);
                    faults.push(fault.safe_if(broken.is_evident && agreed));
                }
            }
        }
        faults
    }
}

fn split_types(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let at_top_level = |c: char| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        c == ',' && depth == 0
    };
    list.split(at_top_level).filter(|ty| !ty.trim().is_empty()).collect()
}

/// Whether the reference, written on `member`, means the class that had the broken member.
fn resolves(reference: &Reference, name: &str, member: Member, broken: &Break) -> bool {
    let file = member.file;
    let declares_owner = || {
        let top = broken.owner.split('.').next();
        file.package == broken.package && file.declarations.iter().any(|class| class.parent.is_none() && Some(&*class.name) == top)
    };
    if reference.owner.is_empty() {
        // The search goes outwards, and stops at a class that has or may inherit a member of that name.
        let has_own = |class: Member| file.declarations.iter().any(|other| other.parent == Some(class.index) && other.name == name);
        let mut classes = member.ancestors().filter(|scope| scope.is_type());
        let found = classes.find(|&class| class.qualified_name() == broken.owner || has_own(class) || !class.supertypes.is_empty());
        return found.is_some_and(|class| class.qualified_name() == broken.owner) && declares_owner();
    }
    let qualified = format!("{}.{}", broken.package, broken.owner);
    let (first, rest) = reference.owner.split_at(reference.owner.find('.').unwrap_or(reference.owner.len()));
    let local: FxHashSet<_> = file.declarations.iter().filter(|class| class.is_type() && class.name == first).map(|class| class.qualified_name()).collect();
    if !local.is_empty() {
        return local.len() == 1 && local.iter().all(|class| format!("{class}{rest}") == broken.owner) && declares_owner();
    }
    match file.imports.iter().find(|import| import.rsplit('.').next() == Some(first)) {
        Some(import) => format!("{import}{rest}") == qualified,
        None => {
            let sees_package = file.package == broken.package || file.imports.contains(&format!("{}.*", broken.package));
            reference.owner == qualified || (sees_package && reference.owner == broken.owner)
        }
    }
}

fn fault(broken: &Break, file: &JavaFile, (part, text): (usize, &str), reference: &Reference) -> Fault {
    let verdict = if broken.is_certain { Fault::certain } else { Fault::likely };
    let written = &text[reference.range.clone()];
    let Some(successor) = &broken.successor else {
        let fault = verdict(Rule::LinkBroken, format!("`{written}` refers to a member that is gone"));
        let is_whole_tag = text.starts_with("@see ") && reference.range.start == "@see ".len();
        return fault.suggesting(is_whole_tag.then_some(Edit::Remove { part }));
    };
    let list = reference.parameters.clone().zip(successor.parameters.as_ref());
    let list = list.map(|(list, parameters)| format!("({})", respell(&text[list], parameters, broken, file)));
    let target = format!("{}{}", successor.name, list.unwrap_or_default());
    let in_label = markup::identifiers(&text[reference.label.clone()]).into_iter();
    let in_label = in_label.map(|word| reference.label.start + word.start..reference.label.start + word.end);
    let echoes = in_label.filter(|word| {
        text[word.clone()] == broken.old.name && (crate::words::looks_like_code(&broken.old.name) || text[word.end..].starts_with('('))
    });
    let edits = echoes.map(|word| Edit::replace(part, word, &successor.name));
    verdict(Rule::LinkBroken, format!("`{written}` refers to a member that is now `{target}`"))
        .suggesting(edits.chain([Edit::replace(part, reference.name.start..reference.range.end, target.clone())]))
}

/// The new parameter list in the old one's style, keeping the spelling of each type that stays.
fn respell(old: &str, parameters: &[[String; 2]], broken: &Break, file: &JavaFile) -> String {
    let mut written = split_types(old);
    let spell = |spellings: &[String; 2]| match written.iter().position(|ty| is_spelled(spellings, ty)) {
        Some(at) => written.remove(at).trim().to_owned(),
        None => {
            let ty = &spellings[0];
            let base = ty.trim_end_matches(['[', ']', '.']);
            let import = broken.imports.iter().find(|import| import.rsplit('.').next() == Some(base));
            let missing = import.filter(|import| !file.imports.contains(import) && **import != format!("{}.{base}", file.package));
            missing.map_or_else(|| ty.clone(), |import| format!("{import}{}", &ty[base.len()..]))
        }
    };
    parameters.iter().map(spell).join(if old.contains(',') && !old.contains(", ") { "," } else { ", " })
}
