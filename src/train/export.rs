//! Writes a network's training set as flat arrays, which `models/training/dataset.py` reads.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;
use serde::de::DeserializeOwned;

use super::fingerprint;
use super::mine::UNTOUCHED_ONE_IN;
use crate::detect::{self, learned};
use crate::history::Sample;
use crate::java::{CodeChange, JavaFile, Pair};
use crate::javadoc::Part;
use crate::models::Models;
use crate::network::Row;
use crate::propose::editor::{self, neural};
use crate::rank::features::Subject;
use crate::rank::{self, edit_tokens, judge, style};
use crate::request::Request;
use crate::{jsonl, metrics, threads, words};

const CHUNK: usize = 4096;
const UNCAUSED_ONE_IN: u64 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Stage {
    Detector,
    Shortlist,
    Cuprank,
    Editor,
    Stylist,
    Judge,
    Ensum,
}

/// Rows that a network scores together.
struct Group {
    rows: Vec<Row>,
    labels: Vec<bool>,
    weight: f32,
}

pub fn detector(samples: &[PathBuf], out: &Path) -> Result<()> {
    from_files(samples, out, |sample| Some(detector_group(sample)))
}

pub fn ensum(cases: &[PathBuf], out: &Path) -> Result<()> {
    from_files(cases, out, |rows: &Vec<Row>| {
        // Right, for the report of training alone: it has the words of the real summary and no others.
        let labels = rows.iter().map(|row| row.ids[..2] == [row.ids[row.ids.len() - 1]; 2]).collect();
        (rows.len() > 1).then(|| Group { rows: rows.clone(), labels, weight: 1.0 })
    })
}

fn from_files<T: DeserializeOwned + Send + Sync>(
    paths: &[PathBuf],
    out: &Path,
    group: impl Fn(&T) -> Option<Group> + Sync,
) -> Result<()> {
    let mut writer = Writer::create(out)?;
    for path in paths {
        writer.write_all(&jsonl::read(path)?, |item| Ok(group(item)))?;
    }
    writer.finish()
}

fn detector_group(sample: &Sample) -> Group {
    let [old, new] = [&sample.old_code, &sample.new_code].map(|code| JavaFile::parse_member(code));
    let change = CodeChange::new(Pair { old: old.sole_member(), new: new.sole_member() });
    let (comment, updates) = sample.updates();
    let parts = detect::evidence(&change, &comment, &|name| !sample.vanished.iter().any(|gone| gone == name));
    let is_updated = |part: &learned::Evidence| updates.iter().any(|update| update.index == part.index);
    Group {
        rows: learned::rows(&change, &parts),
        labels: [sample.new_doc.is_some()].into_iter().chain(parts.iter().map(is_updated)).collect(),
        weight: if sample.new_doc.is_some() { 1.0 } else { UNTOUCHED_ONE_IN as f32 },
    }
}

/// A later stage learns from what the earlier ones in `models` give it.
pub fn ranker(stage: Stage, models: &Models, updates: &[Request], out: &Path) -> Result<()> {
    let cases = updates
        .iter()
        .zip(updates.iter().rev())
        .flat_map(|(request, stranger)| {
            given_texts(stage, request, stranger).into_iter().map(move |given| (request, given))
        })
        .collect_vec();
    let mut writer = Writer::create(out)?;
    writer.write_all(&cases, |(request, given)| {
        request.with_subject(|subject| ranker_group(stage, models, request, subject, given))
    })?;
    writer.finish()
}

/// The sets of given texts that a stage sees for one update.
fn given_texts(stage: Stage, request: &Request, stranger: &Request) -> Vec<Vec<String>> {
    let written = &request.candidates;
    match stage {
        // LLMCup's augmentation: the developer's text is the positive sample, and the LLM's others are negatives.
        Stage::Cuprank if !written.is_empty() => vec![request.new_comment.iter().chain(written).cloned().collect()],
        Stage::Stylist => {
            let (right, mut wrong): (Vec<_>, Vec<_>) = written.iter().partition(|text| request.is_answer(text));
            // Where none is right, the smallest is a minimal edit, and would teach the stylist to favour longer texts.
            if right.is_empty() && wrong.len() > 1 {
                let old = words::split(&request.old_comment);
                wrong.sort_by_cached_key(|text| metrics::edit_distance(&old, &words::split(text)));
                wrong.remove(0);
            }
            let answer = right.first().copied().or(request.new_comment.as_ref());
            answer
                .into_iter()
                .cartesian_product(wrong)
                .map(|(answer, other)| vec![answer.clone(), other.clone()])
                .collect()
        }
        // The judge must weigh any number of texts, also from an LLM that rambles, and does so repeatedly.
        Stage::Judge if !written.is_empty() => {
            let own = Part::alone(written.last().map_or("", String::as_str));
            let rambling = Part::alone(&format!(
                "{} {}",
                &own.text[..own.description_start()],
                Part::alone(&stranger.old_comment).description()
            ))
            .text;
            let mut noisy = vec![rambling; 1 + request.old_code.len() % 3];
            noisy.extend(written.iter().take(request.new_code.len() % 2).cloned());
            // A stronger LLM would have found the developer's text, as in LLMCup's augmentation. It is not set against
            // the first candidate, the minimal edit, since that teaches the judge to favour longer texts.
            let answer = request.new_comment.iter().filter(|_| !written.iter().any(|text| request.is_answer(text)));
            let with_answer =
                answer.flat_map(|answer| written[1..].iter().map(|other| vec![answer.clone(), other.clone()]));
            [Vec::new(), vec![written[request.old_code.len() % written.len()].clone()], noisy]
                .into_iter()
                .chain(with_answer)
                .chain(written.iter().cloned().combinations(2))
                .collect()
        }
        _ => vec![Vec::new()],
    }
}

