//! `keeper grade`: from a course's download to its gradebook. Each student's stage is an ordinary run, which is kept
//! until the files or the options change; all outputs are made anew from those runs.

mod aliases;
mod attempt;
mod class;
pub mod contest;
mod download;
mod folder;
mod gradescope;
mod grading;
mod lanes;
mod ledger;
mod marks;
mod pages;
mod playing;
mod results;
mod roster;
pub mod settings;
mod sheet;
mod stage;

pub use download::Student;
pub use folder::Folder;
pub use grading::{Graded, Grading};
pub use marks::{Mark, Target};
pub use playing::Event;
pub use results::Grade;
pub use roster::Roster;
pub use stage::Stage;
