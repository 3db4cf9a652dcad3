//! The flags that say which change to look at.

use std::path::PathBuf;

use anyhow::Result;

use crate::engine::{Change, Engine};
use crate::finding::Report;
use crate::git::{Repository, Scope};
use crate::words::counted;

#[derive(clap::Args)]
pub struct ScopeArgs {
    /// Take only the changes to these files and folders
    paths: Vec<PathBuf>,
    /// Take the commits since the merge base with REV, in place of the staged change
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Where those commits end [default: HEAD]
    #[arg(long, value_name = "REV", requires = "base", conflicts_with = "worktree")]
    head: Option<String>,
    /// Take the files on disk, staged or not
    #[arg(long)]
    worktree: bool,
}

impl ScopeArgs {
    pub fn scope(&self) -> Scope {
        match self.base.clone() {
            base if self.worktree => Scope::WorkTree { base },
            Some(base) => Scope::Range { base, head: self.head.clone().unwrap_or("HEAD".to_owned()) },
            None => Scope::Staged,
        }
    }

    pub fn check(&self, engine: &Engine, repository: &Repository, scope: &Scope) -> Result<Report> {
        let (mut change, paths) = (Change::of(repository, scope)?, repository.relative_paths(&self.paths)?);
        change.files.retain(|file| file.is_within(&paths));
        change.deleted.retain(|file| file.is_within(&paths));
        let mut report = engine.check(&change)?;
        if report.checked == 0 && !change.files.is_empty() {
            let files = counted(change.files.len(), "changed Java file");
            report.notes.push(format!("`include`, `exclude` or a folder of generated sources leaves out {files}"));
        }
        Ok(report)
    }

    /// The `fix` command that takes the same files in `scope`.
    pub fn fix_command(&self, scope: &Scope) -> String {
        let flags = match scope {
            Scope::Staged => vec![],
            Scope::WorkTree { base: None } => vec!["--worktree"],
            Scope::WorkTree { base: Some(base) } => vec!["--worktree", "--base", base],
            Scope::Range { base, head } if head == "HEAD" => vec!["--base", base],
            Scope::Range { base, head } => vec!["--base", base, "--head", head],
        };
        let paths = self.paths.iter().filter_map(|path| path.to_str());
        shlex::try_join(itertools::chain!(["docmend", "fix"], flags, paths)).unwrap_or_default()
    }
}

/// For a run that found nothing, perhaps because the user forgot `git add`.
pub fn hint_at_unstaged(repository: &Repository, scope: &Scope, command: &str) {
    if *scope == Scope::Staged && repository.has_edits_on_disk(None) {
        anstream::eprintln!(
            "Changes that are not staged were not looked at; `docmend {command} --worktree` takes them."
        );
    }
}
