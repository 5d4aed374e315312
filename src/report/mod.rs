//! A run's results, for people and for programs. There is one file for each format.

mod csv;
mod faults;
mod formats;
mod html;
pub mod json;
mod junit;
mod markdown;
mod readers;
pub mod sections;
pub mod table;
pub mod usage;

pub use formats::{Format, Report};
pub use readers::Readers;
