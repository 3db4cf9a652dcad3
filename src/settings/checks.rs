//! The settings that a repository may hold: what is checked, and how strictly.

use std::path::Path;

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::java::Visibility;
use crate::rule::Rule;

/// How much evidence a likely finding needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Sensitivity {
    /// Only what the rules show and the detector is nearly sure of
    Quiet,
    #[default]
    /// Findings that are right about four times in five
    Normal,
    /// Also weaker clues
    Thorough,
    /// As thorough, and every changed method with an untouched comment goes to the LLM
    Exhaustive,
}

// clap would take a doc comment here for the description of every command.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, clap::Args)]
#[schemars(description = "The settings of a repository, in `.docmend.toml` at its top.")]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "docmend settings")]
pub struct CheckOptions {
    /// Check only paths that match one of these patterns [default: all]
    #[arg(long, value_name = "GLOB", env = "DOCMEND_INCLUDE")]
    pub include: Option<Vec<String>>,
    /// Pass over paths that match one of these patterns
    #[arg(long, value_name = "GLOB", env = "DOCMEND_EXCLUDE")]
    pub exclude: Option<Vec<String>>,
    /// Check only declarations that are at least this visible [default: private]
    #[arg(long, env = "DOCMEND_VISIBILITY")]
    pub visibility: Option<Visibility>,
    /// Rules to switch off
    #[arg(long, value_name = "RULE", env = "DOCMEND_DISABLE", value_delimiter = ',', hide_possible_values = true)]
    pub disable: Option<Vec<Rule>>,
    /// How much evidence a likely finding needs [default: normal]
    #[arg(long, env = "DOCMEND_SENSITIVITY")]
    pub sensitivity: Option<Sensitivity>,
    /// Let likely findings block, as certain ones do
    #[arg(long, env = "DOCMEND_STRICT", value_name = "BOOL", value_parser = clap::builder::BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    pub strict: Option<bool>,
    /// Check generated sources too
    #[arg(long, env = "DOCMEND_GENERATED", value_name = "BOOL", value_parser = clap::builder::BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    pub generated: Option<bool>,
    /// On a pull request, propose a comment for each new public method that has none
    #[arg(skip)]
    pub describe_new_methods: Option<bool>,
}

#[derive(Clone, Debug, Default)]
pub struct Checks {
    include: Option<GlobSet>,
    exclude: GlobSet,
    /// The settings that decide which files are covered, to tell when they change.
    pub coverage: String,
    pub visibility: Visibility,
    pub disabled: Vec<Rule>,
    pub sensitivity: Sensitivity,
    pub is_strict: bool,
    pub checks_generated: bool,
    pub describes_new_methods: bool,
}

impl CheckOptions {
    pub(super) fn or(self, other: Self) -> Self {
        Self {
            include: self.include.or(other.include),
            exclude: self.exclude.or(other.exclude),
            visibility: self.visibility.or(other.visibility),
            disable: self.disable.or(other.disable),
            sensitivity: self.sensitivity.or(other.sensitivity),
            strict: self.strict.or(other.strict),
            generated: self.generated.or(other.generated),
            describe_new_methods: self.describe_new_methods.or(other.describe_new_methods),
        }
    }

    pub(super) fn resolve(self) -> Result<Checks> {
        Ok(Checks {
            coverage: format!("{:?}", (&self.include, &self.exclude, self.generated)),
            include: self
                .include
                .filter(|patterns| !patterns.is_empty())
                .map(globs)
                .transpose()
                .context("`include` is wrong")?,
            exclude: globs(self.exclude.unwrap_or_default()).context("`exclude` is wrong")?,
            visibility: self.visibility.unwrap_or_default(),
            disabled: self.disable.unwrap_or_default(),
            sensitivity: self.sensitivity.unwrap_or_default(),
            is_strict: self.strict.unwrap_or(false),
            checks_generated: self.generated.unwrap_or(false),
            describes_new_methods: self.describe_new_methods.unwrap_or(false),
        })
    }
}

/// As in `.gitignore`: a pattern without a slash matches at any depth, and a folder stands for all in it.
fn globs(patterns: Vec<String>) -> Result<GlobSet> {
    let mut set = GlobSet::builder();
    for pattern in patterns {
        anyhow::ensure!(
            !pattern.starts_with('!'),
            "`{pattern}`: a pattern cannot be negated; use `include` and `exclude` together"
        );
        let pattern = pattern.trim_end_matches('/');
        let anywhere = if pattern.contains('/') { "" } else { "**/" };
        let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
        for inside in ["", "/**"] {
            set.add(GlobBuilder::new(&format!("{anywhere}{pattern}{inside}")).literal_separator(true).build()?);
        }
    }
    Ok(set.build()?)
}

impl Checks {
    pub fn covers(&self, path: &Path) -> bool {
        let is_generated =
            || path.parent().into_iter().flatten().any(|folder| GENERATED_FOLDERS.iter().any(|name| folder == *name));
        self.include.as_ref().is_none_or(|include| include.is_match(path))
            && !self.exclude.is_match(path)
            && (self.checks_generated || !is_generated())
    }
}

const GENERATED_FOLDERS: &[&str] =
    &["generated", "generated-sources", "generated-test-sources", "generated-src", "src-gen", "gen-java"];
