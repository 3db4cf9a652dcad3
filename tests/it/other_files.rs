//! What a check learns from files outside the change: supertypes, and words for a new tag.

use crate::support::Repo;

/// With `others` committed by their paths, and one change to `shop/Till.java` staged.
fn changing(others: &[(&str, &str)], [old, new]: [&str; 2]) -> Repo {
    let repo = Repo::new();
    others.iter().for_each(|(path, source)| repo.write(path, source));
    let till = |member| format!("package shop;\nimport bank.*;\nclass Till {{\n{member}\n}}\n");
    repo.commit("shop/Till.java", till(old));
    repo.stage("shop/Till.java", till(new));
    repo
}

#[test]
fn a_result_that_descends_from_the_old_one_keeps_its_text() {
    let change = ["Card", "Token"]
        .map(|ty| format!("/** @return the {{@link Card}} that paid */ {ty} payer() {{ return last; }}"));
    let findings = |parent: &str| {
        let token = format!("package bank; class Token extends {parent} {{}}");
        let others = [("bank/Token.java", &*token), ("bank/Chip.java", "package bank; class Chip implements Card {}")];
        changing(&others, [&change[0], &change[1]]).check().findings()
    };
    assert_eq!(findings("Chip"), [""; 0]);
    assert_eq!(findings("Coin"), ["shop/Till.java Till.payer() stale-type"]);
    assert_eq!(findings("Token"), findings("Coin"));
}

#[test]
fn a_class_of_the_package_is_not_the_jdks_of_that_name() {
    let change = ["List<Coin>", "Vector"]
        .map(|ty| format!("/** @return a {{@link List}} of coins */ {ty} coins() {{ return coins; }}"));
    let findings = |others| changing(others, [&change[0], &change[1]]).check().findings();
    assert_eq!(findings(&[]), [""; 0]);
    assert_eq!(
        findings(&[("shop/Vector.java", "package shop; class Vector {}")]),
        ["shop/Till.java Till.coins() stale-type"]
    );
}

#[test]
fn an_exception_of_the_project_is_checked_or_not_by_its_own_file() {
    let change = [" throws Refused", ""]
        .map(|clause| format!("/** @throws Refused if broke */ void pay(){clause} {{ send(); }}"));
    let check = |package: &str, parent: &str| {
        let refused = format!("package {package}; class Refused extends {parent} {{}}");
        changing(&[("lib/Refused.java", &refused)], [&change[0], &change[1]]).check()
    };
    assert_eq!(check("bank", "java.io.IOException").exits(1).findings(), ["shop/Till.java Till.pay() throws-removed"]);
    assert_eq!(check("bank", "IllegalStateException").exits(0).findings(), [""; 0]);
    // Another package's class of that name proves nothing.
    check("club", "Exception").exits(0).says("throws-removed");
}

#[test]
fn a_tag_still_covers_a_subclass_that_is_thrown_in_its_place() {
    let change = ["IllegalStateException", "Jammed"].map(|ty| {
        format!("/** @throws IllegalStateException if stuck */ void open() {{ if (stuck) throw new {ty}(); }}")
    });
    let findings = |parent: &str| {
        let jammed = format!("package shop; class Jammed extends {parent} {{}}");
        changing(&[("shop/Jammed.java", &jammed)], [&change[0], &change[1]]).check().findings()
    };
    assert_eq!(findings("IllegalStateException"), [""; 0]);
    assert_eq!(findings("RuntimeException"), ["shop/Till.java Till.open() throws-replaced"]);
}

#[test]
fn a_new_tag_borrows_from_another_package_in_a_check_and_in_an_audit() {
    let vault =
        "package bank; class Vault { /** @param memo what the statement shows */ void put(int sum, String memo) {} }";
    let repo = changing(
        &[("bank/Vault.java", vault)],
        [
            "/** @param sum in cents */ void pay(int sum) { vault.put(sum, null); }",
            "/** @param sum in cents */ void pay(int sum, String memo) { vault.put(sum, memo); }",
        ],
    );
    repo.check().says("@param memo what the statement shows");
    repo.sh("git commit -qm memo && docmend audit --sensitivity thorough").says("@param memo what the statement shows");
}

#[test]
fn a_deprecation_is_worded_as_in_the_files_nearby() {
    let pool = |members: &str| format!("public class Pool {{\n  /** Stops it. */\n  {members}\n}}\n");
    let repo = Repo::new();
    repo.write(
        "Tap.java",
        "class Tap {\n  /** @deprecated will go in 3.0; prefer {@link #open()} */\n  void turn() {}\n}\n",
    );
    repo.commit("Pool.java", pool("public void halt() { run = false; }"));
    repo.write("Pool.java", pool("@Deprecated public void halt() { stop(); }\n  public void stop() { run = false; }"));
    repo.sh("git add . && docmend fix --all").exits(0);
    assert!(repo.read("Pool.java").contains("@deprecated prefer {@link #stop()}\n"));
}
