//! Works out what became of each parameter: kept, renamed, replaced or removed.

use rustc_hash::FxHashSet;

use super::{Member, Pair, Parameter, Shape, erase, is_keyword};
use crate::text::is_identifier_char;
use crate::words;

/// Far above the 255 parameters that the JVM allows; bounds the search for renames.
const MAX_COMPARISONS: usize = 1 << 16;
/// A `passwordHash` is no password, however alike the code uses them.
const HASHES: &[&str] = &["hash", "hashed", "digest", "checksum"];

#[derive(Clone, Debug)]
pub struct Successor {
    pub name: String,
    /// The code shows that it is the same parameter, so its description still holds.
    pub is_rename: bool,
}

/// How a list of parameters or of type parameters changed.
#[derive(Clone, Debug, Default)]
pub struct ListChange {
    /// Each name that is gone, with the new one that took its role or its place.
    pub gone: Vec<(String, Option<Successor>)>,
    /// New names that succeed no old one.
    pub added: Vec<String>,
}

impl ListChange {
    pub fn of_parameters(pair: Pair) -> Self {
        let (old, new) = (&pair.old.parameters, &pair.new.parameters);
        let bodies =
            std::cell::LazyCell::new(|| [pair.old, pair.new].map(|member| Uses::new(member.body_code(), member)));
        Self::new(old, new, |before, after, same_place| {
            let related = words::are_related(&before.name, &after.name);
            let same_type = erase(&before.ty).replace("...", "[]") == erase(&after.ty).replace("...", "[]");
            let uses = |with_field| [(&bodies[0], before), (&bodies[1], after)].map(|(b, p)| b.of(&p.name, with_field));
            let [old_uses, new_uses] = uses(false);
            let shared = old_uses.intersection(&new_uses).count();
            // Another unit, or an id for an object, is another thing however it is used.
            let shapes = [&before.ty, &after.ty].map(|ty| Shape::of(ty));
            let is_other_kind = shapes.contains(&Shape::Other) && shapes[0] != shapes[1];
            let is_other_unit = match [before, after].map(|parameter| words::unit(&parameter.name)) {
                [Some(old), Some(new)] => old != new,
                [None, None] => false,
                // `maxRows` and `maxBytes`, but not `size` and `bytes`.
                _ => !related && [before, after].iter().all(|parameter| words::spans(&parameter.name).len() > 1),
            };
            let is_hash =
                |parameter: &Parameter| words::split(&parameter.name).iter().any(|word| HASHES.contains(&&**word));
            let is_derived = related && is_hash(before) != is_hash(after);
            // `values` is not the `rest` after a `first`, nor a `buffer` of which an offset and a length pick a part.
            let is_split = !related
                && shapes[0] == Shape::Array
                && only_in(new, old).iter().any(|other| {
                    Shape::of(&other.parameter.ty) == Shape::Number
                        || other.parameter.ty == before.ty.trim_end_matches(['.', '[', ']'])
                });
            if is_other_kind || is_split || is_other_unit || is_derived || words::are_opposed(&before.name, &after.name)
            {
                false
            } else if old_uses.is_empty() && new_uses.is_empty() {
                related && (same_type || same_place)
            } else if related {
                let [old_uses, new_uses] = uses(true);
                shared > 0 || !old_uses.is_disjoint(&new_uses)
            } else {
                same_type && 2 * shared >= old_uses.len().max(new_uses.len())
            }
        })
    }

    pub fn of_type_parameters(pair: Pair) -> Self {
        let code = std::cell::LazyCell::new(|| [pair.old, pair.new].map(|m| Uses::new(m.code().collect(), m)));
        let (old, new) = (&pair.old.type_parameters, &pair.new.type_parameters);
        Self::new(old, new, |before, after, same_place| {
            let (old_uses, new_uses) = (code[0].of(&before.name, false), code[1].of(&after.name, false));
            same_place && 2 * old_uses.intersection(&new_uses).count() > old_uses.len().min(new_uses.len())
        })
    }

