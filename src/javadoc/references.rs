//! What links and tags refer to: in one part's text, and roughly in a file that is not parsed.

use std::ops::Range;

use bstr::ByteSlice;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::text::{self, is_identifier_char};

const LINKS: &[&str] = &["{@link ", "{@linkplain ", "{@value "];
const TAGS: &[&str] = &["@see ", "@throws ", "@exception "];

/// A reference to a member, such as `Pool#grow(int)`.
#[derive(Debug, PartialEq, Eq)]
pub struct Reference {
    pub range: Range<usize>,
    /// What stands before `#`; empty for a member of the same class.
    pub owner: String,
    pub name: Range<usize>,
    /// What stands between the parentheses, if there are any.
    pub parameters: Option<Range<usize>>,
    /// The words that the link shows in place of the reference.
    pub label: Range<usize>,
}

/// The references to members in `{@link}`, `{@linkplain}`, `{@value}`, `@see`, a snippet's `@link` and Markdown links.
pub fn members(text: &str) -> Vec<Reference> {
    let reference_at = |hash: usize| {
        let before_owner = text[..hash].trim_end_matches(|c| is_identifier_char(c) || c == '.');
        let inline = LINKS.iter().any(|link| before_owner.ends_with(link));
        let name = hash + 1..text.len() - text[hash + 1..].trim_start_matches(is_identifier_char).len();
        let is_in_snippet =
            before_owner.trim_end_matches(['"', '\'']).ends_with(" target=") && text.contains("{@snippet");
        if name.is_empty() || !(inline || is_in_snippet || before_owner == "@see " || before_owner.ends_with('[')) {
            return None;
        }
        let parameters = match text[name.end..].trim_start().strip_prefix('(') {
            Some(list) => Some(text.len() - list.len()..text.len() - list.len() + list.find(')')?),
            None => None,
        };
        let end = parameters.as_ref().map_or(name.end, |list| list.end + 1);
        let label = end..if inline { end + text[end..].find('}')? } else { end };
        let owner = text[before_owner.len()..hash].to_owned();
        Some(Reference { range: before_owner.len()..end, owner, name, parameters, label })
    };
    text.match_indices('#').filter_map(|(hash, _)| reference_at(hash)).collect()
}

/// What stands within each `{@link}` and `{@linkplain}`.
pub fn links(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("{@link").filter_map(|(at, _)| {
        let start = at + text[at..].find(' ')? + 1;
        Some(start..start + text[start..].find('}')?)
    })
}

/// The same without labels and type arguments: `a.Pool#grow(int)`.
pub fn link_targets(text: &str) -> impl Iterator<Item = &str> {
    links(text).filter_map(|link| text[link].split([' ', '<']).next())
}

/// Where links and tags name a class: `a.Pool` in `{@link a.Pool#grow}`.
pub fn classes(text: &str, is_markdown: bool) -> Vec<Range<usize>> {
    let path_at = |at: usize| {
        let rest = text[at..].trim_start_matches(|c| is_identifier_char(c) || c == '.');
        at..text.len() - rest.len()
    };
    let inline = LINKS.iter().flat_map(|link| text.match_indices(link).map(|(at, _)| at + link.len()));
    let tag = TAGS.iter().filter(|tag| text.starts_with(**tag)).map(|tag| tag.len());
    let spans = super::markup::code_spans(text);
    let bracketed = |(at, _): (usize, &str)| {
        let path = path_at(text.len() - text[at + 1..].trim_prefix('`').len());
        let rest = text[path.end..].trim_prefix('`');
        // Before another pair of brackets, it is only a label.
        let closes =
            rest.starts_with("][]") || rest.strip_prefix(']').is_some_and(|rest| !rest.starts_with(['(', '[', ':']));
        ((closes || rest.starts_with('#')) && !spans.iter().any(|span| span.contains(&at))).then_some(path)
    };
    let bracketed = text.match_indices('[').filter(|_| is_markdown).filter_map(bracketed);
    tag.chain(inline).map(path_at).chain(bracketed).collect()
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte >= 0x80 || b"_$".contains(byte)
}

/// The identifier that starts at a place in a file.
pub fn name_at(file: &[u8], at: usize) -> String {
    text::decode(&file[at..][..file[at..].iter().take_while(|byte| is_in_name(byte)).count()])
}

/// The class and the member of all that looks like `Pool#grow` or `#grow`.
pub fn members_in_file(file: &[u8]) -> Vec<(String, String)> {
    let names = |hash: usize| {
        let class = hash - file[..hash].iter().rev().take_while(|byte| is_in_name(byte)).count();
        (name_at(file, class), name_at(file, hash + 1))
    };
    memchr::memchr_iter(b'#', file).map(names).filter(|(_, member)| !member.is_empty()).collect()
}

/// The classes that seem to be linked to and are not imported. A stale import is the compiler's to report.
pub fn classes_in_file(file: &[u8]) -> Vec<String> {
    let after_opener = |at: usize| match file[at] {
        b'[' => Some(file[at + 1..].trim_prefix(b"`")),
        _ => {
            let mut names = LINKS.iter().chain(TAGS).map(|opener| opener.trim_matches(['{', ' ']).as_bytes());
            let rest =
                names.find_map(|name| file[at..].strip_prefix(name).filter(|rest| !rest.starts_with(b"plain")))?;
            Some(rest.trim_start_with(|c| c.is_whitespace() || c == '*' || c == '/'))
        }
    };
    let bracket = if file.contains_str("///") { b'[' } else { b'@' };
    let paths = memchr::memchr2_iter(b'@', bracket, file).filter_map(after_opener);
    let paths = paths.filter_map(|rest| rest.split(|byte| !is_in_name(byte) && *byte != b'.').next());
    let imported = std::cell::LazyCell::new(|| {
        let imports = file.find_iter("\nimport ").filter_map(|at| file[at + 1..].lines().next()?.split_once_str(";"));
        imports.filter_map(|(import, _)| import.rsplit_str(".").next()).collect::<FxHashSet<_>>()
    });
    let names = paths.flat_map(|path| path.split_str(".").enumerate());
    let names = names.filter(|(at, name)| !name.is_empty() && (*at > 0 || !imported.contains(name)));
    let names = names.map(|(_, name)| name).unique().map(text::decode);
    names.filter(|name| name.starts_with(char::is_uppercase)).collect()
}

/// Each `Pool#grow` and each `Pool` by which a file may depend on another.
pub fn to_other_files(file: &[u8]) -> Vec<String> {
    let members = members_in_file(file).into_iter().filter(|(class, _)| !class.is_empty()).unique();
    members.map(|(class, member)| format!("{class}#{member}")).chain(classes_in_file(file)).collect()
}
