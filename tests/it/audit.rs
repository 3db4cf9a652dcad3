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
fn a_file_that_was_removed_and_put_back_keeps_its_past() {
    let (repo, culprit) = aged();
    repo.sh("git rm -q src/Pool.java && git commit -qm drop && git revert --no-edit HEAD").exits(0);
    repo.sh("docmend audit").exits(1).says(&culprit[..10]);
}

#[test]
fn a_commit_that_does_not_parse_is_blamed_only_for_its_own_change() {
    for (unparsed, culprit) in [(before(), 2), (stale(), 1)] {
        let repo = Repo::new();
        let commits = [before(), unparsed + "}", stale()].map(|version| repo.commit("Pool.java", version));
        repo.sh("docmend audit").exits(1).says(&commits[culprit][..10]);
    }
}

#[test]
fn a_bare_clone_has_no_edits_to_warn_of() {
    let (repo, culprit) = aged();
    let audit =
        repo.sh("git clone -q --bare . bare.git && cd bare.git && docmend audit 2>&1").exits(1).says(&culprit[..10]);
    assert!(!audit.stdout.contains("not committed"));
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

#[test]
fn an_old_text_takes_more_to_convict_than_a_fresh_one() {
    let shop = |[basket, till, clerk, name, annotation]: [&str; 5]| {
        format!(
            "class Shop {{
  /** @return the customer's {{@link WireBasket}} */
  {basket} open() {{ return null; }}
  /** @return the nearest {{@link CashTill}} */
  {till} pay() {{ return null; }}
  /** @return the {{@link Clerk}} on duty */
  {clerk} ask() {{ return null; }}
  /** Returns the coupon code. */
  String {name}() {{ return text; }}
  /** Locks the doors. */
  {annotation} void close() {{ lock(); }}
}}"
        )
    };
    let repo = Repo::new();
    ["WireBasket", "CashTill", "Clerk"]
        .iter()
        .for_each(|class| repo.write(format!("{class}.java"), format!("class {class} {{}}")));
    repo.commit("Shop.java", shop(["WireBasket", "CashTill", "Clerk", "getCouponCode", ""]));
    repo.sh("git rm -q WireBasket.java && git mv CashTill.java CashTill.kt").exits(0);
    repo.commit("Shop.java", shop(["SharedWireBasket", "SelfCashTill", "Kiosk", "getVoucherCode", "@Deprecated"]));
    let findings = |flags: &str| repo.sh(&format!("docmend audit --format json {flags}")).findings();
    assert_eq!(findings(""), ["Shop.java Shop.open() stale-type", "Shop.java Shop.ask() stale-type"]);
    assert_eq!(findings("--sensitivity thorough").len(), 5);
}

#[test]
fn a_missing_tag_counts_only_in_a_comment_that_is_false_too() {
    let shop = |[price, parameter]: [&str; 2]| {
        format!(
            "class Shop {{
  /** @param price in cents */
  void charge(int {price}{parameter}) {{ bill({price}); }}
  /** @param price in cents */
  void refund(int price{parameter}) {{ repay(price); }}
}}"
        )
    };
    let repo = Repo::new();
    repo.commit("Shop.java", shop(["price", ""]));
    repo.commit("Shop.java", shop(["cents", ", Card card"]));
    let findings = |flags: &str| repo.sh(&format!("docmend audit --format json {flags}")).findings();
    let false_too = "Shop.java Shop.charge(int, Card) param-renamed param-added";
    assert_eq!(findings(""), [false_too]);
    assert_eq!(findings("--sensitivity thorough"), [false_too, "Shop.java Shop.refund(int, Card) param-added"]);
}

#[test]
fn a_comment_that_names_the_new_result_was_read_since() {
    let shop = |said: &str, result: &str| {
        format!(
            "class Shop {{\n  /** Gives {said}. A {{@link Voucher}} pays for it. */\n  {result} buy(Object pay) {{ return sell(pay); }}\n}}"
        )
    };
    let repo = Repo::new();
    let findings = || repo.sh("docmend audit --format json").findings();
    repo.commit("Shop.java", shop("a slip", "Voucher"));
    repo.commit("Shop.java", shop("a slip", "Receipt"));
    assert_eq!(findings(), ["Shop.java Shop.buy(Object) stale-type"]);
    repo.commit("Shop.java", shop("a {@link Receipt}", "Receipt"));
    assert!(findings().is_empty());
}

#[test]
fn a_link_may_resolve_to_a_superclass_that_has_an_overload() {
    let pool = |method: &str| {
        format!(
            "class Pool extends Base {{\n  /** See {{@link #grow(int)}}. */\n  void f() {{}}\n  {method} {{ add(n); }}\n}}\n"
        )
    };
    let repo = Repo::new();
    let findings = || repo.sh("docmend audit --format json").findings();
    repo.commit("Pool.java", pool("void grow(int n)"));
    repo.commit("Pool.java", pool("void grow(int n, boolean now)"));
    assert_eq!(findings(), ["Pool.java Pool.f() link-broken"]);
    repo.commit("Pool.java", pool("@Override void grow(int n, boolean now)"));
    assert!(findings().is_empty());
}