    /// `is_rename` takes an old and a new parameter, and whether they stand in the same place.
    fn new(old: &[Parameter], new: &[Parameter], is_rename: impl Fn(&Parameter, &Parameter, bool) -> bool) -> Self {
        let (gone, mut fresh) = (only_in(old, new), only_in(new, old));
        let mut successors = vec![None; gone.len()];
        if gone.len() * fresh.len() <= MAX_COMPARISONS {
            let sole = gone.len() == 1 && fresh.len() == 1;
            let mut assign = |is_rename, fits: &dyn Fn(&Placed, &Placed) -> bool| {
                for (before, successor) in gone.iter().zip(&mut successors).filter(|(_, found)| found.is_none()) {
                    let found = fresh.iter().position(|after| fits(before, after));
                    *successor = found.map(|at| Successor { name: fresh.remove(at).parameter.name.clone(), is_rename });
                }
            };
            assign(true, &|a, b| a.index == b.index && is_rename(a.parameter, b.parameter, true));
            assign(true, &|a, b| is_rename(a.parameter, b.parameter, a.gap == b.gap));
            assign(false, &|a, b| words::are_related(&a.parameter.name, &b.parameter.name));
            assign(false, &|a, b| a.gap == b.gap && a.parameter.ty == b.parameter.ty);
            assign(false, &|a, b| a.gap == b.gap || sole);
        }
        Self {
            gone: gone.iter().map(|placed| placed.parameter.name.clone()).zip(successors).collect(),
            added: fresh.iter().map(|placed| placed.parameter.name.clone()).collect(),
        }
    }
}

struct Placed<'a> {
    parameter: &'a Parameter,
    index: usize,
    /// How many parameters that both lists have stand before it.
    gap: usize,
}

fn only_in<'a>(list: &'a [Parameter], other: &[Parameter]) -> Vec<Placed<'a>> {
    let names: FxHashSet<&str> = other.iter().map(|parameter| parameter.name.as_str()).collect();
    let missing = list.iter().enumerate().filter(|(_, parameter)| !names.contains(parameter.name.as_str()));
    missing.enumerate().map(|(earlier, (index, parameter))| Placed { parameter, index, gap: index - earlier }).collect()
}

/// The ways in which some code uses its variables.
struct Uses<'a> {
    code: Vec<&'a str>,
    /// For each token, the method that it is an argument of, and which argument.
    calls: Vec<(&'a str, usize)>,
    /// Parameters and locals, whose names may have changed along with the one in question.
    variables: FxHashSet<&'a str>,
}

/// The call around a use, the two tokens before it and the two after it, as far as they are in the same argument.
type Use<'a> = ((&'a str, usize), [&'a str; 4]);

impl<'a> Uses<'a> {
    fn new(code: Vec<&'a str>, member: Member<'a>) -> Self {
        let is_name = |token: &str| token.starts_with(is_identifier_char) && (token == "var" || !is_keyword(token));
        let declared = code.windows(3).filter(|w| (is_name(w[0]) || w[0] == ">" || w[0] == "]") && is_name(w[1]));
        let locals = declared.filter(|w| ["=", ":", ";"].contains(&w[2])).map(|w| w[1]);
        let declaration = member.declaration();
        let parameters = declaration.parameters.iter().chain(&declaration.type_parameters);
        let variables = locals.chain(parameters.map(|parameter| parameter.name.as_str())).collect();

        let mut open = vec![("", 0)];
        let mut calls = Vec::with_capacity(code.len());
        for (at, &token) in code.iter().enumerate() {
            match token {
                "(" => open.push((at.checked_sub(1).map_or("", |before| code[before]), 0)),
                ")" if open.len() > 1 => drop(open.pop()),
                "," if open.len() > 1 => open.last_mut().into_iter().for_each(|call| call.1 += 1),
                _ => {}
            }
            calls.push(open[open.len() - 1]);
        }
        Self { code, calls, variables }
    }

    /// With `with_field`, a field of the same name counts as renamed along with it: `this.size = size`.
    fn of(&self, name: &str, with_field: bool) -> FxHashSet<Use<'a>> {
        let is_member = |at: usize| at > 0 && matches!(self.code[at - 1], "." | "::");
        let neighbour = |at: Option<usize>| match at.and_then(|at| Some((at, *self.code.get(at)?))) {
            None | Some((_, "(" | ")" | "," | ";" | "{" | "}")) => "",
            Some((at, token)) if is_member(at) && !(with_field && token == name) => token,
            Some((_, token)) if self.variables.contains(token) => "variable",
            Some((_, token)) => token,
        };
        let is_use = |&at: &usize| self.code[at] == name && !is_member(at) && self.code.get(at + 1) != Some(&"(");
        let context = |at: usize| {
            let (before, after) = (neighbour(at.checked_sub(1)), neighbour(Some(at + 1)));
            let earlier = if before.is_empty() { "" } else { neighbour(at.checked_sub(2)) };
            let later = if after.is_empty() { "" } else { neighbour(Some(at + 2)) };
            (self.calls[at], [earlier, before, after, later])
        };
        (0..self.code.len()).filter(is_use).map(context).collect()
    }
}
