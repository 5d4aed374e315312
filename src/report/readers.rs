//! Who will read a report, and so what it may hold.

use std::sync::Arc;

use crate::games::Rules;
use crate::plan::{Schedule, Slot};
use crate::record::{GameRecord, Header};
use crate::util::error::{Result, invalid};

const MIN_PUBLIC_GAMES: u64 = 20;

/// By default, whoever owns the record.
#[derive(Clone, Copy, Default)]
pub struct Readers {
    pub is_public: bool,
    /// The place in the header of the one bot that the report is for.
    pub author: Option<usize>,
}

impl Readers {
    pub fn may_see_seed(self) -> bool {
        !self.is_public && self.author.is_none()
    }

    /// Even a game's score gives its secret away, in part, to whoever knows the bot's strategy.
    pub fn may_see_games(self, rules: &Rules) -> bool {
        !(self.is_public && rules.profile().has_secrets)
    }

    /// Whether even the totals of these games could tell a secret.
    pub fn may_see_totals(self, header: &Header) -> bool {
        self.may_see_games(&header.rules) || header.schedule().per_lineup() >= MIN_PUBLIC_GAMES
    }

    pub fn refuse_few_games(self, header: &Header) -> Result<()> {
        if !self.may_see_totals(header) {
            invalid!(
                "--public needs at least {MIN_PUBLIC_GAMES} games for each bot, and this record has {}: the scores of so \
                 few could tell a secret. Play more games, or drop --public",
                header.schedule().per_lineup()
            );
        }
        Ok(())
    }

    pub fn care_about(self, bot: usize) -> bool {
        self.author.is_none_or(|author| author == bot)
    }

    /// The header with numbers in place of the names that they may not see.
    pub fn header(self, header: &Header) -> Header {
        let Some(author) = self.author else { return header.clone() };
        let own = &header.bots[author];
        let word = if own.starts_with("rival ") { "opponent" } else { "rival" };
        let mut bots: Vec<String> = (1..header.bots.len()).map(|number| format!("{word} {number}")).collect();
        bots.insert(author, own.clone());
        Header { bots, ..header.clone() }
    }

    /// Gives a game the names of that `header`, and drops the messages that they may not see.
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
