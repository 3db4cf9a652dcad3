//! References to a class that was renamed, moved to another package, or deleted.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::split_first;
use crate::detect::Fault;
use crate::git::Origin;
use crate::java::{JavaFile, Lineage, Member, Pair, Visibility, full_name, simple_name};
use crate::javadoc::{Comment, Edit, markup, references};
use crate::propose::editor;
use crate::rule::Rule;
use crate::text::is_identifier_char;
use crate::words;

#[derive(Clone, PartialEq)]
struct Name {
    package: String,
    /// `Outer.Inner`
    path: String,
}

impl Name {
    fn of(class: Member) -> Self {
        Self { package: class.file.package.clone(), path: class.qualified_name() }
    }

    fn simple(&self) -> &str {
        simple_name(&self.path)
    }

    fn full(&self) -> String {
        full_name(&self.package, &self.path)
    }

    fn is_nested(&self) -> bool {
        self.path.contains('.')
    }
}

#[derive(Clone, PartialEq)]
pub struct LostClass {
    old: Name,
    /// The same within the class around it as that is named now.
    half_mended: Name,
    new: Option<Name>,
    /// Other files can refer to it.
    pub is_shared: bool,
    origin: Option<Origin>,
}

/// The classes that `old` had under a name which `new` does not give them.
pub fn lost(old: &JavaFile, new: &JavaFile, pairs: &[Pair]) -> Vec<LostClass> {
    let successors: FxHashMap<_, _> =
        pairs.iter().filter(|pair| pair.old.is_type()).map(|pair| (pair.old.index, pair.new)).collect();
    let shares_a_member = pairs.iter().any(|pair| !pair.old.is_type()) || old.members().all(|member| member.is_type());
    let same_bodies = pairs.iter().filter(|pair| pair.old.is_callable() && pair.has_same_body());
    let keeps_its_code = || {
        let kept = same_bodies.clone().count();
        kept > 2 && 3 * kept >= 2 * old.members().filter(|member| member.is_callable()).count()
    };
    let to_lost = |class: Member| {
        let successor = successors.get(&class.index).copied().filter(|next| !next.is_implicit_class());
        let successor =
            successor.filter(|&next| is_credible(Pair { old: class, new: next }, shares_a_member) || keeps_its_code());
        let outer = match class.parent {
            Some(outer) => Some(*successors.get(&outer)?),
            None => None,
        };
        let keeps_its_place = successor.is_none_or(|next| next.parent == outer.map(|outer| outer.index));
        let is_lost = match successor {
            Some(next) if next.name == class.name => outer.is_none() && keeps_its_place && old.package != new.package,
            // A superclass may have a namesake, or have taken it in.
            None if outer.is_some_and(|outer| outer.may_inherit()) => false,
            // The build may write it from now on.
            None if class.is_generated() => false,
            _ => !new.uses(&class.name),
        };
        let within = |outer: Name| Name { path: format!("{}.{}", outer.path, class.name), ..outer };
        is_lost.then(|| LostClass {
            old: Name::of(class),
            half_mended: outer
                .filter(|outer| !outer.is_implicit_class())
                .map(Name::of)
                .map_or_else(|| Name::of(class), within),
            new: successor.map(Name::of),
            is_shared: keeps_its_place && class.visibility > Visibility::Private,
            origin: None,
        })
    };
    old.members().filter(|member| member.is_type() && !member.is_implicit_class()).filter_map(to_lost).collect()
}

/// git takes two small files with one licence for a rename, so a class in another package needs more proof.
fn is_credible(pair @ Pair { old, new }: Pair, shares_a_member: bool) -> bool {
    old.file.package == new.file.package
        || pair.has_same_doc()
        || (shares_a_member && words::are_related(&old.name, &new.name))
}

