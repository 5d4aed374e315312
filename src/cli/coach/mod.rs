//! The coach's findings in words, for `replay`, `explain` and `play`. Each text ends with a newline.

pub mod mastermind;
pub mod tictactoe;
