//! `docmend serve` against the fake GitHub.

use std::io::BufRead;
use std::time::Duration;

use axum::http::Method;
use docmend::github::{PullId, Task};
use docmend::server::queue::Queue;
use serde_json::{Value, json};

use crate::fake_github::{FakeGithub, Fault, KEY, REPOSITORY, accept_suggestion, comment_event, event};
use crate::review::{Scene, spaced};
use crate::support::llm::{self, FakeLlm};
use crate::support::server::{HTTP, SECRET, Server};
use crate::support::{Repo, binary, browse, equipment, mended, serve, wait_until};

fn push(server: &Server) {
    assert_eq!(server.deliver("pull_request", &event("synchronize", 1, 1)), 202);
    server.wait_until_idle();
}

fn conclusions(scene: &Scene) -> Vec<Value> {
    scene.github.state().pulls[&1].check_runs.iter().map(|run| run["conclusion"].clone()).collect()
}

#[test]
fn the_check_fails_its_button_commits_and_the_next_check_is_green() {
    let scene = Scene::far();
    let mut server = Server::start(&scene.repo, &scene.github, &[]);
    push(&server);
    // An installation's token can be revoked before its hour is up.
    let first_token = scene.github.state().tokens.pop().unwrap();
    push(&server);
    assert_eq!((conclusions(&scene), scene.github.reviews().len()), (vec![json!("failure")], 1));

    let mut press = event("requested_action", 1, 1);
    press["check_run"] = scene.github.state().pulls[&1].check_runs[0].clone();
    (press["requested_action"], press["sender"]) =
        (press["check_run"]["actions"][0].clone(), json!({"login": "writer"}));
    server.deliver("check_run", &press);
    push(&server);
    assert_eq!(scene.pushed("Pool.java"), spaced(mended()));
    assert_eq!(conclusions(&scene), ["failure", "success"]);
    assert_eq!(scene.github.state().tokens.len(), 1, "the second token is cached");

    assert!(
        server.get("/metrics").contains("docmend_deliveries_total{result=\"queued\"} 4")
            && server.get("/readyz") == "ready\n"
    );
    scene.repo.sh(&format!("kill -TERM {}", server.process.id())).exits(0);
    assert!(server.process.wait().unwrap().success());
    assert!(server.log().lines().all(|line| serde_json::from_str::<Value>(line).is_ok()));
    assert!(![&first_token, SECRET, "eyJ", "PRIVATE"].iter().any(|secret| server.log().contains(secret)));
}

#[test]
fn a_dismissal_turns_the_check_green() {
    let scene = Scene::near();
    let server = Server::start(&scene.repo, &scene.github, &[]);
    push(&server);
    let (name, payload) = comment_event(1, "author", "/docmend ignore", Some(&scene.thread()));
    server.deliver(name, &payload);
    server.wait_until_idle();
    assert_eq!(conclusions(&scene), ["success"]);
}

#[test]
#[ignore = "needs ONNX Runtime"]
fn webhook_queue_llm_cuprank_through_ort_suggestion() {
    let (mut scene, model) =
        (Scene::new(&[("Pool.java", llm::OLD.into(), llm::NEW.into())]), FakeLlm::saying(llm::ANSWER));
    scene.repo.env.extend(model.env());
    push(&Server::start(&scene.repo, &scene.github, &["--onnx-runtime", &equipment("DOCMEND_TEST_ONNX_RUNTIME")]));
    assert!(
        String::from_utf8(accept_suggestion(llm::NEW.as_bytes(), &scene.thread()).unwrap())
            .unwrap()
            .contains(llm::REPAIR)
    );
}

#[test]
fn takes_only_signed_payloads_of_a_sane_size_and_needs_a_secret_to_start() {
    let scene = Scene::near();
    scene.repo.sh("DOCMEND_APP_ID=1 DOCMEND_WEBHOOK_SECRET= docmend serve").exits(2).says("no webhook secret");
    let server = Server::start(&scene.repo, &scene.github, &[]);
    let post = |body: Vec<u8>| {
        HTTP.post(format!("{}/webhook", server.url))
            .header("x-github-event", "pull_request")
            .header("x-hub-signature-256", "sha256=00")
            // A connection on which a body was refused cannot be used again.
            .header("connection", "close")
            .body(body)
            .send()
    };
    assert_eq!(post(event("opened", 1, 1).to_string().into()).unwrap().status(), 401);
    // The server may hang up before the client has sent it all.
    assert!(post(vec![b' '; 26 << 20]).ok().is_none_or(|response| response.status() == 413));
    assert_eq!(server.deliver("ping", &json!({"zen": "quiet"})), 200);
    assert!(
        !server.get("/metrics").contains("queued") && server.get("/metrics").contains("{result=\"bad_signature\"} 1")
    );
}

