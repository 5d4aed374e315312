//! What the referee needs to know about a game.

use std::fmt::Display;
use std::hash::Hash;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Illegal, Outcome, Profile, Score};

/// The rules of a game, with no I/O. It is implemented by the type that holds the game's options.
pub trait Game: Clone + Default + Display + Send + Sync + 'static {
    /// What differs from game to game: a secret, an opening.
    type Setup;
    /// A game in progress, with all that is hidden from the players.
    type State;
    /// The part of the state that the player to move may see.
    type View: Clone + Serialize + DeserializeOwned + JsonSchema;
    /// A player's answer to a turn.
    type Move: Copy + PartialEq + Hash + Serialize + JsonSchema + Send + Sync;
    /// What a record keeps of a game.
    type Transcript: DeserializeOwned;

    const PROFILE: Profile;
    /// How many bots play in one game. It follows from the profile.
    const SEATS: usize = Self::PROFILE.seats();

    /// The options in a few words, such as `4x4, 4 in a row`.
    fn describe(&self) -> String;

    /// The position before the first turn.
    fn start(&self, setup: Self::Setup) -> Self::State;

    /// Whose move it is, or `None` once the game is over.
    fn due(&self, state: &Self::State) -> Option<Due>;

    /// What the player to move is shown.
    fn view(state: &Self::State) -> &Self::View;

    /// Refuses a view that no game under these rules could produce.
    fn check_view(&self, view: &Self::View) -> Result<(), String>;

    /// Makes the move, or says which rule it breaks.
    fn play(&self, state: &mut Self::State, choice: Self::Move) -> Result<(), Illegal>;

    /// A seat's score in a game that is over, or in which the `faulted` seats forfeited.
    fn score(&self, state: &Self::State, seat: usize, faulted: &[usize]) -> Score;

    /// What a score meant for the player that got it.
    fn outcome(&self, score: Score) -> Outcome;

    /// Every score that a game can give, from the lowest to the highest. The statistics keep a round's scores in
    /// two bytes, so the highest is at most 16,000, or 8 in a duel.
    fn score_range(&self) -> RangeInclusive<Score>;

    /// Turns a game that is over into its entry in the record.
    fn transcript(state: Self::State) -> Self::Transcript;

    /// The move that a transcript holds for a turn, counted from 1.
    fn recorded_move(transcript: &Self::Transcript, turn: u32) -> Option<Self::Move>;
}

/// The move that a game is waiting for.
#[derive(Clone, Copy)]
pub struct Due {
    /// Counted from 0.
    pub seat: usize,
    /// Counted from 1, over all players.
    pub turn: u32,
}
