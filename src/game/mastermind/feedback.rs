//! The feedback that a guess gets in Mastermind.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::deduction::{Class, Code};
use crate::game::{RuleError, broken};

/// The keeper's answer to a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Feedback {
    /// Pegs of the right colour in the right place.
    pub exact: u8,
    /// Pegs of the right colour in the wrong place.
    pub misplaced: u8,
}

impl Feedback {
    /// Encodes the feedback. Classes are ordered by the total of exact and misplaced pegs, and then by the exact pegs.
    #[inline]
    pub(super) fn class(self) -> Class {
        let matched = usize::from(self.exact) + usize::from(self.misplaced);
        (matched * (matched + 1) / 2 + usize::from(self.exact)).min(Class::MAX.into()) as Class
    }

    /// Decodes a class. A count that overflows a byte becomes 255, which no secret fits either.
    pub(super) fn of_class(class: Class) -> Self {
        let matched = ((8 * u32::from(class) + 1).isqrt() - 1) / 2;
        let exact = u32::from(class) - matched * (matched + 1) / 2;
        let [exact, misplaced] = [exact, matched - exact].map(|count| count.try_into().unwrap_or(u8::MAX));
        Self { exact, misplaced }
    }
}

impl Code {
    /// Returns the feedback that `guess` gets in Mastermind if this code is the secret. Swapping the two codes gives
    /// the same feedback.
    pub fn feedback(&self, guess: &Code) -> Feedback {
        let mut unmatched = [0u8; 128];
        for &symbol in self.as_bytes() {
            unmatched[usize::from(symbol & 127)] += 1;
        }
        let mut exact = 0;
        let mut matched = 0;
        for (&symbol, &hidden) in guess.as_bytes().iter().zip(self.as_bytes()) {
            let left = &mut unmatched[usize::from(symbol & 127)];
            exact += u8::from(symbol == hidden);
            matched += u8::from(*left > 0);
            *left = left.saturating_sub(1);
        }
        Feedback { exact, misplaced: matched - exact }
    }
}

impl fmt::Display for Feedback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.exact, self.misplaced)
    }
}

impl FromStr for Feedback {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let (exact, misplaced) = text.split_once(',').unwrap_or_default();
        match (exact.trim().parse(), misplaced.trim().parse()) {
            (Ok(exact), Ok(misplaced)) => Ok(Self { exact, misplaced }),
            _ => broken!("feedback is two numbers, exact and misplaced, such as 1,2"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_gives_its_feedback_back() {
        for (exact, misplaced) in (0..=32).flat_map(|exact| (0..=32).map(move |misplaced| (exact, misplaced)))
        {
            let feedback = Feedback { exact, misplaced };
            assert_eq!(Feedback::of_class(feedback.class()), feedback);
        }
    }
}
