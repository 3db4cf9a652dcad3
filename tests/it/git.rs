//! docmend sees what git sees.

use crate::support::{Repo, before, class, mended, stale};

const FINDING: &str = "Pool.java Pool.grow(int) param-renamed";

#[test]
fn reads_every_kind_of_repository_and_index() {
    let kinds: [(&[&str], &str); 4] = [
        (&["--object-format=sha256"], "true"),
        (&["--ref-format=reftable"], "true"),
        (&[], "git config core.splitIndex true && git update-index --split-index"),
        (&[], "git sparse-checkout set --sparse-index src"),
    ];
    // Reftable came with git 2.45.
    let has_reftable = Repo::new().sh("git init -h").stdout.contains("ref-format");
    for (options, setup) in
        kinds.into_iter().filter(|(options, _)| has_reftable || !options.contains(&"--ref-format=reftable"))
    {
        let repo = Repo::init(options);
        repo.write("other/Other.java", "class Other {}");
        repo.commit("Pool.java", before());
        repo.sh(setup).exits(0);
        repo.stage("Pool.java", stale());
        repo.sh("docmend install && git commit -m stopped").exits(1).says("param-renamed");
        repo.sh("docmend fix && git commit -qm mended").exits(0);
        assert_eq!(repo.git(&["show", "HEAD:Pool.java"]), mended(), "{options:?} {setup}");
    }
}

#[test]
fn takes_the_staged_change_a_range_or_the_work_tree() {
    let repo = Repo::new();
    repo.commit("Pool.java", before());
    repo.git(&["switch", "-qc", "topic"]);
    repo.write("Pool.java", stale());
    assert!(repo.check().exits(0).findings().is_empty());
    assert_eq!(repo.sh("docmend check --worktree --format json").exits(1).findings(), [FINDING]);
    repo.commit("Pool.java", stale());
    // Against the tip of `main`, rather than the merge base, the fault would look old.
    repo.git(&["switch", "-q", "main"]);
    repo.commit("Pool.java", class("n", "more"));
    assert_eq!(repo.sh("docmend check --base main --head topic --format json").exits(1).findings(), [FINDING]);
    repo.sh("docmend check --base nowhere").exits(2).says("no commit `nowhere`");
}

#[test]
fn follows_a_moved_file_with_any_name_from_a_subfolder() {
    let (repo, path) = (Repo::new(), "new dir/-Größe \"1\"\t[x].java");
    repo.commit("old/Pool.java", before());
    repo.git(&["rm", "-q", "old/Pool.java"]);
    repo.stage(path, stale());
    repo.write("elsewhere/notes.txt", "");
    let check =
        repo.sh("cd elsewhere && git config diff.relative true && GIT_LITERAL_PATHSPECS=1 docmend check --format json");
    assert_eq!(check.findings(), [format!("{path} Pool.grow(int) param-renamed")]);
    repo.sh("docmend check --format patch | git apply --check").exits(0);
    repo.sh("cd elsewhere && docmend fix").exits(0);
    assert_eq!(repo.read(path), mended());
    assert!(repo.check().findings().is_empty());
}

#[test]
fn a_merge_reports_its_own_faults_and_not_the_other_branchs() {
    let with = |text: String, comment: &str| format!("{text}// {comment}\n");
    let repo = Repo::new();
    repo.write("Other.java", before());
    repo.commit("Pool.java", with(before(), "base"));
    repo.git(&["switch", "-qc", "topic"]);
    repo.commit("Pool.java", with(stale(), "theirs"));
    repo.git(&["switch", "-q", "main"]);
    repo.commit("Pool.java", with(before(), "ours"));
    repo.sh("git merge topic").exits(1);
    repo.check().exits(0).says("merge conflict that is not resolved");

    repo.stage("Pool.java", with(stale(), "both"));
    assert!(repo.check().exits(0).findings().is_empty());
    repo.stage("Other.java", stale());
    assert_eq!(repo.check().findings(), ["Other.java Pool.grow(int) param-renamed"]);
}

#[test]
fn an_incomplete_clone_gets_the_command_that_mends_it() {
    let repo = Repo::new();
    repo.commit("Pool.java", before());
    repo.commit("Pool.java", stale());
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    repo.sh("git clone -q --depth 1 file://$PWD ../shallow && cd ../shallow && docmend check --base HEAD~1")
        .exits(2)
        .says("git fetch --unshallow");
    repo.sh("git clone -q --filter=blob:none file://$PWD ../partial && cp -r ../partial ../cut").exits(0);
    repo.sh("cd ../partial && docmend check --base HEAD~1").exits(1).says("param-renamed");
    repo.sh("cd ../cut && git remote set-url origin ../gone && docmend check --base HEAD~1")
        .exits(2)
        .says("git fetch --refetch --no-filter");
    repo.sh("cd ../cut && git remote set-url origin file://$OLDPWD && git fetch -q --refetch --no-filter && git remote set-url origin ../gone && docmend check --base HEAD~1").exits(1);
}

#[test]
fn outside_a_repository_it_points_to_compare() {
    Repo::new().sh("cd .. && docmend check").exits(2).says("docmend compare");
}
