//! The optional parts of a referee's game, and the files that `keeper new referee` writes.

use super::builtins::FromListedMoves;
use super::rules::Rules;
use super::show::InWords;
use crate::game::Parts;
use crate::game::builtins::Builtins;
use crate::game::options::Configure;
use crate::game::show::Show;
use crate::util::text::shell_option;

/// The name and the source of each file that `keeper new referee` writes: the referee, and a bot for its game.
pub const STARTER_FILES: [(&str, &str); 2] =
    [("referee.py", include_str!("starter/referee.py")), ("bot.py", include_str!("starter/bot.py"))];

impl Parts for Rules {
    const OPTIONS: &dyn Configure<Self> = &RefereeOption;
    const BUILTINS: &dyn Builtins<Self> = &FromListedMoves;
    const SHOW: &dyn Show<Self> = &InWords;
}

/// Writes `--referee` into the commands that the keeper suggests.
struct RefereeOption;

impl Configure<Rules> for RefereeOption {
    fn as_options(&self, rules: &Rules) -> Vec<String> {
        vec![shell_option("--referee", rules.link.as_ref().map_or("PROGRAM", |link| link.argument()))]
    }
}
