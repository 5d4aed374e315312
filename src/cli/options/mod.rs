//! Groups of options that several commands share. A command that continues or repeats a recorded run takes the options
//! that were left out from the record's header.

mod entry;
mod games;
mod gates;
mod limits;
mod pace;
mod per_game;
mod referee;
mod rules;
mod run;
mod values;

pub use entry::EntryOption;
pub use games::{GameChoice, SeedOptions};
pub use gates::Gates;
pub use limits::{Clocks, Restrictions};
pub use pace::{PaceOptions, Window};
pub use per_game::{ForPlay, GameSource, PerGame, refuse_against_in_solo_game};
pub use referee::{RecordsReferee, build_referee, require_referee};
pub use rules::RuleOptions;
pub use run::{Diagnostics, RunOptions};
pub use values::{jobs, margin};
