//! Tic-tac-toe's built-in bots and its coach.

pub mod builtins;
pub mod coach;
pub mod heuristic;
mod memory;
pub mod perfect;

#[cfg(test)]
mod tests;
