//! Supplies the words that faults need, from other comments, the editor and the LLM.

use anyhow::Result;

use super::vetting::Vetting;
use super::{Engine, PARTS_AT_ONCE};
use crate::detect::{Case, Fault, Need};
use crate::javadoc::{Edit, Part, Prose};
use crate::propose::llm::Llm;
use crate::propose::wording::{Wordings, successor};
use crate::rank::Ranked;
use crate::rank::features::Subject;
use crate::rule::Rule;
use crate::{text, threads};

/// What came of a need.
enum Supply {
    Edits(Vec<Edit>),
    /// The LLM finds the text still right.
    Dispute,
}

impl Engine {
    /// Each fault with the edits that need judgement. A likely fault that the LLM disputes is dropped.
    pub(super) fn mend(&self, case: &Case, faults: Vec<Fault>, wordings: &Wordings) -> Result<Vec<(Fault, Vec<Edit>)>> {
        let borrow = |fault: &Fault| match &fault.need {
            Some(Need::Tag { head, replaces, .. }) => {
                let borrowed = wordings.describe(case.change.pair.new, &case.comment, head)?;
                let kept = |part: usize| {
                    successor::kept_description(&case.change, &Prose::new(&case.comment.parts[part]), &borrowed)
                };
                replaces.and_then(kept).or(Some(borrowed))
            }
            Some(Need::Deprecation { target }) => Some(wordings.deprecation(case.change.pair.new, target)),
            _ => None,
        };
        let needs: Vec<_> = faults.iter().map(|fault| (fault, borrow(fault))).collect();
        let supply = |(fault, borrowed)| self.supply(case, fault, borrowed);
        let supplies = threads::side_by_side(needs, if self.llm.is_some() { PARTS_AT_ONCE } else { 1 }, supply);
        let mut mended = Vec::new();
        let is_mended = |mended: &[(Fault, Vec<Edit>)], echo: &Fault| {
            mended.iter().any(|(fault, edits)| fault.message == echo.message && !edits.is_empty())
        };
        for (fault, supply) in faults.into_iter().zip(supplies) {
            match supply? {
                Supply::Edits(edits) if fault.is_echo && (edits.is_empty() || !is_mended(&mended, &fault)) => {}
                Supply::Edits(edits) => mended.push((fault, edits)),
                Supply::Dispute if fault.is_certain => mended.push((fault, Vec::new())),
                Supply::Dispute => self.llm.iter().filter(|_| !fault.is_echo).for_each(Llm::veto),
            }
        }
        Ok(mended)
    }

    fn supply(&self, case: &Case, fault: &Fault, borrowed: Option<String>) -> Result<Supply> {
        let (head, before, replaces) = match &fault.need {
            None => return Ok(Supply::Edits(Vec::new())),
            Some(Need::Rewording(part)) => return self.rewording(case, fault, *part, None),
            Some(Need::Tag { head, before, replaces }) => (head.as_str(), *before, *replaces),
            Some(Need::Deprecation { .. }) => ("@deprecated", None, None),
        };
        let asked = || self.llm.as_ref().filter(|_| replaces.is_none())?.new_tag(&case.change, &case.comment, head);
        let text = borrowed.or_else(asked).filter(|text| text::fits_encoding(text, &case.change.pair.new.file.text));
        match (text.map(|description| format!("{head} {description}")), replaces) {
            (Some(text), Some(part)) => Ok(Supply::Edits(Edit::rewrite(part, &case.comment.parts[part].text, &text))),
            (Some(text), None) => Ok(Supply::Edits(vec![Edit::AddTag { text, before }])),
            (None, Some(part)) => self.rewording(case, fault, part, Part::alone(head).argument()),
            (None, None) => Ok(Supply::Edits(Vec::new())),
        }
    }

    /// `argument` is the name that a tag must take, if not one of the method's own.
    fn rewording(&self, case: &Case, fault: &Fault, index: usize, argument: Option<&str>) -> Result<Supply> {
        let part = &case.comment.parts[index];
        let subject = Subject::new(&case.change, part);
        let vetting = Vetting::new(&case.change, &subject.prose, argument);
        let edits = |text: &str| Edit::rewrite(index, &part.text, text);
        // The editor knows neither arithmetic nor opposites; only an LLM can do better than a swap's own repair.
        let exact = vetting.exact_repair();
        if let (Some(text), None) = (&exact, &self.llm) {
            return Ok(Supply::Edits(edits(text)));
        }
        let rewording = self.reword(&subject, &[])?;
        if rewording.is_disputed {
            return Ok(Supply::Dispute);
        }
        // For a parameter that may mean something else, the old description is a guess that must be a good one.
        let is_blind = |ranked: &Ranked| {
            argument.is_some()
                && !ranked.is_given
                && Part::alone(&ranked.text).description() == part.description()
                && !self.gate.carries_over(ranked)
        };
        // The editor cannot mend a fault that only the LLM saw.
        let is_sound = |ranked: &Ranked| (ranked.is_given || fault.rule != Rule::LlmDoubt) && vetting.passes(ranked);
        let sound: Vec<_> = rewording.ranked.into_iter().filter(is_sound).collect();
        let offered =
            self.gate.offer(&sound, vetting.clue.as_ref().filter(|clue| clue.is_strong)).filter(|best| !is_blind(best));
        let offered = offered.filter(|best| best.is_given || exact.is_none()).map(|best| &best.text);
        let text = offered.cloned().or_else(|| vetting.repair()).or_else(|| vetting.last_resort());
        Ok(Supply::Edits(text.map_or_default(|text| edits(&text))))
    }
}
