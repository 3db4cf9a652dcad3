//! `docmend review` against the fake GitHub.

use axum::http::Method;
use serde_json::Value;

use crate::fake_github::{self, FakeGithub, Fault, accept_suggestion, comment_event};
use crate::support::llm::{self, FakeLlm};
use crate::support::{Output, Repo, before, mended, stale};

/// The same class with its comment too far from its code to share a hunk.
pub fn spaced(text: String) -> String {
    text.replace("     */\n", "     * @since 1\n     * @author a\n     * @author b\n     */\n")
}

pub struct Scene {
    pub repo: Repo,
    pub github: FakeGithub,
}

impl Scene {
    /// A pull request that changes each file from its first text to its second.
    pub fn new(files: &[(&str, String, String)]) -> Self {
        let mut repo = Repo::new();
        files.iter().for_each(|(path, old, _)| repo.write(path, old));
        repo.commit("README", "");
        repo.git(&["switch", "-qc", "topic"]);
        files.iter().for_each(|(path, _, new)| repo.write(path, new));
        repo.commit("README", "");
        let github = FakeGithub::new(&repo.root);
        repo.set("GITHUB_API_URL", &github.api);
        repo.set("GITHUB_TOKEN", fake_github::TOKEN);
        Self { repo, github }
    }

    pub fn near() -> Self {
        Self::new(&[("Pool.java", before(), stale())])
    }

    pub fn far() -> Self {
        Self::new(&[("Pool.java", spaced(before()), spaced(stale()))])
    }

    pub fn review(&self) -> Output {
        self.repo.sh("docmend review --repo acme/shop --pr 1 --commands")
    }

    pub fn on_event(&self, (name, payload): &(&str, Value)) -> Output {
        self.repo.write("../event.json", payload.to_string());
        self.repo.sh(&format!("GITHUB_EVENT_NAME={name} GITHUB_EVENT_PATH=../event.json docmend review"))
    }

    pub fn say(&self, user: &str, text: &str, thread: Option<&Value>) -> Output {
        self.on_event(&comment_event(1, user, text, thread)).exits(0)
    }

    pub fn thread(&self) -> Value {
        let [thread] = &self.github.threads(1)[..] else { panic!("{:#?}", self.github.threads(1)) };
        thread.clone()
    }

    pub fn pushed(&self, path: &str) -> String {
        self.repo.git(&["show", &format!("topic:{path}")])
    }
}

pub fn body(post: &Value) -> &str {
    post["body"].as_str().unwrap()
}

#[test]
fn a_repair_inside_a_hunk_is_a_suggestion_on_just_its_line() {
    for line_break in ["\n", "\r\n"] {
        let save = |text: String| text.replace('\n', line_break);
        let scene = Scene::new(&[("a b/Pool#1.java", save(before()), save(stale()))]);
        scene.review().exits(1);
        assert_eq!((&scene.thread()["line"], &scene.thread()["start_line"]), (&5.into(), &Value::Null));
        assert_eq!(accept_suggestion(save(stale()).as_bytes(), &scene.thread()), Some(save(mended()).into()));
    }
}

#[test]
fn a_repair_outside_the_diff_is_shown_on_the_code_and_applied_by_a_reply() {
    let scene = Scene::far();
    scene.repo.sh("chmod +x Pool.java && git commit -qam mode").exits(0);
    scene.review().exits(1);
    let thread = scene.thread();
    assert!(
        thread["line"] == 10
            && body(&thread).contains("+     * @param extra how much")
            && !body(&thread).contains("```suggestion")
    );

    scene.say("author", "/docmend apply", Some(&thread)).says("Only someone who may push");
    let request = comment_event(1, "writer", "/docmend apply", Some(&thread));
    scene.github.fail_once(Method::PATCH, "/topic", Fault::HideSuccess);
    scene.on_event(&request).says("Committed");
    scene.on_event(&request).says("already");
    assert_eq!(scene.pushed("Pool.java"), spaced(mended()));
    scene.repo.sh("git ls-tree topic Pool.java; git rev-list --count main..topic").says("100755").says("\n3\n");
}

