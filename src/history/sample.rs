//! A past change to one documented method, kept apart from its repository.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::git::Commit;
use crate::java::{Pair, TokenKind};
use crate::javadoc::{Comment, Part, markup};
use crate::request::Request;
use crate::{diff, text};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sample {
    pub commit: String,
    pub time: i64,
    pub method: String,
    pub old_code: String,
    pub new_code: String,
    pub old_doc: String,
    /// Absent where the developer left the wording alone.
    pub new_doc: Option<String>,
    /// Names that left the method and the whole file.
    pub vanished: Vec<String>,
}

/// What became of one part of the old comment.
pub struct Update {
    /// An index into the old comment's parts.
    pub index: usize,
    /// Absent if the part was removed.
    pub new: Option<Part>,
}

impl Sample {
    pub fn new(commit: &Commit, pair: Pair) -> Self {
        let [old_doc, new_doc] = [pair.old, pair.new].map(|member| member.doc_text().unwrap_or_default());
        let reworded =
            old_doc != new_doc && Comment::parse(old_doc, "").wording() != Comment::parse(new_doc, "").wording();
        let names = pair.old.code_tokens().iter().filter(|token| token.kind == TokenKind::Word);
        let names = names.map(|token| token.text(&pair.old.file.text)).unique();
        Self {
            commit: commit.id.clone(),
            time: commit.time,
            method: pair.new.label(),
            old_code: text::readable(pair.old.source()),
            new_code: text::readable(pair.new.source()),
            old_doc: text::readable(old_doc),
            new_doc: reworded.then(|| text::readable(new_doc)),
            vanished: names.filter(|name| !pair.new.file.uses(name)).map(text::readable).collect(),
        }
    }

    /// The old comment, and each of its parts whose wording the developer changed.
    pub fn updates(&self) -> (Comment, Vec<Update>) {
        let old = Comment::parse(&self.old_doc, "");
        let updates = self.new_doc.as_ref().map(|new| align(&old.parts, &Comment::parse(new, "").parts));
        (old, updates.unwrap_or_default())
    }

    /// The parts that the developer reworded, each with the answer in `new_comment`.
    pub fn rewrites(&self, project: &str) -> Vec<Request> {
        if self.new_doc.is_none() {
            return Vec::new();
        }
        let (comment, updates) = self.updates();
        let request = |update: Update| {
            let old = Some(&comment.parts[update.index]).filter(|part| part.describes_behaviour())?;
            Some(Request {
                id: format!("{project} {} {} {}", self.commit, self.method, update.index).into(),
                old_code: self.old_code.clone(),
                new_code: self.new_code.clone(),
                old_comment: old.text.clone(),
                new_comment: Some(update.new?.text),
                candidates: Vec::new(),
            })
        };
        updates.into_iter().filter_map(request).collect()
    }
}

/// Pairs each changed part with the new part of its kind that is most like it.
fn align(old: &[Part], new: &[Part]) -> Vec<Update> {
    let wordings = |parts: &[Part]| parts.iter().map(|part| markup::wording(&part.text)).collect::<Vec<_>>();
    let (before, after) = (wordings(old), wordings(new));
    let changed: Vec<_> = (0..old.len()).filter(|&at| !after.contains(&before[at])).collect();
    let fresh: Vec<_> = (0..new.len()).filter(|&at| !before.contains(&after[at])).collect();
    let rank = |parts: &[Part], at: usize| parts[..at].iter().filter(|part| part.tag() == parts[at].tag()).count();
    let likeness = |(a, b): (usize, usize)| {
        let same_argument = old[a].argument().is_some() && old[a].argument() == new[b].argument();
        let is_sentence = old[a].kind == crate::javadoc::PartKind::Sentence;
        let same_place = !is_sentence && rank(old, a) == rank(new, b);
        let score = diff::similarity(&before[a], &after[b]) + f32::from(same_argument) + 0.5 * f32::from(same_place);
        (old[a].kind == new[b].kind && old[a].tag() == new[b].tag() && score >= 0.5).then_some((score, a, b))
    };
    let mut scored: Vec<_> = changed.iter().copied().cartesian_product(fresh).filter_map(likeness).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut chosen: Vec<(usize, usize)> = Vec::new();
    for (_, a, b) in scored {
        if chosen.iter().all(|taken| taken.0 != a && taken.1 != b) {
            chosen.push((a, b));
        }
    }
    let successor = |index| chosen.iter().find(|taken| taken.0 == index).map(|taken| new[taken.1].clone());
    changed.into_iter().map(|index| Update { index, new: successor(index) }).collect()
}
