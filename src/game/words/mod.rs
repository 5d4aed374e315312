//! Words: find a secret word from the marks that each letter of a guess gets.

mod hard;
mod kernel;
mod list_file;
mod marks;
mod options;
mod parts;
mod person;
mod play;
mod probes;
mod puzzle;
mod questions;
mod rules;
mod show;
mod starters;
mod stored;
mod vocabulary;
mod wire;

pub use marks::Marks;
pub use play::{Clue, Transcript};
pub(crate) use play::{State, View};
pub use rules::Rules;

pub use super::deduction::Code;
pub use super::deduction::deal::Settings;

#[cfg(test)]
mod tests;
