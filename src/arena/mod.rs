//! Where games are played: the referee, the workers of a run, and the checks on a bot or a record.

pub mod check;
mod referee;
mod sequencer;
pub mod verify;
mod workers;

use std::ops::ControlFlow;

pub use referee::{Played, Referee};
pub use sequencer::HeadStart;
pub use workers::{Arena, Pace, build_all};

use crate::util::error::Result;

/// Whoever wants a run's results.
pub trait Audience: Send {
    /// Gets each game once, in the record's order. `Break` ends the run.
    fn watch(&mut self, played: &Played) -> Result<ControlFlow<()>>;

    /// Called several times a second, with the number of games that have finished.
    fn tick(&mut self, _finished: u64) -> Result<()> {
        Ok(())
    }

    /// The last call of an interrupted run, with the games that were waiting for an earlier one.
    fn interrupted(&mut self, _stragglers: &[Played]) -> Result<()> {
        Ok(())
    }
}
