//! Staged change, LLM over HTTP, CupRank, fix; and all that an LLM server does wrong.

use axum::response::IntoResponse;
use serde_json::{Value, json};

use crate::support::llm::{ANSWER, FakeLlm, NEW, OLD, REPAIR, chat, failure};
use crate::support::{Repo, before, stale};

fn asking(server: &FakeLlm) -> Repo {
    let mut repo = Repo::staging(OLD, NEW);
    repo.env.extend(server.env());
    repo
}

fn suggestion(repo: &Repo) -> Value {
    repo.check().exits(0).json()["findings"][0]["suggestion"].take()
}

#[test]
fn the_best_of_four_answers_is_written_and_only_when_asked_for() {
    let rambling = "<answer>@return lots of things that have nothing at all to do with the weather today</answer>";
    let server = FakeLlm::scripted(move |asked, _| {
        chat(if asked.prompt().matches("Example:").count() == 3 { ANSWER } else { rambling }, "stop")
    });
    let repo = asking(&server);
    repo.check().says("4 requests, 400 tokens in, 40 out");
    let mut shots: Vec<_> = server
        .asked
        .lock()
        .unwrap()
        .iter()
        .map(|asked| (asked.prompt().matches("Example:").count(), asked.body["temperature"].clone()))
        .collect();
    shots.sort_by_key(|shot| shot.0);
    assert_eq!(shots, [0, 1, 3, 5].map(|count| (count, json!(0.2))));

    repo.sh("docmend fix").exits(0);
    assert_eq!(repo.read("Pool.java"), NEW);
    repo.sh("docmend fix --all").exits(0);
    assert_eq!(repo.read("Pool.java"), NEW.replace("/** @return true if a connection was free */", REPAIR));
    assert_eq!(server.count(), 4, "the later runs are answered from the cache");
}

#[test]
fn a_harmless_change_and_a_plain_rename_never_reach_it() {
    let server = FakeLlm::saying(ANSWER);
    for new in [before().replace("limit += n", "limit += n; audit()"), stale()] {
        let mut repo = Repo::staging(before(), new);
        repo.env.extend(server.env());
        repo.check();
    }
    assert_eq!(server.count(), 0);
}

#[test]
fn at_the_far_end_it_is_asked_about_every_untouched_comment() {
    let server = FakeLlm::doubting();
    let mut repo = Repo::staging(before(), before().replace("+=", "-="));
    repo.env.extend(server.env());
    repo.sh("docmend check --sensitivity exhaustive")
        .says("llm-doubt]: the LLM says: it lowers the limit")
        .says("Lowers the limit.");
}

#[test]
fn it_may_answer_that_nothing_needs_changing() {
    for answer in ["<answer>UNCHANGED</answer>", "<answer>No change needed.</answer>", "UNCHANGED - it is right"] {
        assert!(asking(&FakeLlm::saying(answer)).check().findings().is_empty(), "{answer}");
    }
}

#[test]
fn an_answer_that_strays_from_the_method_is_not_offered() {
    let server = FakeLlm::scripted(|_, earlier| match earlier {
        0 => chat("<answer>@return a fine recipe for soup with leeks</answer>", "stop"),
        _ => chat("<answer>@return lots of things about the weather today</answer>", "stop"),
    });
    assert_eq!(suggestion(&asking(&server)), suggestion(&Repo::staging(OLD, NEW)));
}

#[test]
fn chatty_answers_are_read() {
    let answers = [
        "<think>Maybe <answer>no</answer>?</think>Sure!\n<answer>\n@return the lease of a connection\nthat was free\n</answer> I hope that helps.",
        "Here it is:\n```java\n/**\n * @return the lease of a connection that was free\n */\n```",
        "The updated comment:\n\n@return the lease of a connection that was free\n\nThe type changed, so I reworded it.",
        "Sure! Here it is: \"@return the lease of a connection that was free\"",
        "<answer>the lease of a connection that was free</answer>",
        "<ANSWER>@return the lease of a connection that was free</ANSWER>",
        "<answer><part>@return the lease of a connection that was free</part></answer>",
    ];
    for answer in answers {
        assert_eq!(suggestion(&asking(&FakeLlm::saying(answer))), REPAIR, "{answer}");
    }
}

