//! Numbers the words, and computes marks for 64 words at once.

use std::ops::Range;
use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use fearless_simd_macros::simd;

use super::marks::MAX_LENGTH;
use super::questions::Questions;
use super::{Code, Marks, Rules, hard};
use crate::game::deduction::kernel::{Curve, Demands, Role, Shape};
use crate::game::deduction::lanes::{Block, Columns, LANES};
use crate::game::deduction::{Class, Kernel};

/// The most letters whose marks fit in one byte.
const LETTERS_IN_A_BYTE: usize = 5;

/// The kernel of a game of words. In its columns, each group has one block for each place, which holds the letters at
/// that place.
pub struct WordsKernel {
    rules: Rules,
    length: usize,
    /// Only the solver needs these.
    questions: OnceLock<Questions>,
}

impl WordsKernel {
    pub fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone(), length: rules.length(), questions: OnceLock::new() }
    }

    #[simd]
    fn score_with<S: Simd>(
        &self,
        simd: S,
        role: Role,
        codes: &[u32],
        columns: &Columns,
        groups: Range<usize>,
        classes: &mut [Block],
    ) {
        let mut classes = classes.chunks_mut(self.length.div_ceil(LETTERS_IN_A_BYTE));
        let mut word = [Block::default(); MAX_LENGTH];
        let word = &mut word[..self.length];
        for &code in codes {
            for (block, &letter) in word.iter_mut().zip(self.code_at(code).as_bytes()) {
                *block = Block([letter; LANES]);
            }
            for (group, classes) in groups.clone().zip(&mut classes) {
                let others = columns.group(group);
                let (secrets, guesses) =
                    if role == Role::Secret { (&*word, others) } else { (others, &*word) };
                // The usual length gets its own copy of the code, in which the compiler unrolls the loops.
                match self.length {
                    5 => mark(simd, &secrets[..5], &guesses[..5], classes),
                    _ => mark(simd, secrets, guesses, classes),
                }
            }
        }
    }
}

impl Kernel for WordsKernel {
    fn shape(&self) -> Shape {
        Shape {
            codes: self.rules.guesses().len(),
            secrets: self.rules.answers().iter().map(|answer| self.number(answer)).collect(),
            win: Class::pow(3, self.length as u32) - 1,
            few_classes: None,
            has_demands: self.rules.is_hard(),
            prunes_guesses: true,
            curve: Curve { start: 150, efficiency: 73 },
        }
    }

    fn code_at(&self, number: u32) -> Code {
        self.rules.guesses()[number as usize]
    }

    fn number(&self, word: &Code) -> u32 {
        self.rules.guesses().partition_point(|other| other < word) as u32
    }

    fn columns(&self, codes: &[u32]) -> Columns {
        let words = self.rules.guesses();
        Columns::new(codes, self.length, |code, blocks, lane| {
            blocks
                .iter_mut()
                .zip(words[code as usize].as_bytes())
                .for_each(|(block, &letter)| block.0[lane] = letter);
        })
    }

    fn score(
        &self,
        level: Level,
        role: Role,
        codes: &[u32],
        columns: &Columns,
        groups: Range<usize>,
        classes: &mut [Block],
    ) {
        dispatch!(level, simd => self.score_with(simd, role, codes, columns, groups, classes));
    }

    fn demands(&self, guess: u32, class: Class) -> Demands {
        hard::encode(&self.code_at(guess), &Marks::of_class(class, self.length))
    }

    fn meeting(&self, level: Level, demands: Demands, guesses: &Columns) -> Vec<u64> {
        dispatch!(level, simd => meeting(simd, demands, guesses))
    }

    fn worthwhile(&self, guesses: &[u32], candidates: &[u32]) -> Vec<u32> {
        let questions = self.questions.get_or_init(|| Questions::new(self.rules.guesses()));
        questions.worthwhile(guesses, candidates, self.rules.is_hard())
    }
}

/// Writes the class of the marks that the guess in each lane gets from the secret in that lane.
///
/// A letter that is not exact is misplaced if the secret has more unmatched copies of it than the guess has before it.
#[inline(always)]
fn mark<S: Simd>(simd: S, secrets: &[Block], guesses: &[Block], classes: &mut [Block]) {
    let zero = u8x64::splat(simd, 0);
    // An exact letter becomes a different byte in each word, so that it matches nothing else.
    let mut unmatched = [[zero; 2]; MAX_LENGTH];
    let unmatched = &mut unmatched[..guesses.len()];
    for ((unmatched, secret), guess) in unmatched.iter_mut().zip(secrets).zip(guesses) {
        let (secret, guess) = (secret.load(simd), guess.load(simd));
        let is_exact = secret.simd_eq(guess);
        *unmatched = [is_exact.select(zero + 1, secret), is_exact.select(zero, guess)];
    }
    // The last five letters make the low number, and any before them make the high one.
    let (mut high, mut low) = (zero, zero);
    for (place, &[_, letter]) in unmatched.iter().enumerate() {
        let (mut in_secret, mut before) = (zero, zero);
        for (other, &[hidden, guessed]) in unmatched.iter().enumerate() {
            in_secret = letter.simd_eq(hidden).select(in_secret + 1, in_secret);
            if other < place {
                before = letter.simd_eq(guessed).select(before + 1, before);
            }
        }
        if place + LETTERS_IN_A_BYTE == guesses.len() {
            (high, low) = (low, zero);
        }
        low = low + low + low;
        low = letter.simd_eq(zero).select(low + 2, low);
        low = in_secret.simd_gt(before).select(low + 1, low);
    }
    classes[0] = Block(low.to_array());
    if let [low_bytes, high_bytes] = classes {
        for ((low_byte, high_byte), high) in
            low_bytes.0.iter_mut().zip(&mut high_bytes.0).zip(high.to_array())
        {
            [*low_byte, *high_byte] = (243 * Class::from(high) + Class::from(*low_byte)).to_le_bytes();
        }
    }
}

/// Returns a bit for each word in `guesses` that hard mode allows after these demands.
#[simd]
fn meeting<S: Simd>(simd: S, demands: Demands, guesses: &Columns) -> Vec<u64> {
    let mut legal = vec![u64::MAX; guesses.groups()];
    for (letter, exact_place) in hard::decode(demands) {
        let needed = hard::decode(demands).filter(|(other, _)| *other == letter).count() as u8;
        for (group, legal) in legal.iter_mut().enumerate() {
            let places = guesses.group(group);
            let meets = if let Some(place) = exact_place {
                places[place].load(simd).simd_eq(letter)
            } else {
                let mut copies = u8x64::splat(simd, 0);
                for place in places {
                    copies = place.load(simd).simd_eq(letter).select(copies + 1, copies);
                }
                copies.simd_ge(needed)
            };
            *legal &= meets.to_bitmask();
        }
    }
    legal
}
