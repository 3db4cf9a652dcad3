//! Runs `tests/cases/*.cases`, each in every form that people save a file in.
//!
//! A case starts with `=== KIND: title`. A line's first column says where it stands: a space everywhere, `-` before
//! the change, `+` after it, `<` until the fix, and `>` once it is written.
//!
//! `fixed`, `offered` and `stopped` are certain: with a plain fix, with a pinned repair that needs judgement, and with
//! neither. `suggested` and `flagged` are likely, with and without a pinned repair. `silent` has no finding, `advisory`
//! none that blocks, and `unmended` a finding without a suggestion.

use crate::support::{Repo, project};

pub struct Case {
    pub kind: String,
    pub title: String,
    lines: Vec<String>,
}

impl Case {
    pub fn all_in(file: &str) -> Vec<Self> {
        let text = format!("\n{}", std::fs::read_to_string(project("tests/cases").join(file)).unwrap());
        let case = |block: &str| {
            let mut lines = block.trim_end().lines().map(|line| format!("{line:1}"));
            let header = lines.next().unwrap();
            let (kind, title) = header.split_once(": ").unwrap();
            Self { kind: kind.to_owned(), title: title.to_owned(), lines: lines.collect() }
        };
        text.split("\n=== ").skip(1).map(case).collect()
    }

    /// Before the change, after it, and after the fix.
    pub fn versions(&self) -> [String; 3] {
        [" -<", " +<", " +>"].map(|marks| {
            self.lines.iter().filter(|line| marks.contains(&line[..1])).flat_map(|line| [&line[1..], "\n"]).collect()
        })
    }
}

type Save = fn(&str) -> Vec<u8>;

const FORMS: [(&str, Save); 5] = [
    ("LF", |text| text.into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("BOM", |text| format!("\u{FEFF}{text}").into()),
    ("Latin-1", |text| [b"// Gr\xF6\xDFe\n", text.as_bytes()].concat()),
    ("tabs", |text| text.replace("    ", "\t").trim_end().into()),
];

fn run(file: &str) {
    for (case, (form, save)) in itertools::iproduct!(&Case::all_in(file), FORMS) {
        // A tab in the middle of a line is no way that people align text.
        if form == "tabs"
            && case.lines.iter().any(|line| line.split_once('*').is_some_and(|(_, text)| text.contains("     ")))
        {
            continue;
        }
        println!("{}: {} [{form}]", case.kind, case.title);
        let ([before, after, fixed], kind) = (case.versions().map(|text| save(&text)), case.kind.as_str());
        let repo = Repo::staging(before, &after);
        let check = repo.check();
        assert!(
            kind == "unmended" || check.code == i32::from(["fixed", "offered", "stopped"].contains(&kind)),
            "{}",
            check.stdout
        );
        assert!(kind != "unmended" || check.json()["findings"][0]["suggestion"].is_null(), "{}", check.stdout);
        assert_eq!(check.json()["skipped"], serde_json::json!([]));
        assert!(kind == "advisory" || check.findings().is_empty() == (kind == "silent"), "{}", check.stdout);

        repo.sh("docmend fix");
        assert!(kind == "fixed" || repo.bytes("Pool.java") == after, "`fix` changed the file");
        if kind == "suggested" || kind == "offered" {
            repo.sh("docmend fix --all").exits(0);
        }
        if ["fixed", "offered", "suggested"].contains(&kind) {
            assert_eq!(repo.bytes("Pool.java").escape_ascii().to_string(), fixed.escape_ascii().to_string());
            assert_eq!(repo.check().findings(), [""; 0]);
        }
    }
}

macro_rules! case_files {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            run(concat!(stringify!($name), ".cases"));
        }
    )*};
}

case_files!(
    bodies,
    contracts,
    displaced,
    fallbacks,
    forms,
    layout,
    lookalikes,
    meaning,
    pairing,
    promises,
    prose,
    quiet,
    refactorings,
    rules,
    tags,
    values
);
