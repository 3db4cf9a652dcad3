//! Seeded mutation fuzzing. Each target runs briefly, or for `DOCMEND_TEST_FUZZ_SECONDS` with a new seed.

use std::time::Instant;

use docmend::javadoc::{Comment, Edit, Part, Style, markup};
use docmend::models::Models;
use docmend::propose::editor;
use docmend::propose::llm::{Answer, read_update};
use docmend::request::Request;
use fastrand::Rng;

use crate::support::project;

const PIECES: &[&str] = &[
    "*",
    "/",
    "\n",
    "\r\n",
    "\r",
    "\t",
    " ",
    " ",
    "\n * ",
    "\n * @param ",
    "@return ",
    "@throws ",
    "@see ",
    "@",
    "{@code ",
    "{@link ",
    "#",
    "}",
    "{",
    "(",
    ")",
    "<",
    ">",
    "<pre>",
    "</pre>",
    "<p>",
    "<code>",
    "</code>",
    "`",
    "```",
    "\\u",
    ".",
    ",",
    ". ",
    "é",
    "İ",
    "ß",
    "\u{10FEE9}",
    "\u{A0}",
    "😀",
    "a ",
    "List",
    "maxSize",
    "URLs",
    "null",
    "16",
    "\"",
    "&",
    ";",
    "[",
    "]",
    "<answer>",
    "</answer>",
    "<T>",
    "_",
    "s",
];

fn mutated(text: &str, rng: &mut Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..rng.usize(..6) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.floor_char_boundary(start + rng.choice([0, 0, 1, 4, 30]).unwrap());
        text.replace_range(start..end, rng.choice(PIECES).unwrap());
    }
    text
}

/// The target gets a seed of its own for each run, which a failure prints.
fn fuzz(runs: u64, target: impl Fn(&mut Rng)) {
    let seconds: Option<u64> = std::env::var("DOCMEND_TEST_FUZZ_SECONDS").ok().map(|seconds| seconds.parse().unwrap());
    let (start, first) = (Instant::now(), seconds.map_or(0, |_| u64::from(fastrand::u32(..)) << 24));
    let seeds =
        (first..).take_while(|seed| seconds.map_or(*seed < runs, |seconds| start.elapsed().as_secs() < seconds));
    let run = |seed: &u64| {
        assert!(
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| target(&mut Rng::with_seed(*seed)))).is_ok(),
            "seed {seed}"
        )
    };
    println!("{} runs", seeds.inspect(run).count());
}

fn examples() -> Vec<Request> {
    docmend::jsonl::read(&project("models/starter-examples.jsonl")).unwrap()
}

#[test]
fn the_comment_model_loses_no_byte_and_edits_never_end_a_comment_early() {
    let inner = "\n * Opens a {@link Pool#open(int) pool}. <p>Then\n * <pre>{@code\n * a();\n * }</pre>\n *\n * @param size   how many,\n *               at most\n * @return it\n ";
    let style = Style::of("");
    fuzz(3000, |rng| {
        let body = mutated(inner, rng).replace("*/", "* /");
        let text = if rng.bool() {
            format!("/** {body}*/")
        } else {
            format!("///{}", body.replace('\r', "").replace("\n *", "\n").replace('\n', "\n///"))
        };
        let comment = Comment::parse(&text, "  ");
        assert_eq!(comment.text(), text);
        let Some(part) = rng.choice(0..comment.parts.len()) else { return };
        let old = &comment.parts[part].text;
        let edits = [
            Edit::rewrite(
                part,
                old,
                &format!("{old} and a good many more words, so that the line must be wrapped somewhere"),
            ),
            vec![Edit::Remove { part }],
            vec![Edit::AddTag { text: "@param added one more".to_owned(), before: rng.bool().then_some(part) }],
        ];
        let edited = comment.edited(&rng.choice(edits).unwrap(), &style);
        let is_whole = match text.starts_with("///") {
            true => edited.lines().all(|line| line.trim_start().starts_with("///")),
            false => {
                edited.is_empty() || (edited.starts_with("/**") && edited[2..].find("*/") == Some(edited.len() - 4))
            }
        };
        assert!(is_whole, "{text:?} became {edited:?}");
    });
}

#[test]
fn the_editor_and_the_clues_take_any_text() {
    let (models, examples) = (Models::default(), examples());
    fuzz(400, |rng| {
        let [code, comment] = [(); 2].map(|()| rng.choice(&examples).unwrap());
        let old_comment = mutated(&if rng.bool() { code } else { comment }.old_comment, rng);
        let new_code = if rng.bool() { mutated(&code.new_code, rng) } else { code.new_code.clone() };
        let is_neural = rng.u8(..20) == 0;
        Request { old_comment, new_code, ..code.clone() }.with_subject(|subject| {
            docmend::detect::prose::clues(subject.change, &subject.prose, &|_| false);
            let candidates = editor::candidates(subject.change, &subject.prose, models.patterns().unwrap());
            assert!(candidates.iter().all(|candidate| markup::is_balanced_like(&candidate.text, subject.prose.text())));
            assert_eq!(subject.rows(&candidates).len(), candidates.len() + 1);
            // The networks are slow in a debug build.
            let reading = is_neural.then(|| models.editor().unwrap().read(subject.change, &subject.prose).unwrap());
            for text in reading.flatten().iter().flat_map(|reading| reading.proposals().unwrap()) {
                assert!(markup::is_balanced_like(&text, subject.prose.text()));
            }
        });
    });
}

#[test]
fn what_is_read_from_an_llm_is_always_inert() {
    let examples = examples();
    fuzz(3000, |rng| {
        let example = rng.choice(&examples).unwrap();
        let old = Part::alone(&example.old_comment);
        let reply = mutated(&format!("Sure:\n<answer>{}</answer>", example.new_comment.as_ref().unwrap()), rng);
        if let Some(Answer::Text(text)) = read_update(&reply, &old) {
            let comment = Comment::parse(&format!("/** {text} */"), "");
            assert!(!text.contains("*/") && !text.contains("\\u") && !text.contains(char::is_control), "{text:?}");
            assert_eq!(
                comment.parts.iter().filter_map(Part::tag).collect::<Vec<_>>(),
                Vec::from_iter(old.tag()),
                "{text:?}"
            );
        }
    });
}
