//! The classes that history renamed, for the links that still have their old names.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::hindsight::{Hindsight, class_of};
use super::lineage::Lineages;
use crate::detect::links::classes::{self, RenamedClass};
use crate::git::{ChangedFile, Repository, Version};
use crate::history;
use crate::java::{self, JavaFile};
use crate::javadoc::markup;

/// By the old name.
pub struct Renames(FxHashMap<String, Vec<RenamedClass>>);

impl Renames {
    pub fn new(
        repository: &Repository,
        lineages: &Lineages,
        hindsight: &Hindsight,
        today: &[ChangedFile],
    ) -> Result<Self> {
        let former_names = |source: &ChangedFile| {
            let mut blobs = repository.blobs();
            let mut read = |version: &Version| match *version {
                Version::Blob(id) => history::read(&mut blobs, id),
                _ => Ok(None),
            };
            let has_lost_its_name = |file: &ChangedFile| {
                let old = class_of(&file.old_path);
                old != class_of(&file.path) && old.is_some_and(|old| hindsight.is_gone(old))
            };
            let mut found = Vec::new();
            for (commit, file) in lineages.changes(&source.path).filter(|(_, file)| has_lost_its_name(file)) {
                if let (Some(old), Some(new)) = (read(&file.old)?, read(&source.new)?) {
                    let shared = classes::renamed(&java::pair(&old, &new)).into_iter().filter(|class| class.is_shared);
                    found.extend(shared.map(|class| class.since(commit.origin(String::new()))));
                }
            }
            Ok(found)
        };
        let found: Vec<_> = today.par_iter().map(former_names).collect::<Result<_>>()?;
        Ok(Self(found.into_iter().flatten().into_group_map_by(|class| class.old.clone()).into_iter().collect()))
    }

    /// Those that the file's comments may refer to.
    pub fn meant_in<'a>(&'a self, file: &'a JavaFile) -> impl Iterator<Item = &'a RenamedClass> {
        let docs = file.members().filter_map(|member| member.doc_text()).filter(|_| !self.0.is_empty());
        let names = docs.flat_map(|doc| markup::identifiers(doc).into_iter().map(|name| &doc[name]));
        let known = names.filter_map(|name| self.0.get_key_value(name)).unique_by(|(name, _)| *name);
        known.filter_map(|(_, classes)| {
            classes.iter().find(|class| class.is_meant_in(file) && !class.may_have_a_namesake_in(file))
        })
    }
}