/// An update that the change gives no cause for is a matter of taste, and a few of those teach as much as all.
fn is_drawn(request: &Request, subject: &Subject) -> bool {
    let is_lost = |stem: &String| subject.change.word(stem).is_gone() && !words::is_filler(stem);
    subject.is_on_topic()
        || subject.prose.stems.iter().any(is_lost)
        || fingerprint((&request.old_comment, &request.old_code)).is_multiple_of(UNCAUSED_ONE_IN)
}

fn ranker_group(
    stage: Stage,
    models: &Models,
    request: &Request,
    subject: &Subject,
    given: &[String],
) -> Result<Option<Group>> {
    if given.is_empty() && !is_drawn(request, subject) {
        return Ok(None);
    }
    let labels = |texts: &[&str]| texts.iter().map(|text| request.is_answer(text)).collect_vec();
    let with_none = |labels: Vec<bool>| [vec![!labels.contains(&true)], labels].concat();
    let (rows, labels) = match stage {
        Stage::Shortlist => {
            let candidates = editor::candidates(subject.change, &subject.prose, models.patterns()?);
            (
                subject.rows(&candidates),
                with_none(labels(&candidates.iter().map(|candidate| &*candidate.text).collect_vec())),
            )
        }
        Stage::Stylist => {
            let texts = given.iter().map(String::as_str).collect_vec();
            (style::rows(subject, &texts), labels(&texts))
        }
        Stage::Editor => {
            let answer = request.new_comment.as_deref().unwrap_or_default();
            let rows = neural::training_rows(models.lexicon()?, subject.change, &subject.prose, answer);
            (rows.unwrap_or_default(), vec![false, true])
        }
        _ => {
            let finalists = match stage {
                Stage::Judge => rank::finalists(models, subject, given)?,
                _ => rank::Pool::new(models, subject, given)?.shortlist(),
            };
            let texts = finalists.iter().map(|finalist| &*finalist.candidate.text).collect_vec();
            match (stage, labels(&texts)) {
                (Stage::Judge, labels) if !texts.is_empty() => {
                    (judge::rows(models, subject, &finalists)?, with_none(labels))
                }
                (Stage::Cuprank, labels) if labels.contains(&true) => {
                    (edit_tokens::rows(subject, texts.into_iter(), models.tokenizer()?), labels)
                }
                _ => return Ok(None),
            }
        }
    };
    Ok((rows.len() > 1).then_some(Group { rows, labels, weight: 1.0 }))
}

/// Little-endian arrays, one to a file.
struct Writer {
    /// `u16`: the ids of all rows.
    ids: BufWriter<File>,
    /// `f32`: the numbers of all rows.
    numbers: BufWriter<File>,
    /// Three `u32` for each row: how many ids and numbers it has, and its label.
    rows: BufWriter<File>,
    /// Two `f32` for each group: how many rows it has, and its weight.
    groups: BufWriter<File>,
}

impl Writer {
    fn create(folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(folder)?;
        let file = |name| File::create(folder.join(name)).map(BufWriter::new);
        Ok(Self {
            ids: file("ids.bin")?,
            numbers: file("numbers.bin")?,
            rows: file("rows.bin")?,
            groups: file("groups.bin")?,
        })
    }

    fn write_all<T: Sync>(&mut self, items: &[T], group: impl Fn(&T) -> Result<Option<Group>> + Sync) -> Result<()> {
        for chunk in items.chunks(CHUNK) {
            for group in threads::side_by_side(chunk.iter().collect(), threads::cores(), &group) {
                let Some(group) = group? else { continue };
                [group.rows.len() as f32, group.weight]
                    .iter()
                    .try_for_each(|value| self.groups.write_all(&value.to_le_bytes()))?;
                for (row, &label) in group.rows.iter().zip(&group.labels) {
                    let header = [row.ids.len() as u32, row.numbers.len() as u32, label.into()];
                    header.iter().try_for_each(|value| self.rows.write_all(&value.to_le_bytes()))?;
                    row.ids.iter().try_for_each(|id| self.ids.write_all(&id.to_le_bytes()))?;
                    row.numbers.iter().try_for_each(|number| self.numbers.write_all(&number.to_le_bytes()))?;
                }
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<()> {
        Ok([self.ids, self.numbers, self.rows, self.groups].into_iter().try_for_each(|mut file| file.flush())?)
    }
}
