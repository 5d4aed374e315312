//! The HTML report, a single self-contained page. The tables work without JavaScript, which is needed only to search
//! for a bot and to view games.

mod charts;
mod page;
mod part;
mod sample;

pub use page::{Page, write};
pub use part::{Finding, MAX_CHARTED, Part};
pub use sample::{GameSample, ShownGames};
