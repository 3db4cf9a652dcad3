//! The words that a project puts around a name, such as "Gets the …." or "the {@link …} to use".

use super::editor::spelled_out;
use crate::javadoc::Prose;
use crate::words;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Frame {
    before: String,
    after: String,
    /// The name stands as it is in the code, and not as words.
    pub is_code: bool,
}

impl Frame {
    /// `None` where the description does not hold the name.
    pub fn around(prose: &Prose, name: &str) -> Option<Self> {
        let run = prose.places_of(name).into_iter().next()?;
        let (text, bytes) = (prose.text(), prose.bytes(&run));
        Some(Self {
            before: text[prose.part.description_start()..bytes.start].to_owned(),
            after: text[bytes.end..].to_owned(),
            is_code: prose.is_in_code(run.start) || words::looks_like_code(&text[bytes]),
        })
    }

    /// Its own words, without markup.
    pub fn wording(&self) -> Vec<String> {
        crate::javadoc::markup::wording(&format!("{} {}", self.before, self.after))
    }

    /// Whether it suits only a name that can be linked to.
    pub fn has_link(&self) -> bool {
        self.before.contains("{@link") || self.after.contains("{@link")
    }

    pub fn fill(&self, name: &str) -> String {
        let name = if self.is_code { name.to_owned() } else { spelled_out(name) };
        super::editor::with_fitting_articles(&format!("{}{name}{}", self.before, self.after), "")
    }
}