#[test]
fn apply_refuses_a_comment_that_has_changed_and_never_forces() {
    let scene = Scene::far();
    scene.review();
    scene.github.fail_once(Method::PATCH, "/topic", Fault::Refuse(422, "Update is not a fast forward"));
    scene.say("writer", "/docmend apply", None).says("never forces");
    let edited = spaced(stale()).replace("Raises", "Lifts");
    scene.repo.commit("Pool.java", &edited);
    scene.say("writer", "/docmend apply", None).says("Nothing was committed");
    assert_eq!(scene.pushed("Pool.java"), edited);

    // The next review brings the same thread up to date, and then it applies.
    scene.review().says("posted 0");
    scene.say("writer", "/docmend apply", None).says("Committed 1 repair");
    assert_eq!(scene.pushed("Pool.java"), spaced(mended()).replace("Raises", "Lifts"));
}

#[test]
fn where_it_may_not_push_it_gives_a_patch_that_applies() {
    for is_fork in [true, false] {
        let scene = Scene::far();
        scene.github.state().pulls.get_mut(&1).unwrap().is_fork = is_fork;
        scene.github.state().is_protected = !is_fork;
        scene.review();
        scene.say(if is_fork { "author" } else { "writer" }, "/docmend apply", None).says("git apply");
        assert_eq!(scene.pushed("Pool.java"), spaced(stale()));
        scene
            .repo
            .write("../patch", body(&scene.github.state().pulls[&1].issue_comments[0]).split("```").nth(1).unwrap());
        scene.repo.sh("git apply --ignore-whitespace ../patch").exits(0);
        assert_eq!(scene.repo.read("Pool.java"), spaced(mended()));
    }
}

#[test]
fn nothing_is_said_twice_across_a_hidden_success_a_push_and_a_rebase() {
    let scene = Scene::near();
    scene.github.fail_once(Method::POST, "/reviews", Fault::HideSuccess);
    scene.review().exits(1);
    scene.repo.commit("Pool.java", format!("// moved down\n\n{}", stale()));
    scene.review();
    scene.repo.sh("git switch -q main && git commit -q --allow-empty -m on && git rebase -q main topic").exits(0);
    scene.review().exits(1).says("posted 0");
    assert_eq!((scene.github.reviews().len(), scene.github.threads(1).len()), (1, 1));
}

#[test]
fn a_second_rename_replaces_the_repair_in_the_same_thread() {
    let scene = Scene::far();
    scene.review();
    scene.repo.commit("Pool.java", spaced(stale()).replace("extra", "more"));
    scene.review().says("posted 0");
    scene.say("writer", "/docmend apply but only the first", None).says("stands alone");
    scene.say("writer", "/docmend apply", None);
    assert_eq!(scene.pushed("Pool.java"), spaced(mended()).replace("extra", "more"));
}

#[test]
fn two_comments_in_one_body_are_two_findings() {
    let class = |name: &str| {
        format!(
            "class Pool {{\n  int cost() {{\n    // baseCost first\n    int {name} = 1;\n    // then baseCost\n    return {name};\n  }}\n}}\n"
        )
    };
    let scene = Scene::new(&[("Pool.java", class("baseCost"), class("netCost"))]);
    scene.review().says("posted 2");
    scene.review().says("posted 0");
    scene.say("writer", "/docmend apply", None);
    assert_eq!(scene.pushed("Pool.java"), class("netCost").replace("baseCost", "netCost"));
}

#[test]
fn a_thread_that_was_resolved_by_its_fix_is_no_dismissal() {
    let scene = Scene::near();
    scene.review();
    scene.github.state().pulls.get_mut(&1).unwrap().comments[0]["resolved"] = true.into();
    scene.repo.commit("Pool.java", mended());
    scene.review().exits(0);
    scene.repo.commit("Pool.java", stale());
    scene.review().exits(1);
}

#[test]
fn a_fixed_finding_is_closed_and_is_shown_again_if_it_comes_back() {
    let scene = Scene::near();
    scene.review();
    scene.repo.commit("Pool.java", mended());
    scene.review().exits(0);
    assert!(scene.thread()["resolved"] == true && body(&scene.thread()).contains("No longer found."));
    scene.repo.commit("Pool.java", stale());
    scene.review().exits(1).says("posted 1");
    scene.review().exits(1).says("posted 0");
    let threads = scene.github.threads(1);
    assert!(threads.len() == 2 && threads[1]["resolved"] != true && !body(&threads[1]).contains("No longer found."));
}

