//! Mastermind's rules: their limits, and the parsing, counting and drawing of the codes that they allow.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::deduction::{Code, MAX_SYMBOLS, MAX_TURNS};
use crate::game::{RuleError, broken};
use crate::seed::{Seed, Stream};
use crate::util::text::{count, excerpt};

pub const MAX_PEGS: usize = MAX_SYMBOLS;
pub const MAX_COLORS: usize = 36;

/// The standard colour symbols. `--colors N` uses the first N.
pub const PALETTE: &str = "roygbivwkpcmtsaldefhjnquxz";
/// The longest line that the protocol may send to a bot, in bytes.
const MAX_LINE: usize = 64 << 10;
/// The most bytes that a `turn` line takes, not counting its history.
const TURN_BYTES: usize = 102;
/// The most bytes that one clue in the history takes, not counting its guess.
const CLUE_BYTES: usize = 39;

/// The options of a Mastermind game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Unchecked")]
#[schemars(rename = "MastermindRules")]
pub struct Rules {
    pegs: usize,
    colors: String,
    repeats: bool,
    max_turns: u32,
}

#[derive(Deserialize, JsonSchema)]
struct Unchecked {
    pegs: usize,
    colors: String,
    repeats: bool,
    max_turns: u32,
}

impl TryFrom<Unchecked> for Rules {
    type Error = RuleError;

    fn try_from(rules: Unchecked) -> Result<Self, RuleError> {
        Self::new(rules.pegs, &rules.colors, rules.repeats, rules.max_turns)
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self { pegs: 4, colors: PALETTE[..7].into(), repeats: true, max_turns: 10 }
    }
}

impl Rules {
    /// Creates rules, or fails if a value is out of range. `colors` has one symbol for each colour, and the order of
    /// the symbols is the order in which codes are sorted.
    pub fn new(pegs: usize, colors: &str, repeats: bool, max_turns: u32) -> Result<Self, RuleError> {
        if !(1..=MAX_PEGS).contains(&pegs) {
            broken!(["pegs"] "the number of pegs must be 1 to {MAX_PEGS}, not {pegs}");
        }
        if !(2..=MAX_COLORS).contains(&colors.len()) || !colors.bytes().all(|b| b.is_ascii_alphanumeric()) {
            broken!(
                ["symbols"] "the symbols must be 2 to {MAX_COLORS} ASCII letters or digits, not \"{}\"",
                excerpt(colors)
            );
        }
        if let Some(twice) = first_repeat(colors.to_ascii_lowercase().as_bytes()) {
            broken!(["symbols"] "the symbols must all differ, even ignoring case, but \"{colors}\" has '{twice}' twice");
        }
        if !repeats && pegs > colors.len() {
            broken!(
                ["pegs", "colors", "symbols", "no-repeats"]
                "{pegs} pegs without repeats need at least {pegs} colors, not {}; add colors or \
                 take fewer pegs",
                colors.len()
            );
        }
        if !(1..=MAX_TURNS).contains(&max_turns) {
            broken!(["max-turns"] "the number of turns must be 1 to {MAX_TURNS}, not {max_turns}");
        }
        if max_turns > Self::most_turns(pegs) {
            broken!(
                ["pegs", "max-turns"]
                "with {pegs} pegs a turn's line would pass 64 KiB after {} turns; allow no more than that",
                Self::most_turns(pegs)
            );
        }
        Ok(Self { pegs, colors: colors.into(), repeats, max_turns })
    }

    /// Returns the highest turn limit at which every `turn` line still fits in [`MAX_LINE`] bytes.
    pub(crate) fn most_turns(pegs: usize) -> u32 {
        MAX_TURNS.min(1 + ((MAX_LINE - TURN_BYTES) / (CLUE_BYTES + pegs)) as u32)
    }

    /// Returns the number of pegs in a code.
    pub fn pegs(&self) -> usize {
        self.pegs
    }

    /// Returns the colours as a string with one symbol for each, such as `roygbiv`.
    pub fn colors(&self) -> &str {
        &self.colors
    }

    /// Whether a code may use a colour more than once.
    pub fn repeats(&self) -> bool {
        self.repeats
    }

    /// Returns the number of guesses that a player may make.
    pub fn max_turns(&self) -> u32 {
        self.max_turns
    }

    /// Returns the number of possible codes, or `u128::MAX` if there are more than that.
    pub fn code_count(&self) -> u128 {
        (0..self.pegs).fold(1, |codes: u128, peg| codes.saturating_mul(self.color_choices(peg) as u128))
    }

    /// Formats the number of possible codes for a message: `2401`, or `about 10^25` if the number overflows a `u64`.
    pub(crate) fn code_count_in_words(&self) -> String {
        let digits: f64 = (0..self.pegs).map(|peg| (self.color_choices(peg) as f64).log10()).sum();
        u64::try_from(self.code_count())
            .map_or_else(|_| format!("about 10^{digits:.0}"), |codes| codes.to_string())
    }

