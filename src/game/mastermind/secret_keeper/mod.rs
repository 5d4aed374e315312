//! Checks a secret-keeper: a program that chooses the secret and gives the feedback. The checker is never told the
//! secret, so it calls the feedback wrong only if no secret at all fits it.

mod contradiction;
mod examination;
mod game;
mod guesser;
mod mistakes;
mod reader;
mod variety;

pub use examination::{Examination, Findings, Problem};
pub use reader::{Screen, looks_like_a_keeper};