#[test]
fn apply_refuses_a_repair_whose_code_has_changed_or_that_is_newer_than_the_request() {
    let scene = Scene::far();
    scene.review();
    scene.repo.commit("Pool.java", spaced(before()));
    scene.say("writer", "/docmend apply", None).says("Nothing was committed");
    scene.repo.commit("Pool.java", spaced(stale()));
    scene.github.state().pulls.get_mut(&1).unwrap().comments[0]["updated_at"] = "2030-01-02T00:00:00Z".into();
    let mut request = comment_event(1, "writer", "/docmend apply", None);
    request.1["comment"]["created_at"] = "2030-01-01T00:00:00Z".into();
    scene.on_event(&request).says("no open repair");
    assert!(body(scene.github.state().pulls[&1].issue_comments.last().unwrap()).contains("Left alone: 1 finding"));
    assert_eq!(scene.pushed("Pool.java"), spaced(stale()));
}

#[test]
fn a_dismissal_by_the_right_person_lasts() {
    let resolved = Scene::near();
    resolved.review();
    resolved.github.state().pulls.get_mut(&1).unwrap().comments[0]["resolved"] = true.into();
    let ignored = Scene::near();
    ignored.review();
    ignored.say("stranger", "/docmend ignore", Some(&ignored.thread())).says("Only the pull request's author");
    ignored.review().exits(1);
    ignored.say("author", "/docmend ignore", Some(&ignored.thread())).says("Dismissed");
    for scene in [resolved, ignored] {
        scene.repo.commit("Pool.java", stale() + "// more\n");
        scene.review().exits(0);
        scene.say("writer", "/docmend apply", None).says("no open repair");
        assert_eq!(scene.github.reviews().len(), 1);
    }
}

#[test]
fn a_dismissal_outlasts_an_outage_of_the_llm_that_made_the_finding() {
    let mut scene = Scene::new(&[("Pool.java", before(), before().replace("+= n", "-= n"))]);
    scene.repo.set("DOCMEND_SENSITIVITY", "exhaustive");
    let review_with = |scene: &mut Scene, server: FakeLlm| {
        scene.repo.env.extend(server.env());
        // Answers are cached by the model's name too.
        scene.repo.set("DOCMEND_LLM_MODEL", &server.url);
        scene.review()
    };
    review_with(&mut scene, FakeLlm::doubting()).says("posted 1");
    scene.github.state().pulls.get_mut(&1).unwrap().comments[0]["resolved"] = true.into();
    review_with(&mut scene, FakeLlm::scripted(|_, _| llm::failure(401, ("x-reason", "key"), "expired")));
    review_with(&mut scene, FakeLlm::doubting()).says("posted 0");
}

#[test]
fn a_marker_in_someone_elses_comment_counts_for_nothing() {
    let scene = Scene::near();
    scene.review();
    scene.github.state().pulls.get_mut(&1).unwrap().comments[0]["user"]["login"] = "author".into();
    scene.say("writer", "/docmend apply", None).says("no open repair");
    scene.review().says("posted 1");
}

#[test]
fn a_large_pull_request_is_paged_capped_listed_and_applied_whole() {
    let paths: Vec<_> = (10..52).map(|number| format!("p{number}/Pool.java")).collect();
    let scene = Scene::new(&paths.iter().map(|path| (path.as_str(), before(), stale())).collect::<Vec<_>>());
    scene.github.state().max_files = 40;
    scene.github.fail_once(Method::GET, "/files", Fault::Limit(403, 1));
    scene.review().says("posted 40");
    scene.review().says("posted 0");
    let [review] = &scene.github.reviews()[..] else { panic!() };
    assert!(
        scene.github.threads(1).len() == 25
            && review.matches("```diff").count() == 15
            && review.contains("2 files went unchecked")
    );
    scene.say("writer", "/docmend apply", None).says("Committed 40 repairs");
    assert!(paths[..40].iter().all(|path| scene.pushed(path) == mended()));
    assert!(scene.github.reviews()[0].contains("<summary>Applied."));
}

