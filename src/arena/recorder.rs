//! Where a run's results go: into its record, and to whoever started it.

use std::fs::File;
use std::ops::ControlFlow;

use super::Played;
use super::sequencer::Finished;
use crate::record::Writer;
use crate::util::error::{Error, Result};

/// Whoever wants a run's results. All calls come on the thread that started the run.
pub trait Listener {
    /// Gets each game once, in the record's order. `Break` ends the run, with no error.
    fn game(&mut self, played: &Played) -> Result<ControlFlow<()>>;

    /// Gets the games that a resumed run already has, before all others.
    fn kept_game(&mut self, played: &Played) -> Result<()> {
        self.game(played).map(drop)
    }

    /// Something about the run as a whole that the user should know. It may hold names that are not safe to print.
    fn warning(&mut self, _text: &str) {}

    /// Nothing has been refused, and the builds begin. A resumed run says how many games it has `kept`.
    fn started(&mut self, _kept: Option<u64>) {}

    /// Called many times a second, with the number of games that have finished.
    fn progress(&mut self, _finished: u64) {}

    /// The last call of a cancelled run.
    fn interrupted(&mut self, _finished: u64) {}
}

/// Writes a run's record, if it has one, and tells its listener.
pub struct Recorder<'a> {
    pub record: Option<Writer<File>>,
    pub listener: &'a mut dyn Listener,
}

impl Recorder<'_> {
    pub fn game(&mut self, played: &Played) -> Result<ControlFlow<()>> {
        self.write(played)?;
        self.listener.game(played)
    }

    /// Saves the games of a run that ends early, even those that follow one that was not finished.
    pub fn keep(&mut self, rest: &[Played]) -> Result<()> {
        rest.iter().try_for_each(|played| self.write(played))?;
        self.flush()
    }

    /// Saves a resumed run's `finished` games when an `error` ends the run before any new game.
    pub fn end_before_play(&mut self, mut finished: Finished, error: &Error) -> Result<()> {
        let count = finished.count();
        self.keep(&finished.take_early())?;
        if let Error::Interrupted = error {
            self.listener.interrupted(count);
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.record.as_mut().map_or(Ok(()), Writer::flush)
    }

    fn write(&mut self, played: &Played) -> Result<()> {
        self.record.as_mut().map_or(Ok(()), |record| record.game(played.slot, &played.game))
    }
}
