//! The rules of the games. Nothing here does any I/O.

pub(crate) mod builtins;
pub mod mastermind;
mod score;
pub mod tictactoe;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use score::{Outcome, Score};

/// What the referee needs to know about a game. It is implemented by the game's rules.
pub(crate) trait Game: Clone + Send + Sync + 'static {
    /// What differs from game to game: a secret, an opening.
    type Setup;
    type State;
    /// The part of the state that the player to move may see.
    type View: Clone + Serialize + DeserializeOwned;
    type Move: Copy + Serialize + Send + Sync;
    type Transcript: DeserializeOwned + Into<Transcript>;

    const NAME: &str;
    const SEATS: usize;
    const LOWER_IS_BETTER: bool;

    fn rules(&self) -> Rules;
    fn start(&self, setup: Self::Setup) -> Self::State;
    /// Whose move it is, or `None` once the game is over.
    fn due(&self, state: &Self::State) -> Option<Due>;
    fn view(state: &Self::State) -> &Self::View;
    /// Refuses a view that no game under these rules could produce.
    fn check_view(&self, view: &Self::View) -> Result<(), String>;
    /// Makes the move, or says which rule it breaks.
    fn play(&self, state: &mut Self::State, choice: Self::Move) -> Result<(), String>;
    /// A seat's score in a game that is over, or in which the `faulted` seats forfeited.
    fn score(&self, state: &Self::State, seat: usize, faulted: &[usize]) -> Score;
    fn outcome(&self, score: Score) -> Outcome;
    /// Every score that a game can give, from the lowest to the highest.
    fn score_range(&self) -> std::ops::RangeInclusive<Score>;
    fn transcript(state: Self::State) -> Transcript;
    /// The move that a transcript holds for a turn, counted from 1.
    fn recorded_move(transcript: &Transcript, turn: u32) -> Option<Self::Move>;
}

/// The most players that any game seats.
pub(crate) const MAX_SEATS: usize = 2;

#[derive(Clone, Copy)]
pub(crate) struct Due {
    pub seat: usize,
    pub turn: u32,
}

/// A game and its options.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "game", content = "rules", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rules {
    /// One player guesses a secret code.
    Mastermind(mastermind::Rules),
    /// Two players try to get a line.
    TicTacToe(tictactoe::Rules),
}

/// What happened in a game, as a record holds it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Transcript {
    /// The secret and the guesses.
    Mastermind(mastermind::Transcript),
    /// The moves.
    TicTacToe(tictactoe::Transcript),
}

/// Evaluates an expression with `$game` bound to the [`Game`] inside a [`Rules`].
macro_rules! with_game {
    ($rules:expr, $game:ident => $body:expr) => {
        match $rules {
            $crate::game::Rules::Mastermind($game) => $body,
            $crate::game::Rules::TicTacToe($game) => $body,
        }
    };
}
pub(crate) use with_game;

impl Rules {
    fn constants(&self) -> (&'static str, usize, bool) {
        fn of<G: Game>(_: &G) -> (&'static str, usize, bool) {
            (G::NAME, G::SEATS, G::LOWER_IS_BETTER)
        }
        with_game!(self, game => of(game))
    }

    /// The game's name, as in `--game` and in `hello`.
    pub fn name(&self) -> &'static str {
        self.constants().0
    }

    /// How many bots play in one game.
    pub fn seats(&self) -> usize {
        self.constants().1
    }

    /// Whether a bot tries for a low score.
    pub fn lower_is_better(&self) -> bool {
        self.constants().2
    }

    /// What a game's score meant for the bot that got it.
    pub fn outcome(&self, score: Score) -> Outcome {
        with_game!(self, game => game.outcome(score))
    }

    pub(crate) fn score_range(&self) -> std::ops::RangeInclusive<Score> {
        with_game!(self, game => game.score_range())
    }

    /// The lowest and the highest score, as numbers.
    pub(crate) fn score_bounds(&self) -> [f64; 2] {
        [self.score_range().start().value(), self.score_range().end().value()]
    }

    /// A number that is larger for a worse score.
    pub(crate) fn badness(&self, score: Score) -> i64 {
        if self.lower_is_better() { score.halves() as i64 } else { -(score.halves() as i64) }
    }
}

impl std::fmt::Display for Rules {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        with_game!(self, game => game.fmt(f))
    }
}

/// Rules, a code or a board that cannot be. The text names the rule that is broken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RuleError(String);

/// Returns early with a [`RuleError`].
macro_rules! broken {
    ($($format:tt)+) => {
        return Err($crate::game::RuleError(format!($($format)+)))
    };
}
use broken;
