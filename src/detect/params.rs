//! `@param` tags against the parameters and type parameters.

use super::{Case, Fault, Need, Rule, prose};
use crate::java::{CodeToken, Kind, ListChange, Parameter, Role, Shape, Successor};
use crate::javadoc::{Edit, Prose, mentions};
use crate::propose::editor;
use crate::words;

const ASPECTS: &[&str] = &["content", "count", "email", "format", "height", "length", "size", "type", "width"];

/// One of the two lists that `@param` documents.
struct List<'a> {
    noun: &'static str,
    /// The rules for a name that is renamed, replaced, removed and added.
    rules: [Rule; 4],
    change: &'a ListChange,
    old: &'a [Parameter],
    new: &'a [Parameter],
    is_types: bool,
}

pub fn check(case: &Case) -> Vec<Fault> {
    let pair = case.change.pair;
    let types = List {
        noun: "type parameter",
        rules: [Rule::TypeParamRenamed, Rule::TypeParamRemoved, Rule::TypeParamRemoved, Rule::TypeParamAdded],
        change: &ListChange::of_type_parameters(pair),
        old: &pair.old.type_parameters,
        new: &pair.new.type_parameters,
        is_types: true,
    };
    let values = List {
        noun: if pair.new.kind == Kind::Record { "component" } else { "parameter" },
        rules: [Rule::ParamRenamed, Rule::ParamReplaced, Rule::ParamRemoved, Rule::ParamAdded],
        change: &case.change.parameters,
        old: &pair.old.parameters,
        new: &pair.new.parameters,
        is_types: false,
    };
    let faults = |list: &List| {
        let gone = list.change.gone.iter().flat_map(|(name, successor)| list.gone(case, name, successor.as_ref()));
        gone.chain(list.added(case)).collect::<Vec<_>>()
    };
    [faults(&types), faults(&values)].concat()
}

