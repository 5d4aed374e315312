//! Plays runs and single games, and checks bots and records.

mod batches;
pub mod check;
mod dispatcher;
mod engine;
pub mod guest_game;
pub mod input;
pub mod origin;
pub mod outputs;
mod record_file;
mod recorder;
mod referee;
pub mod referee_program;
pub mod resume;
pub mod review;
mod run;
mod sequencer;
pub mod verify;
mod workers;

pub use batches::Batches;
pub use recorder::Listener;
pub use referee::Played;
use referee::Referee;
pub use run::Run;
pub use workers::Pace;
