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
fn are_found_in_files_that_a_partial_clone_got_after_the_last_search() {
    let repo = Repo::new();
    repo.write("b/User.java", user("package b;", "a.Pool#grow"));
    repo.commit("a/Pool.java", POOL);
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    repo.sh("git clone -q --filter=blob:none --sparse file://$PWD ../partial").exits(0);
    let in_clone = |line: &str| repo.sh(&format!("cd ../partial && {line} && docmend check"));
    in_clone("git sparse-checkout add a && sed -i s/grow/widen/ a/Pool.java && git add a").exits(0);
    in_clone("git sparse-checkout add b").exits(1).says("b/User.java");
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

#[test]
fn to_a_renamed_class_are_found_where_only_the_index_has_them_and_between_folders() {
    let pool = |name: &str| POOL.replace("Pool", name);
    let repo = Repo::new();
    repo.write("a/User.java", user("package a;", "Pool"));
    repo.commit("a/Pool.java", pool("Pool"));
    repo.sh("cp -r a ../old && git mv a/Pool.java a/Basin.java").exits(0);
    repo.stage("a/Basin.java", pool("Basin"));
    assert_eq!(repo.sh("docmend compare ../old a --format json").findings(), ["User.java User link-broken"]);
    repo.write("a/User.java", user("package a;", "Basin"));
    assert_eq!(repo.check().findings(), ["a/User.java User link-broken"]);
}

#[test]
fn to_a_deleted_class_are_not_given_to_a_new_one_with_the_same_licence() {
    let class = |name: &str| format!("{}package a;\nclass {name} {{}}\n", "// licence\n".repeat(20));
    let repo = Repo::new();
    ["old", "new"].iter().for_each(|side| repo.write(format!("{side}/User.java"), user("package a;", "Pool")));
    repo.write("old/Pool.java", class("Pool"));
    repo.write("new/Clock.java", class("Clock"));
    assert!(repo.sh("docmend compare old new --format json").findings().is_empty());
}

/// What `check` finds after the shell's line has changed the files, which `audit` must find after the commit too.
fn broken_by(files: &[(&str, String)], line: &str) -> (Repo, Vec<String>) {
    let repo = Repo::new();
    files.iter().for_each(|(path, text)| repo.write(path, text));
    repo.commit("a/TaskPool.java", POOL.replace("Pool", "TaskPool"));
    repo.sh(&format!("{line} && git add -A")).exits(0);
    let findings = repo.check().exits(0).findings();
    repo.git(&["commit", "-qm", "change"]);
    assert_eq!(repo.sh("docmend audit --format json").findings(), findings, "{line}");
    (repo, findings)
}

#[test]
fn to_a_deleted_class_are_reported_unless_it_lives_on() {
    let users = [
        ("a/Same.java", user("package a;", "TaskPool")),
        ("a/Markdown.java", "package a;\n/// Feeds a [TaskPool].\nclass User {}\n".to_owned()),
        ("b/Imported.java", user("package b;\nimport a.TaskPool;", "TaskPool#grow")),
        ("b/Qualified.java", user("package b;", "a.TaskPool")),
        ("b/Namesake.java", user("package b;\nimport c.TaskPool;", "TaskPool")),
    ];
    let delete = "rm a/TaskPool.java && sed -i /import/d b/Imported.java";
    let broken = ["a/Markdown", "a/Same", "b/Imported", "b/Qualified"].map(|f| format!("{f}.java User link-broken"));
    assert_eq!(broken_by(&users, delete).1, broken);
    for heir in ["echo 'class TaskPool' > a/TaskPool.kt", "echo 'class TaskPool {}' >> a/Same.java"] {
        assert_eq!(broken_by(&users, &format!("{delete} && {heir}")).1, [""; 0]);
    }
}

#[test]
fn to_generated_code_outlive_its_file() {
    let files = [
        ("a/OrderProtos.java", "// Generated by protoc\npackage a;\nclass OrderProtos {}\n".to_owned()),
        ("a/User.java", user("package a;", "OrderProtos")),
    ];
    assert_eq!(broken_by(&files, "rm a/OrderProtos.java").1, [""; 0]);
}

#[test]
fn to_a_deleted_class_may_mean_the_jdks_now_and_are_not_given_to_a_stranger() {
    let class =
        |package: &str, name: &str| format!("{}package {package};\nclass {name} {{}}\n", "// licence\n".repeat(20));
    for name in ["IllegalStateException", "StringBuilder"] {
        let path = format!("a/{name}.java");
        let files = [(&*path, class("a", name)), ("a/User.java", user("package a;", name))];
        assert_eq!(broken_by(&files, &format!("rm {path}")).1, [""; 0]);
    }
    let files = [("a/OverQuota.java", class("a", "OverQuota")), ("a/User.java", user("package a;", "OverQuota"))];
    let line = "mkdir b && sed 's/OverQuota/BadSyntax/; s/ a;/ b;/' a/OverQuota.java > b/BadSyntax.java && rm a/Over*";
    broken_by(&files, line).0.sh("docmend check --base HEAD~1").says("`OverQuota` refers to a class that is gone");
}

#[test]
fn to_a_class_that_a_merged_branch_deleted_are_not_the_merges_doing() {
    let repo = Repo::new();
    repo.write("a/User.java", user("package a;", "Pool"));
    repo.commit("a/Pool.java", POOL);
    repo.sh("git checkout -qb side && git rm -q a/Pool.java && docmend check").says("link-broken");
    repo.sh("git commit -qm drop && git checkout -q main && git merge -q --no-ff --no-commit side").exits(0);
    assert_eq!(repo.check().findings(), [""; 0]);
}

#[test]
fn to_a_moved_class_get_its_package_where_they_need_it() {
    let users = [
        ("a/Stays.java", "package a;", "TaskPool", "b.TaskPool"),
        ("a/Imports.java", "package a;\nimport b.*;", "TaskPool", "TaskPool"),
        ("c/Qualified.java", "package c;", "a.TaskPool#grow", "b.TaskPool#grow"),
        ("c/Stranger.java", "package c;", "TaskPool", "TaskPool"),
    ];
    let files = users.map(|(path, header, link, _)| (path, user(header, link)));
    let (repo, _) = broken_by(&files, "mkdir b && mv a/TaskPool.java b && sed -i 's/package a/package b/' b/*");
    repo.sh("docmend fix --all --base HEAD~1").exits(0);
    users.iter().for_each(|(path, header, _, link)| assert_eq!(repo.read(path), user(header, link)));

    let files = [("a/User.java", user("package a;", "TaskPool"))];
    assert_eq!(broken_by(&files, "mv a b && sed -i 's/package a/package b/' b/*").1, [""; 0]);
}

#[test]
fn to_a_nested_class_follow_its_rename_and_its_end() {
    let outer = |nested: &str| {
        format!(
            "package a;\n/** Makes a {{@link Lease}}, unlike {{@link Lock.Lease}}. */\npublic class Pool {{ {nested} }}\n"
        )
    };
    let lease = "/** One worker that is lent out. */ public static class Lease {}";
    let changed = |nested: &str, line: &str| {
        let repo = Repo::new();
        repo.write("a/User.java", user("package a;", "Pool.Lease"));
        repo.write("a/Other.java", user("package a;", "Lock.Lease"));
        repo.commit("a/Pool.java", outer(lease));
        repo.sh(line).exits(0);
        repo.stage("a/Pool.java", outer(nested));
        repo
    };
    let both = ["a/Pool.java Pool link-broken", "a/User.java User link-broken"];
    assert_eq!(changed("", "true").check().exits(0).findings(), both);
    assert_eq!(changed("", "echo 'package a; class Lease {}' > a/Lease.java").check().findings(), [""; 0]);
    let renamed =
        changed(&lease.replace("Lease", "Loan"), "echo 'package a; class Lock { class Lease {} }' > a/Lock.java");
    assert_eq!(renamed.check().exits(1).findings(), both);
    renamed.sh("docmend fix").exits(0);
    assert_eq!(renamed.read("a/User.java"), user("package a;", "Pool.Loan"));
    assert!(renamed.read("a/Pool.java").contains("{@link Loan}, unlike {@link Lock.Lease}"));
}

#[test]
fn count_in_a_replay() {
    let caller = |name: &str| {
        format!("package a;\nclass User {{\n  /** @see Pool#{name}(int) */\n  void f() {{ pool.{name}(1); }}\n}}\n")
    };
    let repo = Repo::new();
    for name in ["grow", "widen"] {
        repo.write("a/User.java", caller(name));
        repo.commit("a/Pool.java", POOL.replace("grow", name));
    }
    assert_eq!(repo.sh("docmend eval --replay --format json").json()[0]["rows"][0]["share fixed exactly"], 1.0);
}

#[test]
fn in_the_comment_of_a_package_or_a_module_are_fixed_but_a_licence_is_left() {
    let files = |name: &str| {
        [
            ("a/package-info.java", format!("/** Start with {{@link a.Pool#{name}(int)}}. */\npackage a;\n")),
            ("module-info.java", format!("/** Start with {{@link a.Pool#{name}(int)}}. */\nmodule pools {{}}\n")),
            ("a/Other.java", "/** Licensed as {@link a.Pool#grow(int)} is. */\npackage a;\nclass Other {}\n".into()),
        ]
    };
    for command in ["git add . && docmend fix", "git commit -qam change && docmend audit --fix"] {
        let repo = Repo::new();
        files("grow").iter().for_each(|(path, text)| repo.write(path, text));
        repo.commit("a/Pool.java", POOL);
        repo.write("a/Pool.java", POOL.replace("grow", "widen"));
        repo.sh(command).exits(0);
        files("widen").iter().for_each(|(path, text)| assert_eq!(&repo.read(path), text, "{command}"));
    }
}

#[test]
fn to_a_small_class_follow_a_rename_that_git_does_not_see() {
    let repo = Repo::new();
    repo.write("a/User.java", user("package a;", "Order"));
    repo.commit("a/Order.java", "package a;\npublic record Order(long id, String buyer, int count) {}\n");
    repo.commit("a/Till.java", "package a;\nclass Till { Order last; }\n");
    repo.sh("rm a/Order.java");
    repo.write("a/Sale.java", "package a;\npublic record Sale(long id, String buyer, int count) {}\n");
    repo.sh("git add . && git status --short").says("D  a/Order.java");
    repo.check().says("a class that is gone");
    repo.stage("a/Till.java", "package a;\nclass Till { Sale last; }\n");
    repo.sh("docmend fix --all").exits(0);
    assert_eq!(repo.read("a/User.java"), user("package a;", "Sale"));
}

#[test]
fn may_mean_a_class_of_the_same_name_in_another_module() {
    let twin = POOL.replace("public class", "/** @see #grow(int) */\npublic class");
    for command in ["git add . && docmend check", "git commit -qam change && docmend audit"] {
        let repo = Repo::new();
        repo.write("legacy/a/Pool.java", &twin);
        ["core", "legacy"]
            .iter()
            .for_each(|module| repo.write(format!("{module}/a/User.java"), user("package a;", "Pool#grow(int)")));
        repo.commit("core/a/Pool.java", &twin);
        repo.write("core/a/Pool.java", twin.replace("void grow", "void widen"));
        assert_eq!(
            repo.sh(&format!("{command} --format json")).findings(),
            ["core/a/Pool.java Pool link-broken", "core/a/User.java User link-broken"]
        );
    }
}

#[test]
fn spell_a_new_parameter_type_that_is_nested_or_imported_by_a_wildcard() {
    for (header, ty, path) in [
        ("", "Step", "a.Pool.Step"),
        ("import java.util.*;", "List<Step>", "java.util.List"),
        ("", "Rate", "a.Rate"),
        ("", "Thread.State", "State"),
        ("import module java.base;", "Phaser", "Phaser"),
    ] {
        let pool = |ty: &str| {
            format!(
                "package a;\n{header}\npublic class Pool {{\n  public record Step() {{}}\n  public void grow({ty} by) {{}}\n}}\n"
            )
        };
        let repo = Repo::new();
        repo.write("b/User.java", user("package b; import a.Pool;", "Pool#grow(int)"));
        repo.commit("a/Pool.java", pool("int"));
        repo.stage("a/Pool.java", pool(ty));
        repo.sh("docmend fix").exits(0);
        assert_eq!(repo.read("b/User.java"), user("package b; import a.Pool;", &format!("Pool#grow({path})")));
    }
}
