//! A method as the summarizers see it, and a documented one as an example for them.

use itertools::Itertools;

use super::fields::Fields;
use crate::java::{JavaFile, Kind, Member, TokenKind, erase, is_keyword};
use crate::javadoc::markup;
use crate::metrics::Bleu;
use crate::words;

/// A body's first words tell what it is about; the rest would drown out the header.
const BODY_WORDS: usize = 12;
const MAX_SUMMARY_WORDS: usize = 30;

#[derive(Clone)]
pub struct Method {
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
    /// What retrieval knows it by.
    pub terms: Vec<String>,
    /// What the comment of the field that it gets or sets says.
    pub field: Option<String>,
}

impl Method {
    /// Whether a text that was made from `summary`, this method's, may be false for `other`.
    pub fn is_foreign_to(&self, other: &Self, summary: &str, text: &str) -> bool {
        let (own, said) = (words::stems(&self.header), words::stems(text));
        let is_others = |stem: &String| other.words.iter().any(|word| words::singular(word) == *stem);
        let says_too_much = said.iter().any(|stem| !words::is_filler(stem) && own.contains(stem) && !is_others(stem));
        let misses_the_difference =
            words::stems(&other.noun).iter().any(|stem| !own.contains(stem) && !said.contains(stem));
        // A bare verb says too little to tell one class's `read` from another's.
        let is_namesake = other.noun.is_empty() && self.class != other.class && self.header != other.header;
        let is_invented = |name: &str| {
            words::looks_like_code(name)
                && !summary.contains(name)
                && !other.header.contains(name)
                && name != other.class
        };
        // A summary often has a synonym for the verb, so only the verbs themselves show whether the deed is the same.
        // A getter's still suits its setter once the first word is changed.
        let is_counterpart = self.home == other.home
            && self.noun == other.noun
            && text.split(' ').next() != summary.split(' ').next()
            && !said.iter().any(|stem| ["true", "null"].contains(&&**stem));
        (self.verb != other.verb && !is_counterpart)
            || words::is_negated(&self.noun) != words::is_negated(&other.noun)
            || words::reversal(&self.noun, &other.noun)
                .into_iter()
                .flatten()
                .any(|(was, _)| said.iter().any(|stem| stem == was))
            || says_too_much
            || misses_the_difference
            || is_namesake
            || markup::identifiers(text).into_iter().any(|name| is_invented(&text[name]))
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
        Self {
            verb: verb.trim_end_matches('_').to_lowercase(),
            noun: noun.to_owned(),
            returns: member.returns().map(erase),
            header: format!("{} {}({declared}) {{}}", member.result.as_deref().unwrap_or_default(), member.name),
            words: [name, parameters, result, words::split(&class), body].concat().into_iter().unique().collect(),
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
}

impl Documented {
    pub fn bleu(&self, text: &str) -> Bleu {
        Bleu::new(&markup::wording(text), &markup::wording(&self.summary))
    }

    pub fn all_in(file: &JavaFile) -> Vec<Self> {
        let fields = Fields::of(file);
        let documented = |member: Member| {
            let summary = member.comment()?.summary()?.text.clone();
            let is_usable =
                !summary.contains("{@inheritDoc") && (2..=MAX_SUMMARY_WORDS).contains(&summary.split(' ').count());
            is_usable.then(|| Self { method: Method::of(member, &fields), summary })
        };
        file.members()
            .filter(|member| member.is_callable() && member.doc.is_some() && !member.is_generated())
            .filter_map(documented)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_getters_sentence_suits_only_its_own_setter_and_only_with_another_verb() {
        let source =
            b"class Dial { int getAngle() { return angle; } void setAngle(int angle) {} void setTilt(int tilt) {} }";
        let file = JavaFile::parse(source).unwrap();
        let [getter, setter, other] =
            file.members().skip(1).map(|member| Method::of(member, &Fields::default())).collect_array().unwrap();
        let summary = "Gets the angle in degrees.";
        assert!(!getter.is_foreign_to(&setter, summary, "Sets the angle in degrees."));
        assert!(getter.is_foreign_to(&setter, summary, summary));
        assert!(getter.is_foreign_to(&other, summary, "Sets the tilt in degrees."));
        assert!(getter.is_foreign_to(&setter, "Gets the angle, or null.", "Sets the angle, or null."));
    }
}
