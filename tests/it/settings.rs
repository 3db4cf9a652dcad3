use crate::support::llm::{self, FakeLlm};
use crate::support::{Repo, before, stale};

#[test]
fn a_repository_chooses_paths_visibility_and_rules() {
    let repo = Repo::new();
    repo.commit("core/src/Pool.java", before());
    repo.stage("core/src/Pool.java", stale());
    let settings = [
        ("exclude = ['src']", 0),
        ("exclude = ['src/**']", 1),
        ("include = ['api/']", 0),
        ("include = ['core/**/*.java']", 1),
        ("visibility = 'public'", 0),
        ("visibility = 'package'", 1),
        ("\u{FEFF}# Größe\r\ndisable = ['param-renamed']\r\n", 0),
    ];
    for (text, code) in settings {
        repo.write(".docmend.toml", text);
        repo.check().exits(code);
    }
}

#[test]
fn flags_go_before_variables_before_the_repository_before_the_user() {
    let repo = Repo::staging(llm::OLD, llm::NEW);
    repo.check().exits(0);
    repo.write("../.config/docmend/config.toml", "[checks]\nstrict = true");
    repo.check().exits(1);
    repo.write(".docmend.toml", "strict = false");
    repo.check().exits(0);
    repo.sh("DOCMEND_STRICT=1 docmend check").exits(1);
    repo.sh("DOCMEND_STRICT=1 docmend check --strict=false").exits(0);
}

#[test]
fn a_bad_setting_names_the_file_and_the_cause() {
    let repo = Repo::new();
    for (text, cause) in [
        ("stict = true", "unknown field `stict`"),
        ("disable = ['nope']", "nope"),
        ("exclude = ['[']", "`exclude`"),
        ("= 1", "line 1"),
    ] {
        repo.write(".docmend.toml", text);
        repo.check().exits(2).says(".docmend.toml").says(cause);
    }
}

#[test]
fn a_repository_cannot_send_code_anywhere() {
    let (repo, server) = (Repo::staging(llm::OLD, llm::NEW), FakeLlm::saying(llm::ANSWER));
    repo.write(".docmend.toml", format!("[llm]\nurl = '{}'\nmodel = 'x'", server.url));
    repo.check().exits(2).says("your own settings file");
    assert_eq!(server.count(), 0);
}

#[test]
fn a_remote_llm_in_the_users_file_serves_only_the_repositories_enabled_for_it() {
    // With a proxy on loopback, no request can leave this machine.
    let (mut repo, proxy) = (Repo::staging(llm::OLD, llm::NEW), FakeLlm::saying(llm::ANSWER));
    repo.set("HTTP_PROXY", &proxy.url);
    let settings = "[llm]\nurl = 'http://llm.invalid/v1'\nmodel = 'x'\n";
    repo.write("../.config/docmend/config.toml", settings);
    repo.sh("docmend check; docmend doctor").says("not enabled for this repository");
    assert_eq!(proxy.count(), 0);
    repo.write("../.config/docmend/config.toml", format!("{settings}repositories = ['~/work']"));
    repo.check().says(llm::REPAIR);
}

#[test]
fn an_empty_variable_is_no_setting() {
    let repo = Repo::staging(before(), stale());
    repo.sh("DOCMEND_EXCLUDE= DOCMEND_STRICT= DOCMEND_FORMAT= DOCMEND_MODELS= docmend check").exits(1);
}

#[test]
fn a_mistyped_path_does_not_pass_in_silence() {
    let repo = Repo::staging(before(), stale());
    repo.sh("docmend check --include scr").exits(0).says("leaves out 1 changed Java file");
    repo.sh("docmend check --models nowhere").exits(2).says("nowhere");
    repo.sh("docmend check Pol.java").exits(2).says("cannot find Pol.java");
}
