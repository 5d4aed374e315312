//! Groups of options that several commands take. Where one is left out, a record's header may supply it.

mod games;
mod limits;
mod rules;
mod values;

pub use games::{DEFAULT_OPENING, GameChoice, SeedOptions, typed_secret};
pub use limits::{Clocks, Confinement, Gates, PaceOptions, Window};
pub use rules::{GameName, MastermindOptions, RuleOptions};
pub use values::jobs;

use crate::game::Rules;
use crate::util::error::{Result, invalid};

/// Refuses the first option that was given, as they all belong to another game.
fn refuse_foreign(rules: &Rules, options: &[(&str, bool)]) -> Result<()> {
    let Some((option, _)) = options.iter().find(|(_, is_given)| *is_given) else { return Ok(()) };
    match rules {
        Rules::Mastermind(_) => invalid!("{option} is for tic-tac-toe; add --game tictactoe, or drop it"),
        Rules::TicTacToe(_) => invalid!("{option} is for Mastermind, not for tic-tac-toe; drop it"),
    }
}

/// The same for a command's own options, which belong to the game that is named.
pub fn only_for(game: &str, rules: &Rules, options: &[(&str, bool)]) -> Result<()> {
    if rules.name() == game { Ok(()) } else { refuse_foreign(rules, options) }
}
