//! References to a class of the same file that was renamed.

use crate::detect::{Fault, Rule};
use crate::java::Pair;
use crate::javadoc::{Comment, Edit, markup};

/// The classes whose old name the file no longer knows.
pub fn renamed<'a>(pairs: &[Pair<'a>]) -> Vec<Pair<'a>> {
    let is_renamed =
        |pair: &&Pair| pair.old.is_type() && pair.old.name != pair.new.name && !pair.new.file.uses(&pair.old.name);
    pairs.iter().filter(is_renamed).copied().collect()
}

pub fn fault(comment: &Comment, class: Pair) -> Option<Fault> {
    let (old, new) = (&class.old.name, &class.new.name);
    let mut edits = Vec::new();
    for (index, part) in comment.parts.iter().enumerate() {
        let is_target = |name: &std::ops::Range<usize>| {
            // After a package, the name is another class's.
            let path = part.text[..name.start].rsplit(' ').next().unwrap_or_default();
            let before = &part.text[..name.start - path.len()];
            let is_link = ["{@link ", "{@linkplain "].iter().any(|link| before.ends_with(link)) || before == "@see ";
            part.text[name.clone()] == *old && is_link && !path.starts_with(char::is_lowercase) && !path.ends_with('#')
        };
        edits.extend(
            markup::identifiers(&part.text).into_iter().filter(is_target).map(|name| Edit::replace(index, name, new)),
        );
    }
    // A top-level class may have been copied, and live on in a file of its own.
    let verdict = if class.old.parent.is_some() && class.new.parent.is_some() { Fault::certain } else { Fault::likely };
    let fault = verdict(Rule::LinkBroken, format!("`{old}` refers to a class that is now `{new}`"));
    (!edits.is_empty()).then(|| fault.suggesting(edits).safe_if(true))
}
