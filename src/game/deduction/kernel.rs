//! What a game must do with numbered codes, for the heuristics and the solver to be fast.

use std::ops::Range;

use fearless_simd::Level;

use super::lanes::{Block, Columns};
use super::{Class, Code};

/// A 128-bit hash of a set of codes.
pub type Key = u128;

/// What the latest clue demands of all later guesses, in an encoding of the game's own. A clue's demands must include
/// those of the legal guesses before it, and no candidate may break them.
pub type Demands = u64;

/// The demands in a position where every code may be guessed.
pub const NO_DEMANDS: Demands = 0;

/// A game's codes in sorted order. A code's *number* is its index in that order.
pub trait Kernel: Send + Sync {
    /// Describes the codes and the feedback.
    fn shape(&self) -> Shape;

    fn code_at(&self, number: u32) -> Code;

    /// Returns the number of a code. The rules must allow the code.
    fn number(&self, code: &Code) -> u32;

    /// Lays out these codes for vector instructions.
    fn columns(&self, codes: &[u32]) -> Columns;

    /// Computes the feedback between each of the `codes` and some `groups` of `columns`. `classes` gets one row for each
    /// code. A row has one block for each group, or two if the classes are wide: the low bytes and then the high.
    fn score(
        &self,
        level: Level,
        role: Role,
        codes: &[u32],
        columns: &Columns,
        groups: Range<usize>,
        classes: &mut [Block],
    );

    /// Returns what a guess and its feedback demand of later guesses. Called only if [`Shape::has_demands`].
    fn demands(&self, _guess: u32, _class: Class) -> Demands {
        NO_DEMANDS
    }

    /// Returns a bit for each code in `guesses` that meets the demands, with one number for each group.
    fn meeting(&self, _level: Level, _demands: Demands, guesses: &Columns) -> Vec<u64> {
        vec![u64::MAX; guesses.groups()]
    }

    /// Returns the symmetry before the first guess, in a game that has one.
    fn symmetry(&self) -> Option<Box<dyn Symmetry>> {
        None
    }

    /// Returns a key that most sets which are symmetric to this set share, in a game that has a symmetry.
    fn canonical_key(&self, _codes: &[u32]) -> Option<Key> {
        None
    }

    /// Returns those of the `guesses` that are worth trying besides the candidates. Each guess that is left out must be
    /// no better than one that is kept, for these candidates and for any later position. Called only if
    /// [`Shape::prunes_guesses`].
    fn worthwhile(&self, guesses: &[u32], _candidates: &[u32]) -> Vec<u32> {
        guesses.into()
    }
}

/// Says whether the codes that [`Kernel::score`] is given are guesses or secrets. The columns hold the other kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Guess,
    Secret,
}

/// The facts about a game's codes and feedback.
pub struct Shape {
    /// The number of codes.
    pub codes: usize,
    /// The numbers of the codes that can be the secret, in rising order.
    pub secrets: Vec<u32>,
    /// The class of the feedback on a right guess, which is the highest class.
    pub win: Class,
    /// Every class that can occur, the most common first, if there are so few that they are best counted one by one.
    /// Otherwise there may be at most 65,535 secrets.
    pub few_classes: Option<Vec<u8>>,
    /// Whether feedback restricts the later guesses.
    pub has_demands: bool,
    /// Whether the game can tell which guesses are worth trying. A game that has a symmetry must not.
    pub prunes_guesses: bool,
    pub curve: Curve,
}

/// Estimates the mean guesses for a set from its size, as `start + log(size) / (efficiency * log(classes))`. Both
/// numbers are in percent, and are fitted to `builtin:entropy` on the game's default rules.
#[derive(Clone, Copy)]
pub struct Curve {
    pub start: u64,
    pub efficiency: u64,
}

/// The changes of codes that leave all feedback, and every guess so far, as they are. If such a change turns one guess
/// into another, the two are equally good.
pub trait Symmetry: Sync {
    /// Returns the symmetry that is left after one more guess.
    fn after(&self, guess: u32) -> Box<dyn Symmetry>;

    /// Returns a test that is false for a guess if a lower guess is known to be just as good for these candidates.
    /// Returns `None` if the test would pass every guess.
    fn lowest_test(&self, candidates: &[u32]) -> Option<Box<dyn Fn(u32) -> bool + '_>>;
}
