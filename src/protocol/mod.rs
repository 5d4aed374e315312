//! The messages between the keeper and a bot, and the ways a bot can fail. `docs/protocol.md` is the specification.

mod fault;
pub mod lines;
mod message;
pub mod reply;
pub mod wire;

pub use fault::{Fault, FaultKind};
pub use message::{Hello, Message, Ready, Reply, Turn, VERSION};
