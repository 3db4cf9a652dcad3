//! Writes a whole comment around a summary, in the style of the file's others.

use itertools::Itertools;

use crate::java::{JavaFile, Member, Parameter, Shape, erase};
use crate::javadoc::{Comment, Edit, Style};
use crate::propose::editor::spelled_out;
use crate::propose::wording::Wordings;
use crate::text;

const USUAL_CAUSES: [(&str, &str); 3] = [
    ("IOException", "if an I/O error occurs"),
    ("InterruptedException", "if the thread is interrupted"),
    ("SQLException", "if the database reports an error"),
];

#[derive(Clone, Copy)]
pub struct Habits {
    is_markdown: bool,
    has_tags: bool,
    is_one_line: bool,
}

impl Habits {
    pub fn of(file: &JavaFile) -> Self {
        let methods = || file.members().filter(|member| member.is_callable());
        let mostly = |all: Vec<&str>, test: fn(&&str) -> bool| 2 * all.iter().copied().filter(test).count() > all.len();
        let taggable =
            methods().filter(|method| !method.parameters.is_empty()).filter_map(Member::doc_text).collect_vec();
        let untagged = methods().filter_map(Member::doc_text).filter(|doc| !doc.contains(" @")).collect_vec();
        Self {
            is_markdown: mostly(file.members().filter_map(Member::doc_text).collect(), |doc| doc.starts_with("///")),
            has_tags: !mostly(taggable, |doc| !doc.contains("@param")),
            is_one_line: mostly(untagged, |doc| !doc.contains('\n')),
        }
    }
}

/// The text to insert before the member's first token; `None` if that does not start a line.
pub fn write(member: Member, summary: &str, habits: Habits, wordings: &Wordings, style: &Style) -> Option<String> {
    let (source, start) = (&member.file.text, member.source_range().start);
    let indent = Some(&source[text::line_start(source, start)..start]).filter(|before| before.trim().is_empty())?;
    let blank = match habits {
        Habits { is_markdown: true, .. } => "/// _".to_owned(),
        Habits { is_one_line: true, .. } if text::columns(indent) + summary.len() < 72 => "/** _ */".to_owned(),
        _ => style.with_line_breaks(&format!("/**\n{indent} * _\n{indent} */")),
    };
    let blank = Comment::parse(&blank, indent);

    let tag = |head: String, plain: Option<String>| {
        Some(format!("{head} {}", wordings.describe(member, &blank, &head).or(plain)?))
    };
    let the = |name: &str| Some(format!("the {}", spelled_out(name)));
    let role_of = |variable: &str| match member.parameters.iter().find(|p| p.ty == variable) {
        Some(parameter) => Some(format!("the type of {{@code {}}}", parameter.name)),
        None => (member.returns() == Some(variable)).then(|| "the type of the result".to_owned()),
    };
    let types = member.type_parameters.iter().map(|p| tag(format!("@param <{}>", p.name), role_of(&p.name)));
    // `c` says less than `Connection`, but `x` more than `int`, and `id` more than `K`.
    let is_telling =
        |p: &Parameter| p.name.len() > 2 || p.name == "id" || p.ty.len() < 3 || Shape::of(&p.ty) == Shape::Number;
    let set = summary.strip_prefix("Sets ").filter(|_| member.parameters.len() == 1);
    let plainly = |p: &Parameter| {
        let set = set.filter(|rest| rest.starts_with("whether ") || (rest.starts_with("the ") && p.name.len() < 3));
        set.map(|rest| rest.trim_end_matches('.').to_owned()).or(the(if is_telling(p) { &p.name } else { &p.ty }))
    };
    let parameters = member.parameters.iter().map(|p| tag(format!("@param {}", p.name), plainly(p)));
    let result = member.returns().map(|ty| {
        let rest =
            |verbs: &[&str]| verbs.iter().find_map(|verb| Some(summary.strip_prefix(verb)?.trim_end_matches('.')));
        let named = rest(&["Returns ", "Gets ", "Creates and returns ", "Creates "]).map(str::to_owned);
        let tested =
            || rest(&["Checks if ", "Checks whether ", "Tests whether "]).map(|rest| format!("whether {rest}"));
        // "the int" and "the t" tell a reader nothing.
        let typed = || match erase(ty) {
            variable if variable.len() < 3 => Some("the result".to_owned()),
            class => (Shape::of(ty) == Shape::Other).then(|| format!("the {}", spelled_out(&class))),
        };
        tag("@return".to_owned(), named.or_else(tested).or_else(typed))
    });
    let usual_cause =
        |name: &str| USUAL_CAUSES.iter().find(|(known, _)| *known == name).map(|(_, cause)| (*cause).to_owned());
    let exceptions =
        member.throws.iter().map(|ty| erase(ty)).map(|name| tag(format!("@throws {name}"), usual_cause(&name)));
    let tags = itertools::chain!(types, parameters, result, exceptions).flatten().filter(|_| habits.has_tags);
    let edits = [Edit::replace(0, 0..1, summary)]
        .into_iter()
        .chain(tags.map(|text| Edit::AddTag { text, before: None }))
        .collect_vec();
    Some(style.with_line_breaks(&format!("{}\n{indent}", blank.edited(&edits, style))))
}
