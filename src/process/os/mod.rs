//! All code that differs between operating systems. Every system exports the same names.

mod common;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod not_linux;
#[cfg(all(unix, not(target_os = "linux")))]
mod other_unix;
mod threaded;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use common::{Access, Caps, CpuTimes, Exit, OpenAttempt, Overuse, Pipes, Restrictions, SpawnError};
#[cfg(target_os = "linux")]
pub use linux::{
    ProcessTree, TreeHandle, can_watch_memory, check_memory_limit, check_process_limit, check_sandbox,
    check_total_memory_limit, discounts_waiting, hard_limit_behind, tree_warning, user_name,
};
#[cfg(not(target_os = "linux"))]
pub use not_linux::{
    TreeHandle, can_watch_memory, check_process_limit, check_sandbox, check_total_memory_limit,
    discounts_waiting, hard_limit_behind, tree_warning, user_name,
};
#[cfg(all(unix, not(target_os = "linux")))]
pub use other_unix::{ProcessTree, check_memory_limit};
pub use threaded::OwnPipes;
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
