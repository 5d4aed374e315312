//! Everything that differs between operating systems. Each system's files offer the same names.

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

pub use common::{Access, Caps, Exit, Opening, Overuse, Pipes, Restraints, SpawnError, Work};
#[cfg(target_os = "linux")]
pub use linux::{
    Family, ProcessTree, can_watch_memory, check_memory_limit, check_process_limit, check_sandbox,
    check_total_memory_limit, discounts_waiting, hard_limit_behind, tree_warning, user_name,
};
#[cfg(not(target_os = "linux"))]
pub use not_linux::{
    Family, can_watch_memory, check_process_limit, check_sandbox, check_total_memory_limit,
    discounts_waiting, hard_limit_behind, tree_warning, user_name,
};
#[cfg(all(unix, not(target_os = "linux")))]
pub use other_unix::{ProcessTree, check_memory_limit};
pub use threaded::OwnPipes;
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
