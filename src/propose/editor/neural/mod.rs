//! The neural editor: writes an edit step by step, and tells how likely any other edit is.
//!
//! An encoder reads the part beside the code change once. A decoder then points at the words to take out, and copies
//! or generates those to put in.

mod script;
mod source;
mod writing;

use anyhow::{Result, ensure};
use itertools::Itertools;
use rustc_hash::FxHashMap;
pub use script::{KNOWN_WORDS, Lexicon, VOCABULARY};
use script::{STEP_COLUMNS, STOP, Script, UNKNOWN};
use source::Source;
pub use source::wording;

use crate::java::CodeChange;
use crate::javadoc::Prose;
use crate::network::{Input, Network, Row};

const BEAM: usize = 4;
const PROPOSALS: usize = 3;
/// The log of the chance below which the search drops an edit; this is what ends most searches early.
const FLOOR: f32 = -4.6;
/// The decoder reads no further than this; later steps, and the spelling of an unknown word, have a fixed cost.
const MAX_STEPS: usize = 20;
const COST_UNSEEN: f32 = 2.5;

/// The trained parts.
#[derive(Clone, Copy)]
pub struct Editor<'a> {
    pub encoder: &'a Network,
    pub decoder: &'a Network,
    pub lexicon: &'a Lexicon,
}

/// One part and its code change, as the encoder has read them.
pub struct Reading<'a> {
    editor: Editor<'a>,
    change: &'a CodeChange<'a>,
    prose: &'a Prose<'a>,
    source: Source<'a>,
    memory: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Likelihood {
    /// The log of the chance that a developer makes this very edit.
    pub score: f32,
    pub steps: usize,
}

/// The source, and each step of the developer's edit followed by its action.
/// `None` for a long part, or code that is no declaration.
pub fn training_rows(lexicon: &Lexicon, change: &CodeChange, prose: &Prose, answer: &str) -> Option<Vec<Row>> {
    let source = Source::new(lexicon, change, prose)?;
    let script = Script::towards(&source, answer);
    let steps = script.states(&source).zip(&script.0).flat_map(|(state, &action)| state.into_iter().chain([action]));
    let ids = [source.ids.clone(), steps.take(MAX_STEPS * (STEP_COLUMNS + 1)).collect()];
    Some(ids.into_iter().map(|ids| Row { ids, numbers: Vec::new() }).collect())
}

impl<'a> Editor<'a> {
    /// `None` for a long part, or code that is no declaration.
    pub fn read(self, change: &'a CodeChange, prose: &'a Prose) -> Result<Option<Reading<'a>>> {
        let Some(source) = Source::new(self.lexicon, change, prose) else { return Ok(None) };
        let memory = self.encoder.run(vec![source.input()], Vec::new(), "memory")?;
        Ok(Some(Reading { editor: self, change, prose, source, memory }))
    }
}

impl Reading<'_> {
    /// The likeliest new texts, by beam search.
    pub fn proposals(&self) -> Result<Vec<String>> {
        let (mut open, mut finished) = (vec![(0.0, Script::default())], Vec::new());
        for step in 0..MAX_STEPS {
            let chances = self.chances(&open.iter().map(|(_, script)| script).collect_vec(), step + 1)?;
            let mut longer = Vec::new();
            for ((score, script), steps) in open.iter().zip(&chances) {
                let mut by_action: FxHashMap<u16, f32> = FxHashMap::default();
                for (action, chance) in self.source.slots().zip(&steps[step]).filter(|(_, chance)| **chance > 1e-4) {
                    *by_action.entry(action).or_default() += chance;
                }
                for (action, chance) in by_action.into_iter().filter(|&(action, _)| script.allows(action)) {
                    let list = if action == STOP { &mut finished } else { &mut longer };
                    list.extend(Some((score + chance.ln(), script.then(action))).filter(|(score, _)| *score > FLOOR));
                }
            }
            open = likeliest(longer).take(BEAM).collect();
            if open.is_empty() {
                break;
            }
        }
        let write = |(_, script): (f32, Script)| writing::text(self.change, self.prose, &script.edits(&self.source));
        Ok(likeliest(finished).filter_map(write).take(PROPOSALS).collect())
    }

    pub fn likelihoods(&self, texts: &[&str]) -> Result<Vec<Likelihood>> {
        let scripts = texts.iter().map(|text| Script::towards(&self.source, text)).collect_vec();
        let Some(longest) = scripts.iter().map(|script| script.0.len()).max() else { return Ok(Vec::new()) };
        let chances = self.chances(&scripts.iter().collect_vec(), longest.min(MAX_STEPS))?;
        let likelihood = |(script, steps): (&Script, &Vec<Vec<f32>>)| {
            let chance = |(action, chances): (&u16, &Vec<f32>)| {
                self.source
                    .slots()
                    .zip(chances)
                    .filter(|(slot, _)| slot == action)
                    .map(|(_, chance)| chance)
                    .sum::<f32>()
            };
            let seen: f32 = script.0.iter().zip(steps).map(|step| chance(step).max(1e-6).ln()).sum();
            let unknown = script.0.iter().filter(|&&action| action == UNKNOWN).count();
            let unseen = unknown + script.0.len().saturating_sub(MAX_STEPS);
            Likelihood { score: seen - COST_UNSEEN * unseen as f32, steps: script.0.len() }
        };
        Ok(scripts.iter().zip(&chances).map(likelihood).collect())
    }

    /// For each script and each of its first steps, the chance of every slot.
    fn chances(&self, scripts: &[&Script], steps: usize) -> Result<Vec<Vec<Vec<f32>>>> {
        let width = steps * STEP_COLUMNS;
        let states = scripts.iter().flat_map(|script| {
            script.states(&self.source).flatten().map(i64::from).chain(std::iter::repeat(0)).take(width)
        });
        let states = Input { name: "states", shape: [scripts.len(), width], data: states.collect() };
        let (tokens, slots) = (self.source.tokens(), self.source.slots().count());
        let memory = Input { name: "memory", shape: [tokens, self.memory.len() / tokens], data: self.memory.clone() };
        let chances = self.editor.decoder.run(vec![self.source.input(), states], vec![memory], "chances")?;
        ensure!(chances.len() == scripts.len() * steps * slots, "the editor's decoder does not fit this version");
        Ok(chances.chunks(steps * slots).map(|script| script.chunks(slots).map(<[f32]>::to_vec).collect()).collect())
    }
}

fn likeliest(scripts: Vec<(f32, Script)>) -> impl Iterator<Item = (f32, Script)> {
    scripts.into_iter().sorted_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.0.cmp(&b.1.0)))
}
