//! Starts, confines, times and kills child processes. Both builds and bots are run through this module.

mod denials;
pub mod host;
mod launch;
pub mod os;
pub mod output;
mod running;
mod runtimes;
mod sandbox;
mod scratch;
mod stderr;
mod stopwatch;
mod task;
mod watcher;

pub use launch::{Launch, StartError};
pub use running::{Process, block_spawns};
pub use sandbox::Sandbox;
pub use scratch::{Scratch, sweep_abandoned_scratch};
pub use stderr::StderrSink;
pub use stopwatch::Stopwatch;
pub use task::{Finished, ask};
