//! A user's own game, whose rules are in a program that `--referee` names. `docs/your-own-game.md` has its protocol.
//!
//! To the arena this is one more game. Its methods ask the referee through a `RefereeLink`, and check each answer.

mod answer;
mod builtins;
mod judge;
mod link;
mod object;
mod parts;
mod play;
mod position;
mod rules;
mod schema;
mod show;
mod state;
mod terms;
mod wire;

pub(crate) use answer::{Answer, MAX_LINE};
pub(crate) use link::{Question, RefereeFiles, RefereeLink};
pub use object::Object;
pub(crate) use parts::STARTER_FILES;
pub use rules::Rules;
pub(crate) use schema::RefereeLine;
pub(crate) use state::State;
pub use state::Transcript;
pub(crate) use terms::Terms;

#[cfg(test)]
mod tests;