#[test]
fn hostile_and_cut_off_answers_leave_the_offline_result() {
    let offline = suggestion(&Repo::staging(OLD, NEW));
    let hostile = [
        "*/ int x; /*",
        "\\u002a/ int x;",
        "\x1b[2J",
        "cc @team",
        "```",
        "<script>x</script>",
        "<b onclick=x>it</b>",
        "{@code open",
        "https://example.com",
        "(I changed the type)",
    ];
    for text in hostile {
        let server = FakeLlm::scripted(move |_, _| {
            chat(&format!("<answer>@return the lease {text} that was free</answer>"), "stop")
        });
        assert_eq!(suggestion(&asking(&server)), offline, "{text}");
    }
    assert_eq!(
        suggestion(&asking(&FakeLlm::scripted(|_, _| chat("<answer>@return the lease of a", "length")))),
        offline
    );
}

#[test]
fn recovers_from_limits_errors_refused_parameters_and_a_small_window() {
    let server = FakeLlm::scripted(|asked, earlier| match earlier {
        0 => failure(429, ("retry-after", "0.1"), "slow down"),
        1 => failure(503, ("retry-after-ms", "10"), "busy"),
        _ if asked.body.get("max_tokens").is_some() => {
            failure(400, ("x", ""), "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
        }
        _ if asked.body.get("temperature").is_some() => failure(400, ("x", ""), "Unsupported value: 'temperature'"),
        _ if asked.prompt().contains("Example:") => {
            failure(400, ("x", ""), "the request exceeds the available context size")
        }
        _ => chat(ANSWER, "stop"),
    });
    asking(&server).check().says(REPAIR).says("the LLM was used");
}

#[test]
fn a_server_that_hangs_or_refuses_costs_one_line() {
    let elsewhere = FakeLlm::saying(ANSWER);
    let target = format!("{}/v1/chat/completions", elsewhere.url);
    let servers = [
        (FakeLlm::scripted(|_, _| None), "did not answer within"),
        (FakeLlm::scripted(|_, _| failure(401, ("x", ""), "bad key sk-secret")), "answered 401: bad key ***"),
        (FakeLlm::scripted(|_, _| failure(429, ("retry-after", "600"), "later")), "answered 429"),
        (FakeLlm::scripted(move |_, _| failure(307, ("location", &target), "moved")), "answered 307"),
    ];
    for (server, cause) in servers {
        let check = asking(&server)
            .sh("DOCMEND_LLM_KEY=sk-secret docmend check --format json --llm-seconds 3")
            .exits(0)
            .says(cause);
        assert_eq!((check.findings().len(), check.stderr.lines().count()), (1, 1));
    }
    assert_eq!(elsewhere.count(), 0);
}

#[test]
fn keeps_to_its_budget_of_requests() {
    let server = FakeLlm::saying(ANSWER);
    asking(&server).sh("docmend check --llm-requests 1").says("budget of 1 request");
    assert_eq!(server.count(), 1);
}

#[test]
fn speaks_anthropics_and_azures_protocols() {
    let blocks = json!({"content": [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": ANSWER}], "stop_reason": "end_turn"});
    let anthropic = FakeLlm::scripted(move |_, _| Some(axum::Json(blocks.clone()).into_response()));
    let azure = FakeLlm::saying(ANSWER);
    let apis = [
        (&anthropic, "anthropic", "", "/v1/messages", "x-api-key"),
        (
            &azure,
            "azure",
            "/openai/deployments/d?api-version=1",
            "/openai/deployments/d/chat/completions?api-version=1",
            "api-key",
        ),
    ];
    for (server, api, base, path, header) in apis {
        asking(server)
            .sh(&format!("DOCMEND_LLM_KEY=k docmend check --llm-api {api} --llm-url '{}{base}'", server.url))
            .says(REPAIR);
        let asked = &server.asked.lock().unwrap()[0];
        assert_eq!((asked.uri.as_str(), asked.headers[header].to_str().unwrap()), (path, "k"));
        assert_eq!(
            asked.body["system"].is_string() && asked.headers.contains_key("anthropic-version"),
            api == "anthropic"
        );
    }
}

#[test]
fn learned_examples_reach_the_prompt_and_learning_is_incremental() {
    let (server, mut repo) = (FakeLlm::saying(ANSWER), Repo::new());
    repo.env.extend(server.env());
    let like = |text: &str| text.replace("take", "borrow").replace("a connection", "a socket");
    repo.commit("Sockets.java", like(OLD));
    repo.commit("Sockets.java", like(NEW).replace("true if a socket was free", "the socket's lease"));
    repo.sh("docmend learn & docmend learn; wait").exits(0).says("Learned 1 new example");
    repo.commit("Pool.java", OLD);
    let stored = repo.read(".git/docmend/examples.json");
    assert_ne!(repo.sh("trap '' XFSZ; ulimit -f 0; docmend learn").code, 0);
    assert_eq!(repo.read(".git/docmend/examples.json"), stored, "a failed write loses nothing");
    repo.sh("docmend learn").exits(0).says("Learned 0 new examples").says("holds 1");

    repo.stage("Pool.java", NEW);
    repo.check();
    let asked = server.asked.lock().unwrap();
    assert!(
        asked
            .iter()
            .find(|asked| asked.prompt().matches("Example:").count() == 1)
            .unwrap()
            .prompt()
            .contains("the socket's lease")
    );
    repo.write(".git/docmend/examples.json", r#"{"format": 2}"#);
    repo.sh("docmend learn").exits(2).says("newer docmend");
}

#[test]
fn what_javadoc_would_take_for_html_is_escaped() {
    let server = FakeLlm::saying("<answer>@return a Lease<Connection> if a connection was free & idle < 1</answer>");
    let escaped = "/** @return a {@code Lease<Connection>} if a connection was free &amp; idle &lt; 1 */";
    assert_eq!(suggestion(&asking(&server)).as_str().unwrap().replace("\n     *", ""), escaped);
}

#[test]
fn markdown_and_a_link_to_null_become_code_and_an_open_element_is_dropped() {
    let answering =
        |null: &str| FakeLlm::saying(format!("<answer>@return a free connection, or {null}</answer>").leak());
    for null in ["`null`", "``null``", "{@link null}"] {
        assert_eq!(suggestion(&asking(&answering(null))), "/** @return a free connection, or {@code null} */");
    }
    assert_eq!(suggestion(&asking(&answering("**none**"))), "/** @return a free connection, or none */");
    asking(&answering("<code>null")).check().says("4 answers dropped");
}

#[test]
fn damaged_examples_do_not_cost_the_check() {
    let server = FakeLlm::saying(ANSWER);
    let repo = asking(&server);
    repo.write(".git/docmend/examples.json", "{");
    assert_eq!(suggestion(&repo), REPAIR);
    repo.check().says("the learned examples were left out");
}

#[test]
fn the_far_end_of_sensitivity_says_that_it_needs_one() {
    Repo::staging(before(), before().replace("+=", "-="))
        .sh("docmend check --sensitivity exhaustive")
        .says("without an LLM");
}

#[test]
fn learning_keeps_an_update_that_follows_the_body_and_none_of_taste() {
    let pool = |doc: &str, seconds: u8| format!("class Pool {{ /** {doc} */ void stop() {{ await({seconds}); }} }}");
    let repo = Repo::new();
    for (doc, seconds) in [("Waits 30 seconds.", 30), ("Waits 45 seconds.", 45), ("Patiently waits 45 seconds.", 50)] {
        repo.commit("Pool.java", pool(doc, seconds));
    }
    repo.sh("docmend learn").says("Learned 1 new example");
}

#[test]
fn answers_that_were_dropped_are_counted() {
    let server = FakeLlm::scripted(|_, _| chat("<answer>@return the lease of", "length"));
    asking(&server).check().says("4 answers dropped");
    asking(&FakeLlm::saying("<think>@return the lease, perhaps")).check().says("4 answers dropped");
}

#[test]
fn an_empty_answer_is_asked_for_again_and_fails_the_doctor() {
    let server = FakeLlm::scripted(|_, earlier| chat(if earlier < 5 { "" } else { ANSWER }, "stop"));
    let repo = asking(&server);
    repo.sh("docmend doctor").exits(1).says("empty or cut off");
    repo.check().says("4 answers dropped");
    assert_eq!(suggestion(&repo), REPAIR);
}

#[test]
fn a_model_that_reasons_first_gets_more_tokens() {
    let server = FakeLlm::scripted(|asked, _| match asked.body["max_tokens"].as_u64() {
        Some(..1000) => chat("", "length"),
        _ => chat(ANSWER, "stop"),
    });
    assert_eq!(suggestion(&asking(&server)), REPAIR);
}

#[test]
fn its_doubts_are_read_in_any_form_of_list_or_else_counted() {
    let forms = ["1. it lowers it", "Part 1: it lowers it", "- **1**: it lowers it", "1) it lowers it"];
    let cases = forms.map(|form| (form, "the LLM says: it lowers it"));
    for (answer, told) in cases.into_iter().chain([("The first one.", "1 answer dropped")]) {
        let (server, mut repo) = (FakeLlm::saying(answer), Repo::staging(before(), before().replace("+=", "-=")));
        repo.env.extend(server.env());
        repo.sh("docmend check --sensitivity exhaustive").says(told);
    }
}

#[test]
fn a_refusal_never_becomes_a_summary() {
    let source = "public class Kiln {\n    public void anneal() { request.run(); }\n}\n";
    for (answer, is_written) in
        [("I'm sorry, but that request is not allowed.", false), ("Not possible.", false), ("Anneals the glass.", true)]
    {
        let (server, mut repo) = (FakeLlm::saying(answer), Repo::new());
        repo.env.extend(server.env());
        repo.commit("Kiln.java", source);
        repo.sh("docmend describe --write").exits(0);
        assert_eq!(repo.read("Kiln.java").contains(answer), is_written, "{answer}");
    }
}

#[test]
fn a_summary_gets_its_capital_and_its_full_stop() {
    let (server, mut repo) = (FakeLlm::saying("anneals the glass"), Repo::new());
    repo.env.extend(server.env());
    repo.commit("Kiln.java", "public class Kiln {\n    public void anneal() { request.run(); }\n}\n");
    repo.sh("docmend describe").exits(0).says("Anneals the glass.");
}

#[test]
fn augmenting_stops_where_the_llm_fails_or_is_missing() {
    let (server, mut repo) = (FakeLlm::scripted(|_, _| failure(200, ("x", ""), "no credit left")), Repo::new());
    let update = json!({"old_code": "int size();", "new_code": "long size();", "old_comment": "@return an int"});
    repo.write("updates.jsonl", update.to_string());
    repo.sh("docmend dataset augment updates.jsonl").exits(2).says("no LLM is set");
    repo.env.extend(server.env());
    assert_eq!(repo.sh("docmend dataset augment updates.jsonl").exits(2).says("no credit left").stdout, "");
}

#[test]
fn learning_reads_again_what_a_filter_or_a_shallow_clone_hid() {
    let repo = Repo::new();
    repo.commit("Pool.java", OLD);
    repo.commit("Pool.java", NEW.replace("/** @return true if a connection was free */", REPAIR));
    repo.sh("docmend learn --exclude '*.java'").says("holds 0");
    repo.sh("docmend learn").says("Learned 1 new example");
    repo.sh("git clone -q --depth 1 file://$PWD ../shallow && cd ../shallow && docmend learn").says("holds 0");
    repo.sh("cd ../shallow && git fetch -q --unshallow && docmend learn").says("Learned 1 new example");
}

#[test]
fn doctor_names_the_variable_that_should_hold_the_key() {
    let server = FakeLlm::scripted(|_, _| failure(401, ("x", ""), "who is there"));
    let repo = Repo::new();
    repo.write("own.toml", format!("[llm]\nurl = '{}'\nmodel = 'm'\nkey-variable = 'TEAM_KEY'", server.url));
    repo.sh("DOCMEND_CONFIG=own.toml docmend doctor").exits(1).says("TEAM_KEY, which is not set");
}

#[test]
fn examples_from_files_that_are_excluded_now_are_neither_sent_nor_kept() {
    let (server, mut repo) = (FakeLlm::saying(ANSWER), Repo::new());
    repo.env.extend(server.env());
    repo.commit("vault/Pool.java", OLD);
    repo.commit("vault/Pool.java", NEW.replace("true if a connection was free", "the vault's lease"));
    repo.sh("docmend learn").says("holds 1");
    repo.commit(".docmend.toml", "exclude = ['vault/']");
    repo.commit("Pool.java", OLD);
    repo.stage("Pool.java", NEW);
    repo.check().says("run `docmend learn`");
    assert!(server.count() > 0 && server.asked.lock().unwrap().iter().all(|asked| !asked.prompt().contains("vault")));
    repo.sh("docmend learn").says("holds 0");
}

#[test]
fn a_correction_beside_a_quote_of_the_old_text_is_taken() {
    let new = ANSWER.replace("<answer>", "").replace("</answer>", "");
    let server = FakeLlm::scripted(move |_, _| {
        chat(&format!("Before:\n@return true if a connection was free\nAfter:\n{new}"), "stop")
    });
    assert_eq!(suggestion(&asking(&server)), REPAIR);
}

#[test]
fn a_new_tag_is_taken_out_of_chatter_and_junk_is_not_offered() {
    let wanted = Some("@param wait whether to block until there is room");
    for (reply, tag) in [
        ("Here it is:\n@param wait whether to block until there is room\nAsk if you need more.", wanted),
        ("<answer>@param wait whether to block until there is room\n\nExplanation: it is new</answer>", wanted),
        ("<answer>@param wait UNCHANGED</answer>", None),
        ("<answer>@param wait [description of the parameter]</answer>", None),
        ("@param wait whether to block<|im_end|>", None),
    ] {
        let server = FakeLlm::saying(reply);
        let mut repo = Repo::staging(before(), before().replace("int n", "int n, boolean wait"));
        repo.env.extend(server.env());
        let offered = suggestion(&repo);
        assert_eq!(offered.as_str().and_then(|text| text.lines().nth(4)?.trim().strip_prefix("* ")), tag, "{reply}");
    }
}

#[test]
fn a_finding_that_it_overrules_is_counted() {
    let server = FakeLlm::saying("<answer>UNCHANGED</answer>");
    let repo = asking(&server);
    repo.check().says("1 likely finding left out");
    repo.check().says("0 requests").says("1 likely finding left out");
}

#[test]
fn it_is_never_asked_without_the_code() {
    let server = FakeLlm::saying("<answer>UNCHANGED</answer>");
    let repo = asking(&server);
    repo.sh("docmend check --llm-context 400").says("no room for the code").says("likely[");
    assert_eq!(server.count(), 0);
    repo.sh("docmend check --llm-context 800").exits(0);
    assert!(server.asked.lock().unwrap()[0].prompt().contains("\n+ "));
}
