//! Reads the `--raw -z` output of `git diff` and `git log`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;
use git2::Oid;

/// Options that make the output the same whatever the user's configuration says.
pub const OPTIONS: &[&str] = &["--raw", "-z", "--no-abbrev", "--no-relative", "--no-ext-diff", "--no-color"];
pub const JAVA_FILES: &str = ":(top)*.java";

/// Where one version of a file is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Version {
    Absent,
    Blob(Oid),
    Disk(PathBuf),
    Bytes(Arc<[u8]>),
    Conflicted,
}

#[derive(Clone, Debug)]
pub struct ChangedFile {
    /// From the top of the work tree.
    pub path: PathBuf,
    pub old_path: PathBuf,
    /// The new version's mode, in octal.
    pub mode: String,
    pub old: Version,
    pub new: Version,
    /// The file on each branch that is being merged in.
    pub merged: Vec<Version>,
    /// The file after each of a branch's earlier commits, the oldest first.
    pub drafts: Vec<Version>,
}

impl ChangedFile {
    /// Whether it is at or below one of the paths; without any, every file is.
    pub fn is_within(&self, paths: &[PathBuf]) -> bool {
        paths.is_empty() || paths.iter().any(|path| self.path.starts_with(path))
    }

    /// The class that the file is named after.
    pub fn class(&self) -> Option<&str> {
        self.path.file_stem()?.to_str()
    }

    pub fn old_class(&self) -> Option<&str> {
        self.old_path.file_stem()?.to_str()
    }

    pub fn new(path: &Path, old: Version, new: Version) -> Self {
        Self {
            path: path.to_owned(),
            old_path: path.to_owned(),
            mode: "100644".to_owned(),
            old,
            new,
            merged: Vec::new(),
            drafts: Vec::new(),
        }
    }
}

pub fn object_id(hex: &str) -> Result<Oid> {
    Ok(Oid::from_bytes(&hex::decode(hex.trim()).with_context(|| format!("git gave `{hex}` as an object id"))?)?)
}

/// Reads one entry, whose first field is `status`. Links and submodules count as absent.
pub fn entry<'a>(status: &[u8], fields: &mut impl Iterator<Item = &'a [u8]>) -> Result<ChangedFile> {
    let status = status.to_str_lossy();
    let [old_mode, mode, old, new, letter] = status.trim_start_matches(['\n', ':']).split(' ').collect::<Vec<_>>()[..]
    else {
        bail!("git gave `{status}` as a change");
    };
    let mut next_path = || Ok::<_, anyhow::Error>(fields.next().context("git named no file")?.to_path()?.to_owned());
    let old_path = next_path()?;
    let path = if letter.starts_with(['R', 'C']) { next_path()? } else { old_path.clone() };
    let version = |mode: &str, id: &str| {
        Ok::<_, anyhow::Error>(match object_id(id)? {
            _ if !mode.starts_with("100") => Version::Absent,
            id if id.is_zero() => Version::Disk(path.clone()),
            id => Version::Blob(id),
        })
    };
    let (old, new) = (version(old_mode, old)?, if letter == "U" { Version::Conflicted } else { version(mode, new)? });
    Ok(ChangedFile { old_path, mode: mode.to_owned(), ..ChangedFile::new(&path, old, new) })
}

pub fn entries(output: &[u8]) -> Result<Vec<ChangedFile>> {
    let mut fields = output.split(|&byte| byte == 0).filter(|field| !field.is_empty());
    let mut files = Vec::new();
    while let Some(status) = fields.next() {
        files.push(entry(status, &mut fields)?);
    }
    Ok(files)
}
