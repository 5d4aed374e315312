//! Groups of options that several commands take. Where one is left out, a record's header may supply it.

mod entry;
mod games;
mod gates;
mod limits;
mod pace;
mod per_game;
mod rules;
mod values;

pub use entry::EntryOption;
pub use games::{GameChoice, SeedOptions};
pub use gates::Gates;
pub use limits::{Clocks, Restrictions};
pub use pace::{PaceOptions, Window};
pub use per_game::{ForPlay, GameIs, PerGame, refuse_against_alone};
pub use rules::RuleOptions;
pub use values::jobs;
