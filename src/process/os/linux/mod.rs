//! Process trees on Linux: each is held by a warden, can be measured, and may be confined.

mod broker;
mod cgroup;
mod confine;
mod family;
mod filters;
mod other_user;
mod procfs;
mod rlimits;
mod tree;
mod user;
mod warden;

pub use confine::check_sandbox;
pub use family::{Family, check_process_limit, check_total_memory_limit};
pub use procfs::{counts_waiting as discounts_waiting, lists_children as can_watch_memory};
pub use rlimits::{check_memory_limit, hard_limit_behind};
pub use tree::{ProcessTree, tree_warning};
pub use user::user_name;
