//! Reads a whole change again, to see which members went from one class to another.

use super::change::{Change, in_parallel};
use crate::detect::links::moves::Moves;

impl Change<'_> {
    pub fn moves(&self) -> Moves {
        let files: Vec<_> = self.files.iter().collect();
        let parsed = in_parallel(&files, |file| Some([self.parse(&file.old)?, self.parse(&file.new)?]));
        Moves::among(&parsed.into_iter().flatten().collect::<Vec<_>>())
    }
}
