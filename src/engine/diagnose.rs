//! Collects the faults of one changed declaration.

use anyhow::Result;
use itertools::Itertools;

use super::Engine;
use crate::detect::learned::{self, Evidence};
use crate::detect::prose::Clue;
use crate::detect::{self, Case, Fault, Need};
use crate::java::Kind;
use crate::javadoc::{Part, markup};
use crate::rule::Rule;

/// A strong clue says at least this much, whatever the detector makes of it.
const STRONG_CLUE: f32 = 0.6;

impl Engine {
    /// `weigh` lets a caller that knows more drop a clue, or change its strength.
    pub fn diagnose(&self, case: &Case, weigh: impl Fn(Clue) -> Option<Clue>) -> Result<Vec<Fault>> {
        let mut faults = detect::tag_faults(case);
        let kind = case.change.pair.new.kind;
        let has_behaviour = !matches!(kind, Kind::Type | Kind::Package);
        let Some(previous) = case.previous.as_ref().filter(|_| has_behaviour) else {
            return Ok(faults);
        };
        // The detector knows only methods, so it takes a strong clue against a field's value or type, or a component's.
        let applies = |clue: &Clue, part: &Part| match kind {
            Kind::Field => clue.rule == Rule::StaleValue || (clue.rule == Rule::StaleType && !clue.is_arguable),
            Kind::Record => clue.rule == Rule::StaleType && part.tag() == Some("param"),
            _ => true,
        };
        let is_untouched = case.is_untouched() && case.change.pair.new.is_callable();
        let file = case.change.pair.new.file;
        let mut parts = detect::evidence(&case.change, &case.comment, &|name| file.uses(name));
        let said =
            |part: &Evidence| part.clues.iter().filter_map(|clue| Some((clue.rule, clue.word.clone()?))).collect_vec();
        let said = parts.iter().map(said).collect_vec();
        // Whoever edited the comment has read it: only strong clues against the parts that they left still count.
        parts.iter_mut().for_each(|part| {
            part.clues = part.clues.drain(..).filter_map(&weigh).sorted_by_key(|clue| !clue.is_strong).collect();
            part.clues.retain(|clue| {
                (is_untouched || clue.is_strong)
                    && applies(clue, part.subject.prose.part)
                    && !self.checks.disabled.contains(&clue.rule)
            })
        });
        let may_ask = is_untouched && self.llm.is_some() && !case.change.hunks.is_empty();
        if parts.is_empty() || (!may_ask && parts.iter().all(|part| part.clues.is_empty())) {
            return Ok(faults);
        }

        let (gate, has_tag_fault) = (self.gate, !faults.is_empty());
        let old_wordings: Vec<_> = previous.parts.iter().map(|part| markup::wording(&part.text)).collect();
        let (mut borderline, mut flagged): (Vec<&Evidence>, Vec<&Clue>) = Default::default();
        for (part, chance) in parts.iter().zip(learned::chances(&self.models, &case.change, &parts)?) {
            if !old_wordings.contains(&markup::wording(part.subject.prose.text()))
                || faults.iter().any(|fault| fault.covers(part.index))
            {
                continue;
            }
            match part.clues.first().filter(|clue| gate.flags(clue, chance)) {
                Some(clue) => {
                    flagged.push(clue);
                    let confidence = if clue.is_strong { chance.max(STRONG_CLUE) } else { chance };
                    faults.push(
                        Fault { confidence, ..Fault::likely(clue.rule, clue.message.clone()) }
                            .needing(Need::Rewording(part.index)),
                    );
                }
                // Beside a tag fault, every part looks likely to be edited, which is no doubt about this one.
                None if may_ask
                    && gate.is_borderline(if has_tag_fault && part.clues.is_empty() { 0.0 } else { chance }) =>
                {
                    borderline.push(part)
                }
                None => {}
            }
        }
        for (part, said) in parts.iter().zip(said).filter(|_| is_untouched) {
            let echoed =
                flagged.iter().find(|clue| clue.word.clone().is_some_and(|word| said.contains(&(clue.rule, word))));
            if let Some(clue) = echoed.filter(|_| faults.iter().all(|fault| !fault.covers(part.index))) {
                let fault = Fault { is_echo: true, confidence: 0.0, ..Fault::likely(clue.rule, clue.message.clone()) };
                faults.push(fault.needing(Need::Rewording(part.index)));
                borderline.retain(|other| other.index != part.index);
            }
        }
        if let Some(llm) =
            self.llm.as_ref().filter(|_| !borderline.is_empty() && !self.checks.disabled.contains(&Rule::LlmDoubt))
        {
            let texts: Vec<_> = borderline.iter().map(|part| part.subject.prose.text()).collect();
            for (at, reason) in llm.doubts(&case.change, &texts) {
                faults.push(Fault::likely(Rule::LlmDoubt, reason).needing(Need::Rewording(borderline[at].index)));
            }
        }
        Ok(faults)
    }

    /// Whether the case has the same kind of fault, or any clue to it.
    pub fn suspects(&self, case: &Case, fault: &Fault) -> bool {
        let parts = detect::evidence(&case.change, &case.comment, &|_| true);
        let mut clues = parts.iter().filter(|part| Some(part.index) == fault.part).flat_map(|part| &part.clues);
        let is_same =
            |other: &Fault| other.part == fault.part && (fault.part.is_some() || other.message == fault.message);
        clues.any(|clue| clue.rule == fault.rule) || detect::tag_faults(case).iter().any(is_same)
    }
}
