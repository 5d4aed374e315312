//! Process trees on Linux. Each tree runs under a warden process, can be measured, and may be sandboxed.

mod broker;
mod cgroup;
mod confine;
mod filters;
mod other_user;
mod procfs;
mod rlimits;
mod tree;
mod tree_handle;
mod user;
mod warden;

pub use confine::check_sandbox;
pub use procfs::{counts_waiting as discounts_waiting, lists_children as can_watch_memory};
pub use rlimits::{check_memory_limit, hard_limit_behind};
pub use tree::{ProcessTree, tree_warning};
pub use tree_handle::{TreeHandle, check_process_limit, check_total_memory_limit};
pub use user::user_name;
