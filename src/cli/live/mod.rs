//! What the commands that play bots show while they do.

mod faults;
mod notices;
mod progress;
mod replay_command;
mod scoreboard;

pub use faults::explain_fault;
pub use notices::{Diagnostics, NoticePrinter};
pub use progress::Progress;
pub use replay_command::{ReplayCommand, Subcommand};
pub use scoreboard::Scoreboard;
