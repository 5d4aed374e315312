use crate::game::Illegal;
use crate::protocol::{Fault, FaultKind};
use crate::submission::BuildError;
use crate::util::error::Result;
use crate::util::problem::Problem;

/// What a bot was asked for, or how it failed to give it.
pub type Answer<T> = Result<T, Box<Failure>>;

/// A fault, with what the record must not hold: the bot's own words, and advice.
#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FaultKind,
    pub problem: Problem,
}

impl Failure {
    pub fn new(kind: FaultKind, problem: Problem) -> Box<Self> {
        Box::new(Self { kind, problem })
    }

    pub fn illegal(illegal: impl Into<Illegal>) -> Box<Self> {
        Self::new(FaultKind::Illegal, *illegal.into().0)
    }

    /// The `no_start` of a broken submission. The keeper's own failure stays an error.
    pub fn of_build(error: BuildError) -> Result<Box<Self>> {
        Ok(Self::new(FaultKind::NoStart, error.into_problem()?))
    }

    /// A fault that a record holds, of which nothing more is known.
    pub fn recorded(fault: &Fault) -> Box<Self> {
        Self::new(fault.kind, Problem::new(&fault.message))
    }

    /// As much of it as goes into the record.
    pub fn fault(&self) -> Fault {
        Fault::new(self.kind, &self.problem.message)
    }
}
