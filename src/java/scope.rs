//! The full name of the class that a simple name means in one file.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lineage::well_known;
use super::{JavaFile, Lineage};

/// What a file shows of its names, besides its imports.
pub(super) struct Scope {
    /// By simple name, each class that it declares: `Outer.Inner`.
    own: FxHashMap<String, Vec<String>>,
    /// The names that follow a dot somewhere, as in `Map.Entry`.
    qualified: FxHashSet<String>,
    /// A wildcard, a module or a supertype may supply any name.
    is_open: bool,
}

impl Scope {
    fn of(file: &JavaFile) -> Self {
        let classes = || file.members().filter(|member| member.is_type());
        let after_a_dot = file.code().tuple_windows().filter_map(|(before, token)| (before == ".").then_some(token));
        let own = classes().map(|class| (class.name.clone(), class.qualified_name())).into_group_map();
        Self {
            own: own.into_iter().collect(),
            qualified: after_a_dot.filter(|name| name.starts_with(char::is_uppercase)).map_into().collect(),
            is_open: file.imports.iter().any(|import| import.ends_with(".*"))
                || file.imports_a_module()
                || classes().any(|class| class.may_inherit()),
        }
    }
}

impl JavaFile {
    /// `None` where the class needs no package, or the file alone does not tell.
    pub fn path_of(&self, name: &str) -> Option<String> {
        let scope = self.scope.get_or_init(|| Scope::of(self));
        if let Some(classes) = scope.own.get(name) {
            return classes.iter().exactly_one().ok().map(|class| full_name(&self.package, class));
        }
        let is_a_class = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        let package = match well_known(name) {
            Some((package, _)) => self.sees_package(package).then_some(package),
            None => (is_a_class && !scope.is_open && !scope.qualified.contains(name)).then_some(&*self.package),
        };
        let unimported = package.filter(|_| !Lineage::is_in_java_lang(name)).map(|package| full_name(package, name));
        self.import_of(name).map(String::from).or(unimported)
    }
}

/// A class's path after its package, if it has one.
pub fn full_name(package: &str, path: &str) -> String {
    format!("{package}.{path}").trim_prefix('.').to_owned()
}
