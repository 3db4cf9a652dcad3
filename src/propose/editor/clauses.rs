//! Drops a clause: the one about something that is gone, or about a case that can no longer happen.

use itertools::Itertools;

use super::Step;
use crate::java::CodeChange;
use crate::javadoc::Prose;
use crate::text::Splice;
use crate::words;

const CLAUSE_STARTS: &[&str] = &[
    "and", "as", "at", "by", "for", "from", "if", "in", "of", "on", "or", "that", "to", "unless", "using", "when",
    "which", "with", "within", "without",
];
const MAX_STEPS: usize = 14;

/// The clauses that hold a word which left the code come first.
pub fn steps(change: &CodeChange, prose: &Prose) -> Vec<Step> {
    let text = prose.text();
    // Where a clause may start: the word, the end of the text before it, and what marks it.
    let boundary = |word: usize| {
        let between = &text[prose.spans[word - 1].end..prose.spans[word].start];
        let mark = between
            .match_indices([',', ';', '.', '(', ')', ':'])
            .find(|(at, mark)| *mark == "(" && between[..*at].ends_with(' ') || between[at + 1..].starts_with(' '));
        match mark {
            Some((at, mark)) => Some((word, prose.spans[word - 1].end + at + usize::from(mark == ")"), mark)),
            None if CLAUSE_STARTS.contains(&prose.word(word)) && between.ends_with(' ') && !prose.is_in_code(word) => {
                Some((word, prose.spans[word].start - 1, prose.word(word)))
            }
            None => None,
        }
    };
    let end = (prose.spans.len(), text.trim_suffix('.').len(), "end");
    let boundaries = (1..prose.spans.len()).filter_map(boundary).chain([end]).collect_vec();

    let lost_null = change.old.has("null") != change.new.has("null") || change.result_change().is_some();
    let is_gone =
        |stem: &String| (change.word(stem).is_gone() && !words::is_filler(stem)) || (stem == "null" && lost_null);
    let mut steps = Vec::new();
    for (at, &(first, start, opening)) in boundaries.iter().enumerate() {
        for (distance, &(last, end, closing)) in boundaries[at + 1..].iter().enumerate() {
            let gone = prose.stems[first..last].iter().filter(|stem| is_gone(stem)).count();
            let is_tail = closing == "end";
            if start < end
                && (gone > 0 && (distance < 2 || is_tail) || (is_tail && [",", ";", ".", "(", "or"].contains(&opening)))
            {
                let origins = vec![
                    format!("clause from {opening}"),
                    format!("clause to {closing}"),
                    format!("clause gone {}", gone.min(2)),
                ];
                steps.push((
                    (gone == 0, !is_tail, last - first),
                    Step { splices: vec![Splice::new(start..end, "")], origins },
                ));
            }
        }
    }
    steps.into_iter().sorted_by_key(|(order, _)| *order).map(|(_, step)| step).take(MAX_STEPS).collect()
}
