//! Starting, confining and ending a process, for builds and bots alike.

mod launch;
pub mod os;
pub mod output;
mod running;
mod sandbox;
mod stderr;
mod task;

pub use launch::{Launch, StartError};
pub use running::{Process, hold_starts};
pub use sandbox::Sandbox;
pub use stderr::StderrSink;
pub use task::{Finished, ask};
