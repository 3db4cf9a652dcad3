//! A link to a class that the file's code stopped using, and whose import went with that.

use std::cell::OnceCell;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::split_first;
use crate::detect::{Fault, Rule};
use crate::java::{CodeChange, JavaFile, Lineage, Pair, simple_name};
use crate::javadoc::{Comment, Edit, Part, markup, references};
use crate::propose::editor;

pub struct DroppedImports<'a> {
    /// The simple names that a file can no longer resolve, each with its successor once that is needed.
    names: FxHashMap<&'a str, OnceCell<Option<&'a str>>>,
    pairs: &'a [Pair<'a>],
}

impl<'a> DroppedImports<'a> {
    pub fn new(old: &'a JavaFile, new: &JavaFile, pairs: &'a [Pair<'a>]) -> Self {
        let wildcards = new.imports.iter().filter(|import| import.ends_with(".*")).collect_vec();
        // A new wildcard or package may supply the name, and so may anything that the code still finds.
        let may_supply_any = old.package != new.package
            || new.imports_a_module()
            || wildcards.iter().any(|import| !old.imports.contains(import));
        let kept: FxHashSet<_> = new.imports.iter().map(|import| simple_name(import)).collect();
        let is_dropped = |import: &&String| {
            let (package, name) = import.rsplit_once('.').unwrap_or_default();
            name.starts_with(char::is_uppercase)
                && !kept.contains(name)
                && new.text.contains(name)
                && !new.sees_package(package)
                && !(simple_name(package).starts_with(char::is_uppercase)
                    && new.members().any(|it| it.is_type() && it.may_inherit()))
                && !Lineage::is_in_java_lang(name)
                && !new.uses(name)
                && old.usage(name).is_some_and(|usage| usage.count > 1)
        };
        let dropped = old.imports.iter().filter(|_| !may_supply_any).filter(is_dropped);
        Self { names: dropped.map(|import| (simple_name(import), OnceCell::new())).collect(), pairs }
    }

    pub fn may_affect(&self, doc: &str) -> bool {
        !self.names.is_empty() && markup::identifiers(doc).into_iter().any(|name| self.names.contains_key(&doc[name]))
    }

    /// Never certain, since the class may have moved into the file's package.
    pub fn faults(&self, comment: &Comment) -> Vec<Fault> {
        // The rule for `@throws` knows better whether such a tag still holds.
        let parts = comment.parts.iter().enumerate().filter(|(_, part)| part.tag() != Some("throws"));
        let in_part = |(index, part): (usize, &Part)| {
            let paths = references::classes(&part.text, comment.is_markdown).into_iter();
            paths.filter_map(|path| self.fault(index, &part.text, path)).collect_vec()
        };
        parts.flat_map(in_part).collect()
    }

    fn fault(&self, part: usize, text: &str, path: Range<usize>) -> Option<Fault> {
        let (name, successor) = self.names.get_key_value(split_first(&text[path.clone()]).0)?;
        let successor = successor.get_or_init(|| successor_of(name, self.pairs));
        // Another class need not have the member, and a label may tell of the old one.
        let is_bare = text[path.clone()] == **name
            && !text[path.end..].starts_with(['#', ' '])
            && !text[..path.start].ends_with("][")
            && !text.to_lowercase().contains("unlike");
        let splices = successor.iter().filter(|_| is_bare).flat_map(|next| editor::renamed(text, path.clone(), next));
        let fault =
            Fault::likely(Rule::LinkBroken, format!("the text links to `{name}`, which the file no longer imports"));
        Some(Fault { part: Some(part), ..fault.suggesting(splices.map(|splice| Edit::Splice { part, splice })) })
    }
}

/// The one class that the file has newly put in this one's place.
fn successor_of<'a>(name: &str, pairs: &[Pair<'a>]) -> Option<&'a str> {
    let users = pairs.iter().filter(|pair| !pair.old.is_type() && pair.old.code().contains(&name));
    let next = users.filter_map(|&pair| CodeChange::new(pair).successor_of(name)).all_equal_value().ok()?;
    let is_a_class = next.starts_with(char::is_uppercase) && next.contains(char::is_lowercase);
    (is_a_class && !pairs[0].old.file.uses(next)).then_some(next)
}
