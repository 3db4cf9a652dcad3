//! The decision among a suggestion, a finding alone, and silence.

use crate::detect::prose::Clue;
use crate::rank::Ranked;
use crate::settings::Sensitivity;

/// `suggest` calls a text shown from this confidence on.
pub const SHOWN: f32 = 0.5;

/// The share of the usual confidence that an LLM's text needs, if it keeps to the subject.
const LOWER_BAR: f32 = 0.05;

/// The thresholds of one sensitivity. `docs/evaluation.md` shows what they catch.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    /// The detector's chance from which a part with a strong clue is a finding.
    strong: f32,
    /// The same for a weak clue, and for a faint one.
    weak: f32,
    faint: f32,
    /// The chance from which an LLM, if there is one, is asked about a part that is no finding yet.
    borderline: f32,
    /// The ranker's confidence from which its text is offered.
    suggestion: f32,
}

impl Gate {
    /// Lets every clue through, to see the whole range of confidences.
    pub const OPEN: Self = Self { strong: 0.0, weak: 0.0, faint: 0.0, borderline: 1.0, suggestion: 0.0 };

    pub fn new(sensitivity: Sensitivity) -> Self {
        match sensitivity {
            Sensitivity::Quiet => Self { strong: 0.3, weak: 0.8, faint: 0.95, borderline: 0.6, suggestion: 0.6 },
            Sensitivity::Normal => Self { strong: 0.0, weak: 0.5, faint: 0.75, borderline: 0.2, suggestion: 0.25 },
            Sensitivity::Thorough => Self { strong: 0.0, weak: 0.2, faint: 0.35, borderline: 0.08, suggestion: 0.25 },
            Sensitivity::Exhaustive => Self { borderline: 0.0, ..Self::new(Sensitivity::Thorough) },
        }
    }

    /// Whether the part is a finding. Without a clue there is no reason that a person could check, so it never is.
    pub fn flags(self, clue: &Clue, chance: f32) -> bool {
        chance
            >= if clue.is_strong {
                self.strong
            } else if clue.is_faint() {
                self.faint
            } else {
                self.weak
            }
    }

    /// Whether a description may go unchanged to a parameter that the code does not show to be the same.
    pub fn carries_over(self, text: &Ranked) -> bool {
        text.confidence >= 1.6 * self.suggestion
    }

    pub fn is_borderline(self, chance: f32) -> bool {
        chance >= self.borderline
    }

    /// The text to offer, of those that are sound, the best first.
    ///
    /// Confidence is the chance of the developer's own words. An LLM's text is often right in other words, and so is
    /// a plain swap of the very name that a strong clue is about.
    pub fn offer<'a>(self, ranked: &'a [Ranked], strong_clue: Option<&Clue>) -> Option<&'a Ranked> {
        // An answer that strays from the method's words must be surer than any other text.
        let strays = |text: &&Ranked| text.is_given && !text.is_grounded && text.confidence < SHOWN;
        let best = ranked.iter().find(|text| !strays(text)).filter(|best| best.confidence >= self.suggestion);
        let is_fair = |text: &&Ranked| text.is_grounded && text.confidence >= LOWER_BAR * self.suggestion;
        best.or_else(|| ranked.iter().find(is_fair))
            .or_else(|| ranked.iter().find(|text| text.is_mirror && strong_clue.is_some_and(|clue| clue.is_swap)))
    }
}
