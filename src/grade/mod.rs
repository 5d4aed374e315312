//! `keeper grade`: from a course's download to its gradebook. Each student's stage is an ordinary run, which is kept
//! until something that it depends on changes; all outputs are made anew from those runs.

mod adjust;
mod aliases;
mod attempt;
mod batches;
mod class;
pub mod contest;
mod download;
mod feedback;
mod fingerprint;
mod first_format;
mod folder;
mod gradescope;
mod grading;
mod lanes;
mod ledger;
mod marks;
mod members;
mod names;
mod outputs;
mod pages;
mod plan;
mod playing;
mod previous;
mod results;
mod roster;
mod sealed;
pub mod settings;
mod sheet;
mod stage;
mod table;

pub use adjust::Adjustments;
pub use download::{Student, System};
pub use folder::Folder;
pub use grading::Graded;
pub use ledger::is_gradings_own;
pub use marks::{Mark, Target};
pub use members::Member;
pub use plan::Grading;
pub use playing::{Event, Forecast};
pub use results::{Grade, Status};
pub use roster::Roster;
pub use stage::Stage;
