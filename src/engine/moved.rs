//! Reads a whole change again, to see which members went from one class to another.

use itertools::Itertools;

use super::change::{Change, in_parallel};
use crate::detect::links::moves::Moves;
use crate::git::ChangedFile;

impl Change<'_> {
    pub fn moves(&self) -> Moves {
        // A product's comment cannot link to its tests.
        let is_a_test =
            |file: &&ChangedFile| file.path.iter().any(|folder| folder == "test" || folder == "testFixtures");
        let (tests, others): (Vec<_>, Vec<_>) = self.files.iter().partition(is_a_test);
        let mut moves = Moves::default();
        for files in [tests, others] {
            let parsed = in_parallel(&files, |file| Some([self.parse(&file.old)?, self.parse(&file.new)?]));
            moves.add_among(&parsed.into_iter().flatten().collect_vec());
        }
        moves
    }
}
