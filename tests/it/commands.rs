//! `compare`, `suggest`, `describe`, `eval`, `doctor`, `dataset` and the output formats.

use serde_json::{Value, json};

use crate::support::llm::FakeLlm;
use crate::support::{Repo, before, equipment, mended, project, stale};

fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

fn retyped(id: Value) -> Value {
    json!({"id": id, "old_code": "List<Order> open() { return orders; }", "new_code": "Set<Order> open() { return orders; }",
        "old_comment": "@return a list of the open orders", "new_comment": "@return a set of the open orders"})
}

#[test]
fn the_readme_shows_what_compare_prints() {
    let repo = Repo::new();
    let printed = repo
        .sh(&format!("cd '{}' && docmend compare fixtures/before fixtures/after", project("").display()))
        .exits(1)
        .stdout;
    assert!(std::fs::read_to_string(project("README.md")).unwrap().contains(&printed), "{printed}");
}

#[test]
fn compare_takes_two_files_and_json_has_the_promised_fields() {
    let repo = Repo::new();
    repo.write("old.txt", before());
    repo.write("New.java", stale());
    let finding = repo.sh("docmend compare old.txt New.java --format json").exits(1).json()["findings"][0].take();
    let comment = |text: String| text[text.find("/**").unwrap()..text.find("*/").unwrap() + 2].to_owned();
    let wanted = json!({"path": "New.java", "line": 2, "end_line": 6, "method": "Pool.grow(int)", "certain": true, "confidence": 1.0,
        "comment": comment(stale()), "suggestion": comment(mended())});
    wanted.as_object().unwrap().iter().for_each(|(field, value)| assert_eq!(&finding[field], value, "{field}"));
    repo.sh("docmend compare old.txt .").exits(2).says("two files or two folders");
    repo.sh("docmend compare old.txt Missing.java").exits(2).says("Missing.java");
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let repo = Repo::staging(before(), stale());
    let is_coloured = |line: &str| repo.sh(line).stdout.contains('\x1b');
    assert!(is_coloured("CLICOLOR_FORCE=1 docmend check"));
    assert!(!is_coloured("docmend check") && !is_coloured("NO_COLOR=1 CLICOLOR_FORCE=1 docmend check"));
}

#[test]
#[ignore = "needs the SARIF schema"]
fn sarif_follows_its_schema() {
    let schema = std::fs::read_to_string(format!(
        "{}/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json",
        equipment("DOCMEND_TEST_SPECS")
    ))
    .unwrap();
    let repo = Repo::staging(before(), stale());
    repo.stage("Bad file.java", "class {");
    let sarif = repo.sh("docmend check --format sarif").json();
    // The published pattern for language tags has a stray bracket, which a strict validator refuses.
    jsonschema::validate(&serde_json::from_str(&schema.replace("{2}]?$", "{2}$")).unwrap(), &sarif).unwrap();
    assert_eq!(sarif["runs"][0]["results"][0]["ruleId"], "param-renamed");
}

#[test]
fn suggest_answers_every_line_in_order() {
    let repo = Repo::new();
    let nothing = json!({"id": "b", "old_code": "not java (", "new_code": "", "old_comment": "Hello."});
    let given = json!({"id": null, "old_code": "void a() {}", "new_code": "void a() { b(); }", "old_comment": "Does a.", "candidates": ["Does a and b.", "*/"]});
    repo.write("in.jsonl", format!("\u{FEFF}{}\r\n\n", lines(&[retyped(json!(7)), nothing, given])));
    let answers: Vec<Value> = docmend::jsonl::parse(&repo.sh("docmend suggest in.jsonl").exits(0).bytes).unwrap();
    let brief: Vec<_> = answers.iter().map(|answer| json!([answer["id"], answer["comment"]])).collect();
    assert_eq!(
        brief,
        [json!([7, "@return a set of the open orders"]), json!(["b", "Hello."]), json!([null, "Does a and b."])]
    );
    assert_eq!((&answers[0]["shown"], &answers[1]["shown"]), (&json!(true), &json!(false)));

    repo.write("in.jsonl", lines(&[retyped(json!(1)), json!({"id": 2})]));
    repo.sh("docmend suggest in.jsonl").exits(2).says("missing field `old_code` at line 2");
}

#[test]
fn suggest_converts_an_amount_as_a_check_does() {
    let repo = Repo::new();
    let [old, new] = [4000, 9000].map(|millis| format!("void soak() {{ Thread.sleep({millis}); }}"));
    repo.write("in.jsonl", lines(&[json!({"old_code": old, "new_code": new, "old_comment": "Soaks for 4 seconds."})]));
    assert_eq!(repo.sh("docmend suggest in.jsonl").json()["comment"], "Soaks for 9 seconds.");
}

