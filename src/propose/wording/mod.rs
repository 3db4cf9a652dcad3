//! Words for a new tag, taken from where the project already describes the same thing.

mod deprecation;
mod habit;
pub mod successor;

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::java::{JavaFile, Kind, Member, erase, simple_name};
use crate::javadoc::{Comment, Part, Prose, markup, mentions, references};
use crate::words;
use habit::Habit;

const MAX_WORDS: usize = 40;
/// Fields stand at the top of a class.
const MAX_FIELDS: usize = 100;
const MAX_PARTNERS: usize = 20;

/// One description of a parameter, a result or an exception.
struct Description {
    text: String,
    /// The method that it stands on.
    method: String,
    /// The type of the parameter or the result.
    ty: String,
    /// The parameters that it speaks of, which the new place must have too.
    mentions: Vec<String>,
    /// What it says is done with the thing, where that method's code has the word: "add" of "the item to add".
    deed: Option<String>,
}

/// Descriptions by the tag's head, such as `@param size`.
#[derive(Default)]
struct Index(FxHashMap<String, Vec<Description>>);

impl Index {
    fn add(&mut self, file: &JavaFile) {
        for (member, comment) in file.members().filter_map(|member| Some((member, member.comment()?))) {
            let mut add = |head: String, text: &str, ty: &str| {
                let is_mentioned = |name: &&String| {
                    !head.ends_with(name.as_str()) && !mentions::of_variable(text, name, |_| true).is_empty()
                };
                let mentions = member.parameters.iter().map(|p| &p.name).filter(is_mentioned).cloned().collect();
                if !text.is_empty() && text.split(' ').count() <= MAX_WORDS && !text.contains("{@inheritDoc") {
                    let (method, deed) = (member.name.clone(), deed_in(text).filter(|deed| does(member, deed)));
                    let description = Description { text: text.to_owned(), method, ty: erase(ty), mentions, deed };
                    self.0.entry(head).or_default().push(description);
                }
            };
            if let (Kind::Field, Some(summary)) =
                (member.kind, comment.summary().filter(|part| part.text.starts_with("The ")))
            {
                add(format!("field {}", member.name), &summary.text, member.result.as_deref().unwrap_or_default());
            }
            for part in comment.parts.iter().filter(|part| part.describes_behaviour() && part.tag().is_some()) {
                add(head_of(part), part.description(), type_for(member, part));
            }
        }
    }

    fn find<'a>(&'a self, head: &str, member: Member<'a>, ty: &'a str) -> impl Iterator<Item = &'a Description> {
        let fits =
            move |found: &&Description| found.ty == ty && found.mentions.iter().all(|name| member.has_parameter(name));
        self.0.get(head).into_iter().flatten().filter(fits)
    }
}

/// The word after "to", unless that starts a noun phrase.
fn deed_in(text: &str) -> Option<String> {
    let word = text.split(' ').skip_while(|word| *word != "to").nth(1)?.trim_end_matches([',', '.']);
    (word.chars().all(char::is_lowercase) && !words::is_filler(word) && word != "use").then(|| word.to_owned())
}

fn does(member: Member, deed: &str) -> bool {
    member.code().any(|token| token.starts_with(deed))
}

fn head_of(part: &Part) -> String {
    format!("@{} {}", part.category(), part.argument().map_or_default(simple_name)).trim_end().to_owned()
}

fn type_for<'a>(member: Member<'a>, part: &Part) -> &'a str {
    let declaration = member.declaration();
    match part.category() {
        "return" => declaration.returns().unwrap_or_default(),
        _ => declaration.parameters.iter().find(|p| part.argument() == Some(&p.name)).map_or("", |p| &p.ty),
    }
}

/// The first text with the commonest wording, and how many have that.
fn commonest<'a>(texts: &[&'a str]) -> Option<(&'a str, usize)> {
    let wordings = texts.iter().map(|text| markup::wording(text)).collect_vec();
    let counts = wordings.iter().counts();
    texts.iter().zip(&wordings).map(|(&text, wording)| (text, counts[wording])).rev().max_by_key(|&(_, count)| count)
}

/// The commonest text, if at least `least` descriptions and half of all agree on it.
fn agreed<'a>(found: impl Iterator<Item = &'a Description>, least: usize) -> Option<String> {
    let texts = found.map(|description| description.text.as_str()).collect_vec();
    let (best, count) = commonest(&texts)?;
    (count >= least && 2 * count >= texts.len()).then(|| best.to_owned())
}

/// Gives other files that have a tag, such as `@param size`, and tries those of some classes first.
pub type FindNeighbours<'a> = &'a dyn Fn(&str, &[String]) -> Vec<JavaFile>;

/// What one file and its neighbours say. Each is read when it is first needed.
pub struct Wordings<'a> {
    file: &'a JavaFile,
    neighbours: FindNeighbours<'a>,
    own: OnceCell<Index>,
    habits: OnceCell<Vec<Option<Habit>>>,
    deprecating: OnceCell<Vec<JavaFile>>,
}

impl<'a> Wordings<'a> {
    pub fn new(file: &'a JavaFile, neighbours: FindNeighbours<'a>) -> Self {
        Self { file, neighbours, own: OnceCell::new(), habits: OnceCell::new(), deprecating: OnceCell::new() }
    }

    /// The description of a `@deprecated` tag that points to `target`.
    pub fn deprecation(&self, member: Member, target: &str) -> String {
        deprecation::worded_like([self.file], member, target)
            .or_else(|| {
                deprecation::worded_like(
                    self.deprecating.get_or_init(|| (self.neighbours)("@deprecated", &[])),
                    member,
                    target,
                )
            })
            .unwrap_or_else(|| format!("Use {{@link {target}}}."))
    }

