//! What to say of a reference to a lost member, and how to write it anew.

use itertools::Itertools;

use super::breaks::{Break, Signature, is_spelled};
use super::moves::Home;
use super::split_types;
use crate::detect::{Fault, Rule};
use crate::java::{Member, simple_name};
use crate::javadoc::references::Reference;
use crate::javadoc::{Edit, markdown, markup};

/// A reference in one part of `reader`'s comment.
pub(super) struct Link<'a> {
    pub reader: Member<'a>,
    pub part: usize,
    pub text: &'a str,
    pub reference: Reference,
}

impl Link<'_> {
    pub fn to_successor(&self, broken: &Break) -> Fault {
        let Self { part, text, ref reference, .. } = *self;
        let Some(successor) = &broken.successor else {
            let is_whole_tag = text.starts_with("@see ") && reference.range.start == "@see ".len();
            return self.fault(broken, "gone").suggesting(is_whole_tag.then_some(Edit::Remove { part }));
        };
        let target = self.spelled(successor, &broken.paths);
        let in_label = markup::identifiers(&text[reference.label.clone()]).into_iter();
        let in_label = in_label.map(|word| reference.label.start + word.start..reference.label.start + word.end);
        let echoes = in_label.filter(|word| {
            text[word.clone()] == broken.old.name
                && (text[reference.label.clone()].trim() == broken.old.name
                    || crate::words::looks_like_code(&broken.old.name)
                    || text[word.end..].starts_with('('))
        });
        // A label that repeats the signature is replaced whole.
        let label = text[reference.label.clone()].trim_start();
        let repeats_it = reference.parameters.is_some() && label == &text[reference.name.start..reference.range.end];
        let mut edits = match repeats_it {
            true => vec![Edit::replace(part, reference.label.end - label.len()..reference.label.end, &target)],
            false => echoes.map(|word| Edit::replace(part, word, &successor.name)).collect(),
        };
        edits.push(Edit::replace(part, reference.name.start..reference.range.end, &target));
        let fate =
            if broken.is_evident { format!("now `{target}`") } else { format!("gone; `{target}` has taken its place") };
        self.fault(broken, &fate).suggesting(edits)
    }

    pub fn to_home(&self, broken: &Break, home: &Home) -> Fault {
        let Some(class) = home.spelled_for(self.reader) else {
            return self.fault(broken, &format!("now in `{}`, and hidden from here", home.class()));
        };
        let target = format!("{class}#{}", self.spelled(&home.signature, &home.paths));
        let edit = Edit::replace(self.part, self.reference.range.clone(), &target);
        let (label, was) = (self.reference.label.clone(), simple_name(&broken.owner));
        let in_label =
            self.text[label.clone()].find(&format!(" {was}.{}", broken.name())).map(|at| label.start + at + 1);
        let echo = in_label.map(|at| Edit::replace(self.part, at..at + was.len(), simple_name(home.class())));
        self.fault(broken, &format!("now `{target}`")).suggesting([edit].into_iter().chain(echo))
    }

    fn fault(&self, broken: &Break, fate: &str) -> Fault {
        let verdict = if broken.is_certain { Fault::certain } else { Fault::likely };
        let written = &self.text[self.reference.range.clone()];
        verdict(Rule::LinkBroken, format!("`{written}` refers to a member that is {fate}"))
    }

    /// What follows `#`. `paths` are the full names of its parameters' classes.
    fn spelled(&self, member: &Signature, paths: &[String]) -> String {
        let list = self.reference.parameters.clone().zip(member.parameters.as_ref());
        let list = list.map(|(list, parameters)| format!("({})", self.respell(&self.text[list], parameters, paths)));
        let target = format!("{}{}", member.name, list.unwrap_or_default());
        if self.text[..self.reference.range.start].ends_with('[') { markdown::escaped(&target) } else { target }
    }

    /// The new parameter list in the old one's style, keeping the spelling of each type that stays.
    fn respell(&self, old: &str, parameters: &[[String; 2]], paths: &[String]) -> String {
        let (file, mut written) = (self.reader.file, split_types(old));
        let is_qualified =
            |ty: &&str| ty.trim().starts_with(char::is_lowercase) && ty.trim_end_matches('.').contains('.');
        let qualifies = written.iter().any(is_qualified);
        let spell = |spellings: &[String; 2]| match written.iter().position(|ty| is_spelled(spellings, ty)) {
            Some(at) => written.remove(at).trim().to_owned(),
            None => {
                let ty = &spellings[0];
                let base = ty.trim_end_matches(['[', ']', '.']);
                let needs_path = |path: &&String| {
                    let package = path.rsplit_once('.').map_or("", |(package, _)| package);
                    qualifies || !file.path_of(base).map_or(file.sees_package(package), |meant| meant == **path)
                };
                let path = paths.iter().find(|path| simple_name(path) == base).filter(needs_path);
                path.map_or_else(|| ty.clone(), |path| format!("{path}{}", &ty[base.len()..]))
            }
        };
        parameters.iter().map(spell).join(if old.contains(',') && !old.contains(", ") { "," } else { ", " })
    }
}