#[test]
fn without_a_usable_anchor_the_finding_is_in_the_reviews_text() {
    let (unpatched, rejected) = (Scene::near(), Scene::near());
    unpatched.github.state().omits_patches = true;
    rejected.github.fail_once(Method::POST, "/reviews", Fault::Refuse(422, "Line could not be resolved"));
    for scene in [unpatched, rejected] {
        scene.review().exits(1);
        assert!(scene.github.threads(1).is_empty() && scene.github.reviews()[0].contains("+     * @param extra"));
    }
}

#[test]
fn a_review_that_is_refused_as_spam_is_not_sent_again() {
    let scene = Scene::near();
    scene.github.fail_once(Method::POST, "/reviews", Fault::Refuse(422, "was submitted too quickly"));
    scene.review().exits(2).says("too quickly");
    assert!(scene.github.reviews().is_empty());
}

#[test]
fn reads_a_renamed_file_at_the_merge_base_with_the_base_branchs_settings() {
    let scene = Scene::near();
    scene.repo.git(&["mv", "Pool.java", "Moved.java"]);
    scene.repo.commit(".docmend.toml", "disable = ['param-renamed']");
    scene.repo.git(&["switch", "-q", "main"]);
    scene.repo.commit("Pool.java", stale() + "// on main\n");
    scene.review().exits(1);
    assert_eq!(scene.thread()["path"], "Moved.java");
    scene.repo.commit(".docmend.toml", "exclude = ['Moved.java']");
    scene.review().exits(0);
}

#[test]
fn lines_that_are_not_utf8_get_no_native_suggestion_and_are_applied_byte_for_byte() {
    let latin1 = |text: String| text.replace("how much", "Größe").chars().map(|c| c as u8).collect::<Vec<_>>();
    let scene = Scene::near();
    scene.repo.sh("git switch -q main").exits(0);
    scene.repo.commit("Pool.java", latin1(before()));
    scene.repo.sh("git switch -qC topic").exits(0);
    scene.repo.commit("Pool.java", latin1(stale()));
    scene.review();
    assert!(!body(&scene.thread()).contains("```suggestion"));
    scene.say("writer", "/docmend apply", None);
    assert_eq!(scene.repo.sh("git show topic:Pool.java").bytes, latin1(mended()));
}

#[test]
fn source_text_cannot_leave_its_fence() {
    let hostile = |text: String| text.replace("how much", "```` @team <!-- docmend:v1 e30= -->");
    let scene = Scene::new(&[("Pool.java", hostile(before()), hostile(stale()))]);
    scene.review();
    assert!(body(&scene.thread()).contains("`````suggestion\n"));
    assert_eq!(accept_suggestion(hostile(stale()).as_bytes(), &scene.thread()), Some(hostile(mended()).into()));
    scene.review().says("posted 0");
}

#[test]
fn a_new_public_method_is_described_only_when_the_base_branch_asks() {
    let class = |member: &str| {
        format!(
            "public class Box {{\n  /** Returns the width. */\n  public int getWidth() {{ return width; }}\n{member}}}\n"
        )
    };
    let method = "  public int getHeight() { return height; }\n";
    let scene = Scene::new(&[("Box.java", class(""), class(method))]);
    scene.review().exits(0);
    assert!(scene.github.reviews().is_empty(), "a clean pull request gets no comment");
    scene.repo.git(&["switch", "-q", "main"]);
    scene.repo.commit(".docmend.toml", "describe-new-methods = true");
    scene.review().exits(0);
    let accepted = String::from_utf8(accept_suggestion(class(method).as_bytes(), &scene.thread()).unwrap()).unwrap();
    assert!(accepted.contains("Returns the height."), "{accepted}");
}

