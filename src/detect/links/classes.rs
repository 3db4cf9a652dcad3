//! References to a class that was renamed.

use std::ops::Range;

use crate::detect::Fault;
use crate::git::Origin;
use crate::java::{JavaFile, Pair, Visibility};
use crate::javadoc::{Comment, Edit, markup};
use crate::rule::Rule;

/// The classes of `java.lang` whose names projects use too.
const ALWAYS_IN_SCOPE: &str = "Class Compiler Enum Error Exception Iterable Math Module Number Object Package Process Record Runtime System Thread";

#[derive(Clone, PartialEq)]
pub struct RenamedClass {
    pub old: String,
    new: String,
    package: String,
    /// A nested class cannot have been copied to live on in a file of its own.
    is_nested: bool,
    /// Other files can refer to it by its name alone.
    pub is_shared: bool,
    origin: Option<Origin>,
}

/// The classes whose old name the file no longer knows.
pub fn renamed(pairs: &[Pair]) -> Vec<RenamedClass> {
    let is_renamed =
        |pair: &&Pair| pair.old.is_type() && pair.old.name != pair.new.name && !pair.new.file.uses(&pair.old.name);
    let class = |Pair { old, new }: &Pair| RenamedClass {
        old: old.name.clone(),
        new: new.name.clone(),
        package: new.file.package.clone(),
        is_nested: old.parent.is_some() && new.parent.is_some(),
        is_shared: old.parent.is_none()
            && new.parent.is_none()
            && new.visibility > Visibility::Private
            && old.file.package == new.file.package,
        origin: None,
    };
    pairs.iter().filter(is_renamed).map(class).collect()
}

impl RenamedClass {
    pub fn since(self, origin: Origin) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// Whether the old name meant this class in another file, where the new one does now.
    pub fn is_meant_in(&self, file: &JavaFile) -> bool {
        let imports = |name: &str| file.imports.contains(&format!("{}.{name}", self.package));
        let imports_a_namesake = file.imports.iter().any(|import| import.rsplit('.').next() == Some(&self.old));
        (file.package == self.package || imports(&self.new) || imports("*"))
            && !imports_a_namesake
            && !file.uses(&self.old)
    }

    /// Whether a link that was written after the rename could mean another class by the old name.
    pub fn may_have_a_namesake_in(&self, file: &JavaFile) -> bool {
        let mut wildcards = file.imports.iter().filter_map(|import| import.strip_suffix(".*"));
        wildcards.any(|package| package != self.package) || ALWAYS_IN_SCOPE.split(' ').any(|name| name == self.old)
    }

    pub fn fault(&self, comment: &Comment) -> Option<Fault> {
        let Self { old, new, package, .. } = self;
        let mut edits = Vec::new();
        for (index, part) in comment.parts.iter().enumerate() {
            let is_target = |name: &Range<usize>| {
                let path = part.text[..name.start].rsplit(' ').next().unwrap_or_default();
                let before = &part.text[..name.start - path.len()];
                let is_link = ["{@link ", "{@linkplain "].iter().any(|link| before.ends_with(link))
                    || ["@see ", "@throws ", "@exception "].contains(&before);
                // A constructor has its class's name.
                let owner = path.strip_suffix(&format!("{old}#")).filter(|rest| rest.is_empty() || rest.ends_with('.'));
                let path = owner.unwrap_or(path);
                // After another package, the name is another class's.
                let is_ours = !path.starts_with(char::is_lowercase) || path.strip_suffix('.') == Some(package);
                part.text[name.clone()] == *old && is_link && is_ours && !path.ends_with('#')
            };
            let names = markup::identifiers(&part.text).into_iter().filter(is_target);
            edits.extend(names.map(|name| Edit::replace(index, name, new)));
        }
        let verdict = if self.is_nested { Fault::certain } else { Fault::likely };
        let fault = verdict(Rule::LinkBroken, format!("`{old}` refers to a class that is now `{new}`"));
        let fault = Fault { origin: self.origin.clone(), ..fault };
        (!edits.is_empty()).then(|| fault.suggesting(edits).safe_if(true))
    }
}
