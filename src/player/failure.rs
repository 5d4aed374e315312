//! A bot's failure in full, before it is reduced to the fault that the record stores.

use crate::game::{Illegal, MoveError};
use crate::protocol::{Fault, FaultKind};
use crate::submission::BuildError;
use crate::util::error::Result;
use crate::util::problem::Problem;

/// The result of asking a bot for something: the value, or the bot's failure.
pub type Answer<T> = Result<T, Box<Failure>>;

/// A fault together with the details that stay out of the record, such as the bot's own output and advice on a fix.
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

    /// Turns an illegal move into the bot's failure. Returns `Err` if the rules themselves failed.
    #[inline]
    pub fn of_move<T>(result: Result<T, MoveError>) -> Result<Answer<T>> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(MoveError::Illegal(illegal)) => Ok(Err(Self::illegal(illegal))),
            Err(MoveError::RulesFailed(error)) => Err(*error),
        }
    }

    /// Turns a broken submission's build error into a `no_start` failure. Returns `Err` if the keeper itself failed.
    pub fn of_build(error: BuildError) -> Result<Box<Self>> {
        Ok(Self::new(FaultKind::NoStart, error.into_problem()?))
    }

    /// Makes a failure from a fault in a record. Such a failure has no evidence or advice.
    pub fn recorded(fault: &Fault) -> Box<Self> {
        Self::new(fault.kind, Problem::new(&fault.message))
    }

    /// Returns the part of the failure that goes into the record: its kind and its message.
    pub fn fault(&self) -> Fault {
        Fault::new(self.kind, &self.problem.message)
    }
}
