//! The parts of the API that read and write the repository.

use std::path::Path;

use base64::prelude::*;
use git2::{Commit, Delta, Oid};
use serde_json::{Value, json};

use super::State;

/// A file of a diff as GitHub lists it, with the new lines that each hunk shows.
pub struct Listed {
    pub json: Value,
    pub hunks: Vec<std::ops::Range<u64>>,
}

impl State {
    pub(super) fn commit(&self, name: &str) -> Option<Commit<'_>> {
        self.git.revparse_single(name).ok()?.peel_to_commit().ok()
    }

    pub(super) fn merge_base(&self, base: &str, head: &str) -> Option<Oid> {
        self.git.merge_base(self.commit(base)?.id(), self.commit(head)?.id()).ok()
    }

    pub fn content(&self, commit: &str, path: &str) -> Option<Vec<u8>> {
        let entry = self.commit(commit)?.tree().ok()?.get_path(Path::new(path)).ok()?;
        Some(self.git.find_blob(entry.id()).ok()?.content().to_vec())
    }

    /// From the merge base, as a pull request's diff is.
    pub(super) fn diff(&self, base: &str, head: &str) -> Option<Vec<Listed>> {
        let old = self.git.find_commit(self.merge_base(base, head)?).ok()?.tree().ok()?;
        let mut diff = self.git.diff_tree_to_tree(Some(&old), Some(&self.commit(head)?.tree().ok()?), None).ok()?;
        diff.find_similar(Some(git2::DiffFindOptions::new().renames(true).rename_threshold(30))).ok()?;
        let listed = |(at, delta): (usize, git2::DiffDelta)| {
            let status = match delta.status() {
                Delta::Added => "added",
                Delta::Deleted => "removed",
                Delta::Renamed => "renamed",
                _ => "modified",
            };
            let previous = delta.old_file().path().filter(|_| status == "renamed");
            let mut file = Listed {
                json: json!({"filename": delta.new_file().path(), "status": status, "previous_filename": previous}),
                hunks: Vec::new(),
            };
            if let Some(mut patch) = git2::Patch::from_diff(&diff, at).ok().flatten().filter(|_| !self.omits_patches) {
                let hunks = (0..patch.num_hunks()).map(|at| patch.hunk(at).unwrap().0);
                file.hunks = hunks
                    .map(|hunk| u64::from(hunk.new_start())..u64::from(hunk.new_start() + hunk.new_lines()))
                    .collect();
                let text = String::from_utf8_lossy(&patch.to_buf().unwrap()).into_owned();
                file.json["patch"] = text.find("\n@@").map(|start| text[start + 1..].trim_end_matches('\n')).into();
            }
            file
        };
        Some(diff.deltas().enumerate().map(listed).collect())
    }

    /// A pull request's, the oldest first.
    pub(super) fn commits(&self, base: &str, head: &str) -> Option<Vec<Value>> {
        let mut walk = self.git.revwalk().ok()?;
        walk.set_sorting(git2::Sort::TOPOLOGICAL | git2::Sort::REVERSE).ok()?;
        walk.push(self.commit(head)?.id()).ok()?;
        walk.hide(self.commit(base)?.id()).ok()?;
        walk.map(|id| Some(describe(&self.git.find_commit(id.ok()?).ok()?))).collect()
    }

    pub(super) fn history(&self) -> Vec<Value> {
        std::iter::successors(self.commit("main"), |commit| commit.parent(0).ok())
            .map(|commit| describe(&commit))
            .collect()
    }

    /// `/git/...`
    pub(super) fn git_data(&self, method: &str, path: &[&str], body: &Value) -> Option<Value> {
        let id = |value: &Value| Oid::from_str(value.as_str()?).ok();
        let created = match (method, path) {
            ("GET", ["commits", name]) => return self.commit(name).map(|commit| describe(&commit)),
            ("GET", ["trees", name]) => {
                let mut index = git2::Index::new().ok()?;
                index.read_tree(&self.git.find_tree(Oid::from_str(name).ok()?).ok()?).ok()?;
                let entries = index.iter().map(
                    |entry| json!({"path": String::from_utf8_lossy(&entry.path), "mode": format!("{:o}", entry.mode)}),
                );
                return Some(json!({"tree": entries.collect::<Value>(), "truncated": false}));
            }
            ("POST", ["blobs"]) => self.git.blob(&BASE64_STANDARD.decode(body["content"].as_str()?).ok()?),
            ("POST", ["trees"]) => {
                let mut update = git2::build::TreeUpdateBuilder::new();
                for entry in body["tree"].as_array()? {
                    let mode =
                        if entry["mode"] == "100755" { git2::FileMode::BlobExecutable } else { git2::FileMode::Blob };
                    update.upsert(entry["path"].as_str()?, id(&entry["sha"])?, mode).ok()?;
                }
                update.create_updated(&self.git, &self.git.find_tree(id(&body["base_tree"])?).ok()?)
            }
            ("POST", ["commits"]) => {
                let (author, tree) = (
                    git2::Signature::now(super::BOT, "bot@example.com").ok()?,
                    self.git.find_tree(id(&body["tree"])?).ok()?,
                );
                self.git.commit(
                    None,
                    &author,
                    &author,
                    body["message"].as_str()?,
                    &tree,
                    &[&self.git.find_commit(id(&body["parents"][0])?).ok()?],
                )
            }
            _ => return None,
        };
        Some(json!({"sha": created.ok()?.to_string()}))
    }

    /// Returns whether the branch moved.
    pub(super) fn push(&self, branch: &str, body: &Value) -> Option<bool> {
        let new = self.commit(body["sha"].as_str()?)?.id();
        let is_allowed = body["force"] == true || self.git.graph_descendant_of(new, self.commit(branch)?.id()).ok()?;
        Some(is_allowed && self.git.reference(&format!("refs/heads/{branch}"), new, true, "push").is_ok())
    }
}

fn describe(commit: &Commit) -> Value {
    let parents = commit.parent_ids().map(|id| json!({"sha": id.to_string()})).collect::<Value>();
    json!({"sha": commit.id().to_string(), "message": String::from_utf8_lossy(commit.message_bytes()), "tree": {"sha": commit.tree_id().to_string()}, "parents": parents})
}
