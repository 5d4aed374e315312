//! The game and its rules.

use clap::builder::PossibleValue;

use super::per_game::{ForRules, PerGame};
use crate::game::options::Configure;
use crate::games::{GameName, Playable, Rules, with_game};
use crate::util::error::Result;
use crate::util::text::{join, shell_word};

impl clap::ValueEnum for GameName {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.profile().name).aliases(self.profile().aliases))
    }
}

/// `--game`, and every game's options for its rules.
#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleOptions {
    /// The game [default: mastermind]
    #[arg(long, ignore_case = true)]
    pub game: Option<GameName>,
    #[command(flatten)]
    pub per_game: PerGame<ForRules>,
}

impl RuleOptions {
    pub fn rules(&self, recorded: Option<&Rules>) -> Result<Rules> {
        let base = match recorded {
            Some(rules) if self.game.is_none_or(|game| game == rules.game()) => rules.clone(),
            _ => self.game.unwrap_or(GameName::DEFAULT).default_rules(),
        };
        with_game!(&base, game => Ok(game.with_options(&self.per_game.of(game)?)?.rules()))
    }

    /// The arguments of a command that enter a bot under these rules.
    pub fn spell_with(bot: &str, rules: &Rules) -> String {
        join([shell_word(bot)].into_iter().chain(Self::spell(rules)), " ")
    }

    /// The options that give these rules, without those that are the default.
    pub fn spell(rules: &Rules) -> Vec<String> {
        let mut options = with_game!(rules, game => game.as_options());
        if rules.game() != GameName::DEFAULT {
            options.insert(0, format!("--game {}", rules.name()));
        }
        options
    }
}
