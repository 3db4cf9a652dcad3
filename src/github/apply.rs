//! Commits the repairs that were shown, exactly as they were shown.

use std::ops::Range;

use anyhow::{Context, Result};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::Method;
use itertools::Itertools;
use serde_json::{Value, json};

use super::Client;
use super::marker::Entry;
use crate::detect::inline;
use crate::fix;
use crate::java::JavaFile;
use crate::report::url_path;
use crate::text::Splice;

pub struct EditedFile {
    pub path: String,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

/// The files at a commit with the entries' repairs, and whether each entry still fitted.
pub async fn edit(
    client: &Client,
    repository: &str,
    commit: &str,
    entries: &[&Entry],
) -> Result<(Vec<EditedFile>, Vec<bool>)> {
    let (mut files, mut fitted) = (Vec::new(), vec![false; entries.len()]);
    for (path, indexes) in (0..entries.len()).into_group_map_by(|&at| &entries[at].path).into_iter().sorted() {
        let Some(old) = client.file(repository, path, commit).await? else { continue };
        let Ok(file) = JavaFile::parse_after(&JavaFile::default(), &old) else { continue };
        let mut splices: Vec<(usize, Splice)> = Vec::new();
        for at in indexes {
            let is_free = |splice: &Splice| splices.iter().all(|(_, other)| !other.overlaps(splice));
            let found = locate(&file, entries[at]).find(is_free);
            splices.extend(found.map(|splice| (at, splice)));
        }
        let (done, splices): (Vec<_>, Vec<_>) = splices.into_iter().unzip();
        if let Some(new) = fix::rewrite(&file, &splices).ok().filter(|new| *new != old) {
            done.into_iter().for_each(|at| fitted[at] = true);
            files.push(EditedFile { path: path.clone(), old, new });
        }
    }
    Ok((files, fitted))
}

/// Each comment of the entry's method with its repair, while both are still as they were shown.
fn locate<'a>(file: &'a JavaFile, entry: &'a Entry) -> impl Iterator<Item = Splice> + 'a {
    let members = file.members().filter(|member| member.label() == entry.method && member.code_hash() == entry.code);
    let places = members.flat_map(|member| {
        let start = member.source_range().start;
        let doc: Range<usize> = member.doc.clone().unwrap_or(start..start);
        [doc].into_iter().chain(inline::body_comments(member).map(|comment| comment.range()))
    });
    places.filter_map(|range| Some(fix::replacement(file, range.clone(), &entry.repaired(&file.text[range])?)))
}

/// Moves the branch only if it is still at `parent`, and returns the new commit.
pub async fn commit(
    client: &Client,
    repository: &str,
    branch: &str,
    parent: &str,
    files: &[EditedFile],
    message: &str,
) -> Result<String> {
    let git = |rest: &str| format!("/repos/{repository}/git/{rest}");
    let sha = |answer: &Value| answer["sha"].as_str().map(str::to_owned).context("GitHub gave no object id");
    let base_tree = sha(&client.get::<Value>(&git(&format!("commits/{parent}"))).await?["tree"])?;
    let listing: Value = client.get(&git(&format!("trees/{base_tree}?recursive=1"))).await?;
    let mut tree = Vec::new();
    for file in files {
        // A listing is cut short only past 100,000 entries; Java sources are seldom executable.
        let listed = listing["tree"].as_array().into_iter().flatten().find(|entry| entry["path"] == *file.path);
        let mode = listed.and_then(|entry| entry["mode"].as_str()).unwrap_or("100644");
        anyhow::ensure!(mode.starts_with("100"), "{} is not a regular file", file.path);
        let blob = client
            .write(
                Method::POST,
                &git("blobs"),
                json!({"encoding": "base64", "content": BASE64_STANDARD.encode(&file.new)}),
            )
            .await?;
        tree.push(json!({"path": file.path, "mode": mode, "type": "blob", "sha": sha(&blob)?}));
    }
    let tree = client.write(Method::POST, &git("trees"), json!({"base_tree": base_tree, "tree": tree})).await?;
    let commit = json!({"message": message, "tree": sha(&tree)?, "parents": [parent]});
    let commit = sha(&client.write(Method::POST, &git("commits"), commit).await?)?;
    client
        .write(Method::PATCH, &git(&format!("refs/heads/{}", url_path(branch))), json!({"sha": commit, "force": false}))
        .await?;
    Ok(commit)
}