    /// Parses a code strictly: the case must match, and there may be no separators. Fails if these rules do not allow
    /// the code.
    pub fn code(&self, text: &str) -> Result<Code, RuleError> {
        if let Some(unknown) = text.chars().find(|&c| !self.colors.contains(c)) {
            let hint = if self.symbol_ignoring_case(unknown).is_some() { " (the case matters)" } else { "" };
            broken!("'{}' is not one of the colors {}{hint}", excerpt(unknown.to_string()), self.colors);
        }
        if text.len() != self.pegs {
            broken!("a code has {}, not {}", count(self.pegs as u64, "peg"), text.len());
        }
        match first_repeat(text.as_bytes()) {
            Some(twice) if !self.repeats => {
                broken!("a code may not repeat a color, and '{twice}' is there twice")
            }
            _ => text.parse(),
        }
    }

    /// Returns the secret that `seed` gives to game `id`.
    pub fn secret(&self, seed: &Seed, id: u32) -> Code {
        self.draw(&mut seed.stream("secret", id.into()))
    }

    /// Parses a code that a person typed. Case, whitespace and commas are ignored.
    pub(crate) fn parse_typed_code(&self, text: &str) -> Result<Code, RuleError> {
        let symbols = text.chars().filter(|&c| !c.is_whitespace() && c != ',' && c != '\u{feff}');
        self.code(&symbols.map(|c| self.symbol_ignoring_case(c).unwrap_or(c)).collect::<String>())
    }

    /// Whether these rules allow `code`. This check is quicker than [`Rules::code`], but gives no reason.
    pub(crate) fn allows(&self, code: &Code) -> bool {
        let pegs = code.as_bytes();
        pegs.len() == self.pegs
            && pegs.iter().all(|peg| self.colors.bytes().any(|color| color == *peg))
            && (self.repeats || first_repeat(pegs).is_none())
    }

    /// Draws a random code from `stream`. Every code is equally likely.
    pub(crate) fn draw(&self, stream: &mut Stream) -> Code {
        self.build_code(|peg| stream.index(self.color_choices(peg)))
    }

    /// Returns the code at `index` in the sorted list of all codes, counting from 0.
    pub(crate) fn nth_code(&self, mut index: u32) -> Code {
        let mut digits = [0; MAX_PEGS];
        for peg in (0..self.pegs).rev() {
            let base = self.color_choices(peg) as u32;
            digits[peg] = index % base;
            index /= base;
        }
        self.build_code(|peg| digits[peg] as usize)
    }

    /// Converts an allowed code to the index of each peg's colour. With the colours `roygbiv`, `rryg` starts
    /// `[0, 0, 2, 3]`.
    pub(crate) fn digits(&self, code: &Code) -> [u8; MAX_PEGS] {
        let mut digits = [0; MAX_PEGS];
        for (digit, symbol) in digits.iter_mut().zip(code.as_bytes()) {
            *digit = self.colors.bytes().position(|color| color == *symbol).unwrap_or_default() as u8;
        }
        digits
    }

    /// Converts colour indices back to a code. This is the inverse of [`Rules::digits`].
    pub(crate) fn code_from_digits(&self, digits: &[u8]) -> Code {
        Code::from_fn(self.pegs, |peg| self.colors.as_bytes()[usize::from(digits[peg])])
    }

    /// Returns the number of colours that `peg` can have, once the earlier pegs are chosen.
    fn color_choices(&self, peg: usize) -> usize {
        if self.repeats { self.colors.len() } else { self.colors.len() - peg }
    }

    /// Builds a code peg by peg. `index_for(peg)` picks the peg's colour, as an index into the colours that are still
    /// available.
    fn build_code(&self, mut index_for: impl FnMut(usize) -> usize) -> Code {
        let mut available = [0; MAX_COLORS];
        available[..self.colors.len()].copy_from_slice(self.colors.as_bytes());
        Code::from_fn(self.pegs, |peg| {
            let index = index_for(peg);
            let symbol = available[index];
            if !self.repeats {
                available.copy_within(index + 1.., index);
            }
            symbol
        })
    }

    /// Returns the colour symbol that equals `typed` when case is ignored.
    fn symbol_ignoring_case(&self, typed: char) -> Option<char> {
        self.colors.chars().find(|symbol| symbol.eq_ignore_ascii_case(&typed))
    }
}

/// Returns the first symbol that repeats an earlier symbol.
fn first_repeat(symbols: &[u8]) -> Option<char> {
    (1..symbols.len()).find(|&at| symbols[..at].contains(&symbols[at])).map(|at| symbols[at].into())
}
