//! docmend's earlier comments and reviews on a pull request, and edits to them.

use anyhow::{Context, Result};
use http::Method;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::json;

use super::marker::{Entry, Marker, State};
use super::pull::User;
use super::{ApiError, Client, PullId};

const THREADS: &str = "query($owner: String!, $name: String!, $number: Int!, $after: String) { \
    repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviewThreads(first: 100, after: $after) { \
    pageInfo { hasNextPage endCursor } nodes { id isResolved comments(first: 1) { nodes { fullDatabaseId } } } } } } }";
const RESOLVE: &str = "mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { id } } }";
const UNRESOLVE: &str = "mutation($id: ID!) { unresolveReviewThread(input: {threadId: $id}) { thread { id } } }";

#[derive(Deserialize)]
struct Posted {
    id: u64,
    /// Absent for a deleted account.
    user: Option<User>,
    body: Option<String>,
    #[serde(alias = "submitted_at")]
    updated_at: Option<String>,
}

/// A comment or a review of docmend's.
#[derive(Clone)]
pub struct Post {
    pub id: u64,
    /// It starts a thread on a line; otherwise it is a review's own text.
    pub is_comment: bool,
    pub marker: Marker,
    pub visible: String,
    /// When it was last written, in ISO 8601, so that text order is time order.
    pub time: Option<String>,
    /// The thread's id, and whether it is resolved.
    thread: Option<(String, bool)>,
}

impl Post {
    /// docmend closes an entry before it resolves its thread, so an open one in a resolved thread is a person's doing.
    pub fn is_dismissed(&self, entry: &Entry) -> bool {
        entry.state == State::Ignored || (entry.state == State::Open && self.is_resolved())
    }

    pub fn is_resolved(&self) -> bool {
        self.thread.as_ref().is_some_and(|(_, is_resolved)| *is_resolved)
    }

    pub fn is_open(&self, entry: &Entry) -> bool {
        entry.state == State::Open && !self.is_dismissed(entry)
    }

    /// Ends one entry. With its last one, the text folds away under the reason.
    pub fn close(&mut self, entry: usize, state: State, why: &str) {
        self.marker.entries[entry].state = state;
        if self.marker.entries.iter().all(|entry| entry.state != State::Open) {
            self.visible = format!(
                "<details><summary>{why}</summary>\n\n{}\n</details>",
                self.visible.replace("```suggestion\n", "```java\n")
            );
        }
    }
}

pub struct Conversation<'a> {
    client: &'a Client,
    pull: &'a PullId,
    /// The account that docmend posts as.
    me: String,
    pub posts: Vec<Post>,
}

/// GraphQL leaves this off a bot's name, and REST does not.
const BOT: &str = "[bot]";

impl<'a> Conversation<'a> {
    pub async fn read(client: &'a Client, pull: &'a PullId) -> Result<Self> {
        let mut conversation = Self { client, pull, me: String::new(), posts: Vec::new() };
        let comments = conversation.own_posts(&pull.route("/comments"), true).await?;
        let reviews = conversation.own_posts(&pull.route("/reviews"), false).await?;
        let mut threads = if comments.is_empty() { FxHashMap::default() } else { conversation.threads().await? };
        conversation.posts =
            comments.into_iter().map(|post| Post { thread: threads.remove(&post.id), ..post }).chain(reviews).collect();
        Ok(conversation)
    }

    /// Anyone can write a marker; only those in docmend's own posts count.
    pub async fn own_posts(&mut self, route: &str, is_comment: bool) -> Result<Vec<Post>> {
        let mut posts = Vec::new();
        for posted in self.client.list::<Posted>(route, |_| true).await? {
            let Some((marker, visible)) = posted.body.as_deref().and_then(Marker::read) else { continue };
            if self.me.is_empty() {
                let answer = self.client.graphql("query { viewer { login } }", json!({})).await?;
                self.me =
                    answer["viewer"]["login"].as_str().context("GitHub did not say whose token this is")?.to_owned();
            }
            if posted.user.is_some_and(|user| user.login == self.me || user.login == format!("{}{BOT}", self.me)) {
                posts.push(Post {
                    id: posted.id,
                    is_comment,
                    marker,
                    visible: visible.to_owned(),
                    time: posted.updated_at,
                    thread: None,
                });
            }
        }
        Ok(posts)
    }

    /// By the id of their first comment.
    async fn threads(&self) -> Result<FxHashMap<u64, (String, bool)>> {
        let (owner, name) = self.pull.repository.split_once('/').unwrap_or_default();
        let (mut threads, mut after) = (FxHashMap::default(), json!(null));
        loop {
            let answer = self
                .client
                .graphql(THREADS, json!({"owner": owner, "name": name, "number": self.pull.number, "after": after}))
                .await?;
            let page = &answer["repository"]["pullRequest"]["reviewThreads"];
            threads.extend(page["nodes"].as_array().into_iter().flatten().filter_map(|thread| {
                let first: u64 = thread["comments"]["nodes"][0]["fullDatabaseId"].as_str()?.parse().ok()?;
                Some((first, (thread["id"].as_str()?.to_owned(), thread["isResolved"] == true)))
            }));
            if page["pageInfo"]["hasNextPage"] != true {
                return Ok(threads);
            }
            after = page["pageInfo"]["endCursor"].clone();
        }
    }

    /// Saves the posts that differ from what was read, and resolves or reopens their threads to match.
    pub async fn save(&self, posts: &[Post]) -> Result<()> {
        for (old, new) in self.posts.iter().zip(posts).filter(|(old, new)| old.marker != new.marker) {
            let is_open = new.marker.entries.iter().any(|entry| entry.state == State::Open);
            let thread = old.thread.as_ref().filter(|(_, is_resolved)| *is_resolved == is_open).map(|(id, _)| id);
            // In this order, a run that dies halfway never leaves what looks like a person's dismissal.
            if is_open && !self.mark(thread, UNRESOLVE).await? {
                continue;
            }
            let (method, route) = match new.is_comment {
                true => (Method::PATCH, format!("/repos/{}/pulls/comments/{}", self.pull.repository, new.id)),
                false => (Method::PUT, self.pull.route(&format!("/reviews/{}", new.id))),
            };
            self.client.write(method, &route, json!({"body": new.marker.before(&new.visible)})).await?;
            if !is_open {
                self.mark(thread, RESOLVE).await?;
            }
        }
        Ok(())
    }

    /// Returns whether it was allowed, which needs `contents: write`.
    async fn mark(&self, thread: Option<&String>, mutation: &str) -> Result<bool> {
        let Some(id) = thread else { return Ok(true) };
        match self.client.graphql(mutation, json!({"id": id})).await {
            Err(error) if ApiError::is_refusal(&error) => Ok(false),
            done => done.map(|_| true),
        }
    }
}
