//! Codes as small numbers, which are quicker to compare than text.

use crate::game::mastermind::{Code, MAX_COLORS, Rules};

/// The most pegs of rules whose codes are listed. With more pegs, even two colours give too many codes.
pub const MAX_LISTED_PEGS: usize = 20;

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

/// Every code that the rules allow, in sorted order.
pub struct AllCodes {
    pub rules: Rules,
    pub pegs: Vec<Pegs>,
}

impl AllCodes {
    pub fn new(rules: &Rules) -> Self {
        let codes = (0..rules.code_count() as u32).map(|index| Pegs::new(rules, &rules.nth_code(index)));
        Self { rules: rules.clone(), pegs: codes.collect() }
    }

    /// Returns the code with this number.
    #[inline]
    pub fn get(&self, number: u32) -> &Pegs {
        &self.pegs[number as usize]
    }
}