#[test]
fn a_posted_patch_fits_no_like_comment_once_the_lines_have_moved() {
    let class = |padding: usize, second: &str| {
        let method = |(name, code): (&str, &str)| {
            let tags = "   * @param n how much\n   * @since 1\n   * @author a\n   * @author b\n   * @author c\n";
            format!("  /**\n   * Grows.\n   *\n{tags}   */\n  void {name}(int {code}) {{ limit += {code}; }}\n")
        };
        format!(
            "{}class Pool {{\n{}}}\n",
            "\n".repeat(padding),
            [("grow", "n"), ("widen", second)].map(method).concat()
        )
    };
    let scene = Scene::new(&[("Pool.java", class(0, "n"), class(0, "extra"))]);
    scene.repo.sh("docmend review --repo acme/shop --pr 1").exits(1);
    scene.repo.write("../patch", body(&scene.thread()).split("```").nth(1).unwrap());
    scene.repo.commit("Pool.java", class(10, "extra"));
    scene.repo.sh("git apply --ignore-whitespace ../patch && docmend check --worktree --base main").exits(0);
}

#[test]
fn a_crlf_file_gets_the_local_command_and_no_advice_to_copy_a_patch() {
    let save = |text: String| spaced(text).replace('\n', "\r\n");
    let scene = Scene::new(&[("Pool.java", save(before()), save(stale()))]);
    scene.repo.sh("docmend review --repo acme/shop --pr 1").exits(1);
    assert!(body(&scene.thread()).contains("docmend fix") && !body(&scene.thread()).contains("git apply"));
}

#[test]
fn a_dismissed_reason_stays_out_of_a_later_finding_and_its_repair() {
    let class = |size: u8, name: &str| {
        format!(
            "class Pool {{\n  /**\n   * Adds 16 slots.\n   *\n   * @param n how often\n   */\n  void grow(int {name}) {{ add({size}, {name}); }}\n}}\n"
        )
    };
    let scene = Scene::new(&[("Pool.java", class(16, "n"), class(16, "times"))]);
    scene.review().exits(1);
    scene.say("author", "/docmend ignore", None).says("Dismissed 1");
    scene.repo.commit("Pool.java", class(32, "times"));
    scene.review().exits(0).says("posted 1");
    scene.say("writer", "/docmend apply", None).says("Committed 1 repair");
    assert_eq!(scene.pushed("Pool.java"), class(32, "times").replace("Adds 16", "Adds 32"));
}

#[test]
fn apply_starts_again_from_a_commit_that_overtook_it() {
    let scene = Scene::far();
    scene.review();
    let (root, mut is_first) = (scene.repo.root.clone(), true);
    scene.github.state().faults = Box::new(move |method, path| {
        if method == Method::PATCH && path.ends_with("/topic") && std::mem::take(&mut is_first) {
            let git = git2::Repository::open(&root).unwrap();
            let tip = git.head().unwrap().peel_to_commit().unwrap();
            git.commit(Some("HEAD"), &tip.author(), &tip.author(), "overtake", &tip.tree().unwrap(), &[&tip]).unwrap();
        }
        None
    });
    scene.say("writer", "/docmend apply", None).says("Committed 1 repair");
    assert_eq!(scene.pushed("Pool.java"), spaced(mended()));
    scene.repo.sh("git log --format=%s topic").says("overtake");
}

#[test]
fn a_reply_applies_the_repair_of_a_thread_that_was_resolved_with_it() {
    let scene = Scene::far();
    scene.review();
    scene.github.state().pulls.get_mut(&1).unwrap().comments[0]["resolved"] = true.into();
    scene.say("writer", "/docmend Apply.", Some(&scene.thread())).says("Committed 1 repair");
}

#[test]
fn an_unknown_command_gets_the_usage_and_does_nothing() {
    let scene = Scene::far();
    scene.review();
    for text in ["/docmend", "/docmend fix"] {
        scene.say("writer", text, None).says("The commands are");
    }
    scene.review().exits(1).says("posted 0");
}

#[test]
fn an_event_without_a_pull_request_still_gives_later_steps_their_outputs() {
    let mut scene = Scene::near();
    scene.repo.set("GITHUB_OUTPUT", "../outputs");
    scene.on_event(&("merge_group", serde_json::json!({}))).exits(0);
    assert_eq!(scene.repo.read("../outputs"), "findings=0\ncertain=0\nlikely=0\n");
}
