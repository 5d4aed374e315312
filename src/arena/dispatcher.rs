//! Shares the sequencer among threads, and sends its results through a bounded channel.
//!
//! No code blocks while it holds the sequencer's lock. If writing the record stalls, the channel fills up and the
//! workers wait for their next games.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::thread::{self, Thread};
use std::time::Duration;

use super::Played;
use super::sequencer::{Claim, Sequencer};
use crate::plan::Slot;
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::lock;

/// How many results the channel holds.
const CAPACITY: usize = 1024;

/// Waking the receiving thread costs about as much as a quick game, so it is woken only once in this many games.
const WAKE_EVERY: u64 = 128;

const RETRY_AFTER: Duration = Duration::from_micros(200);

/// Hands out games to the workers, and collects their results.
pub struct Dispatcher<'a> {
    sequencer: Mutex<Sequencer<'a>>,
    results: SyncSender<Played>,
    receiver: Thread,
}

impl<'a> Dispatcher<'a> {
    /// Returns a dispatcher and the channel of its results. The calling thread must read that channel, and is unparked
    /// when results are waiting.
    pub fn new(sequencer: Sequencer<'a>) -> (Self, Receiver<Played>) {
        let (results, received) = mpsc::sync_channel(CAPACITY);
        (Self { sequencer: Mutex::new(sequencer), results, receiver: thread::current() }, received)
    }

    /// Claims the next game. If a `lineup` is given, only a game of that lineup is returned.
    ///
    /// While too many results are waiting, this sleeps and retries if `may_wait`, and otherwise returns `None`.
    pub fn claim(&self, lineup: Option<usize>, may_wait: bool, cancel: &Cancel) -> Result<Option<Slot>> {
        loop {
            cancel.check()?;
            let claim = lock(&self.sequencer).claim(lineup);
            match claim {
                Claim::Game(slot) => return Ok(Some(slot)),
                Claim::Later if may_wait => thread::sleep(RETRY_AFTER),
                Claim::Later | Claim::None => return Ok(None),
            }
        }
    }

    pub fn give_back(&self, slot: Slot) {
        lock(&self.sequencer).give_back(slot);
    }

    /// Submits a finished game. Returns whether more games of the same lineup are still needed.
    pub fn submit(&self, played: Played) -> bool {
        let is_urgent = !played.game.faults.is_empty() || played.slot.index.is_multiple_of(WAKE_EVERY);
        let mut sequencer = lock(&self.sequencer);
        let is_wanted = sequencer.submit(played);
        self.send_from(&mut sequencer);
        drop(sequencer);
        if is_urgent {
            self.wake_receiver();
        }
        is_wanted
    }

    /// Sends the results for which the channel had no room before.
    pub fn send_more(&self) {
        self.send_from(&mut lock(&self.sequencer));
    }

    fn send_from(&self, sequencer: &mut Sequencer) {
        // The bound keeps an endless series of forfeits from holding the lock.
        for _ in 0..CAPACITY {
            let Some(played) = sequencer.take() else { return };
            if let Err(TrySendError::Full(played) | TrySendError::Disconnected(played)) =
                self.results.try_send(played)
            {
                sequencer.put_back(played);
                return;
            }
        }
    }

    pub fn wake_receiver(&self) {
        self.receiver.unpark();
    }

    pub fn finished_count(&self) -> u64 {
        lock(&self.sequencer).finished_count()
    }

    /// Returns every finished game that has not been received, in the record's order. Used when a run ends early.
    pub fn take_rest(&self, received: &Receiver<Played>) -> Vec<Played> {
        let mut sequencer = lock(&self.sequencer);
        received.try_iter().chain(sequencer.take_rest()).collect()
    }
}
