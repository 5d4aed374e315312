//! Passes a run's results to its record file and to its listener.

use std::fs::File;
use std::ops::ControlFlow;

use super::Played;
use super::sequencer::Finished;
use crate::record::Writer;
use crate::util::error::{Error, Result};

/// Receives a run's results. Every method is called on the thread that started the run.
pub trait Listener {
    /// Receives each game once, in the record's order. Returning `Break` ends the run without an error.
    fn game(&mut self, played: &Played) -> Result<ControlFlow<()>>;

    /// Receives the games that a resumed record has up to its first gap, before any new game.
    fn kept_game(&mut self, played: &Played) -> Result<()> {
        self.game(played).map(drop)
    }

    /// Receives each finished game that was still waiting for its turn when the run ended early. There may be gaps
    /// between these games.
    fn last_game(&mut self, _played: &Played) {}

    /// Receives a warning about the run as a whole. The text may include names that are not safe to print.
    fn warning(&mut self, _text: &str) {}

    /// Called when the run has passed its checks, just before the builds. In a resumed run, `kept` is the number of
    /// games that are already finished.
    fn started(&mut self, _kept: Option<u64>) {}

    /// Called many times a second, with the number of games that have finished.
    fn progress(&mut self, _finished: u64) {}

    /// Called last if the run is cancelled, with the number of games that have finished.
    fn interrupted(&mut self, _finished: u64) {}

    /// Called last if the game's referee fails, with the number of games that have finished.
    fn referee_failed(&mut self, _finished: u64) {}
}

/// Writes each game to the run's record, if there is one, and passes it to the run's listener.
pub struct Recorder<'a> {
    pub record: Option<Writer<File>>,
    pub listener: &'a mut dyn Listener,
}

impl Recorder<'_> {
    pub fn game(&mut self, played: &Played) -> Result<ControlFlow<()>> {
        self.write(played)?;
        self.listener.game(played)
    }

    /// Writes the remaining finished games of a run that ends early. There may be gaps between these games.
    pub fn keep(&mut self, rest: &[Played]) -> Result<()> {
        rest.iter().try_for_each(|played| self.write(played))?;
        self.flush()?;
        rest.iter().for_each(|played| self.listener.last_game(played));
        Ok(())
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
