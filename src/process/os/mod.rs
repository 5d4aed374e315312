//! Everything that differs between operating systems. `unix` and `windows` offer the same names.

mod common;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(all(unix, not(target_os = "linux")))]
mod other_unix;
mod threaded;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use common::{Access, Exit, Pipes, Restraints};
#[cfg(target_os = "linux")]
pub use linux::{ProcessTree, check_memory_limit, check_sandbox};
#[cfg(all(unix, not(target_os = "linux")))]
pub use other_unix::{ProcessTree, check_memory_limit, check_sandbox};
pub use threaded::OwnPipes;
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
