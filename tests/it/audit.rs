use crate::support::{Repo, before, browse, class, mended, stale};

/// Stale since the commit that is returned, and then moved, restyled and edited in other ways.
fn aged() -> (Repo, String) {
    let repo = Repo::new();
    repo.commit("old/Pool.java", before());
    repo.commit("old/Pool.java", before().replace("limit += n;", "limit += n; log();"));
    let culprit = repo.commit("old/Pool.java", stale().replace("limit += extra;", "limit += extra; log();"));
    repo.git(&["mv", "old", "src"]);
    repo.commit("src/Pool.java", stale().replace("how much", "How much.").replace("Raises the limit.", "Makes room."));
    repo.commit("src/Pool.java", stale());
    (repo, culprit)
}

#[test]
fn names_the_commit_through_renames_and_restyling_and_fixes() {
    let (repo, culprit) = aged();
    let audit = repo.sh("docmend audit --format json").exits(1);
    assert_eq!(audit.findings(), ["src/Pool.java Pool.grow(int) param-renamed"]);
    assert_eq!(audit.json()["findings"][0]["origin"]["commit"], culprit);
    repo.sh("docmend audit --fix").exits(0);
    assert_eq!(repo.read("src/Pool.java"), mended());
    repo.sh("git commit -qam mend && docmend audit").exits(0);
}

#[test]
fn a_change_that_was_undone_is_no_finding() {
    let repo = Repo::new();
    [before(), stale(), class("n", "n")].iter().for_each(|version| drop(repo.commit("Pool.java", version)));
    repo.sh("docmend audit").exits(0);
}

#[test]
fn looks_behind_a_merge() {
    let repo = Repo::new();
    repo.commit("Pool.java", before());
    repo.git(&["switch", "-qc", "topic"]);
    let culprit = repo.commit("Pool.java", stale());
    repo.sh("git switch -q main && git merge -q --no-ff topic -m merge && docmend audit").exits(1).says(&culprit[..10]);
}

#[test]
fn follows_a_linked_method_through_two_renames_and_finds_old_names_in_bodies() {
    let pool = |name: &str, local: &str| {
        format!(
            "public class Pool {{\n  public void {name}(int size) {{\n    // newSize is even\n    int {local} = size * 2;\n    table.resize({local}, true, policy);\n  }}\n}}\n"
        )
    };
    let repo = Repo::new();
    repo.write("User.java", "/** @see Pool#grow(int) */\nclass User {}\n");
    [("grow", "newSize"), ("enlarge", "newSize"), ("widen", "newSize"), ("widen", "slots")]
        .iter()
        .for_each(|(name, local)| drop(repo.commit("Pool.java", pool(name, local))));
    repo.sh("docmend audit --fix --all").exits(0);
    assert_eq!(repo.read("User.java"), "/** @see Pool#widen(int) */\nclass User {}\n");
    assert!(repo.read("Pool.java").contains("// slots is even"));
}

#[test]
fn paths_a_date_and_a_baseline_narrow_it() {
    let (repo, _) = aged();
    repo.commit("api/Api.java", before());
    repo.sh("docmend audit api").exits(0);
    repo.sh("cd src && docmend audit .").exits(1);
    repo.sh("docmend audit --since 2090-01-01").exits(0);
    repo.sh("docmend audit --write-baseline known.json && docmend audit --baseline known.json").exits(0);
    repo.write("src/Pool.java", format!("// moved down\n{}", stale()));
    repo.commit("api/Api.java", stale());
    assert_eq!(
        repo.sh("docmend audit --baseline known.json --format json").exits(1).findings(),
        ["api/Api.java Pool.grow(int) param-renamed"]
    );
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_filters_in_a_browser_and_runs_nothing_from_the_source() {
    let hostile = |text: String| {
        text.replace("how much", "</pre><script>document.title='run'</script><img src=x onerror=document.title='run'>")
    };
    let repo = Repo::new();
    for version in [before(), stale()] {
        repo.write("a/Pool.java", format!("package alpha;\n{}", hostile(version.clone())));
        repo.commit("b/Pool.java", format!("package beta;\n{version}"));
    }
    let choose = "<script>form.elements.package.value = 'beta'; form.dispatchEvent(new Event('input'))</script>";
    repo.write("page.html", repo.sh("docmend audit --format html").stdout + choose);
    let page = browse(&format!("file://{}/page.html", repo.root.display()));
    assert!(page.contains("<title>Stale Javadoc in work</title>") && page.contains("&lt;script&gt;"), "{page}");
    assert!(page.contains("1 of 2 shown") && page.matches("hidden=\"\"").count() == 1, "{page}");
}
