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

/// The result of a step in preparing a bot.
pub type BuildResult<T> = Result<T, BuildError>;

/// Tries another way after a failure of the submission's. If that fails too, the first failure stands.
pub fn or_else_try<T>(first: BuildResult<T>, other: impl FnOnce() -> BuildResult<T>) -> BuildResult<T> {
    match first {
        Err(failure @ BuildError::Broken { .. }) => match other() {
            Err(BuildError::Broken { .. }) => Err(failure),
            second => second,
        },
        first => first,
    }
}

impl BuildError {
    /// Adds lines to a broken submission's evidence.
    pub fn with_evidence(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        if let Self::Broken { evidence, .. } = &mut self {
            evidence.extend(lines.into_iter().map(|line| text::printable(&line).into()));
        }
        self
    }

    /// The details of a broken submission.
    pub fn evidence(&self) -> &[String] {
        if let Self::Broken { evidence, .. } = self { evidence } else { &[] }
    }

    /// Whether a line of the evidence has this text.
    pub fn mentions(&self, text: &str) -> bool {
        self.evidence().iter().any(|line| line.contains(text))
    }
}

pub fn broken(message: impl Into<String>, evidence: impl IntoIterator<Item = String>) -> BuildError {
    BuildError::Broken { message: message.into(), evidence: Vec::new() }.with_evidence(evidence)
}
