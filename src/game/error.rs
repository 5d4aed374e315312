//! What a game can refuse: impossible rules, and illegal moves.

use crate::util::error::Error;
use crate::util::problem::Problem;

/// The error for rules, a code or a board that are impossible. The message names the rule that is broken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct RuleError {
    pub(super) message: String,
    /// The command-line options that could be to blame. Empty for a wrong code or board.
    pub(super) options: &'static [&'static str],
}

/// Returns early with a [`RuleError`]. The options that are to blame may go before its message, in brackets.
macro_rules! broken {
    ([$($option:literal),*] $($format:tt)+) => {
        return Err($crate::game::RuleError { message: format!($($format)+), options: &[$($option),*] })
    };
    ($($format:tt)+) => {
        broken!([] $($format)+)
    };
}
pub(super) use broken;

/// A move that the rules forbid. The message quotes the move and names the rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Illegal(pub Box<Problem>);

impl From<String> for Illegal {
    fn from(message: String) -> Self {
        Self(Problem::new(message).into())
    }
}

/// Why a move was not made.
#[derive(Debug)]
pub enum MoveError {
    /// The rules forbid the move. The bot that made it forfeits the game.
    Illegal(Illegal),
    /// The rules themselves failed. No bot is to blame, so the run ends with this error and the game is not scored.
    RulesFailed(Box<Error>),
}

impl From<Illegal> for MoveError {
    fn from(illegal: Illegal) -> Self {
        Self::Illegal(illegal)
    }
}

impl From<String> for MoveError {
    fn from(message: String) -> Self {
        Self::Illegal(message.into())
    }
}

impl From<Error> for MoveError {
    fn from(error: Error) -> Self {
        Self::RulesFailed(error.into())
    }
}
