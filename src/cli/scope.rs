//! The flags that say which change to look at.

use crate::git::{Repository, Scope};

#[derive(clap::Args)]
pub struct ScopeArgs {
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
}

/// The `fix` command that takes the same change.
pub fn fix_command(scope: &Scope) -> String {
    let words = match scope {
        Scope::Staged => vec![],
        Scope::WorkTree { base: None } => vec!["--worktree"],
        Scope::WorkTree { base: Some(base) } => vec!["--worktree", "--base", base],
        Scope::Range { base, head } if head == "HEAD" => vec!["--base", base],
        Scope::Range { base, head } => vec!["--base", base, "--head", head],
    };
    shlex::try_join(["docmend", "fix"].into_iter().chain(words)).unwrap_or_default()
}

/// For a run that found nothing, perhaps because the user forgot `git add`.
pub fn hint_at_unstaged(repository: &Repository, scope: &Scope, command: &str) {
    if *scope == Scope::Staged && repository.has_edits_on_disk(None) {
        anstream::eprintln!(
            "Changes that are not staged were not looked at; `docmend {command} --worktree` takes them."
        );
    }
}
