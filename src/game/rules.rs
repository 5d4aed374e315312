//! The rules of a game: the first of the three traits that the referee needs.

use std::hash::Hash;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{MoveError, Profile, Score};
use crate::util::error::Result;

/// The rules of a game. The type that holds the game's options implements this trait.
pub trait Game: Clone + Default + Send + Sync + 'static {
    /// What is dealt before the first turn, such as a secret or an opening.
    type Setup;
    /// A game in progress, including all that is hidden from the players.
    type State: 'static;
    /// The part of the state that the player to move may see.
    type View: Clone + Serialize + DeserializeOwned + JsonSchema;
    /// A player's answer to a turn.
    type Move: Clone + PartialEq + Hash + Serialize + DeserializeOwned + JsonSchema + Send + Sync;
    /// What a record keeps of a game.
    type Transcript: Serialize + DeserializeOwned;

    /// Returns the game's names, who plays it, and what its scores mean.
    fn profile(&self) -> Profile<'_>;

    /// Describes the options in a few words, such as `4x4, 4 in a row`.
    fn describe(&self) -> String;

    /// Returns the position before the first turn.
    fn start(&self, setup: Self::Setup) -> Self::State;

    /// Says whose move it is, or returns `None` once the game is over.
    fn due(&self, state: &Self::State) -> Option<Due>;

    /// Returns what the player to move is shown.
    fn view(state: &Self::State) -> &Self::View;

    /// Makes a move for the player whose turn it is.
    fn play(&self, state: &mut Self::State, choice: Self::Move) -> Result<(), MoveError>;

    /// Returns a seat's score in a game that was played to its end. The referee itself scores a forfeited game.
    fn score(&self, state: &Self::State, seat: usize) -> Score;

    /// Turns a finished or forfeited game into its entry in the record.
    fn transcript(state: Self::State) -> Self::Transcript;

    /// Returns the move that a transcript holds for a turn. Turns count from 1.
    fn recorded_move(transcript: &Self::Transcript, turn: u32) -> Option<Self::Move>;

    /// Lists the legal moves in a position, if the game can. The plain built-in bots choose from this list.
    fn legal_moves(&self, _view: &Self::View) -> Option<Vec<Self::Move>> {
        None
    }

    /// Says why a move would be illegal, if the game can tell before the move is made. A person may then try again.
    fn why_illegal(&self, view: &Self::View, choice: &Self::Move) -> Option<String> {
        (!self.legal_moves(view)?.contains(choice)).then(|| "that is not among the legal moves".into())
    }

    /// Returns the seat that made a recorded move, in a game whose seats need not take turns.
    fn recorded_seat(_transcript: &Self::Transcript, _turn: u32) -> Option<usize> {
        None
    }

    /// Draws the position for people, as lines that are safe to print, if the game draws its positions in text.
    fn picture(_view: &Self::View) -> Option<String> {
        None
    }

    /// For rules that another process applies: queues the question that `start` or `play` has left open, and returns
    /// true. The state then needs [`Game::settle`] before it is used. Other games can be asked about meanwhile.
    fn send_ahead(&self, _state: &Self::State) -> bool {
        false
    }

    /// Waits for the answer to the question that `start` or `play` has left open, and completes that call.
    fn settle(&self, _state: &mut Self::State) -> Result<(), MoveError> {
        Ok(())
    }

    /// Returns the rules for one worker. Rules that another process applies give each worker a process of its own. With
    /// `may_spin`, a core is spare, and the worker may busy-wait for that process's answers.
    fn for_worker(&self, _may_spin: bool) -> Self {
        self.clone()
    }

    /// Ends the process of rules that another process applies. Fails if that process has answered more than it was
    /// asked, since one game may then have got another's answer.
    fn finish(&self) -> Result<()> {
        Ok(())
    }

    /// Refuses a view that no game under these rules could produce. `keeper bot` calls this on what it reads.
    fn check_view(&self, _view: &Self::View) -> Result<(), String> {
        Ok(())
    }
}

/// The move that a game is waiting for.
#[derive(Clone, Copy)]
pub struct Due {
    /// The player to move, counted from 0.
    pub seat: usize,
    /// The number of the move, counted from 1 over all players.
    pub turn: u32,
}
