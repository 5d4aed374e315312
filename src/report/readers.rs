//! Decides what a report may contain, depending on who will read it.

use std::sync::Arc;

use crate::games::Rules;
use crate::plan::{Schedule, Slot};
use crate::record::{GameRecord, Header};
use crate::util::error::{Result, invalid};

const MIN_PUBLIC_GAMES: u64 = 20;

/// The audience of a report. The default is the record's owner, who may see everything.
#[derive(Clone, Copy, Default)]
pub struct Readers {
    pub is_public: bool,
    /// If the report is for the author of one bot, that bot's index in the header.
    pub author: Option<usize>,
}

impl Readers {
    pub fn may_see_seed(self) -> bool {
        !self.is_public && self.author.is_none()
    }

    /// Whether the readers may see single games. A public report hides them if the game has secrets, because even a
    /// score reveals part of the secret to someone who knows the bot's strategy.
    pub fn may_see_games(self, rules: &Rules) -> bool {
        !(self.is_public && rules.profile().has_secrets)
    }

    /// Whether the readers may see the bots' totals. If single games are hidden, the totals of very few games are
    /// hidden too, because they could reveal a secret.
    pub fn may_see_totals(self, header: &Header) -> bool {
        self.may_see_games(&header.rules) || header.schedule().per_lineup() >= MIN_PUBLIC_GAMES
    }

    /// Fails if a bot's `games` are too few for the readers to see even its total.
    pub fn refuse_few_games(self, rules: &Rules, games: u64) -> Result<()> {
        if !self.may_see_games(rules) && games < MIN_PUBLIC_GAMES {
            invalid!(
                "--public needs at least {MIN_PUBLIC_GAMES} games for each bot, and this record has {games}: the scores of so \
                 few could tell a secret. Play more games, or drop --public"
            );
        }
        Ok(())
    }

    /// Whether the report covers the bot with this index in the header.
    pub fn care_about(self, bot: usize) -> bool {
        self.author.is_none_or(|author| author == bot)
    }

    /// Returns the header as the readers may see it. In a report for one bot, the other bots are renamed to "rival 1",
    /// "rival 2" and so on.
    pub fn header(self, header: &Header) -> Header {
        let Some(author) = self.author else { return header.clone() };
        let own = &header.bots[author];
        let word = if own.starts_with("rival ") { "opponent" } else { "rival" };
        let mut bots: Vec<String> = (1..header.bots.len()).map(|number| format!("{word} {number}")).collect();
        bots.insert(author, own.clone());
        Header { bots, ..header.clone() }
    }

    /// Replaces a game's bot names with those in `header`, which comes from [`Self::header`]. Also clears the fault
    /// messages that the readers may not see.
    pub fn censor(self, game: &mut GameRecord, header: &Header, schedule: &Schedule, slot: Slot) {
        if self.may_see_seed() {
            return;
        }
        let names: Arc<[String]> = header.names(schedule, slot);
        for entry in &mut game.faults {
            let seat = game.bots.iter().position(|name| *name == entry.bot).unwrap_or_default();
            entry.bot.clone_from(&names[seat]);
            if self.is_public || !schedule.seated(slot).nth(seat).is_some_and(|bot| self.care_about(bot)) {
                entry.fault.message.clear();
            }
        }
        game.bots = names;
    }
}