/// The classes that the file now imports from under another root, as `jakarta` in place of `javax`.
pub fn reimported(old: &JavaFile, new: &JavaFile) -> Vec<LostClass> {
    let name = |import: &str| {
        let (package, class) = import.rsplit_once('.').filter(|(_, class)| class.starts_with(char::is_uppercase))?;
        Some(Name { package: package.to_owned(), path: class.to_owned() })
    };
    let kept: FxHashSet<_> = new.imports.iter().collect();
    let to_lost = |import: &String| {
        let (was, is) = (name(import)?, name(new.import_of(simple_name(import))?)?);
        // Any other namesake is another class, which the text may mean on purpose.
        let is_relocated =
            split_first(&was.package).1 == split_first(&is.package).1 && !new.uses(split_first(&was.package).0);
        is_relocated.then(|| LostClass {
            half_mended: was.clone(),
            old: was,
            new: Some(is),
            is_shared: false,
            origin: None,
        })
    };
    old.imports.iter().filter(|import| !kept.contains(import)).filter_map(to_lost).collect()
}

impl LostClass {
    pub fn name(&self) -> &str {
        self.old.simple()
    }

    pub fn is_deleted(&self) -> bool {
        self.new.is_none()
    }

    /// Whether a class of its name in another file may be this one. A nested class with a successor was not copied.
    pub fn may_live_on(&self) -> bool {
        self.new.as_ref().is_none_or(|new| new.simple() != self.name() && !(new.is_nested() && self.old.is_nested()))
    }

    /// How the path ends of a file that would still hold it.
    pub fn file_name(&self) -> String {
        format!("{}.java", self.old.full().replace('.', "/"))
    }

    pub fn since(self, origin: Origin) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// Whether `written`, which ends with the old name, meant this class in the file, which was `before` until then.
    fn is_meant(&self, written: &str, file: &JavaFile, before: Option<&JavaFile>) -> bool {
        let (first, rest) = split_first(written);
        if rest.is_empty() && file.uses(written) {
            return false;
        }
        let declares = |name: &str| file.members().any(|class| class.is_type() && class.name == name);
        let is_home =
            file.package == self.half_mended.package && self.half_mended.path.split('.').next().is_some_and(declares);
        let versions = || [file].into_iter().chain(before);
        let import = versions().find_map(|file| file.import_of(first));
        let imports_successor = self.new.as_ref().is_some_and(|new| file.imports.contains(&new.full()));
        // An import leaves with its class, but a name of one word may be that of an inherited class.
        let was_imported = before.is_none() && self.is_deleted() && words::spans(written).len() > 1;
        let means = |name: &Name| match import {
            _ if written != name.path && written == name.full() => true,
            _ if is_home && name.is_nested() => format!(".{}", name.path).ends_with(&format!(".{written}")),
            Some(import) => format!("{import}{rest}") == name.full(),
            None => {
                let is_in_scope =
                    versions().any(|file| file.sees_package(&name.package)) || imports_successor || was_imported;
                written == name.path && is_in_scope && !declares(first) && !self.may_have_a_namesake_in(file, before)
            }
        };
        means(&self.old) || means(&self.half_mended)
    }

    /// Whether the link may be meant for another class of the old name, which has taken this one's place.
    fn may_have_a_namesake_in(&self, file: &JavaFile, before: Option<&JavaFile>) -> bool {
        let is_new = |import: &&String| before.is_none_or(|before| !before.imports.contains(import));
        let mut wildcards = file.imports.iter().filter(is_new).filter_map(|import| import.strip_suffix(".*"));
        // A deleted class has often made way for the JDK's, and a renamed one seldom.
        let may_have_it = |path: &str| {
            let is_a_class = simple_name(path).starts_with(char::is_uppercase);
            path != self.old.package && !is_a_class && (self.is_deleted() || !path.starts_with("java."))
        };
        (before.is_none() || self.is_deleted()) && (Lineage::is_in_java_lang(self.name()) || wildcards.any(may_have_it))
    }

