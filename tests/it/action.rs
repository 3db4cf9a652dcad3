//! The Action's own scripts, run as a runner would.

use crate::fake_github::{READ_ONLY_TOKEN, event};
use crate::review::{Scene, body, spaced};
use crate::support::{Output, Repo, binary, mended, project};

fn run(scene: &Scene, variables: &str) -> Output {
    scene.repo.write("../event.json", event("opened", 1, 1).to_string());
    let runner =
        "GITHUB_EVENT_NAME=pull_request GITHUB_EVENT_PATH=event.json GITHUB_OUTPUT=outputs GITHUB_STEP_SUMMARY=summary";
    scene.repo.sh(&format!(
        "cd .. && {runner} DOCMEND_BINARY=docmend {variables} bash '{}'",
        project("action/run.sh").display()
    ))
}

#[test]
fn reviews_with_no_key_and_no_checkout_and_gives_a_patch() {
    let scene = Scene::far();
    run(&scene, "FAIL_ON=never SARIF=found.sarif").exits(0);
    assert_eq!(scene.repo.read("../outputs"), "findings=1\ncertain=1\nlikely=0\n");
    assert!(scene.repo.read("../found.sarif").contains("param-renamed"));
    scene.repo.write("../patch", body(&scene.thread()).split("```").nth(1).unwrap());
    scene.repo.sh("git apply ../patch").exits(0);
    assert_eq!(scene.repo.read("Pool.java"), spaced(mended()));
    run(&scene, "FAIL_ON=certain").exits(1);
    run(&scene, "FAIL_ON=sometimes").exits(2).says("fail-on");
}

#[test]
fn a_forks_token_gets_annotations_and_a_summary_and_no_failure() {
    let scene = Scene::near();
    run(&scene, &format!("FAIL_ON=certain GITHUB_TOKEN={READ_ONLY_TOKEN}")).exits(1);
    scene.github.state().pulls.get_mut(&1).unwrap().is_fork = true;
    run(&scene, &format!("FAIL_ON=certain GITHUB_TOKEN={READ_ONLY_TOKEN}"))
        .exits(0)
        .says("::error file=Pool.java,line=2,endLine=6,");
    assert!(
        scene.repo.read("../summary").contains("+     * @param extra how much") && scene.github.reviews().is_empty()
    );
}

#[test]
fn installs_a_release_only_if_its_checksum_holds_and_else_builds_its_source() {
    let repo = Repo::new();
    repo.write("bin/cargo", "#!/bin/sh\necho \"built with $*\"\n");
    repo.write("docmend", format!("#!/bin/sh\nexec '{}' \"$@\"\n", binary().display()));
    let runner = "RUNNER_OS=Linux RUNNER_ARCH=X64 RUNNER_TEMP=$PWD/temp GITHUB_OUTPUT=outputs RELEASES=file://$PWD/releases PATH=$PWD/bin:$PATH";
    let install = || {
        repo.sh(&format!("chmod +x bin/cargo docmend && {runner} bash '{}'", project("action/install.sh").display()))
    };
    install().exits(0).says("built with install --locked --path");

    let (folder, archive) =
        (format!("releases/v{}", env!("CARGO_PKG_VERSION")), "docmend-x86_64-unknown-linux-gnu.tar.gz");
    repo.sh(&format!("mkdir -p {folder} && tar czf {folder}/{archive} docmend && cd {folder} && sha256sum {archive} > {archive}.sha256")).exits(0);
    assert!(!install().exits(0).stdout.contains("built"));
    repo.sh("$(tail -1 outputs | cut -d= -f2) --version").exits(0).says("docmend");
    repo.sh(&format!("echo tampered >> {folder}/{archive}")).exits(0);
    install().exits(1).says("checksum");
}
