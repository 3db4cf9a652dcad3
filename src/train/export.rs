//! Writes a network's training set as flat arrays, which `models/training/dataset.py` reads.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::mine::UNTOUCHED_ONE_IN;
use crate::detect::{self, learned};
use crate::history::Sample;
use crate::java::{CodeChange, JavaFile, Pair};
use crate::models::{Models, Row};
use crate::propose::editor;
use crate::rank::{self, edit_tokens, judge};
use crate::request::Request;
use crate::{jsonl, threads};

const CHUNK: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Stage {
    Detector,
    Shortlist,
    Cuprank,
    Judge,
}

/// Rows that a network scores together.
struct Group {
    rows: Vec<Row>,
    labels: Vec<bool>,
    weight: f32,
}

pub fn detector(samples: &[PathBuf], out: &Path) -> Result<()> {
    let mut writer = Writer::create(out)?;
    for path in samples {
        writer.write_all(&jsonl::read(path)?, |sample| Ok(Some(detector_group(sample))))?;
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
    let mut writer = Writer::create(out)?;
    // The judge must weigh any number of given texts, so it also sees each case with one of them and with none.
    let fewer = |request: &Request| {
        let subsets = request.candidates.iter().map(|text| vec![text.clone()]).take(1).chain([Vec::new()]);
        subsets.map(|candidates| Request { candidates, ..request.clone() }).collect_vec()
    };
    let variants = updates
        .iter()
        .filter(|request| stage == Stage::Judge && !request.candidates.is_empty())
        .flat_map(fewer)
        .collect_vec();
    writer.write_all(&updates.iter().chain(&variants).collect_vec(), |request| {
        request.with_subject(|subject| {
            let is_right = |text: &str| request.is_answer(text);
            let with_none = |labels: Vec<bool>| [vec![!labels.contains(&true)], labels].concat();
            let (rows, labels) = if stage == Stage::Shortlist {
                let candidates = editor::candidates(subject.change, &subject.prose, models.patterns()?);
                (
                    subject.rows(&candidates),
                    with_none(candidates.iter().map(|candidate| is_right(&candidate.text)).collect()),
                )
            } else {
                let finalists = rank::shortlist(models, subject, &request.candidates)?;
                let texts = finalists.iter().map(|finalist| finalist.candidate.text.as_str());
                let labels = texts.clone().map(is_right).collect_vec();
                match stage {
                    Stage::Judge if !finalists.is_empty() => {
                        (judge::rows(models, subject, &finalists)?, with_none(labels))
                    }
                    Stage::Cuprank if labels.contains(&true) => {
                        (edit_tokens::rows(subject, texts, models.tokenizer()?), labels)
                    }
                    _ => return Ok(None),
                }
            };
            Ok((rows.len() > 1 || stage == Stage::Shortlist).then_some(Group { rows, labels, weight: 1.0 }))
        })
    })?;
    writer.finish()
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
