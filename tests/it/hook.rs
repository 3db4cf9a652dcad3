//! Real commits with the hook installed.

use crate::support::{Output, Repo, before, mended, stale};

fn installed(content: &str) -> Repo {
    let repo = Repo::new();
    repo.sh("docmend install").exits(0);
    repo.stage("Pool.java", content);
    let first = repo.sh("git commit -qm first").exits(0);
    assert_eq!(first.stdout + &first.stderr, "", "a clean commit is silent");
    repo
}

/// The first command that the output tells the user to run.
fn advice(output: &Output) -> &str {
    output.stderr.split("run `").nth(1).and_then(|rest| rest.split('`').next()).unwrap()
}

#[test]
fn each_way_to_commit_is_stopped_and_its_advice_mends_it() {
    for commit in
        ["git add . && git commit", "git commit -a", "git commit Pool.java", "git add . && git commit --amend"]
    {
        let repo = installed(&before());
        repo.write("Pool.java", stale());
        let stopped = repo.sh(&format!("{commit} -qm change")).exits(1).says("--no-verify");
        repo.sh(advice(&stopped)).exits(0);
        repo.sh(&format!("{commit} -qm change")).exits(0);
        assert_eq!(repo.git(&["show", "HEAD:Pool.java"]), mended(), "{commit}");
    }
}

#[test]
fn committing_one_path_ignores_what_else_is_staged() {
    let repo = installed(&before());
    repo.commit("Other.java", "class Other {}");
    repo.stage("Pool.java", stale());
    repo.write("Other.java", "class Other { int size; }");
    repo.sh("git commit -qm other Other.java").exits(0);
}

#[test]
fn a_likely_finding_lets_the_commit_through_and_its_advice_still_works() {
    let pool = |comment: u8, code: u8| {
        format!(
            "class Pool {{\n  /** Creates a pool with {comment} threads. */\n  static Pool create() {{ return new Pool({code}); }}\n}}\n"
        )
    };
    let repo = installed(&pool(16, 16));
    repo.write("Pool.java", pool(16, 32));
    let passed = repo.sh("git commit -qam more").exits(0).says("likely[stale-value]");
    for command in [advice(&passed), "docmend fix --all"] {
        repo.git(&["restore", "."]);
        repo.sh(command).exits(0);
        assert_eq!(repo.read("Pool.java"), pool(32, 32), "{command}");
    }
}

#[test]
fn runs_in_a_linked_work_tree() {
    let repo = installed(&before());
    repo.git(&["worktree", "add", "-q", "../linked"]);
    repo.write("../linked/Pool.java", stale());
    repo.sh("cd ../linked && git commit -am change").exits(1);
    repo.sh("cd ../linked && docmend fix && git commit -qam change").exits(0);
    assert_eq!((repo.read("../linked/Pool.java"), repo.read("Pool.java")), (mended(), before()));
}

#[test]
fn its_own_error_lets_the_commit_through() {
    let repo = installed(&before());
    repo.write(".docmend.toml", "stict = true");
    repo.stage("Pool.java", stale());
    repo.sh("git commit -qm change").exits(0).says("stict").says("lets it through");
}

#[test]
fn an_existing_hook_keeps_running_and_comes_back() {
    let (repo, theirs) = (Repo::new(), "#!/bin/sh\necho theirs ran\ntest ! -e refuse\n");
    repo.write("tools/pre-commit", theirs);
    repo.sh("chmod +x tools/pre-commit && git config core.hooksPath tools && docmend install && docmend install")
        .exits(0);
    repo.sh("git commit --allow-empty -m one").exits(0).says("theirs ran");
    repo.sh("touch refuse && git commit --allow-empty -m two").exits(1);
    repo.sh("docmend uninstall && docmend uninstall").exits(0).says("not installed");
    assert_eq!(repo.read("tools/pre-commit"), theirs);
}

#[test]
fn users_of_a_hook_manager_are_told_what_to_add() {
    for (setup, file) in
        [("git config core.hooksPath .husky/_", ".husky/pre-commit"), ("touch lefthook.yml", "lefthook.yml")]
    {
        let repo = Repo::new();
        repo.sh(&format!("{setup} && docmend install")).exits(2).says(file).says("docmend check --hook");
        repo.sh("test -e .husky || test -e .git/hooks/pre-commit").exits(1);
    }
}

#[test]
fn a_line_that_the_user_added_to_the_hook_is_not_lost() {
    let repo = installed(&stale());
    repo.sh("docmend install && echo ./gradlew spotlessCheck >> .git/hooks/pre-commit").exits(0);
    for command in ["install", "uninstall"] {
        repo.sh(&format!("docmend {command}")).exits(2).says("pre-commit.before-docmend");
        assert!(repo.read(".git/hooks/pre-commit").contains("spotlessCheck"));
    }
}

#[test]
fn a_hook_that_would_break_or_leave_the_team_is_not_moved() {
    for (folder, script, then) in [
        (".git/hooks", "for part in \"$0\".d/*; do \"$part\"; done\n", "true"),
        ("tools", "echo ours\n", "git config core.hooksPath tools && git add tools"),
    ] {
        let (repo, path) = (Repo::new(), format!("{folder}/pre-commit"));
        repo.write(&path, script);
        repo.sh(&format!("{then} && docmend install")).exits(2).says("docmend check --hook || exit");
        assert_eq!(repo.read(&path), script);
    }
}

#[test]
fn doctor_sees_a_hook_that_no_longer_runs_it() {
    let repo = installed(&before());
    let doctor = format!("PATH=/usr/bin:/bin '{}' doctor", crate::support::binary().display());
    repo.sh(&doctor).exits(0);
    repo.sh(&format!("sed -i.bak 's|^docmend=.*|docmend=/gone|' .git/hooks/pre-commit && {doctor}"))
        .exits(1)
        .says("/gone");
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\n# docmend check --hook\n");
    repo.sh(&doctor).exits(1).says("does not run docmend");
}
