//! Imports point one way.

use crate::support::project;

/// A module may use only those before it.
const ORDER: &str = "text words diff threads storage jsonl metrics rule request javadoc java network git settings assure \
    propose models rank detect finding fix report history examples engine suggest describe audit train eval github server cli";

#[test]
fn a_module_uses_only_those_below_it() {
    let rank = |name: &str| ORDER.split_whitespace().position(|other| other == name);
    let files = walkdir::WalkDir::new(project("src")).into_iter().map(|entry| entry.unwrap().into_path());
    let mut upward = Vec::new();
    for path in files.filter(|path| path.extension().is_some_and(|end| end == "rs")) {
        let module = path.strip_prefix(project("src")).unwrap().iter().next().unwrap().to_str().unwrap();
        let module = module.trim_end_matches(".rs");
        if module == "lib" || module == "main" {
            continue;
        }
        for import in std::fs::read_to_string(&path).unwrap().split("crate::").skip(1) {
            let is_name = |c: char| c.is_alphanumeric() || c == '_';
            let list =
                import.strip_prefix('{').map_or(import.split(|c| !is_name(c)).next(), |list| list.split('}').next());
            let names = list.unwrap().split(',').map(|name| name.trim().split("::").next().unwrap());
            upward.extend(names.filter(|name| rank(name) > rank(module)).map(|name| format!("{module} uses {name}")));
        }
    }
    assert_eq!(upward, [""; 0]);
}
