//! The errors of preparing a bot, which keep a broken submission apart from a failure of the keeper.

use crate::process::StartError;
use crate::util::error::{Error, Result};
use crate::util::problem::Problem;

/// Why a submission could not be turned into a program.
pub enum BuildError {
    /// The submission cannot play. Other submissions are not affected.
    Broken(Box<Problem>),
    /// The keeper or the machine failed, which says nothing about the submission.
    Keeper(Error),
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Keeper(error)
    }
}

impl From<Problem> for BuildError {
    fn from(problem: Problem) -> Self {
        Self::Broken(problem.into())
    }
}

impl From<StartError> for BuildError {
    fn from(error: StartError) -> Self {
        match error {
            StartError::Unrunnable(problem) => Self::Broken(problem),
            StartError::Keeper(error) => Self::Keeper(error),
        }
    }
}

impl BuildError {
    /// Returns the submission's problem as `Ok`, and a failure of the keeper as `Err`.
    pub fn into_problem(self) -> Result<Problem> {
        match self {
            Self::Broken(problem) => Ok(*problem),
            Self::Keeper(error) => Err(error),
        }
    }
}

/// The result of a step in preparing a bot.
pub type BuildResult<T> = Result<T, BuildError>;

/// Returns `first`, unless it is a `Broken` error, in which case `fallback` is tried.
///
/// If the fallback is `Broken` too, the first error is returned, unless the second error leaves doubt whether the bot
/// would play.
pub fn or_else_try<T>(first: BuildResult<T>, fallback: impl FnOnce() -> BuildResult<T>) -> BuildResult<T> {
    match first {
        Err(failure @ BuildError::Broken(_)) => match fallback() {
            Err(BuildError::Broken(second)) if !second.kind.leaves_doubt() => Err(failure),
            second => second,
        },
        first => first,
    }
}
