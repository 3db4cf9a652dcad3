//! `@throws` against the `throws` clause and the `throw` statements.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Case, Fault, Need, Rule, prose};
use crate::java::{CodeChange, CodeToken, Lineage, Member, Role, Side, erase};
use crate::javadoc::{Edit, Part, Prose, markup};
use crate::propose::editor;
use crate::text::Splice;
use crate::words;

pub fn check(case: &Case) -> Vec<Fault> {
    let change = &case.change;
    let (old, new) = (change.pair.old, change.pair.new);
    let documented: Vec<_> = case.comment.tags("throws").filter_map(|(_, tag)| tag.argument().map(erase)).collect();
    let is_news = |name: &String| !documented.contains(name) && !old.throws.iter().any(|ty| erase(ty) == *name);
    let mut declared: Vec<_> = new.throws.iter().map(|ty| erase(ty)).filter(is_news).collect();
    let (old_thrown, new_thrown) = (change.old.thrown(), change.new.thrown());

    let (mut faults, mut outdated, mut successors) = (Vec::new(), Vec::new(), FxHashMap::default());
    for (index, tag) in case.comment.tags("throws") {
        let Some(spelling) = tag.argument() else { continue };
        let name = erase(spelling);
        let was_thrown = old_thrown.contains(&name.as_str());
        if new.throws.iter().any(|ty| erase(ty) == name)
            || (old.throws == new.throws && (!was_thrown || old_thrown == new_thrown))
        {
            continue;
        }
        // The statement that threw it throws something else now.
        let in_place = old_thrown.iter().zip(&new_thrown).filter(|_| old_thrown.len() == new_thrown.len());
        let swapped =
            in_place.filter(|(old, _)| **old == name).map(|(_, new)| (*new).to_owned()).all_equal_value().ok();
        let swapped = swapped.filter(|other| {
            !change.new.has(&name)
                && !new_thrown.contains(&&*name)
                && !documented.contains(other)
                && !moved(change, &name)
        });
        let wrapper = wrapper(change, &name).map(str::to_owned);
        // Several tags for one exception share its fate.
        let heir = || declared.first().filter(|_| !is_about_a_lost_wait(change, tag)).cloned();
        let successor = successors.entry(name).or_insert_with(|| swapped.or(wrapper).or_else(heir));
        if let Some(mut fault) = left_behind(case, (index, tag), spelling, successor.as_deref(), was_thrown) {
            // Where one exception gave way to several, the causes that it lists are shared among them.
            if fault.rule == Rule::ThrowsReplaced && declared.len() > 1 && tag.description().contains(" or ") {
                fault.edits.clear();
            }
            outdated.push(erase(spelling));
            declared.retain(|other| fault.rule != Rule::ThrowsReplaced || Some(other) != successor.as_ref());
            faults.push(fault);
        }
    }

    keep_conditions(case, &mut faults);
    faults.extend(in_place_of_null(case, &documented).filter(|_| declared.is_empty()));

    let had_tag = |ty: &String| {
        case.previous
            .as_ref()
            .is_some_and(|was| was.tags("throws").any(|(_, tag)| tag.argument().map(erase) == Some(erase(ty))))
    };
    if case.uses_tags() && old.throws.iter().all(had_tag) {
        // A tag for a subclass or a superclass already tells the reader.
        let is_related = |name: &String| {
            let descends = |a: &str, b: &str| change.is_a(a, b, new.file);
            documented.iter().any(|other| !outdated.contains(other) && (descends(name, other) || descends(other, name)))
        };
        faults.extend(declared.into_iter().filter(|name| !is_related(name)).map(|name| {
            let fault =
                Fault::likely(Rule::ThrowsAdded, format!("`{name}` is new in the `throws` clause, and has no tag"));
            fault.needing(Need::Tag {
                head: format!("@throws {name}"),
                before: case.place_for("throws"),
                replaces: None,
            })
        }));
    }
    faults
}

