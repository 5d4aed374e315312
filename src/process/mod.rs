//! Starting, confining, timing and ending a process, for builds and bots alike.

mod denials;
pub mod host;
mod launch;
mod lavish;
pub mod os;
pub mod output;
mod running;
mod sandbox;
mod scratch;
mod stderr;
mod stopwatch;
mod task;
mod watcher;

pub use launch::{Launch, StartError};
pub use running::{Process, hold_starts};
pub use sandbox::Sandbox;
pub use scratch::{Scratch, sweep_abandoned_scratch};
pub use stderr::StderrSink;
pub use stopwatch::Stopwatch;
pub use task::{Finished, ask};
