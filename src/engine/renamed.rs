//! Pairs a deleted file with an added one where a class was renamed.

use bstr::ByteSlice;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Change;
use crate::git::{ChangedFile, Version};

/// Bounds the search for a file that shows a class's rename.
const MAX_WITNESSES: usize = 200;

impl Change<'_> {
    /// git sees no rename in a small file, where the class's name is in most lines.
    pub(super) fn pair_renamed_classes(&mut self) {
        let folders: FxHashSet<_> = self.deleted.iter().map(|file| file.path.parent()).collect();
        let nameless = |file: &ChangedFile, version: &Version| {
            let content = self.read(version).ok().filter(|_| file.merged.is_empty())?;
            Some((file.path.parent()?.to_owned(), content.replace(file.class()?, "")))
        };
        let is_added = |file: &ChangedFile| file.old == Version::Absent && folders.contains(&file.path.parent());
        let added = self.files.iter().positions(is_added);
        let added = added.filter_map(|at| Some((nameless(&self.files[at], &self.files[at].new)?, at))).into_group_map();
        if added.is_empty() {
            return;
        }
        let deleted = self.deleted.iter().filter_map(|file| Some((nameless(file, &file.old)?, file.clone())));
        let mut paired = FxHashSet::default();
        for (content, files) in deleted.into_group_map() {
            if let ([gone], Some(&[at])) = (&files[..], added.get(&content).map(Vec::as_slice))
                && self.swaps_classes(gone, &self.files[at])
            {
                (self.files[at].old_path, self.files[at].old) = (gone.path.clone(), gone.old.clone());
                paired.insert(gone.path.clone());
            }
        }
        self.deleted.retain(|file| !paired.contains(&file.path));
    }

    /// Whether some edited file now has the one class's name in place of the other's. Any two markers look alike.
    fn swaps_classes(&self, gone: &ChangedFile, added: &ChangedFile) -> bool {
        let has = |version: &Version, class: &ChangedFile| {
            self.read(version).is_ok_and(|content| content.contains_str(class.class().unwrap_or_default()))
        };
        self.files.iter().take(MAX_WITNESSES).any(|file| has(&file.old, gone) && has(&file.new, added))
    }
}
