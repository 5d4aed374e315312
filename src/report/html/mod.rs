//! One page that needs no other file. Its tables work without scripts; only the game viewer needs them.

mod charts;
mod page;
mod sample;

pub use page::write;
pub use sample::GameSample;
