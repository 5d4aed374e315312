//! What `keeper play` says to a person, and how it understands their moves.

use super::selection::Selection;
use super::{Game, Outcome};
use crate::seed::Seed;
use crate::util::error::Result;

/// A game that a person can play.
pub trait Converse: Game {
    /// The game's own options for `keeper play`. Their names must differ from those of other games.
    type PlayOptions: clap::Args;

    /// Starts the conversation about one game.
    fn dialogue(&self, options: &Self::PlayOptions, seed: &Seed) -> Result<impl Dialogue<Self>>;
}

/// The keeper's side of one game with a person. A text of whole lines ends with a newline.
pub trait Dialogue<G: Game> {
    /// Where the person sits, counted from 0.
    fn seat(&self) -> usize;

    /// The person plays game 1 of these.
    fn games(&self) -> Selection;

    /// How to type a move.
    fn help(&self) -> String;

    /// The first lines of the game. `opponents` are the other players' names.
    fn welcome(&self, opponents: &[String]) -> String;

    /// Takes in the position, before each of the person's moves and at the end.
    fn see(&mut self, view: &G::View);

    /// The lines before a prompt.
    fn position(&self) -> String;

    /// What stands in front of the person's typing.
    fn prompt(&self) -> String;

    /// A legal move, or what is wrong with the text.
    fn read_move(&self, text: &str) -> Result<G::Move, String>;

    /// A move as it is shown after the prompt, where no terminal has shown the typing.
    fn echo(&self, choice: G::Move) -> String;

    /// A remark on a move that is allowed, but may be a slip.
    fn aside(&self, choice: G::Move) -> Option<String>;

    /// The last lines of a game that was played to its end.
    fn ending(&self, outcome: Outcome) -> String;

    /// The last lines of a game that the person left.
    fn farewell(&self) -> String;

    /// The coach's remarks on the moves so far, if there were any.
    fn review(&self) -> Option<String>;
}
