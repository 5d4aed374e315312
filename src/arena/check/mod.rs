//! Tests a bot step by step. A step fails if the bot breaks the protocol, and warns of what merely limits it.

mod any_game;
mod checklist;
mod finding;
mod secret_keeper;
mod session;
mod setting;
mod steps;

pub use checklist::check;
pub use finding::{Status, Step};
pub use secret_keeper::check_secret_keeper;
pub use setting::Setting;
