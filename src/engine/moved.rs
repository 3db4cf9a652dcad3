//! Reads a whole change again, to see which members went from one class to another.

use super::change::{Change, in_parallel};
use crate::detect::links::moves::Moves;
use crate::java::JavaFile;

impl Change<'_> {
    pub fn moves(&self) -> Moves {
        let files: Vec<_> = self.files.iter().collect();
        let parsed = in_parallel(&files, |file| {
            let [old, new] = [&file.old, &file.new].map(|version| JavaFile::parse(&self.read(version).ok()?).ok());
            Some([old?, new?])
        });
        Moves::among(&parsed.into_iter().flatten().collect::<Vec<_>>())
    }
}
