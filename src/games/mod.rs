//! The list of games, and the types that can hold any of them.
//!
//! Only the code that runs in every turn is compiled once for each game. All other code works with [`Rules`],
//! [`Transcript`] and [`DealSettings`], whose methods pass each call on to the game inside.

mod any_game;
mod list;
mod name;

pub(crate) use list::{BuiltInRules, EveryReveal, EverySetting, GameName, Playable, with_game};
pub use list::{DealSettings, Rules, Transcript};
pub(crate) use name::OptionKind;

// `keeper check --secret-keeper` exists for this game only.
pub(crate) use crate::game::mastermind::secret_keeper;

// The arena starts a referee's processes, and the commands that take `--referee` connect its game to them.
pub(crate) use crate::game::external as refereed;

#[cfg(test)]
mod tests;
