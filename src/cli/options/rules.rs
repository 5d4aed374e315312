//! The options that choose the game and change its rules.

use std::ffi::OsString;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::per_game::{ForRules, PerGame};
use super::referee::{require_referee, rules_of_referee};
use crate::game::Parts;
use crate::games::{GameName, Playable, Rules, with_game};
use crate::submission::named_game;
use crate::submission::spec::Bot;
use crate::util::error::{Result, invalid};
use crate::util::interrupt;
use crate::util::text::{excerpt, join, shell_option, shell_word};

impl ValueEnum for GameName {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.profile().name).aliases(self.profile().aliases))
    }
}

/// `--game` or `--referee`, and every game's options for its rules.
#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleOptions {
    #[arg(long, ignore_case = true)]
    #[arg(help = format!("The game [default: {}, or the game in a bot's bot.toml]", GameName::DEFAULT.profile().name))]
    pub game: Option<GameName>,
    /// Your own game: a program that holds its rules, with any arguments in quotes
    #[arg(long, value_name = "PROGRAM", conflicts_with = "game", value_hint = clap::ValueHint::AnyPath)]
    pub referee: Option<OsString>,
    #[command(flatten)]
    pub per_game: PerGame<ForRules>,
}

impl RuleOptions {
    /// Returns the rules with the given options applied. The starting point is the `recorded` rules, or the game's
    /// default rules if nothing is recorded or `--game` names another game.
    ///
    /// With `--referee`, the referee gives the rules.
    pub fn rules(&self, recorded: Option<&Rules>) -> Result<Rules> {
        if let Some(argument) = &self.referee {
            self.per_game.of(GameName::External)?;
            return rules_of_referee(argument).map_err(|error| error.caused_by_options(&["referee"]));
        }
        let base = match recorded {
            Some(rules) if self.game.is_none_or(|game| game == rules.game()) => rules.clone(),
            _ => self.game.unwrap_or(GameName::DEFAULT).default_rules(),
        };
        require_referee(&base)?;
        let given = self.per_game.of(base.game())?;
        with_game!(&base, game: G => Ok(G::OPTIONS.apply(game, given)?.rules()))
    }

    /// Returns the rules for a new run of `bots`. Without `--game`, the bots' manifests may choose the game.
    pub fn rules_for(&self, bots: &[Bot]) -> Result<Rules> {
        let named =
            if self.game.is_some() || self.referee.is_some() { None } else { game_in_manifests(bots)? };
        self.rules(named.map(GameName::default_rules).as_ref())
    }

    /// Returns the command-line arguments that run `bot` under `rules`, such as `mybot --pegs 5`.
    pub fn arguments_for_bot(bot: &Bot, rules: &Rules) -> String {
        join(
            [shell_word(&bot.argument)].into_iter().chain(Self::as_options(std::slice::from_ref(bot), rules)),
            " ",
        )
    }

    /// Lists the command-line options that reproduce `rules` and `--entry` for `bots`. Default values are left out.
    pub fn as_options(bots: &[Bot], rules: &Rules) -> Vec<String> {
        let mut options = with_game!(rules, game: G => G::OPTIONS.as_options(game));
        let is_implied =
            game_in_manifests(bots).is_ok_and(|named| named.is_none_or(|named| named == rules.game()));
        if rules.as_refereed().is_none() && (rules.game() != GameName::DEFAULT || !is_implied) {
            options.insert(0, format!("--game {}", rules.name()));
        }
        let entry = bots.iter().find_map(|bot| bot.choice.default_entry.as_ref());
        options.extend(entry.map(|entry| shell_option("--entry", entry)));
        options
    }
}

/// Returns the game that the bots' manifests name, if any. Fails if a name is unknown, or if two manifests disagree.
fn game_in_manifests(bots: &[Bot]) -> Result<Option<GameName>> {
    let mut found: Option<(GameName, &Bot)> = None;
    for bot in bots {
        let Some(name) = named_game(&bot.spec, &interrupt::cancel()) else { continue };
        let Ok(game) = GameName::from_str(&name, true) else {
            let known = join(GameName::ALL.iter().map(|game| game.profile().name), " or ");
            invalid!(
                "the bot.toml of {} has game = \"{}\"; write {known} there, or give --game or --referee",
                bot.name,
                excerpt(name)
            );
        };
        if let Some((_, other)) = found.replace((game, bot)).filter(|(other, _)| *other != game) {
            invalid!(
                "the bot.toml files of {} and {} name different games; choose one with --game",
                other.name,
                bot.name
            );
        }
    }
    Ok(found.map(|(game, _)| game))
}
