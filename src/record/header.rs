//! A record's first line, which says what was played and by whom.

use std::collections::HashSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Limits, Selection};
use crate::game::luck::LuckMeter;
use crate::games::{GameName, Rules, Transcript};
use crate::plan::{MAX_BOTS, MAX_NAME, Schedule, Slot};
use crate::seed::Seed;
use crate::submission::spec;
use crate::util::error::{Result, invalid};
use crate::util::text::{self, excerpt};

/// The newest `format` that this release reads. A record is written in the lowest format that can hold it.
pub const FORMAT: u32 = 2;

/// All that decides a run's games.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Header {
    /// The record's format.
    pub format: u32,
    /// The seed's text.
    pub seed: Seed,
    /// The `game` and its `rules`.
    #[serde(flatten)]
    pub rules: Rules,
    /// Which games were played.
    pub games: Selection,
    /// Whether each game had new processes.
    pub fresh: bool,
    /// What the bots were held to.
    pub limits: Limits,
    /// The bots' names, in the order given, and then those of the opponents.
    pub bots: Vec<String>,
    /// Whether a bot was asked about each position only once.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ask_once: bool,
    /// How many of the last `bots` are only opponents. If there are any, each other bot plays those and nobody else.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub opponents: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Header {
    /// Makes the header of a run with default settings, and no bots yet.
    pub(crate) fn new(seed: Seed, rules: Rules, games: Selection) -> Self {
        Self {
            // A duel needs format 2: format 1 derives its turn seeds differently, and cannot mark a bot as an opponent.
            // Any game but the first needs it too, so that an older keeper asks for an upgrade and misreads nothing.
            format: if rules.game() == GameName::DEFAULT { 1 } else { 2 },
            seed,
            rules,
            games,
            fresh: false,
            limits: Limits::default(),
            bots: Vec::new(),
            ask_once: false,
            opponents: 0,
        }
    }

    /// Returns this header with its bots replaced. If there are `opponents`, the run is a gauntlet: each `named` bot
    /// plays only the opponents.
    pub(crate) fn with_bots<'a>(
        self,
        named: impl IntoIterator<Item = &'a str>,
        opponents: &[spec::Bot],
    ) -> Self {
        let mut bots: Vec<String> = named.into_iter().map(String::from).collect();
        bots.extend(opponents.iter().map(|bot| bot.name.clone()));
        Self { bots, opponents: opponents.len(), ..self }
    }

    /// Returns this header as it must be to go on with the games of a `recorded` run, or to play them again.
    pub(crate) fn in_format_of(self, recorded: &Self) -> Self {
        // Two bots play the same games whether or not one is an --against opponent, so keep the record's value.
        let opponents = if self.bots.len() == 2 { recorded.opponents } else { self.opponents };
        Self { format: recorded.format, opponents, ..self }
    }

    /// Returns a meter for the luck of this run's games, if that can be measured.
    pub(crate) fn luck_meter(&self) -> Option<LuckMeter<Transcript>> {
        self.rules.luck_meter(&self.games.deal, self.games.count)
    }

    pub(crate) fn schedule(&self) -> Schedule {
        Schedule::new(self.rules.seats(), self.bots.len(), self.opponents, &self.games)
    }

    /// Whether each game of a duel has its own turn seeds, as in format 1. In format 2 a round's games share their
    /// seeds.
    pub(crate) fn has_seeds_by_game(&self) -> bool {
        self.format == 1 && self.rules.profile().is_duel()
    }

    /// Returns the index in `bots` of the first opponent, or the number of bots if there are no opponents.
    pub(crate) fn first_opponent(&self) -> usize {
        self.bots.len() - self.opponents
    }

    /// Returns how many bots the user named. Those bots come first in `bots`.
    pub(crate) fn named(&self) -> usize {
        match (&self.bots[..], self.rules.profile().default_opponent()) {
            // Format 1 does not mark opponents, so a lone bot's default opponent is recognised by its name.
            ([lone, other], Some(builtin))
                if self.format == 1 && *other == spec::opponents_name(builtin, lone) =>
            {
                1
            }
            _ => self.first_opponent(),
        }
    }

    /// Returns how many bots are ranked. Those bots come first in `bots`.
    ///
    /// A gauntlet's opponents are not ranked, since they face different bots than the named bots do and so their scores
    /// are not comparable. The exception is a run with a single pairing, in which both bots are ranked.
    pub(crate) fn ranked(&self) -> usize {
        if self.bots.len() == self.rules.seats() { self.bots.len() } else { self.first_opponent() }
    }

    /// Whether the bots with these two indexes play each other in a duel.
    pub(crate) fn play_each_other(&self, one: usize, other: usize) -> bool {
        let is_opponent = |bot: usize| bot >= self.first_opponent();
        one != other && (self.opponents == 0 || is_opponent(one) != is_opponent(other))
    }

    /// Returns the names of a game's bots, in seat order.
    pub(crate) fn names(&self, schedule: &Schedule, slot: Slot) -> Arc<[String]> {
        schedule.seated(slot).map(|bot| self.bots[bot].clone()).collect()
    }

    /// Returns the index of the bot with this name. The error lists the record's bots.
    pub(crate) fn bot_index(&self, name: &str) -> Result<usize> {
        match self.bots.iter().position(|bot| bot == name) {
            Some(index) => Ok(index),
            None => invalid!("the record has no bot named {}; it has {}", excerpt(name), self.bot_list()),
        }
    }

    /// Checks that a run could have this header. The error is a message for the user.
    pub(crate) fn check(&self) -> Result<(), String> {
        self.games.check(&self.rules)?;
        if !(self.rules.seats()..=MAX_BOTS).contains(&self.bots.len()) {
            return Err(format!(
                "this game takes {} to {MAX_BOTS} bots, not {}",
                self.rules.seats(),
                self.bots.len()
            ));
        }
        if self.format == 1 && self.rules.as_refereed().is_some() {
            return Err("a referee's game needs format 2".into());
        }
        let can_have_opponents = self.format > 1 && self.rules.profile().is_duel();
        if self.opponents > 0 && !(can_have_opponents && self.opponents < self.bots.len()) {
            return Err("opponents need a game for two, format 2, and a bot that plays them".into());
        }
        let mut seen = HashSet::new();
        match self.bots.iter().find(|name| name.chars().count() > MAX_NAME || !seen.insert(*name)) {
            Some(name) => {
                Err(format!("the name {} is there twice, or has over {MAX_NAME} characters", excerpt(name)))
            }
            None => Ok(()),
        }
    }

    /// Lists the bots' names for a message. A long list is cut short.
    pub(crate) fn bot_list(&self) -> String {
        text::few(self.bots.iter().map(|name| text::printable(name)))
    }
}
