//! A comment that one commit of a branch wrote, and a later one made stale.

use crate::review::{Scene, body};
use crate::support::{Repo, before, class, mended, stale};

fn on_a_branch() -> Repo {
    let repo = Repo::new();
    repo.commit("README", "");
    repo.git(&["switch", "-qc", "topic"]);
    repo
}

#[test]
fn in_a_new_file_is_found_through_a_move_and_fixed() {
    for (last_step, scope) in [("git commit -qam rename", "--base main"), ("true", "--worktree --base main")] {
        let repo = on_a_branch();
        repo.commit("Draft.java", before());
        repo.sh("git mv Draft.java Pool.java && git commit -qm move && docmend check --base main").exits(0);
        repo.write("Pool.java", stale());
        repo.sh(&format!("{last_step} && docmend check {scope}")).exits(1).says("param-renamed");
        repo.sh(&format!("docmend fix {scope}")).exits(0);
        assert_eq!(repo.read("Pool.java"), mended());
    }
}

#[test]
fn is_not_found_once_the_branch_has_mended_it_or_undone_the_change() {
    for last in [mended(), before()] {
        let repo = on_a_branch();
        [before(), stale(), last].iter().for_each(|version| drop(repo.commit("Pool.java", version)));
        repo.sh("docmend check --base main --strict").exits(0);
    }
}

#[test]
fn is_found_in_a_file_that_a_pull_request_added() {
    let scene = Scene::new(&[("NOTES", String::new(), "a pool".to_owned())]);
    scene.repo.commit("Pool.java", before());
    scene.review().exits(0);
    assert!(!scene.github.state().log.iter().any(|(request, _)| request.contains("Pool.java")));
    scene.repo.commit("Pool.java", stale());
    scene.review().exits(1).says("posted 1");
    scene.review().exits(1).says("posted 0");
    scene.say("writer", "/docmend apply", None).says("Committed 1 repair");
    assert_eq!(scene.pushed("Pool.java"), mended());
}

#[test]
fn is_found_where_a_pull_request_takes_back_the_code_under_a_repair() {
    let scene = Scene::far();
    scene.review();
    scene.say("writer", "/docmend apply", None).says("Committed");
    scene.review().exits(0);
    scene.repo.commit("Pool.java", crate::review::spaced(class("extra", "n")));
    scene.review().exits(1);
    assert!(body(&scene.github.threads(1)[1]).contains("`@param extra` names a parameter that is now `n`"));
}

#[test]
fn keeps_the_faults_that_the_merge_base_shows() {
    let class = |article: &str, parameters: &str, most: u8| {
        format!(
            "class Pool {{\n  /**\n   * Fills {article} shelf with at most 10 pots.\n   *\n   * @param row which\n   */\n  \
             void fill({parameters}) {{ stack(pots, {most}); }}\n}}\n"
        )
    };
    let repo = Repo::new();
    repo.commit("Pool.java", class("a", "int row", 10));
    repo.git(&["switch", "-qc", "topic"]);
    [10, 20].iter().for_each(|&most| drop(repo.commit("Pool.java", class("the", "", most))));
    repo.sh("docmend check --base main").exits(1).says("param-removed").says("stale-value");
}

#[test]
fn is_found_where_a_merge_of_the_base_branch_outdates_it() {
    let class = |name: &str, doc: &str| {
        format!("class Pool {{\n  void {name}() {{ queue.take(first); }}\n\n\n\n{doc}  void idle() {{}}\n}}\n")
    };
    let scene = Scene::new(&[("Pool.java", class("poll", ""), class("poll", "  /** Before {@link #poll()}. */\n"))]);
    scene.repo.git(&["switch", "-q", "main"]);
    scene.repo.commit("Pool.java", class("pollOne", ""));
    scene.repo.sh("git switch -q topic && git merge -q --no-edit main").exits(0);
    scene.review().exits(1);
    assert!(body(&scene.thread()).contains("pollOne()"));
}
