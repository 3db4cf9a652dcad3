//! `fix` changes comments, and loses nothing.

use crate::support::{Repo, before, class, mended, stale};

#[test]
fn unstaged_edits_stay_unstaged_and_whole() {
    let unstaged =
        |text: String| format!("// draft\n{}", text.replace("Raises the limit.", "Raises the limit for good."));
    let repo = Repo::staging(before(), stale());
    repo.write("Pool.java", unstaged(stale()));
    repo.sh("docmend fix").exits(0);
    assert_eq!(repo.git(&["show", ":Pool.java"]), mended());
    assert_eq!(repo.read("Pool.java"), unstaged(mended()));
}

#[test]
fn a_work_tree_that_has_moved_on_is_left_alone() {
    let repo = Repo::staging(before(), stale());
    repo.write("Pool.java", class("n", "n"));
    repo.sh("docmend fix").exits(0).says("fixed only in the index");
    assert_eq!((repo.git(&["show", ":Pool.java"]), repo.read("Pool.java")), (mended(), before()));
}

#[test]
fn nothing_is_written_while_the_work_tree_does_not_parse() {
    let repo = Repo::staging(before(), stale());
    repo.write("Pool.java", stale() + "void {");
    repo.sh("docmend fix").exits(1).says("cannot be understood");
    assert_eq!((repo.git(&["show", ":Pool.java"]), repo.read("Pool.java")), (stale(), stale() + "void {"));
}

#[test]
fn keeps_the_mode_and_each_sides_line_ends() {
    let repo = Repo::new();
    repo.git(&["config", "core.autocrlf", "true"]);
    repo.commit("Pool.java", before());
    repo.write("Pool.java", stale().replace('\n', "\r\n"));
    repo.sh("chmod 750 Pool.java && git add . && docmend fix && ls -l Pool.java && git ls-files -s")
        .exits(0)
        .says("-rwxr-x---")
        .says("100755");
    assert_eq!((repo.git(&["show", ":Pool.java"]), repo.read("Pool.java")), (mended(), mended().replace('\n', "\r\n")));
}

#[test]
fn keeps_latin1_bytes_on_the_edited_line_in_the_file_and_in_the_patch() {
    let latin1 = |text: String| text.replace("how much", "Größe").chars().map(|c| c as u8).collect::<Vec<_>>();
    for command in ["docmend fix", "docmend check --format patch | git apply"] {
        let repo = Repo::staging(latin1(before()), latin1(stale()));
        repo.sh(command).exits(0);
        assert_eq!(repo.bytes("Pool.java"), latin1(mended()), "{command}");
    }
}

#[test]
fn follows_no_link_out_of_the_work_tree() {
    for link in ["rm src/Pool.java && ln -s ../../outside/Pool.java src/", "rm -r src && ln -s ../outside src"] {
        let repo = Repo::new();
        repo.commit("src/Pool.java", before());
        repo.stage("src/Pool.java", stale());
        repo.write("../outside/Pool.java", stale());
        repo.sh(&format!("{link} && docmend fix")).exits(1).says("symbolic link");
        assert_eq!(repo.read("../outside/Pool.java"), stale());
    }
}

#[test]
fn a_write_that_fails_or_is_killed_halfway_loses_nothing() {
    let long = |text: String| text + &"// padding\n".repeat(2000);
    // Past the size limit a write is killed by a signal or, with that ignored, fails as on a full disk.
    for signal in ["", "trap '' XFSZ;"] {
        let repo = Repo::staging(long(before()), long(stale()));
        assert_ne!(repo.sh(&format!("{signal} ulimit -f 4; docmend fix")).code, 0);
        assert_eq!((repo.git(&["show", ":Pool.java"]), repo.read("Pool.java")), (long(stale()), long(stale())));
        repo.sh("docmend fix").exits(0);
        assert_eq!(repo.read("Pool.java"), long(mended()));
    }
}

#[test]
fn interactive_accepts_edits_and_skips() {
    let mut repo = Repo::new();
    ["A", "B", "C"].iter().for_each(|name| drop(repo.commit(format!("{name}.java"), before())));
    ["A", "B", "C"].iter().for_each(|name| repo.stage(format!("{name}.java"), stale()));
    repo.set("GIT_EDITOR", "sed -i.bak 's/how much/the step/'");
    repo.sh("printf 'a\\nwhat\\ne\\ns\\n' | docmend fix --interactive").exits(1);
    assert_eq!(
        ["A.java", "B.java", "C.java"].map(|path| repo.read(path)),
        [mended(), mended().replace("how much", "the step"), stale()]
    );

    repo.set("GIT_EDITOR", "echo 'int smuggled;' >>");
    repo.sh("echo e | docmend fix --interactive").exits(1).says("would change code");
    assert_eq!(repo.read("C.java"), stale());
}

#[test]
fn what_the_work_tree_has_restored_keeps_its_documentation() {
    let method = |header: &str| {
        format!(
            "class A {{\n  /**\n   * Does.\n   * @param a one\n   * @param b two\n   * @throws java.io.IOException if so\n   */\n  void f{header} {{}}\n}}\n"
        )
    };
    let whole = method("(int a, int b) throws java.io.IOException");
    let linked = |name: &str| {
        format!("class A {{\n  /** See {{@link #grow}}. */\n  void f() {{}}\n  void {name}() {{ g(); }}\n}}\n")
    };
    for (old, new) in [
        (whole.clone(), method("(int a) throws java.io.IOException")),
        (whole.clone(), method("(int a, int b)")),
        (linked("grow"), linked("widen")),
    ] {
        let repo = Repo::staging(&old, new);
        repo.write("Pool.java", &old);
        repo.sh("docmend fix").exits(0).says("fixed only in the index");
        assert_eq!(repo.read("Pool.java"), old);
    }
}

