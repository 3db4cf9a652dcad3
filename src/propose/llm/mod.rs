//! Candidates from an LLM, within a budget. When it fails, the offline result stands and one line says why.

mod answer;
mod budget;
mod cache;
mod client;
mod prompt;
mod protocol;

pub use answer::{Answer, read_update};
use client::Client;
use itertools::Itertools;

use crate::java::{CodeChange, Member};
use crate::javadoc::{Comment, Part, Prose};
use crate::request::Request;
use crate::settings::LlmSettings;

/// LLMCup asks once with each number of examples.
const SHOTS: [usize; 4] = [0, 1, 3, 5];
pub const MAX_EXAMPLES: usize = 5;

pub struct Llm {
    client: Client,
}

#[derive(Default)]
pub struct Updates {
    pub texts: Vec<String>,
    /// How many answers said that the part is still right.
    pub unchanged: usize,
}

impl Llm {
    pub fn new(settings: LlmSettings) -> Self {
        Self { client: Client::new(settings) }
    }

    /// `examples` come nearest first.
    pub fn updates(&self, change: &CodeChange, prose: &Prose, examples: &[&Request]) -> Updates {
        let room = self.client.prompt_room();
        let prompts = SHOTS
            .iter()
            .map(|&shots| prompt::update(change, prose, &examples[..shots.min(examples.len())], room))
            .unique();
        let mut updates = Updates::default();
        for reply in crate::threads::side_by_side(prompts.collect(), SHOTS.len(), |prompt| self.client.ask(&prompt))
            .into_iter()
            .flatten()
        {
            match read_update(&reply, prose.part) {
                Some(Answer::Text(text)) => updates.texts.push(text),
                Some(Answer::Unchanged) => updates.unchanged += 1,
                None => self.client.budget.drop_answer(),
            }
        }
        updates
    }

    /// The parts that the LLM finds wrong after the change: each one's index, and why.
    pub fn doubts(&self, change: &CodeChange, parts: &[&str]) -> Vec<(usize, String)> {
        let reply = self.client.ask(&prompt::doubts(change, parts, self.client.prompt_room()));
        reply.map(|reply| answer::read_doubts(&reply, parts.len())).unwrap_or_default()
    }

    /// A description for a tag that starts with `head`.
    pub fn new_tag(&self, change: &CodeChange, comment: &Comment, head: &str) -> Option<String> {
        let reply = self.client.ask(&prompt::new_tag(change, comment, head, self.client.prompt_room()))?;
        let tag = Part::alone(&read_update(&reply, &Part::alone(head))?.text()?);
        (tag.argument() == Part::alone(head).argument()).then(|| tag.description().to_owned())
    }

    pub fn summary_of(&self, member: Member) -> Option<String> {
        let reply = self.client.ask(&prompt::summary(member, self.client.prompt_room()))?;
        read_update(&reply, &Part::alone(""))?.text()
    }

    /// The index of the text that the LLM itself finds best: the paper's self-ranking baseline.
    pub fn favourite(&self, change: &CodeChange, prose: &Prose, texts: &[&str]) -> Option<usize> {
        let reply = self.client.ask(&prompt::favourite(change, prose, texts, self.client.prompt_room()))?;
        answer::read_number(&reply, texts.len())
    }

    /// Sends one small request, past the cache.
    pub fn probe(&self) -> anyhow::Result<()> {
        self.client.probe(&prompt::probe())
    }

    pub fn has_failed(&self) -> bool {
        self.client.budget.problem().is_some()
    }

    /// What the run used, and what went wrong; `None` if it asked nothing.
    pub fn summary(&self) -> Option<String> {
        self.client.budget.summary()
    }
}
