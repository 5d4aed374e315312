//! A guess with its feedback, in a form that suits any game.

use super::Code;

/// A feedback encoded as one small number. The win has the highest number.
pub type Class = u16;

/// A guess, and the class of the feedback that it got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Clue {
    pub guess: Code,
    pub class: Class,
}

/// Converts a game's own history to clues.
pub fn clues(history: &[impl Copy + Into<Clue>]) -> Vec<Clue> {
    history.iter().map(|&turn| turn.into()).collect()
}