#[test]
fn a_comment_keeps_its_line_ends_in_a_file_with_mixed_ones() {
    let saved = |text: String| text.replace('\n', "\r\n");
    let repo = Repo::staging(saved(before()), saved(stale()));
    repo.write("Pool.java", format!("// draft\n{}", saved(stale())));
    repo.sh("docmend fix").exits(0);
    assert_eq!(repo.read("Pool.java"), format!("// draft\n{}", saved(mended())));
}

#[test]
fn a_file_that_a_sparse_checkout_hides_does_not_become_a_deleted_one() {
    let repo = Repo::staging(before(), stale());
    repo.sh("git update-index --skip-worktree Pool.java && rm Pool.java && mkdir sub && cd sub && docmend fix")
        .exits(0);
    assert_eq!((repo.git(&["show", ":Pool.java"]), repo.git(&["status", "-s"])), (mended(), "M  Pool.java\n".into()));
}

#[test]
fn an_edit_that_changes_nothing_settles_nothing() {
    let repo = Repo::staging(before(), stale().replace("int extra", "String name").replace("+= extra", "= 0"));
    repo.sh("echo e | GIT_EDITOR=true docmend fix -i").exits(1).says("Nothing was changed");
}

#[test]
fn an_accepted_repair_settles_only_the_reasons_that_it_covers() {
    let with_zone = |text: String| text.replace("int extra", "int extra, Zone zone");
    let repo = Repo::staging(before(), with_zone(stale()));
    repo.sh("echo a | docmend fix -i --strict").exits(1).says("partly fixed");
    assert_eq!(repo.read("Pool.java"), with_zone(mended()));
}

#[test]
fn paths_narrow_a_check_its_advice_and_a_fix() {
    let repo = Repo::new();
    repo.write("a/Pool.java", before());
    repo.commit("b/Pool.java", before());
    repo.write("a/Pool.java", stale());
    repo.stage("b/Pool.java", stale());
    repo.sh("docmend check a").exits(1).says("1 stale comment").says("`docmend fix a`");
    repo.sh("cd a && docmend fix Pool.java").exits(0);
    assert_eq!([repo.read("a/Pool.java"), repo.read("b/Pool.java")], [mended(), stale()]);
}

#[test]
fn a_file_with_a_working_tree_encoding_is_mended_in_that_encoding() {
    let latin: fn(&str) -> Vec<u8> = |text| text.chars().map(|c| c as u8).collect();
    let wide: fn(&str) -> Vec<u8> = |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for ((name, encode), line) in itertools::iproduct!(
        [("ISO-8859-1", latin), ("UTF-16LE", wide)],
        ["git add . && docmend fix && git diff --quiet", "docmend fix --worktree"]
    ) {
        let saved = |text: String| encode(&text.replace("how much", "die Größe"));
        let repo = Repo::new();
        repo.write(".gitattributes", format!("*.java working-tree-encoding={name}\n"));
        repo.commit("a/Pool.java", saved(before()));
        repo.write("a/Pool.java", saved(stale()));
        repo.sh(&format!("cd a && {line}")).exits(0);
        assert_eq!(repo.bytes("a/Pool.java"), saved(mended()), "{name}: {line}");
    }
}

#[test]
fn works_from_a_folder_that_names_its_repository_by_relative_paths() {
    let repo = Repo::staging(before(), stale());
    repo.sh("mkdir a && cd a && GIT_DIR=../.git GIT_WORK_TREE=.. docmend fix").exits(0);
    assert_eq!([repo.read("Pool.java"), repo.git(&["show", ":Pool.java"])], [mended(), mended()]);
}

#[test]
fn a_condition_goes_with_the_code_that_caused_it() {
    let class =
        |tags: &str, code: &str| format!("class Pool {{\n  /**\n{tags}   */\n  void file() throws {code}\n}}\n");
    let tags = "   * @throws IOException if it is torn\n   * @throws SQLException if it is lost\n";
    let code = "CardException { card.read(); }";
    let repo =
        Repo::staging(class(tags, "IOException, SQLException { card.read(); drawer.query(); }"), class(tags, code));
    repo.sh("docmend fix --all").exits(0);
    assert_eq!(repo.read("Pool.java"), class("   * @throws CardException if it is torn\n", code));
}

#[test]
fn what_is_staged_while_a_prompt_waits_is_kept_and_so_is_the_typed_text() {
    let mut repo = Repo::staging(before(), stale());
    repo.set("GIT_EDITOR", "echo '// later' >> Pool.java; git add .; sed -i.bak 's/how much/the step/'");
    repo.sh("echo e | docmend fix --interactive").exits(1).says("changed meanwhile").says("Your text for");
    assert_eq!(repo.git(&["show", ":Pool.java"]), stale() + "// later\n");
}

#[test]
fn an_emptied_editor_deletes_no_comment() {
    let mut repo = Repo::staging(before(), stale());
    repo.set("GIT_EDITOR", ": >");
    repo.sh("echo e | docmend fix --interactive").exits(1).says("the text is empty");
    assert_eq!(repo.read("Pool.java"), stale());
}
