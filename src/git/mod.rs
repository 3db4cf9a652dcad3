//! Changed files from the index, the work tree, a range or history.
//!
//! The `git` program lists what changed, because only it reads every kind of index; `git2` reads the objects.

mod changes;
mod encoding;
mod history;
mod hook;
mod listing;
mod process;
mod raw;
mod references;
mod repository;
mod search;

pub use changes::Scope;
pub use history::{Commit, HistoryRange, Origin};
pub use hook::Hook;
pub use listing::Listing;
pub use raw::{ChangedFile, Version};
pub use repository::{Blobs, MissingBlob, Repository, SHALLOW};
