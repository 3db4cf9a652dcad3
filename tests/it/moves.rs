//! Links to a member that went to another class.

use crate::support::Repo;

const RAMP: &str = "  public static int ramp(int heat, int hours) { return Math.min(heat / hours, STEEPEST); }\n";
const COMMANDS: [&str; 2] = ["git add . && docmend fix", "git add . && git commit -qm move && docmend audit --fix"];

fn class(package: &str, header: &str, link: &str, members: &str) -> String {
    format!(
        "package {package};\npublic class {header} {{\n  /** Uses {{@link {link}}}. */\n  void fire() {{}}\n{members}}}\n"
    )
}

/// `Kiln` loses `ramp` to `a.Curves`, which declares it as `moved`.
fn moving(kiln: &str, moved: &str) -> Repo {
    let repo = Repo::new();
    repo.write("b/Shop.java", class("b", "Shop", "a.Kiln#ramp(int, int)", ""));
    repo.write("a/Curves.java", class("a", "Curves", "Kiln#ramp", ""));
    repo.commit("a/Kiln.java", class("a", kiln, "#ramp(int, int) the ramp", RAMP));
    repo.write("a/Kiln.java", class("a", kiln, "#ramp(int, int) the ramp", ""));
    repo.write("a/Curves.java", class("a", "Curves", "Kiln#ramp", moved));
    repo
}

#[test]
fn follow_it_and_spell_its_class_as_each_file_needs() {
    for command in COMMANDS {
        let repo = moving("Kiln", RAMP);
        repo.sh(command).exits(0);
        assert_eq!(repo.read("a/Kiln.java"), class("a", "Kiln", "Curves#ramp(int, int) the ramp", ""));
        assert_eq!(repo.read("a/Curves.java"), class("a", "Curves", "#ramp", RAMP));
        assert_eq!(repo.read("b/Shop.java"), class("b", "Shop", "a.Curves#ramp(int, int)", ""));
    }
}

#[test]
fn need_judgement_where_its_parameters_changed() {
    let repo = moving("Kiln", &RAMP.replace("int hours", "long hours"));
    repo.sh("git add . && docmend fix").exits(1);
    repo.sh("docmend fix --all").exits(0);
    assert_eq!(repo.read("a/Kiln.java"), class("a", "Kiln", "Curves#ramp(int, long) the ramp", ""));
}

#[test]
fn are_not_led_to_a_namesake_or_to_what_they_cannot_see() {
    let namesake = "  public int ramp(int from, int to) { log.note(slope); return table.lookUp(from); }\n";
    for (moved, message) in [(namesake, "is gone"), (&RAMP.replace("public", "private"), "now in `Curves`, and hidden")]
    {
        let repo = moving("Kiln", moved);
        repo.sh("git add . && docmend fix --all").exits(1);
        repo.check().says(message);
        assert_eq!(repo.read("a/Kiln.java"), class("a", "Kiln", "#ramp(int, int) the ramp", ""));
    }
}

#[test]
fn in_a_subclass_hold_unless_its_code_shows_a_home_outside_the_supertypes() {
    let call = "  int slope = Curves.ramp(900, 6);\n";
    for (kiln, code, findings) in
        [("Kiln extends Curves", call, 0), ("Kiln extends Oven", "", 0), ("Kiln extends Oven", call, 1)]
    {
        let repo = moving(kiln, RAMP);
        repo.write("a/Kiln.java", class("a", kiln, "#ramp(int, int) the ramp", code));
        repo.git(&["add", "."]);
        assert_eq!(repo.check().exits(0).findings().len(), findings, "{kiln}");
    }
}

#[test]
fn are_not_led_into_the_tests() {
    let repo = moving("Kiln", "");
    repo.write("test/a/KilnTest.java", class("a", "KilnTest", "Kiln", RAMP));
    repo.sh("git add . && docmend fix --all").exits(1);
    assert_eq!(repo.read("a/Kiln.java"), class("a", "Kiln", "#ramp(int, int) the ramp", ""));
}

#[test]
fn in_an_audit_are_not_led_to_where_it_no_longer_is() {
    let repo = moving("Kiln", RAMP);
    repo.sh("git commit -qam move").exits(0);
    repo.commit("a/Curves.java", class("a", "Curves", "Kiln", ""));
    repo.sh("docmend audit").exits(1).says("`#ramp(int, int)` refers to a member that is gone");
}

#[test]
fn are_not_led_to_a_method_that_only_overrides() {
    let repo = moving("Kiln", &format!("  @Override\n{RAMP}").replace("static ", ""));
    repo.sh("git add . && docmend check").exits(1).says("is gone");
}