    /// `written` is where the part's text names this class.
    fn fault(&self, file: &JavaFile, (part, text): (usize, &str), written: Range<usize>) -> Option<Fault> {
        let (name, path) = (self.name(), &text[written.clone()]);
        let Some(new) = &self.new else {
            let fault = Fault::likely(Rule::LinkBroken, format!("`{name}` refers to a class that is gone"));
            let is_whole_tag = &text[..written.start] == "@see ";
            let fault = fault.suggesting(is_whole_tag.then_some(Edit::Remove { part }));
            return Some(Fault { part: Some(part), ..fault });
        };
        let sees_it = file.sees_package(&new.package) || file.imports.contains(&new.full());
        let (range, spelled) = if new.is_nested() || new.package == self.old.package || (path == name && sees_it) {
            (written.end - name.len()..written.end, new.simple().to_owned())
        } else {
            (written.clone(), new.full())
        };
        // A constructor has its class's name, and so may a link's label.
        let after = &text[written.end..];
        let echo = after.strip_prefix(['#', ' ']).and_then(|rest| rest.strip_prefix(name));
        let echo = echo.filter(|rest| {
            if after.starts_with('#') { !rest.starts_with(is_identifier_char) } else { rest.starts_with('}') }
        });
        let echo = echo.map(|rest| written.end + 1..text.len() - rest.len());
        let edits = itertools::chain(
            editor::renamed(text, range.clone(), &spelled).into_iter().map(|splice| Edit::Splice { part, splice }),
            echo.map(|range| Edit::replace(part, range, new.simple())),
        );
        // A nested class cannot have been copied to live on in a file of its own.
        let verdict = if self.old.is_nested() && new.is_nested() { Fault::certain } else { Fault::likely };
        let fault = verdict(Rule::LinkBroken, format!("`{name}` refers to a class that is now `{spelled}`"));
        (text[range] != spelled).then(|| fault.suggesting(edits).safe_if(true))
    }
}

/// Finds the references that some lost classes affect. Of those with one name, the first that is meant counts.
pub struct ClassLinks<'a>(FxHashMap<&'a str, Vec<&'a LostClass>>);

impl<'a> ClassLinks<'a> {
    pub fn new(classes: impl IntoIterator<Item = &'a LostClass>) -> Self {
        Self(classes.into_iter().into_group_map_by(|&class| class.name()).into_iter().collect())
    }

    /// A quick test that rules out nearly every comment.
    pub fn may_affect(&self, doc: &str) -> bool {
        !self.0.is_empty() && markup::identifiers(doc).into_iter().any(|name| self.0.contains_key(&doc[name]))
    }

    pub fn faults(&self, file: &JavaFile, before: Option<&JavaFile>, comment: &Comment) -> Vec<Fault> {
        let mut faults = Vec::new();
        for (index, part) in comment.parts.iter().enumerate() {
            // Markdown lets a comment give a name an address of its own.
            let is_defined = |path: &Range<usize>| {
                let definition = format!("[{}]:", &part.text[path.clone()]);
                part.text[..path.start].ends_with('[')
                    && comment.parts.iter().any(|other| other.text.contains(&definition))
            };
            for path in
                references::classes(&part.text, comment.is_markdown).into_iter().filter(|path| !is_defined(path))
            {
                for name in markup::identifiers(&part.text[path.clone()]) {
                    let written = path.start..path.start + name.end;
                    let mut namesakes = self.0.get(&part.text[path.clone()][name]).into_iter().flatten();
                    let Some(class) = namesakes.find(|class| class.is_meant(&part.text[written.clone()], file, before))
                    else {
                        continue;
                    };
                    let fault = class.fault(file, (index, &part.text), written);
                    faults.extend(fault.map(|fault| Fault { origin: class.origin.clone(), ..fault }));
                }
            }
        }
        faults
    }
}

/// The names of all that looks like the declaration of a class, in a file that is not parsed.
pub fn declared(text: &[u8]) -> FxHashSet<String> {
    let after = |keyword: &'static str| memchr::memmem::find_iter(text, keyword).map(move |at| at + keyword.len());
    let starts = ["class ", "interface ", "enum ", "record "].into_iter().flat_map(after);
    let declared = |at: usize| {
        let name = references::name_at(text, at);
        let rest = text.get(at + name.len()..)?.trim_ascii_start();
        let goes_on =
            ["{", "<", "(", "extends", "implements", "permits"].iter().any(|next| rest.starts_with(next.as_bytes()));
        (goes_on && name.starts_with(char::is_uppercase)).then_some(name)
    };
    starts.filter_map(declared).collect()
}
