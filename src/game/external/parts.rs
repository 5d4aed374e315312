//! The optional parts of a referee's game, and the files that `keeper new referee` writes.

use serde_json::json;

use super::builtins::FromListedMoves;
use super::play::Transcript;
use super::rules::Rules;
use super::show::InWords;
use crate::game::builtins::Builtins;
use crate::game::coach::{Coach, Commentary};
use crate::game::options::Configure;
use crate::game::show::Show;
use crate::game::{NoSettings, Parts};
use crate::util::text::shell_option;

/// The name and the source of each file that `keeper new referee` writes: the referee, and a bot for its game.
pub const STARTER_FILES: [(&str, &str); 2] =
    [("referee.py", include_str!("starter/referee.py")), ("bot.py", include_str!("starter/bot.py"))];

impl Parts for Rules {
    const OPTIONS: &dyn Configure<Self> = &RefereeOption;
    const BUILTINS: &dyn Builtins<Self> = &FromListedMoves;
    const SHOW: &dyn Show<Self> = &InWords;
    const COACH: &dyn Coach<Self> = &MoveList;
}

/// Writes `--referee` into the commands that the keeper suggests.
struct RefereeOption;

impl Configure<Rules> for RefereeOption {
    fn as_options(&self, rules: &Rules) -> Vec<String> {
        vec![shell_option("--referee", rules.link.as_ref().map_or("PROGRAM", |link| link.argument()))]
    }
}

/// A coach that only tells what happened.
struct MoveList;

impl Coach<Rules> for MoveList {
    fn comment(&self, _rules: &Rules, _deal: &NoSettings, game: &Transcript, names: &[String]) -> Commentary {
        Commentary { text: game.story(names, &[]), json: json!(InWords.moves_in_words(game)) }
    }
}
