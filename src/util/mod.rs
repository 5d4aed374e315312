//! Small utilities that every layer uses.

pub mod cancel;
pub mod error;
pub mod files;
pub mod grid;
pub mod interrupt;
pub mod locks;
pub mod problem;
pub mod sort;
pub mod text;
mod threads;

pub use threads::{cores, lock};
