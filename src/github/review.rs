//! One review of a pull request's newest commit. Running it again is harmless, which is how every failure is handled.

use std::sync::Arc;

use anyhow::Result;
use http::Method;
use serde_json::Value;

use super::conversation::Conversation;
use super::markdown::{self, Offer};
use super::pull::{self, Files, Pull};
use super::{ApiError, Client, PullId, check_run, plan};
use crate::describe;
use crate::engine::{Change, Engine, Patience};
use crate::examples::Learned;
use crate::finding::Report;
use crate::models::Models;
use crate::propose::llm::Llm;
use crate::report::{printable, url_path};
use crate::request::Request;
use crate::settings::{Overrides, REPOSITORY_FILE, Settings};
use crate::words::counted;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Keeps a check run, and answers commands.
    App,
    /// Whether another workflow answers commands.
    Action { takes_commands: bool },
}

impl Role {
    /// Each takes two requests, of an installation's 5,000 an hour or a workflow's 1,000.
    fn max_files(self) -> usize {
        if self == Self::App { 1500 } else { 400 }
    }
}

pub struct Reviewer {
    pub role: Role,
    pub overrides: Overrides,
    /// Loaded once for all reviews.
    pub models: Arc<Models>,
}

/// The base branch's settings are wrong, which no retry mends.
#[derive(Debug, thiserror::Error)]
#[error("the base branch's settings are not valid: {0:#}")]
pub struct BadSettings(anyhow::Error);

pub struct Outcome {
    /// Without the findings that a person dismissed.
    pub report: Report,
    pub is_blocking: bool,
    /// How many of them were news.
    pub posted: usize,
    /// The token may not write, as on a fork's pull request.
    pub is_read_only: bool,
    /// All of it, in Markdown.
    pub summary: String,
}

/// `None` if the pull request is closed, or has moved on and will be reviewed again.
pub async fn review(
    client: &Client,
    id: &PullId,
    reviewer: &Reviewer,
    examples: Vec<Request>,
) -> Result<Option<Outcome>> {
    let pull: Pull = client.get(&id.route("")).await?;
    if pull.state != "open" {
        return Ok(None);
    }
    // By name, because `base.sha` lags behind the branch.
    let file = client.file(&id.repository, REPOSITORY_FILE, &url_path(&pull.base.name)).await?;
    // A fault in the operator's own settings is not for the pull request to show.
    Settings::resolve(&reviewer.overrides, None, None)?;
    let mut settings = match Settings::resolve(&reviewer.overrides, file.as_deref(), None) {
        Ok(settings) => settings,
        Err(error) => {
            if reviewer.role == Role::App {
                check_run::publish_error(client, id, &pull, &error).await?;
            }
            return Err(BadSettings(error).into());
        }
    };
    // A server must keep nothing of an installation's code outside its database.
    settings.llm.iter_mut().filter(|_| reviewer.role == Role::App).for_each(|llm| llm.cache = None);
    let is_strict = settings.checks.is_strict;
    let merge_base = pull.merge_base(client, &id.repository).await?;
    let mut files = pull::files(client, id, &pull, &merge_base, &settings.checks, reviewer.role.max_files()).await?;
    let (mut report, is_complete) = analyse(&mut files, settings, Arc::clone(&reviewer.models), examples).await?;

    let conversation = Conversation::read(client, id).await?;
    // The list of files is of whichever commit was newest when it was read.
    if client.get::<Pull>(&id.route("")).await?.head.sha != pull.head.sha {
        return Ok(None);
    }
    let mut posts = conversation.posts.clone();
    let skipped: Vec<_> = report.skipped.iter().map(|skipped| skipped.path.clone()).collect();
    let offer = Offer::new(reviewer.role != Role::Action { takes_commands: false }, &merge_base);
    let was_checked = |path: &str| {
        is_complete
            && skipped.iter().all(|skipped| skipped != path)
            && (files.unlisted == 0 || files.hunks.contains_key(path))
    };
    plan::honour_earlier(&mut report, &mut posts, was_checked);
    // Reopening a thread needs `contents: write`, which a reviewing workflow seldom has.
    let news = plan::reconcile(&report, &mut posts, &offer, was_checked, reviewer.role == Role::App);
    let delivered = async {
        let mut posted = 0;
        if !news.is_empty() {
            let [anchored, plain] =
                [Some(&files.hunks), None].map(|hunks| plan::review(&news, hunks, &offer, &markdown::gaps(&report)));
            posted = post_review(client, id, &pull.head.sha, anchored, plain).await?;
        }
        conversation.save(&posts).await.map(|()| posted)
    };
    let (posted, is_read_only) = match delivered.await {
        Err(error) if ApiError::is_refusal(&error) && reviewer.role != Role::App => (0, true),
        posted => (posted?, false),
    };
    let is_outsiders = !pull.is_from(&id.repository) || pull.user.login == "dependabot[bot]";
    let summary = markdown::summary(&report, &Offer { takes_commands: offer.takes_commands && !is_read_only, ..offer });
    let outcome = Outcome {
        is_blocking: report.blocks(is_strict) && !(is_read_only && is_outsiders),
        report,
        posted,
        is_read_only,
        summary,
    };
    if reviewer.role == Role::App {
        check_run::publish(client, id, &pull, &outcome).await?;
    }
    Ok(Some(outcome))
}

/// The report, and whether it is complete: without the LLM that it counted on, a missing finding is not a fixed one.
async fn analyse(
    files: &mut Files,
    settings: Settings,
    models: Arc<Models>,
    examples: Vec<Request>,
) -> Result<(Report, bool)> {
    let change = Change { files: std::mem::take(&mut files.changed), ..Change::default() };
    let check = move || {
        let engine = Engine { models, ..Engine::new(settings, Patience::Review, Learned::Given(examples)) };
        let mut report = engine.check(&change)?;
        if engine.checks.describes_new_methods {
            describe::add_new_methods(&engine, &change, &mut report)?;
        }
        let has_failed = engine.llm.as_ref().is_some_and(Llm::has_failed);
        // The LLM's address and its errors are for the operator.
        report.notes.drain(..).for_each(|note| tracing::info!("{}", printable(&note)));
        report.notes.extend(
            has_failed.then(|| "the LLM failed or ran out of budget, so some results are the offline ones".to_owned()),
        );
        anyhow::Ok((report, !has_failed))
    };
    let (mut report, is_complete) = tokio::task::spawn_blocking(check).await??;
    report.skipped.append(&mut files.skipped);
    if files.unlisted > 0 {
        report.notes.push(format!(
            "GitHub lists only 3,000 files of a pull request, so {} went unchecked",
            counted(files.unlisted, "file")
        ));
    }
    Ok((report, is_complete))
}

/// One anchor that GitHub dislikes rejects the whole review; the `plain` one has none. Each comes with its
/// count of findings, and that of the posted one is returned.
async fn post_review(
    client: &Client,
    id: &PullId,
    commit: &str,
    anchored: (Value, usize),
    plain: (Value, usize),
) -> Result<usize> {
    let route = id.route("/reviews");
    let post = async |(mut review, count): (Value, usize)| {
        review["commit_id"] = commit.into();
        client.write(Method::POST, &route, review).await.map(|_| count)
    };
    // 422 also means spam, which is no reason to go on.
    let is_about_anchor = |error: &anyhow::Error| {
        matches!(error.downcast_ref(), Some(ApiError::Status { status: 422, message, .. })
            if ["diff", "hunk", "resolved"].iter().any(|word| message.contains(word)))
    };
    match post(anchored).await {
        Err(error) if is_about_anchor(&error) => post(plain).await,
        posted => posted,
    }
}
