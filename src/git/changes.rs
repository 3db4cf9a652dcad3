//! Lists the Java files of one change.

use std::path::Path;

use anyhow::{Result, anyhow};
use rustc_hash::FxHashMap;

use super::HistoryRange;
use super::process::{self, Running};
use super::raw::{self, ChangedFile, Version};
use super::repository::Repository;

/// Lower than git's 50%: a wrong guess costs little, as declarations are paired on their own evidence.
const RENAMES: &str = "--find-renames=30%";
const STAGED: &[&str] = &["--cached"];
/// Of a file's versions on a branch, the newest. Each is paired with the last one.
const MAX_DRAFTS: usize = 50;

/// Which change to look at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    Staged,
    /// From `HEAD`, or from its merge base with `base`, to the files on disk.
    WorkTree {
        base: Option<String>,
    },
    /// From the merge base of the two to `head`.
    Range {
        base: String,
        head: String,
    },
}

fn diff_arguments<'a>(sides: &[&'a str]) -> Vec<&'a str> {
    [&["diff", RENAMES], raw::OPTIONS, sides, &["--", raw::JAVA_FILES]].concat()
}

impl Repository {
    /// The one around the current folder. git lists a staged change meanwhile, which is most of a quiet commit's wait.
    pub fn discover_for(scope: &Scope) -> Result<Self> {
        let start = || Running::start(process::command(&diff_arguments(STAGED)));
        let staged = (*scope == Scope::Staged).then(start).transpose()?;
        let mut repository = Self::discover(Path::new("."))?;
        repository.staged = staged.into();
        Ok(repository)
    }

    pub fn changed_files(&self, scope: &Scope) -> Result<Vec<ChangedFile>> {
        let mut files = match scope {
            Scope::Staged => self.during_merge(self.diff(STAGED)?)?,
            Scope::WorkTree { base: None } => self.during_merge(self.diff(&[&self.head_or_empty_tree()?])?)?,
            Scope::WorkTree { base: Some(base) } => self.on_branch(base, None)?,
            Scope::Range { base, head } => self.on_branch(base, Some(head))?,
        };
        files.retain(|file| file.new != file.old && !file.merged.contains(&file.new));
        for file in &mut files {
            if let Version::Disk(path) = &mut file.new {
                *path = self.root.join(&path);
            }
        }
        self.decode_from_disk(&mut files)?;
        Ok(files)
    }

    pub fn has_staged_changes(&self) -> bool {
        self.git(&["diff", "--cached", "--quiet", "--no-relative", "--no-ext-diff"]).is_err()
    }

    /// Whether a Java file on disk differs from the commit or, without one, from the index.
    pub fn has_edits_on_disk(&self, commit: Option<&str>) -> bool {
        let is_bare = self.root == self.git_dir;
        !is_bare
            && self
                .git(&[&["diff", "--quiet", "--no-relative"], commit.as_slice(), &["--", raw::JAVA_FILES]].concat())
                .is_err()
    }

    fn diff(&self, sides: &[&str]) -> Result<Vec<ChangedFile>> {
        let started = self.staged.lock().ok().filter(|_| sides == STAGED).and_then(|mut staged| staged.take());
        let output = started.map_or_else(|| self.git(&diff_arguments(sides)), |git| git.finish(&[]));
        raw::entries(&output.map_err(|error| self.with_partial_advice(error))?)
    }

    /// From the merge base to `head`, or to the files on disk.
    fn on_branch(&self, base: &str, head: Option<&str>) -> Result<Vec<ChangedFile>> {
        let start = self.merge_base(base, head.unwrap_or("HEAD"))?;
        let mut files = self.diff(&[&[start.as_str()], head.as_slice()].concat())?;
        let range = HistoryRange { head: head.map(String::from), after: Some(start), ..HistoryRange::default() };
        // A partial clone may have the two ends and nothing between them.
        let commits = self.history(&range).unwrap_or_default();
        let mut places: FxHashMap<_, _> = files.iter().enumerate().map(|(at, file)| (file.path.clone(), at)).collect();
        for edit in commits.into_iter().flat_map(|commit| commit.files) {
            let Some(&at) = places.get(&edit.path) else { continue };
            places.entry(edit.old_path).or_insert(at);
            if edit.new != files[at].new && files[at].drafts.len() < MAX_DRAFTS {
                files[at].drafts.push(edit.new);
            }
        }
        files.iter_mut().for_each(|file| file.drafts.reverse());
        Ok(files)
    }

    fn head_or_empty_tree(&self) -> Result<String> {
        self.commit_id("HEAD").or_else(|_| self.git_line(&["hash-object", "-t", "tree", "--stdin"]))
    }

    fn merge_base(&self, base: &str, head: &str) -> Result<String> {
        self.git_line(&["merge-base", "--end-of-options", base, head]).or_else(|_| {
            self.commit_id(base)?;
            self.commit_id(head)?;
            Err(anyhow!("`{base}` and `{head}` have no commit in common{}", self.shallow_advice()))
        })
    }

    /// Adds each file's version on the branches being merged, whose faults are not this commit's doing.
    fn during_merge(&self, mut files: Vec<ChangedFile>) -> Result<Vec<ChangedFile>> {
        // `MERGE_HEAD` is a file with every kind of reference storage.
        let heads = std::fs::read_to_string(self.git_dir.join("MERGE_HEAD")).unwrap_or_default();
        for head in heads.lines() {
            let theirs: FxHashMap<_, _> =
                self.diff(&["HEAD", head])?.into_iter().map(|file| (file.old_path, file.new)).collect();
            for file in &mut files {
                let counts = |version: &&Version| **version != Version::Absent || file.new == Version::Absent;
                file.merged.extend(theirs.get(&file.old_path).filter(counts).cloned());
            }
        }
        Ok(files)
    }
}
