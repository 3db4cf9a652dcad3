//! The endpoints.

use std::collections::HashMap;

use axum::Json;
use axum::http::{Method, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use serde_json::{Value, json};

use super::{BOT, KEY, REPOSITORY, State, error};

/// Far below GitHub's, so that every test pages.
const PAGE: usize = 20;

fn parameters(query: &[u8]) -> HashMap<String, String> {
    url::form_urlencoded::parse(query).into_owned().collect()
}

fn ok(value: Value) -> Option<Response> {
    Some(Json(value).into_response())
}

impl State {
    /// `None` is a 404.
    pub(super) fn route(&mut self, method: &Method, uri: &Uri, body: Value) -> Option<Response> {
        let path = percent_encoding::percent_decode_str(uri.path()).decode_utf8().ok()?;
        match (method.as_str(), &path.split('/').skip(2).collect::<Vec<_>>()[..]) {
            ("POST", ["graphql"]) => ok(json!({"data": self.graphql(body["query"].as_str()?, &body["variables"])?})),
            ("POST", ["v3", "app", "installations", _, "access_tokens"]) => {
                self.tokens.push(format!("ghs_77_{:032x}", fastrand::u128(..)));
                let expiry = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(1);
                ok(json!({"token": self.tokens.last(), "expires_at": expiry.to_string()}))
            }
            ("GET", ["v3", "app", "hook", "deliveries"]) => self.page(uri, &self.deliveries),
            ("POST", ["v3", "app", "hook", "deliveries", _, "attempts"]) => ok(json!({})),
            ("POST", ["v3", "app-manifests", "one-time-code", "conversions"]) => ok(
                json!({"id": 77, "pem": KEY.0, "webhook_secret": "from-github", "html_url": format!("{}/apps/docmend", self.host)}),
            ),
            (method, ["v3", "repos", "acme", "shop", "pulls" | "issues", number, rest @ ..])
                if *number != "comments" =>
            {
                self.pull_route(method, uri, number.parse().ok()?, rest, body)
            }
            (method, ["v3", "repos", "acme", "shop", rest @ ..]) => self.repository_route(method, uri, rest, body),
            _ => None,
        }
    }

    fn repository_route(&mut self, method: &str, uri: &Uri, path: &[&str], mut body: Value) -> Option<Response> {
        match (method, path) {
            ("GET", ["contents", path @ ..]) => {
                Some(self.content(parameters(uri.query()?.as_bytes()).get("ref")?, &path.join("/"))?.into_response())
            }
            ("GET", ["compare", range]) => {
                let (base, head) = range.split_once("...")?;
                ok(json!({"merge_base_commit": {"sha": self.merge_base(base, head)?.to_string()}}))
            }
            ("GET", ["commits"]) => self.page(uri, &self.history()),
            ("GET", ["commits", sha]) => {
                let mut commit = self.git_data("GET", path, &body)?;
                commit["files"] = self.diff(&format!("{sha}^"), sha)?.into_iter().map(|file| file.json).collect();
                ok(commit)
            }
            ("GET", ["commits", sha, "check-runs"]) => {
                // Only the newest pull requests are searched, as the load test has thousands on one commit.
                let runs = self
                    .pulls
                    .values()
                    .flat_map(|pull| &pull.check_runs)
                    .filter(|run| run["head_sha"] == *sha)
                    .take(PAGE);
                ok(json!({"check_runs": runs.cloned().collect::<Value>()}))
            }
            ("POST", ["check-runs"]) => {
                body["id"] = self.new_id().into();
                // A merge queue's are kept with the first pull request's.
                self.pulls.get_mut(&body["external_id"].as_str()?.parse().unwrap_or(1))?.check_runs.push(body.clone());
                ok(body)
            }
            ("PATCH", ["check-runs", id]) => {
                update(self.pulls.values_mut().flat_map(|pull| &mut pull.check_runs), id, &body)
            }
            ("PATCH", ["pulls", "comments", id]) => {
                update(self.pulls.values_mut().flat_map(|pull| &mut pull.comments), id, &body)
            }
            ("GET", ["collaborators", user, "permission"]) => {
                ok(json!({"permission": if *user == "writer" { "write" } else { "read" }}))
            }
            ("GET", ["branches", name @ ..]) => ok(
                json!({"protected": self.is_protected, "commit": {"sha": self.commit(&name.join("/"))?.id().to_string()}}),
            ),
            ("PATCH", ["git", "refs", "heads", branch @ ..]) => {
                if self.push(&branch.join("/"), &body)? {
                    ok(json!({}))
                } else {
                    Some(error(422, "Update is not a fast forward"))
                }
            }
            (_, ["git", rest @ ..]) => ok(self.git_data(method, rest, &body)?),
            _ => None,
        }
    }

    fn pull_route(&mut self, method: &str, uri: &Uri, number: u64, path: &[&str], body: Value) -> Option<Response> {
        let pull = self.pulls.get(&number)?;
        let is_issue = uri.path().contains("/issues/");
        match (method, path) {
            ("GET", []) => {
                let side = |name: &str, repository: &str| {
                    Some(
                        json!({"ref": name, "sha": self.commit(name)?.id().to_string(), "repo": {"full_name": repository}}),
                    )
                };
                let (base, head) = (
                    side(&pull.base, REPOSITORY)?,
                    side(&pull.head, if pull.is_fork { "author/shop" } else { REPOSITORY })?,
                );
                ok(
                    json!({"state": "open", "user": {"login": "author"}, "base": base, "head": head, "commits": self.commits(&pull.base, &pull.head)?.len(), "changed_files": self.diff(&pull.base, &pull.head)?.len()}),
                )
            }
            ("GET", ["files"]) => self.page(
                uri,
                &self
                    .diff(&pull.base, &pull.head)?
                    .into_iter()
                    .take(self.max_files)
                    .map(|file| file.json)
                    .collect::<Vec<_>>(),
            ),
            ("GET", ["commits"]) => self.page(uri, &self.commits(&pull.base, &pull.head)?),
            ("GET", ["comments"]) => self.page(uri, if is_issue { &pull.issue_comments } else { &pull.comments }),
            ("GET", ["reviews"]) => self.page(uri, &pull.reviews),
            ("POST", ["reviews"]) => self.create_review(number, body),
            ("PUT", ["reviews", id]) => update(self.pulls.get_mut(&number)?.reviews.iter_mut(), id, &body),
            ("POST", ["comments"]) if is_issue => {
                let comment = self.posted(body);
                self.pulls.get_mut(&number)?.issue_comments.push(comment.clone());
                ok(comment)
            }
            ("POST", ["comments", id, "replies"]) => {
                let reply = self.posted(json!({"body": body["body"], "in_reply_to_id": id.parse::<u64>().ok()?}));
                self.pulls.get_mut(&number)?.comments.push(reply.clone());
                ok(reply)
            }
            _ => None,
        }
    }

    /// One bad anchor rejects the whole review.
    fn create_review(&mut self, number: u64, mut review: Value) -> Option<Response> {
        let files = self.diff(&self.pulls[&number].base, review["commit_id"].as_str()?)?;
        let is_anchored = |comment: &Value| {
            let (first, last) = (comment["start_line"].as_u64(), comment["line"].as_u64().unwrap_or(0));
            let hunks =
                files.iter().filter(|file| file.json["filename"] == comment["path"]).flat_map(|file| &file.hunks);
            let in_hunk = hunks.into_iter().any(|hunk| hunk.contains(&last) && hunk.contains(&first.unwrap_or(last)));
            in_hunk && first.is_none_or(|first| first < last) && comment["side"] == "RIGHT"
        };
        let comments = review["comments"].take().as_array()?.clone();
        if review["event"] != "COMMENT" || !comments.iter().all(is_anchored) {
            return Some(error(422, "Pull request review thread line must be part of the diff"));
        }
        let (comments, review) =
            (comments.into_iter().map(|comment| self.posted(comment)).collect::<Vec<_>>(), self.posted(review));
        let pull = self.pulls.get_mut(&number)?;
        pull.comments.extend(comments);
        pull.reviews.push(review.clone());
        ok(review)
    }

    fn graphql(&mut self, query: &str, variables: &Value) -> Option<Value> {
        if query.contains("viewer") {
            return Some(json!({"viewer": {"login": BOT}}));
        }
        if query.starts_with("mutation") {
            let resolved = json!({"resolved": !query.contains("unresolve")});
            return update(
                self.pulls.values_mut().flat_map(|pull| &mut pull.comments),
                variables["id"].as_str()?,
                &resolved,
            )
            .map(|_| json!({}));
        }
        let thread = |first: &Value| json!({"id": first["id"].to_string(), "isResolved": first["resolved"] == true, "comments": {"nodes": [{"fullDatabaseId": first["id"].to_string()}]}});
        let comments = self.pulls.get(&variables["number"].as_u64()?)?.comments.iter();
        let start: usize = variables["after"].as_str().map_or(Some(0), |cursor| cursor.parse().ok())?;
        let nodes: Vec<_> =
            comments.filter(|comment| comment["in_reply_to_id"].is_null()).skip(start).take(PAGE).map(thread).collect();
        let page = json!({"hasNextPage": nodes.len() == PAGE, "endCursor": (start + PAGE).to_string()});
        Some(json!({"repository": {"pullRequest": {"reviewThreads": {"pageInfo": page, "nodes": nodes}}}}))
    }

    /// The form that the set-up page posts; GitHub sends the browser back with a code.
    pub(super) fn create_app(&mut self, uri: &Uri, form: &[u8]) -> Response {
        self.manifest = serde_json::from_str(&parameters(form)["manifest"]).unwrap();
        Redirect::to(&format!(
            "{}?code=one-time-code&{}",
            self.manifest["redirect_url"].as_str().unwrap(),
            uri.query().unwrap()
        ))
        .into_response()
    }

    fn page(&self, uri: &Uri, items: &[Value]) -> Option<Response> {
        let number: usize = parameters(uri.query().unwrap_or_default().as_bytes())
            .get("page")
            .map_or(Some(1), |page| page.parse().ok())?;
        let next = (number * PAGE < items.len())
            .then(|| [("link", format!("<{}{}?page={}>; rel=\"next\"", self.host, uri.path(), number + 1))]);
        Some((next, Json(items.iter().skip((number - 1) * PAGE).take(PAGE).collect::<Vec<_>>())).into_response())
    }

    fn new_id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id
    }

    fn posted(&mut self, mut post: Value) -> Value {
        (post["id"], post["user"]) = (self.new_id().into(), json!({"login": BOT}));
        post
    }
}

fn update<'a>(mut items: impl Iterator<Item = &'a mut Value>, id: &str, fields: &Value) -> Option<Response> {
    let id: u64 = id.parse().ok()?;
    let item = items.find(|item| item["id"] == id)?;
    item.as_object_mut()?.extend(fields.as_object()?.clone());
    ok(item.clone())
}
