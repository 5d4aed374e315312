use crate::process::StartError;
use crate::util::error::Error;
use crate::util::text;

/// Why a submission gave no program.
pub enum BuildError {
    /// The submission is at fault.
    Broken {
        /// This goes into the record, so it has no paths.
        message: String,
        /// The details and the fix, in lines that are safe to print.
        evidence: Vec<String>,
    },
    /// The keeper or the machine failed, which says nothing about the submission.
    Keeper(Error),
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Keeper(error)
    }
}

impl From<StartError> for BuildError {
    fn from(error: StartError) -> Self {
        match error {
            StartError::Unrunnable(evidence) => broken("its program could not be run", evidence),
            StartError::Keeper(error) => Self::Keeper(error),
        }
    }
}

pub fn broken(message: impl Into<String>, evidence: impl IntoIterator<Item = String>) -> BuildError {
    let evidence = evidence.into_iter().map(|line| text::printable(&line).into()).collect();
    BuildError::Broken { message: message.into(), evidence }
}
