//! Writes that leave a file whole, whenever the process dies or the disk fills.

use std::fs::Permissions;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

/// Replaces the file in one step. Without `permissions`, only its owner can read it.
pub fn write_atomically(path: &Path, content: &[u8], permissions: Option<Permissions>) -> Result<()> {
    let write = || {
        let folder = path.parent().filter(|folder| !folder.is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().prefix(".docmend-").tempfile_in(folder)?;
        file.write_all(content)?;
        #[cfg(unix)]
        if let Ok(old) = std::fs::metadata(path) {
            use std::os::unix::fs::MetadataExt;
            // Only root may give a file away, and only root needs to.
            let _ = std::os::unix::fs::fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
        }
        permissions.map(|permissions| file.as_file().set_permissions(permissions)).transpose()?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match std::fs::read(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Reads a JSON object whose `format` is at most `newest`; `None` if there is no such file.
pub fn read_versioned<T: serde::de::DeserializeOwned>(path: &Path, newest: u32) -> Result<Option<T>> {
    #[derive(serde::Deserialize)]
    struct Header {
        format: u32,
    }
    let Some(bytes) = read_if_present(path)? else { return Ok(None) };
    let bytes = bytes.trim_prefix("\u{FEFF}".as_bytes());
    let damaged = || format!("{} is damaged; restore it, or delete it and make it again", path.display());
    let header: Header = serde_json::from_slice(bytes).with_context(damaged)?;
    anyhow::ensure!(header.format <= newest, "{} was written by a newer docmend; upgrade this one", path.display());
    serde_json::from_slice(bytes).with_context(damaged)
}

/// A Unix file mode, on systems that have them.
pub fn permissions(mode: u32) -> Option<Permissions> {
    #[cfg(unix)]
    return Some(std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    return Some(mode).and(None);
}
