//! Long runs on real code, for the figures in the docs: `cargo test measure::NAME -- --ignored --nocapture`.

use docmend::java::{self, JavaFile};
use docmend::text::{self, Splice};

use crate::fake_github::{FakeGithub, TOKEN, accept_suggestion, comment_event};
use crate::load;
use crate::support::{Repo, equipment};

#[test]
#[ignore = "a measurement"]
fn load_on_sqlite() {
    load::run("load.db", 1, 5000, 20);
}

#[test]
#[ignore = "a measurement"]
fn load_on_postgres() {
    load::run(&load::new_postgres_database(), 2, 5000, 20);
}

/// Every comment under the folder `DOCMEND_TEST_SOURCES` is read and written back.
#[test]
#[ignore = "a measurement"]
fn round_trip() {
    let (mut files, mut comments) = (0, 0);
    let paths =
        walkdir::WalkDir::new(equipment("DOCMEND_TEST_SOURCES")).into_iter().map(|entry| entry.unwrap().into_path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "java")) {
        let bytes = std::fs::read(&path).unwrap();
        let file = JavaFile::parse_after(&JavaFile::default(), &bytes)
            .unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
        let style = docmend::javadoc::Style::of(&file.text);
        let rewritten =
            |member: java::Member| Some(Splice::new(member.doc.clone()?, member.comment()?.edited([], &style)));
        let splices: Vec<_> = file.members().filter_map(rewritten).collect();
        assert!(text::encode(&text::splice(&file.text, &splices)) == bytes, "{}", path.display());
        (files, comments) = (files + 1, comments + splices.len());
    }
    assert!(comments > 0);
    println!("{comments} comments in {files} files came back unchanged");
}

/// The last 200 commits of the repository `DOCMEND_TEST_HISTORY` that edit Java, as pull requests with the old
/// Javadoc put back. Each suggestion and each `/docmend apply` must write what `check` shows.
#[test]
#[ignore = "a measurement"]
fn commits_as_pull_requests() {
    let mut repo = Repo::new();
    repo.sh(&format!("rm -r .git && git clone -q --shared '{}' .", equipment("DOCMEND_TEST_HISTORY"))).exits(0);
    let github = FakeGithub::new(&repo.root);
    repo.env.extend(
        [("GITHUB_API_URL", github.api.as_str()), ("GITHUB_TOKEN", TOKEN)]
            .map(|(name, value)| (name.to_owned(), value.to_owned())),
    );
    let (mut accepted, mut applied) = (0, 0);
    for (number, commit) in
        (1..).zip(repo.git(&["log", "-200", "--no-merges", "--diff-filter=M", "--format=%H", "--", "*.java"]).lines())
    {
        let base = format!("{commit}^");
        repo.git(&["switch", "-qfC", "topic", commit]);
        let paths = repo.git(&["diff", "--name-only", "--diff-filter=M", &base, commit, "--", "*.java"]);
        for path in paths.lines() {
            let [Ok(old), Ok(new)] =
                [&base, commit].map(|at| JavaFile::parse(&github.state().content(at, path).unwrap()))
            else {
                continue;
            };
            let restore = |pair: java::Pair| Some(Splice::new(pair.new.doc.clone()?, pair.old.doc_text()?));
            repo.write(
                path,
                text::encode(&text::splice(
                    &new.text,
                    &java::pair(&old, &new).into_iter().filter_map(restore).collect::<Vec<_>>(),
                )),
            );
        }
        repo.git(&["commit", "-qa", "--amend", "--allow-empty", "--no-edit"]);
        github.open(number, &base, "topic");
        let review = repo.sh(&format!("docmend review --repo acme/shop --pr {number} --commands"));
        assert!(review.code < 2, "{commit}: {}", review.stderr);

        let same_code = |path: &str, bytes: &[u8]| {
            JavaFile::parse(bytes).unwrap().code().eq(JavaFile::parse(&repo.bytes(path)).unwrap().code())
        };
        for thread in github.threads(number) {
            let path = thread["path"].as_str().unwrap();
            accepted += accept_suggestion(&repo.bytes(path), &thread)
                .inspect(|bytes| assert!(same_code(path, bytes), "{commit}"))
                .iter()
                .count();
            let (before, (name, payload)) = (
                github.state().content("topic", path).unwrap(),
                comment_event(number, "writer", "/docmend apply", Some(&thread)),
            );
            repo.write("../event.json", payload.to_string());
            repo.sh(&format!("GITHUB_EVENT_NAME={name} GITHUB_EVENT_PATH=../event.json docmend review")).exits(0);
            let after = github.state().content("topic", path).unwrap();
            assert!(
                same_code(path, &after) && shown_text(&thread, &before).is_none_or(|shown| shown == after),
                "{commit} {path}"
            );
            applied += usize::from(after != before);
            repo.git(&["update-ref", "refs/heads/topic", &format!("topic~{}", usize::from(after != before))]);
        }
    }
    assert!(github.state().log.iter().all(|(_, status)| *status != 422) && applied > 0);
    println!("no 422; {accepted} suggestions accepted and {applied} repairs applied, each as shown");
}

/// The file with what a comment shows, read from its visible text alone.
fn shown_text(thread: &serde_json::Value, file: &[u8]) -> Option<Vec<u8>> {
    accept_suggestion(file, thread).or_else(|| {
        let diff = thread["body"].as_str()?.split_once("```diff\n")?.1.rsplit_once("```")?.0;
        let side = |sign: char| {
            diff.lines()
                .filter(|line| line.starts_with([' ', sign]))
                .flat_map(|line| [&line[1..], "\n"])
                .collect::<String>()
        };
        let text = text::decode(file);
        (text.matches(&side('-')).count() == 1).then(|| text::encode(&text.replace(&side('-'), &side('+'))))
    })
}
