//! Where a project's `@param` tags only spell out a name or a type ("the file name"), a new one does the same.

use itertools::Itertools;

use crate::java::{JavaFile, Member, Parameter, Shape, erase};
use crate::javadoc::{Comment, Part, Prose};
use crate::propose::frame::Frame;
use crate::words;

/// Any other word says something that holds only for its own parameter.
const EMPTY_PHRASES: &[&str] = &["", "the", "a", "an", "to use", "the to use"];
/// A file's habit is what this many of its tags do, and one in three.
const MIN_USES: usize = 3;

/// How one tag words its parameter, if it says no more than the declaration does.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Habit {
    frame: Frame,
    is_by_type: bool,
}

impl Habit {
    fn of(member: Member, part: &Part) -> Option<Self> {
        let (parameter, prose) =
            (member.parameters.iter().find(|p| part.argument() == Some(&p.name)), Prose::new(part));
        let around = |name: &str, is_by_type| {
            let mut frame = Frame::around(&prose, name)?;
            let is_by_type = is_by_type || frame.has_link();
            // Even where a few tags repeat a bare `maxSize`, most people write "max size".
            frame.is_code &= is_by_type || prose.code_spans().next().is_some();
            EMPTY_PHRASES.contains(&frame.wording().join(" ").as_str()).then_some(Self { frame, is_by_type })
        };
        around(part.argument()?, false).or_else(|| around(&erase(&parameter?.ty), true))
    }

    fn describe(&self, parameter: &Parameter) -> Option<String> {
        let ty = erase(&parameter.ty);
        // A type variable has no small letters, and a type that is written with its owner may not be known without.
        let is_class = Shape::of(&ty) == Shape::Other
            && ty.contains(char::is_lowercase)
            && ty != "Object"
            && parameter.ty.starts_with(&ty);
        let is_wordy = |name: &str| {
            name.len() > 3 && words::split(name).iter().all(|word| word.contains(['a', 'e', 'i', 'o', 'u', 'y']))
        };
        // Neither "the sorted first" nor "the a shelf".
        let has_article = words::split(&parameter.name).first().is_some_and(|word| word == "a" || word == "an");
        let is_noun = is_wordy(&parameter.name) && Shape::of(&ty) != Shape::Flag && !has_article;
        let name = if self.is_by_type { is_class.then_some(&ty) } else { is_noun.then_some(&parameter.name) };
        Some(self.frame.fill(name?))
    }
}

fn in_comment(member: Member, comment: &Comment) -> Vec<Option<Habit>> {
    comment.tags("param").map(|(_, part)| Habit::of(member, part)).collect()
}

/// An entry for each `@param` tag.
pub fn in_file(file: &JavaFile) -> Vec<Option<Habit>> {
    file.members().filter_map(|member| Some(in_comment(member, &member.comment()?))).flatten().collect()
}

/// By the habit of most of the comment's tags, or else by the file's.
pub fn describe(member: Member, comment: &Comment, in_file: &[Option<Habit>], name: &str) -> Option<String> {
    let parameter = member.parameters.iter().find(|p| p.name == name)?;
    let by_commonest = |habits: &[Option<Habit>]| {
        let counted = habits.iter().flatten().counts().into_iter().map(|(habit, count)| (count, habit));
        counted.sorted().rev().find_map(|(_, habit)| habit.describe(parameter))
    };
    let own = in_comment(member, comment);
    let count = |habits: &[Option<Habit>]| habits.iter().flatten().count();
    let by_comment = (2 * count(&own) > own.len()).then(|| by_commonest(&own));
    let by_file = || (count(in_file) >= MIN_USES && 3 * count(in_file) >= in_file.len()).then(|| by_commonest(in_file));
    by_comment.flatten().or_else(|| by_file().flatten())
}
