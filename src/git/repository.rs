//! A repository: where it is, its objects, and the `git` program run in it.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};

use anyhow::{Result, anyhow};
use bstr::ByteSlice;
use git2::{Oid, RepositoryOpenFlags};

use super::process::{self, Running};
use super::raw;

/// For a command that reads all history.
pub const SHALLOW: &str = "the clone is shallow, so older changes were not seen; `git fetch --unshallow` brings them";

pub struct Repository {
    /// The top of the work tree; for a bare repository, the repository itself.
    pub root: PathBuf,
    pub git_dir: PathBuf,
    /// What all linked work trees share.
    pub common_dir: PathBuf,
    pub is_shallow: bool,
    /// Where git runs. The variables that git gives a hook may be relative to it.
    start: PathBuf,
    /// A handle serves one thread at a time, so threads take one from here and put it back.
    handles: Mutex<Vec<git2::Repository>>,
    /// git, if it was asked for the staged change before this was opened.
    pub(super) staged: Mutex<Option<Running>>,
}

impl Repository {
    /// The repository that git would use in the folder `start`.
    pub fn discover(start: &Path) -> Result<Self> {
        // git does not hash what it reads either, and doing so would double the cost.
        static CONFIGURE: Once = Once::new();
        // SAFETY: libgit2's options must be set before other threads use it, and every use starts below.
        CONFIGURE.call_once(|| unsafe { git2::opts::strict_hash_verification(false) });
        let handle = open(start)?;
        Ok(Self {
            root: handle.workdir().unwrap_or(handle.path()).to_owned(),
            git_dir: handle.path().to_owned(),
            common_dir: handle.commondir().to_owned(),
            is_shallow: handle.is_shallow(),
            start: start.to_owned(),
            handles: Mutex::new(vec![handle]),
            staged: Mutex::default(),
        })
    }

    pub fn blobs(&self) -> Blobs<'_> {
        Blobs { repository: self, handle: self.handles.lock().ok().and_then(|mut handles| handles.pop()) }
    }

    /// Runs git and returns what it printed.
    pub fn git(&self, args: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        self.git_with_input(args, &[])
    }

    pub(super) fn git_with_input(&self, args: &[impl AsRef<OsStr>], input: &[u8]) -> Result<Vec<u8>> {
        self.git_in(&self.start, args, input)
    }

    /// For a command that takes paths from the top of the work tree.
    pub(super) fn git_at_root(&self, args: &[impl AsRef<OsStr>], input: &[u8]) -> Result<Vec<u8>> {
        self.git_in(&self.root, args, input)
    }

    fn git_in(&self, folder: &Path, args: &[impl AsRef<OsStr>], input: &[u8]) -> Result<Vec<u8>> {
        let mut command = process::command(args);
        if folder != Path::new(".") {
            command.current_dir(folder);
        }
        for (variable, path) in [("GIT_DIR", &self.git_dir), ("GIT_WORK_TREE", &self.root)] {
            if folder != self.start && std::env::var_os(variable).is_some() {
                command.env(variable, path);
            }
        }
        Running::start(command)?.finish(input)
    }

    pub fn git_line(&self, args: &[&str]) -> Result<String> {
        Ok(self.git(args)?.trim().to_str_lossy().into_owned())
    }

    /// The commit that a name such as `main` or `HEAD~2` stands for.
    pub fn commit_id(&self, name: &str) -> Result<String> {
        let found =
            self.git_line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")]);
        found.map_err(|_| anyhow!("there is no commit `{name}` in this clone{}", self.shallow_advice()))
    }

    pub(super) fn shallow_advice(&self) -> &'static str {
        const ADVICE: &str = "\nThe clone is shallow. Fetch the rest with `git fetch --unshallow`, or set \
            `fetch-depth: 0` for actions/checkout.";
        if self.is_shallow { ADVICE } else { "" }
    }

    fn is_partial(&self) -> bool {
        self.git(&["config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"]).is_ok()
    }

    pub(super) fn with_partial_advice(&self, error: anyhow::Error) -> anyhow::Error {
        const ADVICE: &str = "This is a partial clone. If it lacks files that git cannot download now, complete it \
            with `git fetch --refetch --no-filter`.";
        if self.is_partial() { anyhow!("{error}\n{ADVICE}") } else { error }
    }

    pub fn hooks_dir(&self) -> Result<PathBuf> {
        let path = self.git(&["rev-parse", "--path-format=absolute", "--git-path", "hooks"])?;
        Ok(path.trim_end_with(|c| c == '\n').to_path()?.to_owned())
    }

    /// Writes a blob; `conversion` is an option of `git hash-object`.
    pub(super) fn store(&self, conversion: &OsStr, content: &[u8]) -> Result<Oid> {
        let args = ["hash-object".as_ref(), "-w".as_ref(), "--stdin".as_ref(), conversion];
        raw::object_id(&self.git_at_root(&args, content)?.to_str_lossy())
    }

    /// Replaces the staged content of files, given as path, mode and bytes, in one step.
    pub fn stage(&self, files: &[(&Path, &str, Vec<u8>)]) -> Result<()> {
        let mut entries = Vec::new();
        for (path, mode, content) in files {
            write!(entries, "{mode} {}\t", self.store("--no-filters".as_ref(), content)?)?;
            entries.extend(path.as_os_str().as_encoded_bytes());
            entries.push(0);
        }
        // A new entry lacks the mark by which a sparse checkout knows that a missing file is not a deleted one.
        let listed = self.git(&["ls-files", "-t", "-z", "--full-name", "--", raw::JAVA_FILES])?;
        let is_restaged = |name: &&[u8]| files.iter().any(|(path, ..)| path.as_os_str().as_encoded_bytes() == *name);
        let skipped = listed.split_str("\0").filter_map(|entry| entry.strip_prefix(b"S ")).filter(is_restaged);
        let skipped = bstr::join("\0", skipped);
        self.git_with_input(&["update-index", "-z", "--index-info"], &entries)?;
        if !skipped.is_empty() {
            self.git_at_root(&["update-index", "--skip-worktree", "-z", "--stdin"], &skipped)?;
        }
        Ok(())
    }
}