#[test]
fn a_job_that_keeps_failing_is_listed_and_can_be_retried() {
    let scene = Scene::near();
    scene.github.state().faults =
        Box::new(|_, path| path.contains("/repos/").then_some(Fault::Refuse(404, "Not Found")));
    let server = Server::start(&scene.repo, &scene.github, &["--backoff", "0.001"]);
    push(&server);
    scene.repo.sh("cd .. && docmend queue").says("1 failed").says("404");
    scene.github.fail_once(Method::POST, "/reviews", Fault::Limit(429, 2));
    scene.repo.sh("cd .. && docmend queue --retry all").exits(0);
    server.wait_until_idle();
    assert!(scene.github.reviews().len() == 1 && server.get("/metrics").contains("{result=\"rate_limited\"} 1"));
}

#[test]
fn asks_for_the_deliveries_that_never_arrived() {
    let scene = Scene::near();
    let delivery = |id: i64, guid: &str, status: u16| json!({"id": id, "guid": guid, "event": "pull_request", "status_code": status, "delivered_at": jiff::Timestamp::now().to_string()});
    let arrived = (10..40).map(|id| delivery(id, &id.to_string(), 202));
    scene.github.state().deliveries = arrived
        .chain([delivery(3, "retried", 202), delivery(2, "retried", 502), delivery(1 << 60, "missed", 0)])
        .collect();
    let server = Server::start(&scene.repo, &scene.github, &[]);
    wait_until("it has asked", || server.log().contains("asked for missed"));
    let asked: Vec<_> = scene
        .github
        .state()
        .log
        .iter()
        .map(|(request, _)| request.clone())
        .filter(|request| request.starts_with("POST"))
        .collect();
    assert_eq!(asked, [format!("POST /api/v3/app/hook/deliveries/{}/attempts", 1i64 << 60)]);
}

#[test]
fn examples_serve_only_their_installation_and_go_on_uninstall() {
    let (mut scene, model) =
        (Scene::new(&[("Pool.java", llm::OLD.into(), llm::NEW.into())]), FakeLlm::saying(llm::ANSWER));
    scene.repo.env.extend(model.env());
    scene.repo.git(&["switch", "-q", "main"]);
    scene.repo.commit("Sockets.java", llm::OLD.replace("take", "borrow"));
    scene.repo.commit("Sockets.java", llm::NEW.replace("take", "borrow").replace("true if", "our own wording if"));
    let server = Server::start(&scene.repo, &scene.github, &["--learn"]);
    let installation = |action: &str| {
        server.deliver(
            "installation",
            &json!({"action": action, "installation": {"id": 1}, "repositories": [{"full_name": REPOSITORY}]}),
        );
        server.wait_until_idle();
    };
    let sees_example = |installation: u64| {
        server.deliver("pull_request", &event("opened", 1, installation));
        server.wait_until_idle();
        model.asked.lock().unwrap().drain(..).any(|asked| asked.prompt().contains("our own wording"))
    };
    installation("created");
    assert!(sees_example(1) && !sees_example(2));
    installation("deleted");
    assert!(!sees_example(1));
}

fn queue_keeps_its_promises(database: &str) {
    let review = |number| Task::Review(PullId::new(REPOSITORY, number).unwrap());
    let minute = Duration::from_secs(60);
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let queue = Queue::open(database).await.unwrap();
        for (installation, number) in [(1, 1), (1, 1), (1, 2), (1, 3), (2, 9)] {
            queue.push(installation, &review(number)).await.unwrap();
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
        assert_eq!(queue.counts().await.unwrap(), [4, 0, 0], "a second push replaces the waiting one");
        let claim = async |lease| queue.claim(lease).await.unwrap();
        let first_two = [claim(minute).await.unwrap(), claim(minute).await.unwrap()];
        assert_eq!(first_two[0].installation + first_two[1].installation, 3, "the busy installation does not go twice");

        queue.push(1, &review(1)).await.unwrap();
        let (second, dying) = (claim(minute).await.unwrap(), claim(Duration::ZERO).await.unwrap());
        assert_eq!((second.task().unwrap(), dying.task().unwrap()), (review(2), review(3)));
        tokio::time::sleep(Duration::from_millis(5)).await;
        assert_eq!(claim(minute).await.unwrap().id, dying.id, "a dead worker's job is taken over");
        assert!(!queue.renew(&dying, minute).await.unwrap());
        assert!(claim(minute).await.is_none(), "pull request 1 is still being reviewed");
        for job in &first_two {
            queue.finish(job).await.unwrap();
        }
        assert_eq!(claim(minute).await.unwrap().task().unwrap(), review(1));
    });
}

#[test]
fn forgetting_a_repository_spares_the_learning_that_was_asked_for_later() {
    let folder = tempfile::TempDir::new().unwrap();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let queue = Queue::open(folder.path().join("queue.db").to_str().unwrap()).await.unwrap();
        queue.push(1, &Task::Forget { repository: Some(REPOSITORY.to_owned()) }).await.unwrap();
        tokio::time::sleep(Duration::from_millis(2)).await;
        queue.push(1, &Task::Learn { repository: REPOSITORY.to_owned() }).await.unwrap();
        let forgetting = queue.claim(Duration::from_secs(60)).await.unwrap().unwrap();
        queue.forget(&forgetting, Some(REPOSITORY)).await.unwrap();
        assert_eq!(queue.counts().await.unwrap(), [1, 1, 0]);
    });
}

