//! Files that `working-tree-encoding` keeps in another encoding on disk than in git. git itself converts them.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use itertools::Itertools;

use super::Repository;
use super::raw::{ChangedFile, Version};

impl Repository {
    /// For each path, whether it is such a file.
    pub fn are_recoded(&self, paths: &[&Path]) -> Result<Vec<bool>> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let input = bstr::join("\0", paths.iter().map(|path| path.as_os_str().as_encoded_bytes()));
        let output = self.git_at_root(&["check-attr", "-z", "--stdin", "working-tree-encoding"], &input)?;
        let values = output.split_str("\0").tuples().map(|(_, _, value)| value.to_ascii_lowercase());
        Ok(values.map(|value| !matches!(&*value, b"unspecified" | b"unset" | b"" | b"utf-8" | b"utf8")).collect())
    }

    /// Makes the files on disk comparable with their versions in git. One that git cannot convert stays as it is.
    pub(super) fn decode_from_disk(&self, files: &mut [ChangedFile]) -> Result<()> {
        let on_disk = files.iter_mut().filter(|file| matches!(file.new, Version::Disk(_))).collect_vec();
        let are_recoded = self.are_recoded(&on_disk.iter().map(|file| file.path.as_path()).collect_vec())?;
        for (file, _) in on_disk.into_iter().zip(are_recoded).filter(|(_, is_recoded)| *is_recoded) {
            let bytes = std::fs::read(self.root.join(&file.path)).map_err(Into::into);
            if let Ok(decoded) = bytes.and_then(|bytes| self.decoded(&file.path, &bytes)) {
                file.new = Version::Bytes(decoded.into());
            }
        }
        Ok(())
    }

    /// What `git add` would store.
    pub fn decoded(&self, path: &Path, bytes: &[u8]) -> Result<Vec<u8>> {
        let id = self.store(&as_option(path), bytes)?;
        self.blobs().read(id)
    }

    /// What `git checkout` would write.
    pub fn encoded(&self, path: &Path, bytes: &[u8]) -> Result<Vec<u8>> {
        let id = self.store("--no-filters".as_ref(), bytes)?.to_string();
        let encoded = self.git_at_root(&["cat-file".into(), "--filters".into(), as_option(path), id.into()], &[])?;
        // git only warns of a character that the encoding lacks, and leaves the whole file in UTF-8.
        ensure!(self.decoded(path, &encoded)? == bytes, "its encoding lacks a character of the new text");
        Ok(encoded)
    }
}

fn as_option(path: &Path) -> OsString {
    OsString::from_iter(["--path=".as_ref(), path.as_os_str()])
}
