use crate::process::StartError;
use crate::util::error::{Error, Result};
use crate::util::problem::Problem;

/// Why a submission gave no program.
pub enum BuildError {
    /// This one submission cannot play.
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
    /// The submission's problem. The keeper's own failure stays an error.
    pub fn into_problem(self) -> Result<Problem> {
        match self {
            Self::Broken(problem) => Ok(*problem),
            Self::Keeper(error) => Err(error),
        }
    }
}

/// The result of a step in preparing a bot.
pub type BuildResult<T> = Result<T, BuildError>;

/// Tries another way after a failure of the submission's. If that fails too, the first failure stands, unless the
/// second leaves doubt whether the bot would play.
pub fn or_else_try<T>(first: BuildResult<T>, other: impl FnOnce() -> BuildResult<T>) -> BuildResult<T> {
    match first {
        Err(failure @ BuildError::Broken(_)) => match other() {
            Err(BuildError::Broken(second)) if !second.kind.leaves_doubt() => Err(failure),
            second => second,
        },
        first => first,
    }
}