/// The fault of a tag whose exception is not in the `throws` clause, if this change took it away.
fn left_behind(
    case: &Case,
    tag: (usize, &Part),
    spelling: &str,
    successor: Option<&str>,
    was_thrown: bool,
) -> Option<Fault> {
    let (old, new) = (case.change.pair.old, case.change.pair.new);
    let name = erase(spelling);
    let old_spelling = old.throws.iter().find(|ty| erase(ty) == name);
    // The import may have left with the clause, so the old file says which class is meant.
    let is_declared_here = new.file.declarations.iter().any(|class| class.is_type() && class.name == name);
    let lineage = case
        .change
        .exception(old_spelling.map_or(spelling, |ty| ty), if is_declared_here { new.file } else { old.file });
    let is_checked = lineage.as_ref().map(Lineage::is_checked);
    let was_allowed = old_spelling.is_some() || (is_checked == Some(true) && may_throw(old, lineage.as_ref()));

    let is_proven = was_allowed && is_checked == Some(true) && !may_throw(new, lineage.as_ref());
    let thrown = case.change.new.thrown();
    // A tag for a superclass of what is thrown now is still true.
    let still_covers = |other: &str| match case.change.exception(other, new.file) {
        Some(lineage) => lineage.includes(&name),
        // A class that is named after the old one, or much like it while that is still imported, likely extends it.
        None => {
            let (own, others) = (words::split(&name), words::split(other));
            let shared = own.iter().filter(|word| others.contains(word)).count();
            name == "RuntimeException"
                || shared == own.len()
                || (shared > 1 && is_checked.is_none() && new.file.uses(&name))
        }
    };
    let is_swapped = was_thrown && successor.is_some_and(|other| thrown.contains(&other));
    let is_wrapped = was_allowed && wrapper(&case.change, &name).is_some();
    let is_likely = !successor.is_some_and(still_covers)
        && match is_checked {
            Some(true) => false,
            Some(false) => is_swapped,
            // It may be unchecked, and then a method of the same file may still throw it.
            None => is_swapped || is_wrapped || (was_allowed && !may_throw(new, None) && !new.file.uses(&name)),
        };
    let verdict = match (is_proven, is_likely) {
        (true, _) => Fault::certain,
        (_, true) => Fault::likely,
        _ => return None,
    };
    Some(match successor {
        Some(other) => {
            verdict(Rule::ThrowsReplaced, format!("`@throws {name}` is left, but the method now throws `{other}`"))
                .suggesting(
                    [Edit::replace(tag.0, tag.1.argument_range()?, other)]
                        .into_iter()
                        .chain(mentions(case, &name, other)),
                )
        }
        None => verdict(Rule::ThrowsRemoved, format!("`@throws {name}` is left, but the method no longer declares it"))
            .suggesting([Edit::Remove { part: tag.0 }])
            .safe_if(!lists_several(tag.1) && !is_rethrown(&case.change)),
    })
}

/// "If it is interrupted" is no cause of the new exception, where the body has nothing left to say on that.
fn is_about_a_lost_wait(change: &CodeChange, tag: &Part) -> bool {
    let waits = |token: &CodeToken| token.text.to_lowercase().contains("interrupt");
    tag.argument() == Some("InterruptedException")
        && tag.description().contains("interrupt")
        && change.deleted().any(|token| ["await", "sleep", "wait", "join", "take"].contains(&token.text))
        && !change.new.tokens.iter().any(waits)
}

/// Where several exceptions gave way to one, the conditions of all are its own, and none is dropped unseen.
fn keep_conditions(case: &Case, faults: &mut [Fault]) {
    // Code that went may have taken a cause along.
    let keeps_its_code = case.change.deleted().all(|token| matches!(token.role, Role::Exception | Role::Syntax));
    let is_sole = case.change.pair.new.throws.len() == 1 && keeps_its_code;
    let Ok(heir) = faults.iter().positions(|fault| fault.rule == Rule::ThrowsReplaced).exactly_one() else { return };
    let condition = |fault: &Fault| {
        let text = case.comment.parts[fault.part?].description();
        (text.starts_with("if ") && !text.contains(". ")).then(|| text.trim_suffix('.'))
    };
    let mut others = Vec::new();
    for fault in faults.iter_mut().filter(|fault| fault.rule == Rule::ThrowsRemoved && is_sole) {
        fault.is_safe &= condition(fault).is_none();
        others.extend(condition(fault));
    }
    let Some((part, own)) = faults[heir].part.zip(condition(&faults[heir])) else { return };
    let end = case.comment.parts[part].description_start() + own.len();
    let added = others.iter().filter(|other| **other != own).unique().map(|other| format!(", or {other}")).join("");
    faults[heir].edits.extend((!added.is_empty()).then(|| Edit::replace(part, end..end, &added)));
}

/// `catch (SQLException e) { throw wrap(e); }` keeps the condition, under a class that the code does not name.
fn is_rethrown(change: &CodeChange) -> bool {
    let is_new = |keyword: &str| change.inserted().any(|token| token.text == keyword);
    is_new("catch") && is_new("throw") && !change.new.has("AssertionError")
}

/// Older code has tags such as `@throws IOException, SQLException`.
fn lists_several(tag: &Part) -> bool {
    let rest = &tag.text[tag.argument_range().map_or(0, |argument| argument.end)..];
    let mut names = markup::identifiers(rest).into_iter().map(|name| &rest[name]);
    let next = names.find(|name| !["or", "and", "link", "code"].contains(name));
    tag.text[..tag.description_start()].contains(',')
        || next.is_some_and(|name| name != "Exception" && name.ends_with("Exception") && tag.argument() != Some(name))
}

