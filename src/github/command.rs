//! Answers `/docmend apply` and `/docmend ignore`, once each.

use std::path::Path;

use anyhow::Result;
use http::Method;
use itertools::Itertools;
use serde_json::{Value, json};

use super::apply::{self, EditedFile};
use super::conversation::{Conversation, Post};
use super::markdown::{self, MAX_BODY, Offer};
use super::marker::{Entry, Marker, State};
use super::pull::Pull;
use super::{ApiError, Client, Command};
use crate::report::{patch, url_path};
use crate::text;
use crate::words::counted;

const USAGE: &str = "The commands are `/docmend apply` and `/docmend ignore`. In a finding's thread they mean that \
    finding, and in the conversation all of them.";
/// Replies that are sent as one review start together, and each commit but the first finds the branch moved.
const PUSH_TRIES: usize = 5;

/// A post's index, and an entry's within it.
type Place = (usize, usize);

/// Returns the answer that it posted; `None` if there was one already.
pub async fn obey(client: &Client, command: &Command) -> Result<Option<String>> {
    let id = &command.pull;
    let mut conversation = Conversation::read(client, id).await?;
    let issue_comments = format!("/repos/{}/issues/{}/comments", id.repository, id.number);
    let earlier = if command.thread.is_some() {
        conversation.posts.clone()
    } else {
        conversation.own_posts(&issue_comments, false).await?
    };
    if earlier.iter().any(|post| post.marker.answers.as_ref() == Some(&command.trigger)) {
        return Ok(None);
    }

    let pull: Pull = client.get(&id.route("")).await?;
    let mut posts = conversation.posts.clone();
    let was_shown = |post: &Post| command.time.is_none() || post.time <= command.time;
    let is_meant = |post: &Post| command.is_for_all || (post.is_comment && Some(post.id) == command.thread);
    // Whoever asks for a thread's repair often resolves the thread in the same breath.
    let is_wanted = |post: &Post, entry: &Entry| {
        post.is_open(entry) || (entry.state == State::Open && command.is_apply && Some(post.id) == command.thread)
    };
    let wanted_in = |(at, post): (usize, &Post)| {
        post.marker.entries.iter().positions(|entry| is_wanted(post, entry)).map(|index| (at, index)).collect_vec()
    };
    let meant = posts.iter().enumerate().filter(|(_, post)| is_meant(post)).flat_map(wanted_in);
    let (places, newer): (Vec<_>, Vec<_>) = meant.partition(|&(at, _)| was_shown(&posts[at]));
    let obedience = Obedience { client, command, pull: &pull, is_writer: is_writer(client, command).await? };
    let mut answer = match command.is_apply {
        _ if command.is_unknown => USAGE.to_owned(),
        _ if command.thread.is_none() && !command.is_for_all => {
            "Here a command stands alone and means all findings. For just one, reply in its thread.".to_owned()
        }
        true => obedience.apply(&mut posts, &places).await?,
        false => obedience.ignore(&mut posts, &places),
    };
    if !newer.is_empty() && !command.is_unknown {
        let count = counted(newer.len(), "finding");
        answer = format!("{}\n\nLeft alone: {count} posted or updated since this request.", answer.trim_end());
    }
    conversation.save(&posts).await?;

    let route = command.thread.map_or(issue_comments, |thread| id.route(&format!("/comments/{thread}/replies")));
    let marker = Marker { entries: Vec::new(), answers: Some(command.trigger.clone()) };
    client.write(Method::POST, &route, json!({"body": marker.before(&answer)})).await?;
    Ok(Some(answer))
}

async fn is_writer(client: &Client, command: &Command) -> Result<bool> {
    let route = format!("/repos/{}/collaborators/{}/permission", command.pull.repository, url_path(&command.user));
    match client.get::<Value>(&route).await {
        Err(error) if ApiError::is_refusal(&error) => Ok(false),
        answer => Ok(matches!(answer?["permission"].as_str(), Some("admin" | "write"))),
    }
}

enum Push {
    Done(String),
    /// By this commit.
    Overtaken(String),
    Refused(&'static str),
}

struct Obedience<'a> {
    client: &'a Client,
    command: &'a Command,
    pull: &'a Pull,
    is_writer: bool,
}