    /// A description for the tag that starts with `head`; `None` where nothing trustworthy is at hand.
    pub fn describe(&self, member: Member, comment: &Comment, head: &str) -> Option<String> {
        let own = self.own.get_or_init(|| {
            let mut index = Index::default();
            index.add(self.file);
            index
        });
        let tag = Part::alone(head);
        let (head, ty) = (head_of(&tag), erase(type_for(member, &tag)));
        let example = comment.tags("param").map(|(_, part)| part.description()).next().unwrap_or_default();
        if tag.tag() == Some("return") {
            // Results of one type differ too much to share words, unless they are the object itself.
            let is_fluent = member.returns_itself();
            let of_itself = |found: &&Description| is_fluent && words::split(&found.text).contains(&"this".to_owned());
            let noun = words::split(&ty)
                .pop()
                .filter(|noun| noun.len() > 2 && ty.contains(char::is_lowercase))
                .unwrap_or("instance".to_owned());
            let plainly = || is_fluent.then(|| styled_like(example, &format!("this {noun}")));
            return agreed(own.find(&head, member, &ty).filter(of_itself), 1).or_else(plainly);
        }
        let name = tag.argument().filter(|_| tag.tag() == Some("param"));
        // `value` or `name` means something else on every method; `maxRetries` or a `Charset` does not.
        let is_telling = name.is_some_and(|name| {
            words::spans(name).len() > 1
                || crate::java::Shape::of(&ty) == crate::java::Shape::Other && ty.len() > 1 && ty != "Object"
        });
        let least = if is_telling { 1 } else { 2 };
        // A stranger's description that links to what this method has no dealings with is about that stranger.
        let is_at_home = |found: &&Description| {
            references::link_targets(&found.text).flat_map(|target| target.split(['#', '(']).next()).all(|class| {
                let class = simple_name(class);
                class.is_empty()
                    || member.code().contains(&class)
                    || member.doc_text().is_some_and(|doc| doc.contains(class))
                    || member.ancestors().any(|scope| scope.name == class)
            })
        };
        let is_done_here = |found: &Description| {
            let is_said = |deed: &str| comment.summary().is_some_and(|part| Prose::new(part).has(deed));
            found.deed.as_ref().is_none_or(|deed| does(member, deed) || is_said(deed))
        };
        let from_others = |index: &Index| {
            let text = agreed(index.find(&head, member, &ty).filter(is_at_home), least)?;
            index.find(&head, member, &ty).filter(|found| found.text == text).all(is_done_here).then_some(text)
        };
        // A parameter that is handed on means the same to the method that gets it.
        let calls = name.map_or_default(|name| receivers(&member.body_code(), name));
        let parent = member.parent().and_then(|class| class.declaration().supertypes.first()).map(|ty| erase(ty));
        let is_called = |method: &String| {
            calls.contains(method.as_str()) || (calls.contains("super") && parent.as_ref() == Some(method))
        };
        let from_kin = |index: &Index| {
            let from = |is_kin: &dyn Fn(&String) -> bool| {
                let kin = index.find(&head, member, &ty).filter(|found| is_kin(&found.method)).collect_vec();
                agreed(kin.iter().copied(), 1).or(kin.first().map(|found| found.text.clone()))
            };
            from(&|method| *method == member.name).or_else(|| from(&is_called))
        };
        let from_neighbours = || {
            let mut index = Index::default();
            (self.neighbours)(&format!("@param {}", name?), &partners(member)).iter().for_each(|file| index.add(file));
            from_kin(&index).or_else(|| from_others(&index))
        };
        let from_field =
            || agreed(own.find(&format!("field {}", name?), member, &ty), 1).map(|text| styled_like(example, &text));
        let by_habit = || {
            let (name, in_file) = (name?, self.habits.get_or_init(|| habit::in_file(self.file)));
            habit::describe(member, comment, in_file, name).map(|text| styled_like(example, &text))
        };
        from_kin(own).or_else(|| from_others(own)).or_else(from_neighbours).or_else(from_field).or_else(by_habit)
    }
}

/// The classes whose methods this one may override or call.
fn partners(member: Member) -> Vec<String> {
    let Some(class) = member.parent() else { return Vec::new() };
    let code: FxHashSet<_> = member.code().collect();
    let siblings = member.file.declarations[class.index..member.index].iter().take(MAX_FIELDS);
    let fields = siblings.filter(|field| field.kind == Kind::Field && code.contains(&*field.name));
    let named = member.code().filter(|name| name.starts_with(char::is_uppercase)).map(str::to_owned);
    let classes = itertools::chain!(
        class.supertypes.clone(),
        fields.filter_map(|field| field.result.as_deref().map(erase)),
        named
    );
    classes.unique().take(MAX_PARTNERS).collect()
}

/// The methods that get the variable as a whole argument.
fn receivers<'a>(code: &[&'a str], variable: &str) -> FxHashSet<&'a str> {
    let (mut open, mut found) = (Vec::new(), FxHashSet::default());
    for (&before, &token, &after) in code.iter().tuple_windows() {
        match (before, token, after) {
            (callee, "(", _) => open.push(callee),
            (_, ")", _) => drop(open.pop()),
            ("(" | ",", _, "," | ")") if token == variable => found.extend(open.last()),
            _ => {}
        }
    }
    found
}

/// With the capital and the full stop that another description has, or lacks.
fn styled_like(example: &str, text: &str) -> String {
    let text = text.trim_end_matches('.');
    let text = if words::looks_like_code(text.split(' ').next().unwrap_or_default()) {
        text.to_owned()
    } else if example.starts_with(char::is_uppercase) {
        words::capitalize(text)
    } else {
        words::decapitalize(text)
    };
    if example.ends_with('.') { text + "." } else { text }
}
