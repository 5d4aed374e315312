//! Codes and feedback as small numbers, which are quicker to compare than text.

use crate::game::mastermind::{Code, Feedback, MAX_COLORS, Rules};

/// The most pegs of rules whose codes are listed. With more pegs, even two colours give too many codes.
pub const MAX_LISTED_PEGS: usize = 20;

/// A feedback encoded as one small number. The win has the highest number.
pub type Class = u8;

/// Encodes a feedback. Classes are ordered by the total of exact and misplaced pegs, and then by the exact pegs.
pub fn class_of(Feedback { exact, misplaced }: Feedback) -> Class {
    let matched = usize::from(exact) + usize::from(misplaced);
    (matched * (matched + 1) / 2 + usize::from(exact)).min(Class::MAX.into()) as Class
}

/// A code as colour numbers.
#[derive(Clone, Copy)]
pub struct Pegs {
    /// The colour number of each peg.
    pub digits: [u8; MAX_LISTED_PEGS],
    /// For each colour, how many pegs have it.
    pub counts: [u8; MAX_COLORS],
    /// A bit for each colour that occurs in the code.
    pub colors: u64,
}

impl Pegs {
    pub fn new(rules: &Rules, code: &Code) -> Self {
        let digits = rules.digits(code);
        let mut pegs =
            Self { digits: std::array::from_fn(|peg| digits[peg]), counts: [0; MAX_COLORS], colors: 0 };
        for &color in &pegs.digits[..rules.pegs()] {
            pegs.counts[usize::from(color)] += 1;
            pegs.colors |= 1 << color;
        }
        pegs
    }
}
