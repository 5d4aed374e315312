//! Process trees on Linux: each is held by a warden, can be measured, and may be confined.

mod broker;
mod cgroup;
mod confine;
mod family;
mod filters;
mod procfs;
mod tree;
mod user;
mod warden;

pub use confine::check_sandbox;
pub use family::{Family, check_tree_limits};
pub use tree::{ProcessTree, check_memory_limit, tree_warning};
pub use user::user_name;