impl List<'_> {
    fn argument(&self, name: &str) -> String {
        if self.is_types { format!("<{name}>") } else { name.to_owned() }
    }

    fn tag(&self, case: &Case, name: &str) -> Option<usize> {
        case.comment.param(&self.argument(name))
    }

    fn gone(&self, case: &Case, name: &str, successor: Option<&Successor>) -> Option<Fault> {
        let [renamed, replaced, removed, _] = self.rules;
        let noun = self.noun;
        let Some(tag) = self.tag(case, name) else {
            let new = &successor.filter(|next| next.is_rename)?.name;
            // Without a tag, a name that the method still uses for a field or a type is more likely about that.
            let is_other = |token: &CodeToken| token.text.eq_ignore_ascii_case(name) && token.role != Role::Parameter;
            let is_ambiguous =
                !self.is_types && words::looks_like_code(name) && case.change.new.tokens.iter().any(is_other);
            let mentions = if is_ambiguous { Vec::new() } else { self.mentions(case, name, new) };
            let message = format!("the text still says `{name}`, but that {noun} is now `{new}`");
            return (!mentions.is_empty()).then(|| Fault::likely(Rule::StaleMention, message).suggesting(mentions));
        };
        let part = &case.comment.parts[tag];
        let argument = self.argument(name);
        match successor.filter(|next| self.tag(case, &next.name).is_none()) {
            Some(Successor { name: new, is_rename: true }) => {
                let rename = Edit::replace(tag, part.argument_range()?, self.argument(new));
                let fault = Fault::certain(renamed, format!("`@param {argument}` names a {noun} that is now `{new}`"));
                let (prose, kept) = (Prose::new(part), words::stems(new));
                let is_false_too = words::differ_in_unit(new, part.description())
                    || prose::clues(&case.change, &prose, &|_| true)
                        .iter()
                        .any(|clue| clue.is_strong && clue.rule == Rule::StaleType);
                let fault = fault.suggesting([rename].into_iter().chain(self.mentions(case, name, new))).safe_if(
                    !is_false_too
                        && !self.may_name_an_aspect(case, name, new, &prose)
                        && !is_recast(case, name, &prose),
                );
                let echoes_old_name =
                    is_false_too || words::stems(name).iter().any(|stem| prose.has(stem) && !kept.contains(stem));
                Some(if echoes_old_name && !self.is_types { fault.needing(Need::Rewording(tag)) } else { fault })
            }
            Some(Successor { name: new, is_rename: false }) => {
                let message = format!(
                    "`@param {argument}` names a {noun} that is gone; `{new}` is new and may mean something else"
                );
                let head = format!("@param {}", self.argument(new));
                Some(Fault::certain(replaced, message).needing(Need::Tag {
                    head,
                    before: Some(tag),
                    replaces: Some(tag),
                }))
            }
            None => {
                if case.change.pair.old.kind == Kind::Record
                    && case.change.pair.new.kind != Kind::Record
                    && !self.is_types
                {
                    // Its description belongs on a constructor now.
                    let message = format!("`@param {argument}` is left, but the class is no longer a record");
                    return Some(Fault::certain(removed, message).suggesting([Edit::Remove { part: tag }]));
                }
                let fault = Fault::certain(removed, format!("`@param {argument}` names a {noun} that is gone"));
                // The description may be all that there is to know about a new parameter that lacks one.
                let replacements =
                    self.change.gone.iter().filter_map(|(_, next)| next.as_ref()).filter(|next| !next.is_rename);
                let mut heirs = self.change.added.iter().chain(replacements.map(|next| &next.name));
                let nothing_to_inherit = heirs.all(|new| self.tag(case, new).is_some());
                Some(fault.suggesting([Edit::Remove { part: tag }]).safe_if(nothing_to_inherit))
            }
        }
    }

    /// A `pageSize` is no `page`, unless a body or the description shows that it always was the size.
    fn may_name_an_aspect(&self, case: &Case, old: &str, new: &str, description: &Prose) -> bool {
        let is_aspect = |last: &String| ASPECTS.contains(&last.as_str()) && !description.has(last);
        let is_plain = |p: &Parameter| p.name == new && matches!(Shape::of(&p.ty), Shape::Number | Shape::Text);
        case.change.pair.new.body.len() <= 2
            && self.new.iter().any(is_plain)
            && words::stems(new).strip_prefix(&words::stems(old)[..]).and_then(<[_]>::last).is_some_and(is_aspect)
    }

    /// Renames the parameter where the text mentions it as code.
    fn mentions(&self, case: &Case, old: &str, new: &str) -> Vec<Edit> {
        // A name in a code block belongs to the example, which shows the caller's code.
        let parts = case.comment.parts.iter().enumerate().filter(|(_, part)| part.describes_behaviour());
        let edits = parts.flat_map(|(index, part)| {
            let example = part.text.find("<pre").unwrap_or(part.text.len());
            let mut mentions = mentions::of_variable(&part.text, old, |word| case.change.old.has(word));
            mentions.extend(self.is_types.then(|| mentions::of_type_variable(&part.text, old)).into_iter().flatten());
            let described =
                mentions.into_iter().filter(move |range| (part.description_start()..example).contains(&range.start));
            let splices = described.flat_map(|range| editor::renamed(&part.text, range, new)).collect::<Vec<_>>();
            splices.into_iter().map(move |splice| Edit::Splice { part: index, splice })
        });
        edits.collect()
    }

    /// A new name is a gap only in a comment that had tags for at least two thirds of the old ones.
    fn added(&self, case: &Case) -> Vec<Fault> {
        let had_tag =
            |old: &Parameter| case.previous.as_ref().is_some_and(|was| was.param(&self.argument(&old.name)).is_some());
        let was_mostly_tagged = 3 * self.old.iter().filter(|old| had_tag(old)).count() >= 2 * self.old.len()
            && (!self.old.is_empty() || !self.is_types);
        if !was_mostly_tagged || !case.uses_tags() {
            return Vec::new();
        }
        let untagged_successors = self.change.gone.iter().filter(|(name, _)| {
            self.tag(case, name).is_none() && self.old.iter().any(|old| old.name == *name && had_tag(old))
        });
        let names = untagged_successors.filter_map(|(_, next)| Some(&next.as_ref()?.name)).chain(&self.change.added);
        let fault = |name: &String| {
            let head = format!("@param {}", self.argument(name));
            let fault = Fault::likely(self.rules[3], format!("the new {} `{name}` has no `@param` tag", self.noun));
            fault.needing(Need::Tag { head, before: self.place(case, name), replaces: None })
        };
        names.filter(|name| self.tag(case, name).is_none()).map(fault).collect()
    }

    /// The part before which the name's tag goes, to keep the tags in the order of the declaration.
    fn place(&self, case: &Case, name: &str) -> Option<usize> {
        let tag_of = |parameter: &Parameter| {
            let succeeded =
                |(_, next): &&(_, Option<Successor>)| next.as_ref().is_some_and(|n| n.name == parameter.name);
            self.tag(case, &parameter.name).or_else(|| self.tag(case, &self.change.gone.iter().find(succeeded)?.0))
        };
        let position = self.new.iter().position(|parameter| parameter.name == name).unwrap_or(0);
        match (self.new[position..].iter().find_map(tag_of), self.new[..position].iter().rev().find_map(tag_of)) {
            (Some(next), _) => Some(next),
            (None, Some(previous)) => Some(previous + 1).filter(|&next| next < case.comment.parts.len()),
            (None, None) => case.place_for("param"),
        }
    }
}

/// Whether the value now comes in another form, however alike the body uses it: as many, encoded, or without its unit.
fn is_recast(case: &Case, name: &str, description: &Prose) -> bool {
    let Some((old, Some(new))) = case.change.parameter_change(name) else { return false };
    let is_many = |ty: &str| matches!(Shape::of(ty), Shape::Many | Shape::Array);
    let gains = |forms: &[&str]| {
        let is_new = |stem: &String| !description.has(stem) && !words::stems(name).contains(stem);
        words::stems(&new.name).iter().any(|stem| forms.contains(&stem.as_str()) && is_new(stem))
    };
    let loses_its_unit = words::unit(name).is_some()
        && words::unit(&new.name).is_none()
        && (!old.ty.eq_ignore_ascii_case(&new.ty) && description.stems.iter().any(|stem| words::unit(stem).is_some())
            || gains(&["fraction", "ratio"]));
    loses_its_unit
        || gains(&["encoded", "encrypted"])
        || (is_many(&old.ty) != is_many(&new.ty) && words::stems(name).last().is_some_and(|noun| description.has(noun)))
}
