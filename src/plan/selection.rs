//! The part of a record's header that says which games the run plays.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::deal::Deal;
use crate::games::{DealSettings, EverySetting, Playable, Rules, with_game};
use crate::util::text::thousands;

/// The most games in a run, so that ids fit the `int` of any language.
pub const MAX_GAMES: u32 = 2_000_000_000;

/// Which games each bot, or each pair of bots, plays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Selection {
    /// The games have ids from 1 to this.
    pub count: u32,
    /// The game's own settings for the deal.
    #[serde(flatten)]
    #[schemars(with = "EverySetting")]
    pub deal: DealSettings,
    /// If present, only this game is played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<u32>,
    /// If present, only this part of the games is played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
}

/// Every `of`th game or round, starting with number `part`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Shard {
    /// From 1 to `of`.
    pub part: u32,
    /// The number of shards.
    pub of: u32,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { part: 1, of: 1 };
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/').map(|(part, of)| (part.trim().parse(), of.trim().parse())) {
            Some((Ok(part), Ok(of))) if (1..=of).contains(&part) => Ok(Self { part, of }),
            _ => Err("write K/N with K from 1 to N, such as 2/8".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.of)
    }
}

impl Selection {
    /// Selects the first `count` games that a seed deals, with the default deal and no `--only` or `--shard`.
    pub(crate) fn first(count: u32, rules: &Rules) -> Self {
        Self { count, deal: rules.default_deal(), only: None, shard: None }
    }

    /// Whether every possible game is played, so that a mean is exact and not an estimate.
    pub(crate) fn is_exhaustive(&self) -> bool {
        self.deal.facts().has_every_setup
            && self.only.is_none()
            && self.shard.is_none_or(|shard| shard.of == 1)
    }

    /// Checks that these games can be played under the `rules`. The error is a message for the user.
    pub(crate) fn check(&self, rules: &Rules) -> Result<(), String> {
        let count = self.count;
        with_game!(rules, game: G => game.check_settings(G::own_settings(&self.deal), count))?;
        if !(1..=MAX_GAMES).contains(&count) {
            return Err(format!("--games must be 1 to {}, not {count}", thousands(MAX_GAMES.into())));
        }
        if !count.is_multiple_of(rules.seats() as u32) {
            return Err(format!(
                "--games must be even, as each opening is played from both sides; try {}",
                count + 1
            ));
        }
        match (self.only, self.shard) {
            (Some(id), _) if !(1..=count).contains(&id) => {
                Err(format!("--only {id} is not a game of this run: ids go from 1 to {count}"))
            }
            (Some(_), Some(_)) => Err("--only and --shard cannot be combined; drop one".into()),
            (_, Some(shard)) if !(1..=shard.of).contains(&shard.part) => {
                Err(format!("there is no shard {shard}"))
            }
            _ => Ok(()),
        }
    }
}