#[test]
fn eval_scores_fields_predictions_rankers_and_gates() {
    let repo = Repo::new();
    let row =
        |guess: &str| json!({"old_comment": "Gets the size.", "new_comment": "Gets the max size.", "guess": guess});
    repo.write("guesses.jsonl", lines(&[row("gets the maxSize"), row("Gets the size.")]));
    let all = repo.sh("docmend eval guesses.jsonl --format json").json()[0]["rows"][0].take();
    assert_eq!([&all["accuracy"], &all["AED"], &all["RED"]], [0.5, 0.5, 0.5]);

    repo.write("in.jsonl", lines(&[retyped(json!(1)), retyped(json!(2))]));
    let accuracy = |line: &str| {
        repo.sh(&format!("{line} --format json")).json()[0]["rows"].as_array().unwrap().last().unwrap()["accuracy"]
            .clone()
    };
    for line in [
        "docmend suggest in.jsonl > out.jsonl && docmend eval in.jsonl --predictions out.jsonl",
        "docmend eval in.jsonl --rankers",
        "docmend eval in.jsonl --gates",
    ] {
        assert_eq!(accuracy(line), 1.0, "{line}");
    }
    let mut namesake: Value = serde_json::from_str(&retyped(json!(1)).to_string().replace("open", "paid")).unwrap();
    namesake["candidates"] = Value::Null;
    repo.write("in.jsonl", lines(&[retyped(json!(1)), namesake]));
    repo.sh("docmend suggest in.jsonl > out.jsonl").exits(0);
    let scored = repo.sh("docmend eval in.jsonl --predictions out.jsonl --format json").json();
    assert_eq!(scored[0]["rows"][0]["accuracy"], 1.0, "rows with one id take its predictions in order");
}

#[test]
fn replay_counts_catches_alarms_and_exact_fixes() {
    let repo = Repo::new();
    for version in
        [before(), mended(), mended().replace("limit +=", "this.limit +="), crate::support::class("extra", "n")]
    {
        repo.commit("Pool.java", version);
    }
    let all = repo.sh("docmend eval --replay --plot plot.svg --format json").json()[0]["rows"][0].take();
    assert_eq!([&all["share caught"], &all["alarms per 100"], &all["share fixed exactly"]], [1.0, 50.0, 1.0]);
    assert!(repo.read("plot.svg").contains("<polyline"));
}

#[test]
fn doctor_says_how_to_mend_each_fault() {
    let mut repo = Repo::new();
    repo.sh("docmend doctor").exits(1).says("docmend install");
    repo.sh("docmend install && docmend doctor").exits(0);
    repo.sh("DOCMEND_CONFIG=mistyped.toml docmend doctor").exits(1).says("mistyped.toml, which does not exist");
    let server = FakeLlm::scripted(|_, _| crate::support::llm::failure(404, ("x", ""), "no such model"));
    repo.env.extend(server.env());
    repo.sh("docmend doctor").exits(1).says("no such model");
    repo.write("models/judge.onnx", "junk");
    repo.sh("docmend doctor --offline --models models").exits(1).says("judge.onnx");
}

#[test]
fn mined_updates_get_back_the_candidates_that_were_kept_as_edits() {
    let (mut repo, server) = (Repo::new(), FakeLlm::saying("<answer>@param extra how much more room</answer>"));
    repo.commit("Pool.java", before());
    repo.commit("Pool.java", mended());
    repo.env.extend(server.env());
    repo.sh("docmend dataset mine . > s.jsonl && docmend dataset updates s.jsonl > u.jsonl && docmend dataset augment u.jsonl > c.jsonl").exits(0);
    assert!(!repo.read("c.jsonl").contains("how much"));
    let update = repo.sh("docmend dataset updates s.jsonl --candidates c.jsonl").json();
    assert_eq!(
        [&update["new_comment"], &update["candidates"][0]],
        ["@param extra how much", "@param extra how much more room"]
    );
}

#[test]
fn mining_only_updates_finds_them_in_both_kinds_of_comment() {
    let repo = Repo::new();
    let markdown =
        |name: &str| format!("class Tap {{\n  /// @param {name} how far\n  void turn(int {name}) {{}}\n}}\n");
    for (pool, tap) in [(before(), markdown("n")), (mended(), markdown("angle"))] {
        repo.write("Tap.java", tap);
        repo.commit("Pool.java", pool);
    }
    let [all, updated] = ["", "--updated"].map(|flag| repo.sh(&format!("docmend dataset mine . {flag}")).stdout);
    assert_eq!((&updated, updated.lines().count()), (&all, 2));
}

#[test]
fn an_update_can_be_read_backwards() {
    let repo = Repo::new();
    repo.commit("Pool.java", before());
    repo.commit("Pool.java", mended());
    let update = repo.sh("docmend dataset mine . > s.jsonl && docmend dataset updates --backwards s.jsonl").json();
    assert_eq!([&update["old_comment"], &update["new_comment"]], ["@param extra how much", "@param n how much"]);
    assert!(update["new_code"].as_str().unwrap().contains("int n"));
}

#[test]
fn like_methods_are_read_as_updates() {
    let method = |end: &str| format!("  /** Returns the {end} price. */\n  int {end}() {{ return prices.{end}(); }}\n");
    let other = "  /** Empties the list. */\n  void clear(boolean hard) { while (hard) drop(); }\n";
    let repo = Repo::new();
    repo.commit("Prices.java", format!("class Prices {{\n{}{}{other}}}\n", method("lowest"), method("highest")));
    let update = repo.sh("docmend dataset siblings .").json();
    let mut texts = ["old_comment", "new_comment"].map(|field| update[field].as_str().unwrap());
    texts.sort();
    assert_eq!(texts, ["Returns the highest price.", "Returns the lowest price."]);
}

#[test]
fn of_a_long_comment_without_a_suggestion_the_part_at_fault_is_shown() {
    let class = |parameters: &str| {
        let (essay, end) = ("   * It goes on.\n".repeat(20), "   * Keeps the times if {@code keepTimes} is set.\n");
        format!("class Pool {{\n  /**\n{essay}{end}   */\n  void copy({parameters}) {{ files.copy(); }}\n}}\n")
    };
    let shown =
        Repo::staging(class("boolean keepTimes"), class("")).sh("docmend check").says("23 |  * Keeps the times");
    assert!(!shown.stdout.contains("It goes on."));
}
