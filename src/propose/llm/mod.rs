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
use prompt::Prompt;

use crate::java::{CodeChange, Member};
use crate::javadoc::{Comment, Part, Prose};
use crate::request::Request;
use crate::settings::LlmSettings;
use crate::{threads, words};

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
        let ask = |prompt| self.ask(&prompt, |reply| read_update(reply, prose.part));
        for answer in threads::side_by_side(prompts.collect(), SHOTS.len(), ask).into_iter().flatten() {
            match answer {
                Answer::Text(text) => updates.texts.push(text),
                Answer::Unchanged => updates.unchanged += 1,
            }
        }
        updates
    }

    /// The parts that the LLM finds wrong after the change: each one's index, and why.
    pub fn doubts(&self, change: &CodeChange, parts: &[&str]) -> Vec<(usize, String)> {
        let prompt = prompt::doubts(change, parts, self.client.prompt_room());
        self.ask(&prompt, |reply| answer::read_doubts(reply, parts.len())).unwrap_or_default()
    }

    /// A description for a tag that starts with `head`.
    pub fn new_tag(&self, change: &CodeChange, comment: &Comment, head: &str) -> Option<String> {
        let prompt = prompt::new_tag(change, comment, head, self.client.prompt_room());
        let tag = Part::alone(&self.ask(&prompt, |reply| read_update(reply, &Part::alone(head)))?.text()?);
        (tag.argument() == Part::alone(head).argument()).then(|| tag.description().to_owned())
    }

    pub fn summary_of(&self, member: Member) -> Option<String> {
        let own = words::stems(&format!("{} {}", member.owner, member.source()));
        let is_about_it =
            |text: &String| words::stems(text).iter().any(|stem| own.contains(stem) && !words::is_filler(stem));
        let read = |reply: &str| read_update(reply, &Part::alone(""))?.text().filter(is_about_it);
        let summary = self.ask(&prompt::summary(member, self.client.prompt_room()), read)?;
        let is_named_first = summary.split(' ').next().is_some_and(words::looks_like_code);
        let summary = if is_named_first { summary } else { words::capitalize(&summary) };
        Some(if summary.ends_with(['.', '。']) { summary } else { summary + "." })
    }

    /// The index of the text that the LLM itself finds best: the paper's self-ranking baseline.
    pub fn favourite(&self, change: &CodeChange, prose: &Prose, texts: &[&str]) -> Option<usize> {
        let prompt = prompt::favourite(change, prose, texts, self.client.prompt_room());
        self.ask(&prompt, |reply| answer::read_number(reply, texts.len()))
    }

    /// A reply that `read` makes nothing of is counted, so that the run's last line tells of it.
    fn ask<T>(&self, prompt: &Prompt, read: impl Fn(&str) -> Option<T>) -> Option<T> {
        let answer = read(&self.client.ask(prompt)?);
        if answer.is_none() {
            self.client.budget.drop_answer();
        }
        answer
    }

    /// Sends one small request, past the cache.
    pub fn probe(&self) -> anyhow::Result<()> {
        self.client.probe(&prompt::probe())
    }

    /// Counts a finding that was dropped because the LLM finds the text still right.
    pub fn veto(&self) {
        self.client.budget.veto();
    }

    pub fn has_failed(&self) -> bool {
        self.client.budget.problem().is_some()
    }

    /// What the run used, and what went wrong; `None` if it asked nothing.
    pub fn summary(&self) -> Option<String> {
        self.client.budget.summary()
    }
}