impl Obedience<'_> {
    fn is_author(&self) -> bool {
        self.pull.user.login == self.command.user
    }

    /// Tells this command's commit from any other, if a run dies before it can answer.
    fn trailer(&self) -> String {
        format!("Docmend-Request: {}", self.command.trigger)
    }

    fn ignore(&self, posts: &mut [Post], places: &[Place]) -> String {
        if !self.is_writer && !self.is_author() {
            return "Only the pull request's author, or someone with write access, can dismiss a finding.".to_owned();
        }
        places.iter().for_each(|&(at, index)| posts[at].close(index, State::Ignored, "Dismissed."));
        match places.len() {
            0 => "There is no open finding here to dismiss.".to_owned(),
            count => format!("Dismissed {} for this pull request.", counted(count, "finding")),
        }
    }

    async fn apply(&self, posts: &mut [Post], places: &[Place]) -> Result<String> {
        let (client, repository, pull) = (self.client, &self.command.pull.repository, self.pull);
        let is_fork = !pull.is_from(repository);
        let may_push = self.is_writer || (is_fork && self.is_author());
        if !may_push {
            return Ok("Only someone who may push to this branch can apply a repair.".to_owned());
        }
        let head: Value = client.get(&format!("/repos/{repository}/git/commits/{}", pull.head.sha)).await?;
        if head["message"].as_str().is_some_and(|message| message.lines().any(|line| line == self.trailer())) {
            return Ok(format!("Committed as {}.", pull.head.sha));
        }
        if self.command.commit.as_ref().is_some_and(|commit| *commit != pull.head.sha) {
            return Ok("That check is for an older commit; use the button on the newest one.".to_owned());
        }
        let places =
            places.iter().filter(|&&(at, index)| posts[at].marker.entries[index].repair.is_some()).collect_vec();
        let entries: Vec<&Entry> = places.iter().map(|&&(at, index)| &posts[at].marker.entries[index]).collect();
        if entries.is_empty() || pull.state != "open" {
            return Ok("There is no open repair here to apply.".to_owned());
        }
        let (mut tip, mut tries) = (pull.head.sha.clone(), 1);
        let (commit, fitted, refusals) = loop {
            let (files, fitted) = apply::edit(client, repository, &tip, &entries).await?;
            let unfit = entries.iter().zip(&fitted).filter(|(_, fitted)| !**fitted).take(50);
            let refusal = |method| format!("\n- {method} has changed since its repair was shown, so it is left alone.");
            let refusals = unfit.map(|(entry, _)| refusal(markdown::code(&entry.method))).join("");
            if files.is_empty() {
                return Ok(format!("Nothing was committed.\n{refusals}"));
            }
            let obstacle = match self.push(&files, &tip).await? {
                Push::Done(commit) => break (commit, fitted, refusals),
                Push::Overtaken(newer) if tries < PUSH_TRIES => {
                    (tip, tries) = (newer, tries + 1);
                    continue;
                }
                Push::Overtaken(_) => "The branch keeps moving on, and docmend never forces",
                Push::Refused(obstacle) => obstacle,
            };
            return Ok(format!("{}\n{refusals}", self.by_hand(obstacle, &files).await?));
        };
        let applied = places.into_iter().zip(fitted).filter(|(_, fitted)| *fitted).collect_vec();
        applied.iter().for_each(|&(&(at, index), _)| posts[at].close(index, State::Closed, "Applied."));
        Ok(format!("Committed {} as {commit}.\n{refusals}", counted(applied.len(), "repair")))
    }

    async fn branch(&self) -> Result<Value> {
        let (repository, name) = (&self.command.pull.repository, url_path(&self.pull.head.name));
        self.client.get(&format!("/repos/{repository}/branches/{name}")).await
    }

    async fn push(&self, files: &[EditedFile], parent: &str) -> Result<Push> {
        let repository = &self.command.pull.repository;
        if !self.pull.is_from(repository) {
            return Ok(Push::Refused("docmend cannot push to a fork"));
        }
        // docmend may be allowed past a protection that holds for the person who asks.
        if self.branch().await?["protected"] == true {
            return Ok(Push::Refused("This branch is protected"));
        }
        let message = format!(
            "Update stale Javadoc\n\nRequested by {} through docmend.\n\n{}",
            self.command.user,
            self.trailer()
        );
        match apply::commit(self.client, repository, &self.pull.head.name, parent, files, &message).await {
            Err(error) if ApiError::is_refusal(&error) => Ok(Push::Refused("docmend's token may not push here")),
            Err(error) if matches!(ApiError::status_of(&error), Some(409 | 422)) => {
                Ok(match self.branch().await?["commit"]["sha"].as_str().filter(|tip| *tip != parent) {
                    Some(tip) => Push::Overtaken(tip.to_owned()),
                    None => Push::Refused("The branch refused the commit, and docmend never forces"),
                })
            }
            commit => commit.map(Push::Done),
        }
    }

    async fn by_hand(&self, obstacle: &str, files: &[EditedFile]) -> Result<String> {
        let offer = Offer::new(false, &self.pull.merge_base(self.client, &self.command.pull.repository).await?);
        let patches = files
            .iter()
            .map(|file| patch::between(Path::new(&file.path), &file.old, &file.new, patch::CONTEXT))
            .collect::<Result<Vec<_>>>()?;
        let patch = text::decode(&patches.concat());
        Ok(match patch.len() < MAX_BODY / 2 && markdown::survives(&patch) {
            true => format!(
                "{obstacle}. On the branch, save this patch and run `git apply --ignore-whitespace` on it, or run `{}`.\n\n{}",
                offer.local_command,
                markdown::fenced("diff", &markdown::lines(&patch))
            ),
            false => format!("{obstacle}. On the branch, run `{}`.", offer.local_command),
        })
    }
}
