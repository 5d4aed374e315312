use crate::game::Illegal;
use crate::protocol::{Fault, FaultKind};
use crate::submission::BuildError;
use crate::util::error::Result;

/// What a bot was asked for, or how it failed to give it.
pub type Answer<T> = Result<T, Box<Failure>>;

/// A fault, with what the record must not hold: the bot's own words, and advice.
#[derive(Clone, Debug)]
pub struct Failure {
    pub fault: Fault,
    /// Lines that are safe to print.
    pub evidence: Vec<String>,
}

impl Failure {
    pub fn new(kind: FaultKind, message: impl Into<String>, evidence: Vec<String>) -> Box<Self> {
        Box::new(Self { fault: Fault::new(kind, message), evidence })
    }

    pub fn illegal(illegal: impl Into<Illegal>) -> Box<Self> {
        let Illegal { message, fix } = illegal.into();
        Self::new(FaultKind::Illegal, message, Vec::from_iter(fix))
    }

    /// The `no_start` of a broken submission. The keeper's own failure stays an error.
    pub fn of_build(error: BuildError) -> Result<Box<Self>> {
        match error {
            BuildError::Broken { message, evidence } => Ok(Self::new(FaultKind::NoStart, message, evidence)),
            BuildError::Keeper(error) => Err(error),
        }
    }
}
