//! All candidates for one part, each once, with its score by the plain features.

use anyhow::Result;
use itertools::Itertools;

use super::features::Subject;
use crate::models::Models;
use crate::network::log_softmax;
use crate::propose::editor::neural::Likelihood;
use crate::propose::{Candidate, editor};
use crate::words;

/// How many listed edits make the shortlist. Other texts always do.
const SHORTLIST: usize = 4;
const MAX_GIVEN: usize = 32;
const LEAST_SCORE: f32 = -12.0;

pub struct Finalist {
    pub candidate: Candidate,
    /// The log of its chance by the plain features alone.
    pub first_score: f32,
    /// By the neural editor, if it was asked.
    pub likelihood: Option<Likelihood>,
}

pub struct Pool<'a> {
    models: &'a Models,
    subject: &'a Subject<'a>,
    members: Vec<Finalist>,
    /// Turns a score into a share among the listed edits. The network has seen no other texts, so those take none.
    total: f32,
}

impl<'a> Pool<'a> {
    /// The listed edits and the `given` texts.
    pub fn new(models: &'a Models, subject: &'a Subject<'a>, given: &[String]) -> Result<Self> {
        let listed = editor::candidates(subject.change, &subject.prose, models.patterns()?);
        let scores = models.shortlist()?.score(&subject.rows(&listed))?;
        let mut pool = Self { models, subject, members: Vec::new(), total: scores[0] - log_softmax(&scores)[0] };
        pool.admit(listed, &scores[1..]);
        pool.add(given.iter().take(MAX_GIVEN), |candidate, text| {
            (candidate.text, candidate.votes) = (text.to_owned(), candidate.votes + 1);
        })?;
        Ok(pool)
    }

    pub fn add_neural(&mut self, texts: &[String]) -> Result<()> {
        let old_wording = words::split(self.subject.prose.text());
        let changed = texts.iter().filter(|text| words::split(text) != old_wording);
        self.add(changed, |candidate, _| candidate.is_neural = true)
    }

    /// `mark` records where a text came from, on the member with its words.
    fn add<'t>(&mut self, texts: impl Iterator<Item = &'t String>, mark: impl Fn(&mut Candidate, &str)) -> Result<()> {
        let texts = texts.collect_vec();
        if texts.is_empty() {
            return Ok(());
        }
        let mut wordings = self.members.iter().map(|member| words::split(&member.candidate.text)).collect_vec();
        let strangers = texts.iter().filter(|text| !wordings.contains(&words::split(text)));
        let strangers = strangers.unique_by(|text| words::split(text));
        let strangers = strangers.map(|&text| Candidate { text: text.clone(), ..Candidate::default() }).collect_vec();
        wordings.extend(strangers.iter().map(|candidate| words::split(&candidate.text)));
        let scores = self.models.shortlist()?.score(&self.subject.rows(&strangers))?;
        self.admit(strangers, &scores[1..]);
        for text in texts {
            let wording = words::split(text);
            let same = self.members.iter_mut().zip(&wordings).filter(|(_, other)| **other == wording);
            same.for_each(|(member, _)| mark(&mut member.candidate, text));
        }
        Ok(())
    }

    fn admit(&mut self, candidates: Vec<Candidate>, scores: &[f32]) {
        let total = self.total;
        self.members.extend(candidates.into_iter().zip(scores).map(|(candidate, score)| Finalist {
            candidate,
            first_score: (score - total).clamp(LEAST_SCORE, 0.0),
            likelihood: None,
        }));
    }

    pub fn best_chance(&self) -> f32 {
        self.members.iter().map(|member| member.first_score.exp()).fold(0.0, f32::max)
    }

    /// The best listed edits and every other text, the best first.
    pub fn shortlist(self) -> Vec<Finalist> {
        let mut listed = 0;
        let makes_the_list = |Finalist { candidate, .. }: &Finalist| {
            listed += usize::from(!candidate.origins.is_empty());
            candidate.votes > 0 || candidate.is_neural || listed <= SHORTLIST
        };
        self.members
            .into_iter()
            .sorted_by(|a, b| b.first_score.total_cmp(&a.first_score))
            .filter(makes_the_list)
            .collect()
    }
}
