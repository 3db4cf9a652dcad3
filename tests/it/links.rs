//! References from other files.

use crate::support::Repo;

const POOL: &str = "package a;\nimport java.time.Duration;\npublic class Pool {\n  public void grow(int size) { table.resize(size); }\n}\n";

fn user(header: &str, reference: &str) -> String {
    format!("{header}\n/** Calls {{@link {reference}}}. */\nclass User {{}}\n")
}

#[test]
fn are_resolved_by_package_and_imports_and_fixed() {
    let users = [
        ("a/Same.java", "package a;", "Pool", true),
        ("b/Imported.java", "package b; import a.Pool;", "Pool", true),
        ("b/Starred.java", "package b; import a.*;", "Pool", true),
        ("b/Qualified.java", "package b;", "a.Pool", true),
        ("b/Namesake.java", "package b; import c.Pool;", "Pool", false),
        ("b/Stranger.java", "package b;", "Pool", false),
    ];
    for (prepare, scope) in [("git add .", ""), ("true", "--worktree"), ("git commit -qam change", "--base HEAD~1")] {
        let repo = Repo::new();
        users.iter().for_each(|(path, header, class, _)| repo.write(path, user(header, &format!("{class}#grow(int)"))));
        repo.commit("a/Pool.java", POOL);
        repo.write("a/Pool.java", POOL.replace("int size", "int size, Duration wait"));
        repo.sh(&format!("{prepare} && docmend check {scope}")).exits(1);
        repo.sh(&format!("docmend fix {scope}")).exits(0);
        for (path, header, class, is_meant) in users {
            let types = if is_meant { "int, java.time.Duration" } else { "int" };
            assert_eq!(repo.read(path), user(header, &format!("{class}#grow({types})")), "{scope}");
        }
    }
}

#[test]
fn are_found_in_files_that_are_newer_than_the_last_search() {
    let repo = Repo::new();
    repo.commit("a/Pool.java", POOL);
    repo.stage("a/Pool.java", POOL.replace("grow", "enlarge"));
    repo.check().exits(0);
    repo.commit("a/Pool.java", POOL.replace("grow", "enlarge"));
    repo.commit("a/User.java", user("package a;", "Pool#enlarge"));
    repo.stage("a/Pool.java", POOL.replace("grow", "widen"));
    assert_eq!(repo.check().findings(), ["a/User.java User link-broken"]);
}

#[test]
fn to_a_renamed_class_are_found_in_tags_and_links() {
    let exception = |name: &str| {
        format!("package a;\n{}public class {name} extends RuntimeException {{}}\n", "// licence\n".repeat(20))
    };
    let user = |header: &str, name: &str| {
        format!(
            "{header}\nclass User {{\n  /**\n   * See {{@link {name}}}.\n   * @throws {name} if so\n   */\n  void f() {{}}\n}}\n"
        )
    };
    let users = [
        ("a/User.java", "package a;", "Clash"),
        ("b/User.java", "package b;", "Mismatch"),
        ("a/Own.java", "package a; import c.Mismatch;", "Mismatch"),
    ];
    for (prepare, scope) in [("true", ""), ("git commit -qm change", "--base HEAD~1")] {
        let repo = Repo::new();
        users.iter().for_each(|(path, header, _)| repo.write(path, user(header, "Mismatch")));
        repo.commit("a/Mismatch.java", exception("Mismatch"));
        repo.git(&["mv", "a/Mismatch.java", "a/Clash.java"]);
        repo.stage("a/Clash.java", exception("Clash"));
        repo.sh(&format!("{prepare} && cd b && docmend fix --all {scope}")).exits(0);
        users.iter().for_each(|(path, header, name)| assert_eq!(repo.read(path), user(header, name), "{scope}"));
    }
}