#[test]
fn the_queue_keeps_its_promises_on_sqlite() {
    queue_keeps_its_promises(tempfile::TempDir::new().unwrap().path().join("a queue?.db").to_str().unwrap());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_queue_keeps_its_promises_on_postgres() {
    queue_keeps_its_promises(&crate::load::new_postgres_database());
}

#[test]
#[ignore = "needs @octokit/webhooks-examples"]
fn every_example_payload_is_queued_or_ignored() {
    let examples = std::fs::read(format!(
        "{}/@octokit/webhooks-examples/api.github.com/index.json",
        equipment("DOCMEND_TEST_SPECS")
    ))
    .unwrap();
    let scene = Scene::near();
    let server = Server::start(&scene.repo, &scene.github, &["--workers", "0"]);
    let mut queued = Vec::new();
    for kind in serde_json::from_slice::<Vec<Value>>(&examples).unwrap() {
        for payload in kind["examples"].as_array().unwrap() {
            let status = server.deliver(kind["name"].as_str().unwrap(), payload);
            assert!(status == 200 || status == 202, "{} got {status}", kind["name"]);
            queued.extend((status == 202).then(|| format!("{} {}", kind["name"], payload["action"]).replace('"', "")));
        }
    }
    assert!(
        ["pull_request opened", "pull_request synchronize", "installation deleted"]
            .iter()
            .all(|event| queued.iter().any(|seen| seen == event))
    );
    assert!(!queued.iter().any(|event| event.starts_with("issue") || event.ends_with("closed")), "{queued:?}");
}

#[test]
#[ignore = "needs Chromium"]
fn setup_creates_the_app_in_a_browser_and_stores_its_key_for_the_owner_alone() {
    let repo = Repo::new();
    let github = FakeGithub::new(&repo.root);
    let mut command = repo.command(binary());
    command.args(["serve", "--setup", "--public-url", "https://docmend.example.com", "--api-url", &github.api]);
    let mut setup = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut printed = std::io::BufReader::new(setup.stdout.take().unwrap()).lines();
    let address = printed.nth(1).unwrap().unwrap();
    assert_eq!(
        HTTP.get(address.replace("/?state=", "/created?code=one-time-code&state=0")).send().unwrap().status(),
        403
    );

    // Chromium is driven by no one here, so the page is served again with a script that presses its button.
    let page = browse(&address) + "<script>document.querySelector('button').click()</script>";
    assert!(
        browse(&serve(axum::Router::new().fallback(async move || axum::response::Html(page))))
            .contains("The App is created")
    );
    assert!(setup.wait().unwrap().success());
    assert_eq!(github.state().manifest["hook_attributes"]["url"], "https://docmend.example.com/webhook");
    assert_eq!(serde_json::from_str::<Value>(&repo.read("docmend-app.json")).unwrap()["private_key"], KEY.0);
    repo.sh("ls -l docmend-app.json").says("-rw-------");
}

#[test]
fn a_finding_that_comes_back_reopens_its_thread() {
    let scene = Scene::near();
    let server = Server::start(&scene.repo, &scene.github, &[]);
    push(&server);
    for (version, is_resolved) in [(mended(), true), (crate::support::stale(), false)] {
        scene.repo.commit("Pool.java", version);
        push(&server);
        assert_eq!(scene.thread()["resolved"] == true, is_resolved);
    }
    assert_eq!(conclusions(&scene), ["failure", "success", "failure"]);
}

#[test]
fn a_suite_that_is_run_again_is_reviewed_and_a_merge_queue_is_let_through() {
    let scene = Scene::near();
    let server = Server::start(&scene.repo, &scene.github, &[]);
    let (mut again, mut queued) = (event("rerequested", 1, 1), event("checks_requested", 1, 1));
    again["check_suite"] = json!({"pull_requests": [{"number": 1}]});
    queued["merge_group"] = json!({"head_sha": scene.repo.git(&["rev-parse", "main"]).trim()});
    for (name, payload) in [("check_suite", &again), ("merge_group", &queued), ("merge_group", &queued)] {
        assert_eq!(server.deliver(name, payload), 202);
        server.wait_until_idle();
    }
    assert_eq!(conclusions(&scene), ["failure", "success"]);
}

#[test]
fn learning_reads_no_file_that_the_repository_excludes() {
    let scene = Scene::near();
    scene.repo.git(&["switch", "-q", "main"]);
    for path in ["Vault.java", "Sockets.java"] {
        scene.repo.commit(path, llm::OLD);
        scene.repo.commit(path, llm::NEW.replace("true if", "the lease if"));
    }
    scene.repo.commit(".docmend.toml", "exclude = ['Vault.java']");
    let server = Server::start(&scene.repo, &scene.github, &["--learn"]);
    let installed =
        json!({"action": "created", "installation": {"id": 1}, "repositories": [{"full_name": REPOSITORY}]});
    server.deliver("installation", &installed);
    server.wait_until_idle();
    let was_read = |path| scene.github.state().log.iter().any(|(request, _)| request.ends_with(path));
    assert!(was_read("Sockets.java") && !was_read("Vault.java"));
}
