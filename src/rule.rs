//! The rules: their names, and what each one reports.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::EnumMessage;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
    strum::Display,
    strum::EnumIter,
    EnumMessage,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// `@param` names a parameter that was renamed.
    ParamRenamed,
    /// `@param` names a parameter whose place another has taken, and the code does not show that they are the same.
    ParamReplaced,
    /// `@param` names a parameter that is gone.
    ParamRemoved,
    /// A new parameter has no tag, in a comment that had one for at least two thirds of the others.
    ParamAdded,
    /// `@param` names a type parameter that was renamed.
    TypeParamRenamed,
    /// `@param` names a type parameter that is gone.
    TypeParamRemoved,
    /// A new type parameter has no tag, in a comment that had one for at least two thirds of the others.
    TypeParamAdded,
    /// `@return` is left on a method that now returns `void`.
    ReturnRemoved,
    /// A method that returned `void` has a result now, and a comment with tags lacks `@return`.
    ReturnAdded,
    /// `@throws` names an exception that the method no longer declares.
    ThrowsRemoved,
    /// `@throws` names an exception in whose place the method throws another.
    ThrowsReplaced,
    /// A newly declared exception has no tag, in a comment that had one for each of the others.
    ThrowsAdded,
    /// `@Deprecated` is new, and there is no `@deprecated` tag.
    DeprecatedAdded,
    /// `@Deprecated` is gone, and the `@deprecated` tag is left.
    DeprecatedRemoved,
    /// `{@inheritDoc}` is left on a method that no longer overrides another.
    OverrideRemoved,
    /// A new declaration stands between a comment and its own, or a comment is left where its own was deleted.
    CommentDisplaced,
    /// `{@link}` or `@see` refers to a member that was renamed, changed its signature, moved, or is gone.
    LinkBroken,
    /// The text describes a return type or a parameter type that changed.
    StaleType,
    /// The text repeats words that the method's name has lost.
    StaleName,
    /// The text states a literal or a constant that the code has swapped for another.
    StaleValue,
    /// The text names a parameter, type or member that the method no longer has.
    StaleMention,
    /// What the text says about a `null` result or argument no longer holds.
    StaleNull,
    /// The text promises what is gone: an unchecked exception, a read-only result, a lock, a wait, a default or the like.
    StaleBehaviour,
    /// A comment in a method's body uses the old name of a parameter or a local.
    InlineName,
    /// The LLM, asked about a borderline case, finds the text false.
    LlmDoubt,
    /// A method has no comment; reported only by `describe` and with `describe-new-methods`.
    CommentMissing,
}

impl Rule {
    pub fn summary(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
    }
}
