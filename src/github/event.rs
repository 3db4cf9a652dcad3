//! What an event from GitHub asks docmend to do. A webhook and a workflow get the same payloads.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PullId {
    /// `owner/name`.
    pub repository: String,
    pub number: u64,
}

impl PullId {
    /// `None` unless the name is safe to put in a URL.
    pub fn new(repository: &str, number: u64) -> Option<Self> {
        is_repository(repository).then(|| Self { repository: repository.to_owned(), number })
    }

    pub fn route(&self, rest: &str) -> String {
        format!("/repos/{}/pulls/{}{rest}", self.repository, self.number)
    }
}

fn is_repository(name: &str) -> bool {
    let is_plain = |part: &str| {
        !part.trim_matches('.').is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split_once('/').is_some_and(|(owner, name)| is_plain(owner) && is_plain(name))
}

/// `/docmend apply`, `/docmend ignore`, or a press of the check run's button.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Command {
    pub pull: PullId,
    pub is_apply: bool,
    /// It is neither command, and gets only the usage for an answer.
    #[serde(default)]
    pub is_unknown: bool,
    pub user: String,
    /// The first comment of the thread that it was given in.
    pub thread: Option<u64>,
    /// It is for every finding, not only the thread's.
    pub is_for_all: bool,
    /// Names the comment or the press, so that a redelivery gets no second answer.
    pub trigger: String,
    /// When the comment was written, or the commit whose button was pressed. The command is for what showed then.
    pub time: Option<String>,
    pub commit: Option<String>,
}

/// The queue stores these, so a field can be added but not renamed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "task", rename_all = "lowercase")]
pub enum Task {
    /// Always of the newest commit, whichever push asked for it.
    Review(PullId),
    Command(Command),
    /// Gives a merge queue's commit a check, without which a required one would stall the queue.
    Pass {
        repository: String,
        commit: String,
    },
    Learn {
        repository: String,
    },
    /// Deletes the examples of one repository, or of all.
    Forget {
        repository: Option<String>,
    },
}

impl Task {
    /// `delivery` names this event; a redelivery has the same name.
    pub fn from_event(event: &str, payload: &Value, delivery: &str) -> Vec<Self> {
        let pull = |number: Option<u64>| PullId::new(payload["repository"]["full_name"].as_str()?, number?);
        let own_pull = || pull(payload["pull_request"]["number"].as_u64());
        let checked_pull = || pull(payload["check_run"]["external_id"].as_str()?.parse().ok());
        let repositories = |field: &str| {
            let names = payload[field]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|repository| repository["full_name"].as_str());
            names.filter(|name| is_repository(name)).map(str::to_owned).collect::<Vec<_>>().into_iter()
        };
        let task = match (event, payload["action"].as_str().unwrap_or_default()) {
            ("pull_request" | "pull_request_target", "opened" | "reopened" | "synchronize" | "ready_for_review")
            | ("pull_request_review_thread", "resolved" | "unresolved") => own_pull().map(Self::Review),
            ("pull_request" | "pull_request_target", "edited") if payload["changes"]["base"].is_object() => {
                own_pull().map(Self::Review)
            }
            ("check_run", "rerequested") => checked_pull().map(Self::Review),
            ("check_suite", "rerequested") => {
                let pulls = payload["check_suite"]["pull_requests"].as_array().into_iter().flatten();
                let is_own = |listed: &&Value| listed["base"]["repo"]["id"] == payload["repository"]["id"];
                return pulls
                    .filter(is_own)
                    .filter_map(|listed| pull(listed["number"].as_u64()))
                    .map(Self::Review)
                    .collect();
            }
            ("merge_group", "checks_requested") => {
                let repository = payload["repository"]["full_name"].as_str().filter(|name| is_repository(name));
                let commit = payload["merge_group"]["head_sha"].as_str().filter(|id| hex::decode(id).is_ok());
                repository
                    .zip(commit)
                    .map(|(name, id)| Self::Pass { repository: name.to_owned(), commit: id.to_owned() })
            }
            ("check_run", "requested_action") if payload["requested_action"]["identifier"] == "apply" => {
                let pressed =
                    checked_pull().and_then(|pull| command(pull, "/docmend apply", &payload["sender"], None, delivery));
                pressed.map(|command| {
                    Self::Command(Command {
                        commit: payload["check_run"]["head_sha"].as_str().map(str::to_owned),
                        ..command
                    })
                })
            }
            ("pull_request_review_comment", "created") => {
                own_pull().and_then(|pull| from_comment(pull, &payload["comment"]))
            }
            ("issue_comment", "created") if payload["issue"]["pull_request"].is_object() => {
                pull(payload["issue"]["number"].as_u64()).and_then(|pull| from_comment(pull, &payload["comment"]))
            }
            ("installation", "deleted") => Some(Self::Forget { repository: None }),
            ("installation", "created") => {
                return repositories("repositories").map(|repository| Self::Learn { repository }).collect();
            }
            ("installation_repositories", _) => {
                let removed = repositories("repositories_removed").map(|name| Self::Forget { repository: Some(name) });
                return removed
                    .chain(repositories("repositories_added").map(|repository| Self::Learn { repository }))
                    .collect();
            }
            _ => None,
        };
        task.into_iter().collect()
    }
}

fn from_comment(pull: PullId, comment: &Value) -> Option<Task> {
    // A comment on a line that starts its own thread is about no finding.
    let thread = comment["in_reply_to_id"].as_u64().or(comment["id"].as_u64().filter(|_| comment["path"].is_string()));
    let command = command(pull, comment["body"].as_str()?, &comment["user"], thread, &comment["id"].to_string())?;
    Some(Task::Command(Command { time: comment["created_at"].as_str().map(str::to_owned), ..command }))
}

fn command(pull: PullId, text: &str, user: &Value, thread: Option<u64>, trigger: &str) -> Option<Command> {
    let words: Vec<_> = text.trim_start().lines().next()?.split_whitespace().collect();
    let ["/docmend", words @ ..] = &words[..] else { return None };
    let words: Vec<_> = words.iter().map(|word| word.trim_end_matches(['.', ',', ':', '!']).to_lowercase()).collect();
    let (action, rest) = words.split_first().map_or_default(|(action, rest)| (action.as_str(), rest));
    let user = user["login"].as_str().filter(|_| user["type"] != "Bot")?.to_owned();
    // In a thread, more words give a reason. In the conversation they may name one finding, and "all" would be wrong.
    let is_for_all = rest == ["all"] || (thread.is_none() && rest.is_empty());
    Some(Command {
        pull,
        is_apply: action == "apply",
        is_unknown: !["apply", "ignore"].contains(&action),
        user,
        thread,
        is_for_all,
        trigger: trigger.to_owned(),
        time: None,
        commit: None,
    })
}
