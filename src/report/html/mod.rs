//! One page that needs no other file. Its tables work without scripts; only finding a bot and viewing a game need
//! them.

mod charts;
mod page;
mod part;
mod sample;

pub use page::{Page, write};
pub use part::{Finding, MAX_CHARTED, Part};
pub use sample::{GameSample, ShownGames};
