//! The messages between the keeper and a bot, and the ways a bot can fail. `protocol.md` is the full account.

mod fault;
pub(crate) mod lines;
mod message;
pub(crate) mod reply;
pub(crate) mod wire;

pub use fault::{Fault, FaultKind};
pub use message::{End, Hello, Message, Ready, Reply, Turn, VERSION};
