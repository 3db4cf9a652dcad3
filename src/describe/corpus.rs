//! A method as the summarizers see it, and a documented one as an example for them.

use anyhow::Result;
use itertools::Itertools;

use super::fields::Fields;
use crate::git::{ChangedFile, Repository};
use crate::history;
use crate::java::{JavaFile, Kind, Member, TokenKind, erase, is_keyword};
use crate::javadoc::markup;
use crate::metrics::Bleu;
use crate::words;

/// A body's first words tell what it is about; the rest would drown out the header.
const BODY_WORDS: usize = 12;
const CODE_TOKENS: usize = 80;
const MAX_SUMMARY_WORDS: usize = 30;

#[derive(Clone)]
pub struct Method {
    pub name: String,
    /// The first word of its name, or `new` for a constructor.
    pub verb: String,
    /// The rest of its name, or a constructor's class.
    pub noun: String,
    pub class: String,
    /// The class with its package.
    pub home: String,
    /// Its index among the file's declarations.
    pub place: usize,
    pub returns: Option<String>,
    /// Its header with an empty body, to compare with another method's.
    pub header: String,
    /// The distinct words of its code.
    pub words: Vec<String>,
    /// The same in the singular.
    pub stems: Vec<String>,
    pub parameters: Vec<String>,
    /// The distinct tokens that its code starts with.
    pub code: Vec<String>,
    /// What retrieval knows it by.
    pub terms: Vec<String>,
    /// What the comment of the field that it gets or sets says.
    pub field: Option<String>,
}

impl Method {
    pub fn package(&self) -> &str {
        self.home.split(char::is_uppercase).next().unwrap_or_default()
    }

    pub fn of(member: Member, fields: &Fields) -> Self {
        let class = member.parent().map_or_default(|class| class.name.clone());
        let split = words::spans(&member.name).get(1).map_or(member.name.len(), |second| second.start);
        let (verb, noun) =
            if member.kind == Kind::Constructor { ("new", member.name.as_str()) } else { member.name.split_at(split) };
        let name = words::split(&member.name);
        let types = member.erased_parameters();
        let parameters = member
            .parameters
            .iter()
            .flat_map(|p| [words::split(&p.name), words::split(&erase(&p.ty))])
            .flatten()
            .collect_vec();
        let result = words::split(&erase(member.result.as_deref().unwrap_or("new")));
        let names = member.file.tokens[member.body.clone()].iter().filter(|token| token.kind == TokenKind::Word);
        let names = names.map(|token| token.text(&member.file.text)).filter(|name| !is_keyword(name));
        let body = names.flat_map(words::split).unique().take(BODY_WORDS).collect_vec();

        let tagged = |tag: &str, words: &[String]| words.iter().map(|word| format!("{tag} {word}")).collect_vec();
        let whole = [
            format!("name {}", member.name),
            format!("verb {verb}"),
            format!("types {}", types.join(",")),
            format!("class {class}"),
        ];
        let terms = [
            tagged("word", &name),
            tagged("word", &name),
            whole.to_vec(),
            whole[..2].to_vec(),
            tagged("in", &parameters),
            tagged("out", &result),
            tagged("body", &body),
        ]
        .concat();
        let declared = member.parameters.iter().map(|p| format!("{} {}", p.ty, p.name)).join(", ");
        let distinct =
            [name, parameters, result, words::split(&class), body].concat().into_iter().unique().collect_vec();
        Self {
            name: member.name.clone(),
            verb: verb.trim_end_matches('_').to_lowercase(),
            noun: noun.to_owned(),
            returns: member.returns().map(erase),
            header: format!("{} {}({declared}) {{}}", member.result.as_deref().unwrap_or_default(), member.name),
            stems: distinct.iter().map(|word| words::singular(word)).collect(),
            words: distinct,
            parameters: member.parameters.iter().map(|p| p.name.clone()).collect(),
            code: member.code().take(CODE_TOKENS).unique().map_into().collect(),
            terms,
            field: fields.accessed_by(member),
            home: format!("{}.{}", member.file.package, member.owner),
            place: member.index,
            class,
        }
    }
}

#[derive(Clone)]
pub struct Documented {
    pub method: Method,
    pub summary: String,
    pub wording: Vec<String>,
}

impl Documented {
    pub fn bleu(&self, text: &str) -> Bleu {
        Bleu::new(&markup::wording(text), &self.wording)
    }

    pub fn committed(repository: &Repository, files: &[ChangedFile]) -> Result<Vec<Self>> {
        let found = history::read_all(repository, files, |file| Self::all_in(&file))?;
        Ok(found.into_iter().flatten().collect())
    }

    pub fn all_in(file: &JavaFile) -> Vec<Self> {
        let fields = Fields::of(file);
        let documented = |member: Member| {
            let summary = member.comment()?.summary()?.text.clone();
            let is_usable =
                !summary.contains("{@inheritDoc") && (2..=MAX_SUMMARY_WORDS).contains(&summary.split(' ').count());
            is_usable.then(|| Self { method: Method::of(member, &fields), wording: markup::wording(&summary), summary })
        };
        file.members()
            .filter(|member| member.is_callable() && member.doc.is_some() && !member.is_generated())
            .filter_map(documented)
            .collect()
    }
}