/// What a new `catch` clause for the exception throws in its place.
fn wrapper<'a>(change: &CodeChange<'a>, exception: &str) -> Option<&'a str> {
    // A catch of all takes in a declared exception if the compiler insists, or nothing happens before it.
    let is_checked = || change.exception(exception, change.pair.old.file).is_some_and(|lineage| lineage.is_checked());
    let is_within_reach = change.pair.old.throws.iter().any(|ty| erase(ty) == exception)
        && (change.pair.new.body_code().get(1) == Some(&"try") || (change.new.has("catch") && is_checked()));
    let in_place = |side: &Side<'a>| {
        let mut clauses = side.tokens.split(|token| token.text == "catch").skip(1);
        let is_caught = |token: &CodeToken| token.text == exception || (token.text == "Exception" && is_within_reach);
        let clause = clauses.find(|clause| clause.iter().take_while(|token| token.text != ")").any(is_caught))?;
        let mut block =
            clause.iter().map(|token| token.text).take_while(|&text| text != "}" && text != "if").tuple_windows();
        block.find_map(|code| match code {
            ("throw", "new", class, "(") => Some(class),
            _ => None,
        })
    };
    let rethrows = change.new.tokens.array_windows().any(|[first, _, end]| (first.text, end.text) == ("throw", ";"));
    let still_leaves = rethrows
        || change.new.thrown().contains(&exception)
        || change.pair.new.throws.iter().any(|ty| ty == "Exception" || ty == "Throwable");
    // An `AssertionError` says that it cannot happen.
    in_place(&change.new).filter(|class| *class != "AssertionError" && !still_leaves && in_place(&change.old).is_none())
}

/// Whether the method now calls another of its file that has the exception.
fn moved(change: &CodeChange, exception: &str) -> bool {
    let is_new_callee =
        |other: &Member| other.is_callable() && change.new.has(&other.name) && !change.old.has(&other.name);
    change.pair.new.file.members().filter(is_new_callee).any(|callee| callee.code().contains(&exception))
}

/// Puts the new exception wherever the prose names the old one by its simple name.
fn mentions(case: &Case, old: &str, new: &str) -> Vec<Edit> {
    let parts = case.comment.parts.iter().enumerate().filter(|(_, part)| part.describes_behaviour());
    let in_part = |(index, part): (usize, &Part)| {
        let is_mention = |name: &Range<usize>| {
            part.text[name.clone()] == *old
                && name.start >= part.description_start()
                && !part.text[..name.start].ends_with('.')
                && !part.text[name.end..].starts_with('#')
                && is_thrown_by_the_method(&part.text[..name.start]).unwrap_or(!case.change.new.has(old))
        };
        let splices = markup::identifiers(&part.text)
            .into_iter()
            .filter(is_mention)
            .map(|name| Splice::new(name, new))
            .collect_vec();
        let text = (!splices.is_empty()).then(|| editor::edited(&Prose::new(part), &splices)).flatten();
        text.map_or_default(|text| Edit::rewrite(index, &part.text, &text))
    };
    parts.flat_map(in_part).collect()
}

/// Who throws the exception that follows, where the text says: "if the reader throws an" is about a callee.
fn is_thrown_by_the_method(before: &str) -> Option<bool> {
    let words = markup::wording(before.rsplit(',').next()?);
    match words.iter().map(String::as_str).filter(|word| !["a", "an"].contains(word)).collect_vec()[..] {
        [.., "method" | "it", "throws"] => Some(true),
        [ref clause @ .., "throws"] => Some(!clause.iter().any(|word| ["if", "when", "that", "which"].contains(word))),
        _ => None,
    }
}

/// "Or null if there is none" becomes the tag of the exception that is thrown in that case now.
fn in_place_of_null(case: &Case, documented: &[String]) -> Option<Fault> {
    let change = &case.change;
    let is_for_null = change.old.has_sequence(&["orElse", "(", "null", ")", ";"])
        && change.deleted().all(|token| ["orElse", "(", "null", ")"].contains(&token.text));
    let name = change.new.supplied_exception(change.new.find_sequence(&["orElseThrow", "("])? + 2)?;
    let (_, tag) =
        case.comment.tags("return").next().filter(|_| {
            is_for_null && !change.old.has("orElseThrow") && documented.iter().all(|other| other != name)
        })?;
    let condition = prose::null_condition(&Prose::new(tag))?;
    let message = format!("the method throws `{name}` where it returned `null`, and has no tag for that");
    let tag = Edit::AddTag { text: format!("@throws {name} {condition}"), before: case.place_for("throws") };
    Some(Fault::likely(Rule::ThrowsAdded, message).suggesting([tag]))
}

/// Whether something that the method declares may be a superclass of the exception.
fn may_throw(method: Member, exception: Option<&Lineage>) -> bool {
    let is_variable = |name: &str| method.ancestors().any(|scope| scope.type_parameters.iter().any(|p| p.name == name));
    let covers = |name: String| match exception {
        Some(lineage) => lineage.includes(&name) || is_variable(&name),
        None => name == "Exception" || name == "Throwable" || is_variable(&name),
    };
    method.has_annotation("SneakyThrows") || method.throws.iter().map(|ty| erase(ty)).any(covers)
}
