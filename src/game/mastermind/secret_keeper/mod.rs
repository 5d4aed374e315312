//! Judges a program that keeps the secret and gives the feedback. Its secret is never known: the program is wrong
//! only if no secret at all fits what it says.

mod clash;
mod examination;
mod game;
mod guesser;
mod reader;
mod slips;
mod variety;

pub use examination::{Examination, Findings, Problem};
pub use reader::{Screen, looks_like_a_keeper};