fn open(start: &Path) -> Result<git2::Repository> {
    let opened = if start == Path::new(".") {
        git2::Repository::open_from_env()
    } else {
        git2::Repository::open_ext(start, RepositoryOpenFlags::empty(), [""; 0])
    };
    opened.map_err(|error| match error.code() {
        git2::ErrorCode::NotFound => anyhow!(
            "{} is not in a git repository\nTo check files without git, run `docmend compare OLD NEW`.",
            std::path::absolute(start).unwrap_or_default().display()
        ),
        _ => anyhow!("cannot open the repository: {}", error.message()),
    })
}

/// Reads file contents for one thread.
pub struct Blobs<'a> {
    repository: &'a Repository,
    handle: Option<git2::Repository>,
}

impl Blobs<'_> {
    pub(super) fn read_local(&mut self, id: Oid) -> Result<Vec<u8>> {
        let handle = match &mut self.handle {
            Some(handle) => handle,
            empty => empty.insert(open(&self.repository.start)?),
        };
        Ok(handle.odb()?.read(id)?.data().to_vec())
    }

    pub fn read(&mut self, id: Oid) -> Result<Vec<u8>> {
        if let Ok(bytes) = self.read_local(id) {
            return Ok(bytes);
        }
        // Only the git program can download what a partial clone left out.
        self.repository.git(&["cat-file", "blob", &id.to_string()]).map_err(|error| {
            match self.repository.is_partial() {
                true => self.repository.with_partial_advice(error),
                false => MissingBlob.into(),
            }
        })
    }
}

/// A file's content that even a complete clone lacks, as in some mirrors.
#[derive(Debug, thiserror::Error)]
#[error("the repository lacks its content")]
pub struct MissingBlob;

impl Drop for Blobs<'_> {
    fn drop(&mut self) {
        if let Ok(mut handles) = self.repository.handles.lock() {
            handles.extend(self.handle.take());
        }
    }
}