#[test]
fn follows_a_class_through_two_renames() {
    let pool =
        |name: &str| format!("package a;\n{}public class {name} {{ void grow() {{}} }}\n", "// licence\n".repeat(20));
    let user =
        |package: &str, name: &str| format!("package {package};\n/** Wraps a {{@link {name}}}. */\nclass User {{}}\n");
    let repo = Repo::new();
    ["a", "b"].iter().for_each(|package| repo.write(format!("{package}/User.java"), user(package, "Pool")));
    repo.write("a/Pool.png", "");
    repo.write("a/Unsure.java", user("a; import other.*", "Pool"));
    repo.commit("a/Pool.java", pool("Pool"));
    let commits = [("Pool", "Basin"), ("Basin", "Lake")].map(|(old, new)| {
        repo.git(&["mv", &format!("a/{old}.java"), &format!("a/{new}.java")]);
        repo.commit(format!("a/{new}.java"), pool(new))
    });
    let audit = repo.sh("docmend audit --format json");
    assert_eq!(audit.findings(), ["a/User.java User link-broken"]);
    assert_eq!(audit.json()["findings"][0]["origin"]["commit"], commits[0]);
    repo.sh("docmend audit --fix --all").exits(0);
    assert_eq!(repo.read("a/User.java"), user("a", "Lake"));
}

#[test]
fn rewording_a_tag_does_not_excuse_its_wrong_name() {
    let repo = Repo::new();
    repo.commit("Pool.java", before());
    let culprit = repo.commit("Pool.java", stale());
    repo.commit("Pool.java", stale().replace("how much", "the room to add"));
    repo.sh("docmend audit").exits(1).says(&culprit[..10]).says("@param extra the room to add");
}

#[test]
fn a_baseline_replaces_only_a_baseline() {
    let (repo, _) = aged();
    repo.sh("docmend audit --write-baseline src/Pool.java").exits(2).says("is no baseline");
    assert_eq!(repo.read("src/Pool.java"), stale());
    repo.sh("touch b.json && docmend audit --write-baseline b.json && echo ======= >> b.json").exits(0);
    repo.sh("docmend audit --write-baseline b.json && docmend audit --baseline b.json").exits(0);
}

#[test]
fn a_comment_that_was_written_and_went_stale_on_one_branch_is_found_after_the_merge() {
    for on_main in ["README", "Pool.java"] {
        let repo = Repo::new();
        repo.commit(on_main, "class Pool {}\n");
        repo.git(&["switch", "-qc", "topic"]);
        let [_, culprit] = [before(), stale()].map(|version| repo.commit("Pool.java", version));
        repo.sh("git switch -q main && git merge -q --no-ff topic -m merge").exits(0);
        repo.sh("docmend audit").exits(1).says(&culprit[..10]);
    }
}

#[test]
fn a_file_that_moved_and_took_another_indent_keeps_its_past() {
    let (repo, culprit) = aged();
    repo.git(&["rm", "-q", "src/Pool.java"]);
    repo.commit("core/Pool.java", stale().lines().map(|line| format!("\t{line}\n")).collect::<Vec<_>>().concat());
    repo.sh("docmend audit").exits(1).says(&culprit[..10]);
}

#[test]
fn a_broken_link_stays_broken_when_its_class_is_renamed() {
    let repo = Repo::new();
    repo.write("User.java", "/** @see Pool#grow(int) */\nclass User {}\n");
    repo.commit("Pool.java", before());
    repo.commit("Pool.java", before().replace("grow", "widen"));
    repo.sh("git mv Pool.java Tank.java && sed -i s/Pool/Tank/ *.java && git commit -qam rename").exits(0);
    repo.sh("docmend audit --fix").exits(0);
    assert_eq!(repo.read("User.java"), "/** @see Tank#widen(int) */\nclass User {}\n");
}

#[test]
fn a_baseline_outlives_a_move_and_a_rename_and_one_without_causes_still_opens() {
    let (repo, _) = aged();
    repo.sh("docmend audit --write-baseline known.json && grep -v cause known.json > older.json").exits(0);
    repo.sh("docmend audit --baseline older.json").exits(0);
    repo.git(&["mv", "src", "lib"]);
    repo.commit("lib/Pool.java", stale().replace("grow", "widen"));
    repo.sh("docmend audit --baseline known.json").exits(0).says("1 finding");
}

