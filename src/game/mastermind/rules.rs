use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Code, MAX_PEGS};
use crate::game::{RuleError, broken};
use crate::seed::{Seed, Stream};
use crate::util::text::{count, excerpt};

pub const MAX_COLORS: usize = 36;
pub const MAX_TURNS: u32 = 1000;

/// `--colors N` takes the first N of these.
pub const PALETTE: &str = "roygbivwkpcmtsaldefhjnquxz";
/// Bots are promised that no line is longer.
const MAX_LINE: usize = 64 << 10;
/// The most bytes of a turn's line outside its history, and of a clue outside its guess.
const TURN_BYTES: usize = 102;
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
    /// Rules with one symbol in `colors` for each colour, in the order that codes are sorted by.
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

    /// Whether the two differ at most in their turns.
    pub(super) fn has_codes_of(&self, other: &Self) -> bool {
        self.pegs() == other.pegs() && self.colors() == other.colors() && self.repeats() == other.repeats()
    }

    /// The highest limit on turns under which every line fits.
    pub(crate) fn most_turns(pegs: usize) -> u32 {
        MAX_TURNS.min(1 + ((MAX_LINE - TURN_BYTES) / (CLUE_BYTES + pegs)) as u32)
    }

    /// The length of a code.
    pub fn pegs(&self) -> usize {
        self.pegs
    }

    /// One symbol for each colour.
    pub fn colors(&self) -> &str {
        &self.colors
    }

    /// Whether a code may use a colour more than once.
    pub fn repeats(&self) -> bool {
        self.repeats
    }

    /// How many guesses a player has.
    pub fn max_turns(&self) -> u32 {
        self.max_turns
    }

    /// How many codes there are, or `u128::MAX` if there are more than that.
    pub fn code_count(&self) -> u128 {
        (0..self.pegs).fold(1, |codes: u128, peg| codes.saturating_mul(self.choices(peg) as u128))
    }

    /// The same for a message.
    pub(crate) fn code_count_in_words(&self) -> String {
        let digits: f64 = (0..self.pegs).map(|peg| (self.choices(peg) as f64).log10()).sum();
        u64::try_from(self.code_count())
            .map_or_else(|_| format!("about 10^{digits:.0}"), |codes| codes.to_string())
    }

    /// The code that is written exactly so, if these rules allow it.
    pub fn code(&self, text: &str) -> Result<Code, RuleError> {
        if let Some(stranger) = text.chars().find(|&c| !self.colors.contains(c)) {
            let hint = if self.symbol_like(stranger).is_some() { " (the case matters)" } else { "" };
            broken!("'{}' is not one of the colors {}{hint}", excerpt(stranger.to_string()), self.colors);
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

    /// The secret of game `id`.
    pub fn secret(&self, seed: &Seed, id: u32) -> Code {
        self.draw(&mut seed.stream("secret", id.into()))
    }

    /// A code as a person types it: in either case, with or without spaces and commas.
    pub(crate) fn typed_code(&self, text: &str) -> Result<Code, RuleError> {
        let symbols = text.chars().filter(|&c| !c.is_whitespace() && c != ',' && c != '\u{feff}');
        self.code(&symbols.map(|c| self.symbol_like(c).unwrap_or(c)).collect::<String>())
    }

    /// The quick form of [`Rules::code`], for when no reason is needed.
    pub(crate) fn allows(&self, code: &Code) -> bool {
        let pegs = code.as_bytes();
        pegs.len() == self.pegs
            && pegs.iter().all(|peg| self.colors.bytes().any(|color| color == *peg))
            && (self.repeats || first_repeat(pegs).is_none())
    }

    pub(crate) fn draw(&self, stream: &mut Stream) -> Code {
        self.choose(|peg| stream.index(self.choices(peg)))
    }

    /// Code number `index`, counting from 0 in word order.
    pub(crate) fn nth_code(&self, mut index: u32) -> Code {
        let mut digits = [0; MAX_PEGS];
        for peg in (0..self.pegs).rev() {
            let base = self.choices(peg) as u32;
            digits[peg] = index % base;
            index /= base;
        }
        self.choose(|peg| digits[peg] as usize)
    }

    /// An allowed code with each symbol replaced by its place in the colour string.
    pub(crate) fn digits(&self, code: &Code) -> [u8; MAX_PEGS] {
        let mut digits = [0; MAX_PEGS];
        for (digit, symbol) in digits.iter_mut().zip(code.as_bytes()) {
            *digit = self.colors.bytes().position(|color| color == *symbol).unwrap_or_default() as u8;
        }
        digits
    }

    /// The inverse of [`Rules::digits`].
    pub(crate) fn spell(&self, digits: &[u8]) -> Code {
        Code::from_fn(self.pegs, |peg| self.colors.as_bytes()[usize::from(digits[peg])])
    }

    /// How many colours are left to choose from for a peg.
    fn choices(&self, peg: usize) -> usize {
        if self.repeats { self.colors.len() } else { self.colors.len() - peg }
    }

    /// Builds a code from each peg's place in the list of colours that are left.
    fn choose(&self, mut place: impl FnMut(usize) -> usize) -> Code {
        let mut left = [0; MAX_COLORS];
        left[..self.colors.len()].copy_from_slice(self.colors.as_bytes());
        Code::from_fn(self.pegs, |peg| {
            let place = place(peg);
            let symbol = left[place];
            if !self.repeats {
                left.copy_within(place + 1.., place);
            }
            symbol
        })
    }

    fn symbol_like(&self, typed: char) -> Option<char> {
        self.colors.chars().find(|symbol| symbol.eq_ignore_ascii_case(&typed))
    }
}

fn first_repeat(symbols: &[u8]) -> Option<char> {
    (1..symbols.len()).find(|&at| symbols[..at].contains(&symbols[at])).map(|at| symbols[at].into())
}
