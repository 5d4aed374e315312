//! Where games are played: a run from its description to its results, and the checks on a bot or a record.

pub mod check;
mod dispatcher;
mod engine;
pub mod exhibition;
pub mod input;
pub mod origin;
pub mod outputs;
mod record_file;
mod recorder;
mod referee;
pub mod resume;
pub mod review;
mod run;
mod sequencer;
pub mod verify;
mod workers;

pub use recorder::Listener;
pub use referee::Played;
use referee::Referee;
pub use run::Run;
pub use workers::Pace;