#[test]
fn a_baseline_does_not_accept_a_copy_of_a_broken_link() {
    let (repo, user) = (Repo::new(), "/** @see Pool#grow(int) */\nclass User {}\n");
    repo.write("User.java", user);
    [before(), before().replace("grow", "widen")].iter().for_each(|version| drop(repo.commit("Pool.java", version)));
    repo.sh("docmend audit --write-baseline known.json").exits(0);
    repo.commit("Copy.java", user.replace("User", "Copy"));
    assert_eq!(repo.sh("docmend audit --baseline known.json --format json").findings(), ["Copy.java Copy link-broken"]);
}

#[test]
fn a_namesake_with_no_member_in_common_is_not_the_class_that_moved() {
    let repo = Repo::new();
    repo.write("User.java", "/** @see billing.Config#rate() */\nclass User {}\n");
    repo.commit("billing/Config.java", "package billing;\npublic class Config { public int rate() { return 1; } }\n");
    repo.git(&["rm", "-q", "billing/Config.java"]);
    repo.commit("shipping/Config.java", "package shipping;\npublic class Config { String port; }\n");
    assert!(!repo.sh("docmend audit").stdout.contains("shipping.Config"));
}

#[test]
fn an_audit_of_some_files_or_commits_keeps_the_rest_of_a_baseline() {
    let repo = Repo::new();
    for version in [before(), stale()] {
        repo.write("core/Pool.java", &version);
        repo.commit("web/Pool.java", &version);
    }
    repo.sh("docmend audit --write-baseline b.json").exits(0);
    let whole = repo.read("b.json");
    for line in [
        "docmend audit web --write-baseline b.json",
        "docmend audit --since 2999-01-01 --write-baseline b.json",
        "git clone -q --depth 1 file://$PWD shallow && cd shallow && docmend audit --write-baseline ../b.json",
    ] {
        repo.sh(line).exits(0).says("this audit could not see");
        assert_eq!(repo.read("b.json"), whole, "{line}");
    }
    repo.write("web/Pool.java", mended());
    repo.sh("git commit -qm mend web && docmend audit web --write-baseline b.json").exits(0);
    assert!(repo.read("b.json").contains("core/") && !repo.read("b.json").contains("web/"));
    repo.write("b.json", format!("<<<<<<< ours\n{whole}"));
    repo.sh("docmend audit web --write-baseline b.json").exits(2).says("cannot replace");
}

#[test]
fn mending_a_typo_does_not_excuse_a_tag_that_has_no_place() {
    for (tag, header, rule) in [
        ("@return", "boolean shut()", "return-removed"),
        ("@throws IOException", "void shut() throws IOException", "throws-removed"),
    ] {
        let repo = Repo::new();
        for (text, header) in [("if it jamms", header), ("if it jamms", "void shut()"), ("if it jams", "void shut()")] {
            repo.commit("Door.java", format!("interface Door {{\n/** {tag} {text} */\n{header};\n}}\n"));
        }
        assert_eq!(repo.sh("docmend audit --format json").findings(), [format!("Door.java Door.shut() {rule}")]);
    }
}

#[test]
fn a_comment_that_lost_its_method_is_reported_until_that_has_one_again() {
    let kiln =
        |between: &str| format!("class Kiln {{\n/** Fires it. */\n{between}void fire() {{ burner.light(); }}\n}}\n");
    let (repo, vent) = (Repo::new(), "/** Vents it. */\nvoid vent() { flue.open(); }\n");
    repo.commit("Kiln.java", kiln(""));
    let culprit = repo.commit("Kiln.java", kiln(vent));
    repo.commit("Kiln.java", kiln(&format!("{vent}int shelves;\n")));
    repo.sh("docmend audit").says("[comment-displaced]").says(&culprit[..10]);
    repo.commit("Kiln.java", kiln(&format!("{vent}/** Fires it. */\n")).replacen("/** Fires it. */", "", 1));
    assert_eq!(repo.sh("docmend audit --format json").findings(), [""; 0]);
}

#[test]
fn follows_a_class_that_is_renamed_and_then_moved_beside_a_wildcard_for_the_jdk() {
    let class = |package: &str, name: &str| {
        let members = "void open() { flue.open(); }\nvoid shut() { flue.shut(); }\nint heat() { return heat; }";
        format!("package {package};\npublic class {name} {{\n{members}\n}}\n")
    };
    let repo = Repo::new();
    repo.write("a/Shed.java", "package a;\nimport java.util.*;\n/** Holds the {@link Kiln}. */\nclass Shed {}\n");
    let mut path = String::new();
    for (package, name) in [("a", "Kiln"), ("a", "Oven"), ("b", "Oven")] {
        repo.sh(&format!("rm -f {path}"));
        path = format!("{package}/{name}.java");
        repo.commit(&path, class(package, name));
    }
    repo.sh("docmend audit").says("`Kiln` refers to a class that is now `b.Oven`");
}
