//! Tests a bot step by step. A step fails if the bot breaks the protocol, and warns of what merely limits it.

mod checklist;
mod finding;
mod session;
mod steps;

pub use checklist::check;
pub use finding::{Status, Step};
