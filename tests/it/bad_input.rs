//! A file that cannot be understood is named with its cause, and the others are still checked.

use crate::support::{Repo, before, mended, stale};

#[test]
fn each_is_skipped_with_its_cause_and_never_written_to() {
    let utf16: Vec<u8> = stale().encode_utf16().flat_map(u16::to_le_bytes).collect();
    let inputs: [(Vec<u8>, &str); 8] = [
        (stale().replace("limit +=", "limit + =").into(), "syntax error on line 8"),
        (stale().replace("*/", "").into(), "syntax error on line 2"),
        (stale().replace("int limit;\n}", "int limit;").into(), "does not parse"),
        (b"\xCA\xFE\xBA\xBE\0\0\0\x3D".to_vec(), "binary"),
        (utf16, "UTF-16"),
        (
            stale().replace("     *\n", "<<<<<<< HEAD\n=======\n>>>>>>> topic\n").into(),
            "line 4 is a merge conflict marker",
        ),
        (
            stale()
                .replace("limit += extra", &format!("limit += {}extra{}", "(".repeat(5000), ")".repeat(5000)))
                .into(),
            "limit of 1000",
        ),
        ((stale() + &" ".repeat(17 << 20)).into(), "16 MiB"),
    ];
    for (content, cause) in inputs {
        let repo = Repo::new();
        repo.write("Bad.java", before());
        repo.commit("Pool.java", before());
        repo.write("Bad.java", &content);
        repo.stage("Pool.java", stale());
        let check = repo.check().exits(1).says(cause);
        assert_eq!(check.json()["skipped"][0]["path"], "Bad.java");
        repo.sh("docmend fix --all").exits(0).says("Bad.java was not checked");
        assert!(repo.bytes("Bad.java") == content);
        assert_eq!(repo.read("Pool.java"), mended());
    }
}

#[test]
fn a_nul_in_a_string_does_not_make_a_file_binary() {
    let with_nul = |text: String| text.replace("int limit;", "String odd = \"\0\";");
    Repo::staging(with_nul(before()), with_nul(stale())).check().exits(1);
}

#[test]
fn deep_and_long_code_within_the_limits_is_checked() {
    let nested = format!("{}extra{}", "(".repeat(900), ")".repeat(900));
    let chain = vec!["extra"; 20_000].join(" + ");
    for expression in [nested, chain] {
        let grow = |text: String, name: &str| {
            text.replace(&format!("+= {name}"), &format!("+= {}", expression.replace("extra", name)))
        };
        Repo::staging(grow(before(), "n"), grow(stale(), "extra")).check().exits(1).says("param-renamed");
    }
}

#[test]
fn a_hostile_comment_stays_inert_in_every_format() {
    let hostile = |text: String| text.replace("how much", "\x1b[2J\r::error::forged ```@team <script>");
    let repo = Repo::staging(hostile(before()), hostile(stale()));
    for format in ["text", "json", "sarif", "github"] {
        let printed = repo.sh(&format!("docmend check --format {format}")).exits(1).stdout;
        assert!(
            !printed.contains(['\x1b', '\r'])
                && !printed.lines().any(|line| line.trim_start().starts_with("::error::")),
            "{printed}"
        );
    }
}

#[test]
fn a_typo_in_a_date_a_pattern_or_a_variable_is_an_error_that_traps_nobody() {
    let repo = Repo::new();
    repo.commit("Pool.java", crate::support::before());
    repo.commit("Pool.java", crate::support::stale());
    for date in ["yesterdya", "2025-13-45", "1 yaer ago"] {
        repo.sh(&format!("docmend audit --since '{date}'")).exits(2).says("is not a date");
    }
    for (date, code) in [("1999-01-31", 1), ("90 years ago", 1), ("2999-01-31T00:00:00Z", 0)] {
        repo.sh(&format!("docmend audit --since '{date}'")).exits(code);
    }
    repo.sh("docmend check --exclude '!A.java'").exits(2).says("cannot be negated");
    repo.sh("DOCMEND_STRICT=maybe docmend check").exits(2);
    repo.sh("DOCMEND_STRICT=maybe docmend check --hook").exits(0).says("lets it through");
}
