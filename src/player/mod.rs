//! From a BOT argument to something that makes moves.

pub mod builtin;
mod entrant;
pub mod language;
pub mod launch;
mod limits;
pub mod logs;
mod notice;
pub mod os;
pub mod pipe;
pub mod process;
pub mod spec;
mod times;

pub use entrant::{Entrant, Venue};
pub use limits::Limits;
pub use notice::{Notice, Observer};
pub use times::MoveTimes;

use crate::game::Game;
use crate::game::builtins::Builtins;
use crate::plan::Deal;
use crate::protocol::wire::{Ending, Wire};
use crate::protocol::{Fault, FaultKind, Turn};
use crate::util::error::Result;

/// A game with all the parts that the arena needs.
pub trait Playable: Wire + Deal + Builtins {}
impl<G: Wire + Deal + Builtins> Playable for G {}

/// One side of a game: a process, a built-in, the keeper's own pipes, a person or a record.
///
/// `Err` is the keeper's own failure. What the bot does wrong is a [`Failure`] inside `Ok`.
pub trait Player<G: Game> {
    /// Gets ready to play. Called once, before the first turn.
    fn start(&mut self) -> Result<Answer<()>> {
        Ok(Ok(()))
    }

    /// Hands over a turn, without waiting for the player.
    fn send(&mut self, turn: &Turn<&G::View>);

    /// Waits for the answer to the oldest turn that has none yet.
    fn recv(&mut self) -> Result<Answer<G::Move>>;

    fn end(&mut self, _ending: &Ending<G>) {}

    /// Lets the player leave in good order, and returns how long its moves took.
    fn finish(&mut self) -> Result<MoveTimes> {
        Ok(MoveTimes::default())
    }
}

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

    /// `message` quotes the move and names the rule.
    pub fn illegal(message: String) -> Box<Self> {
        Self::new(FaultKind::Illegal, message, Vec::new())
    }
}
