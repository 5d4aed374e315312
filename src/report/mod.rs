//! Writes a run's results for people and for programs. Each output format has its own file.

pub mod csv;
mod details;
mod faults;
mod formats;
pub mod html;
pub mod json;
mod junit;
mod markdown;
pub mod notes;
pub mod race;
mod readers;
pub mod sections;
pub mod table;
pub mod usage;

pub use details::{Details, Review};
pub use faults::{FaultList, FaultRow, meaning};
pub use formats::{Format, REVIEWED_GAMES, Report, Request};
pub use readers::Readers;
