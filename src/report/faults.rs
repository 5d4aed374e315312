//! A record's faults, summed up by bot and kind.

use std::collections::HashMap;

use super::Readers;
use crate::protocol::FaultKind;
use crate::record::{BotFault, GameRecord};
use crate::stats::Standings;
use crate::util::grid::Grid;
use crate::util::text::excerpt;

/// For each bot and kind, the id and the message of the first such fault.
#[derive(Default)]
pub struct FaultList(HashMap<(String, FaultKind), (u32, String)>);

impl FaultList {
    pub fn add(&mut self, game: &GameRecord) {
        for BotFault { bot, fault } in &game.faults {
            self.0.entry((bot.clone(), fault.kind)).or_insert_with(|| (game.id, excerpt(&fault.message)));
        }
    }

    /// In the order of the leaderboard. `None` if there were no faults.
    pub fn grid(&self, standings: &Standings, readers: Readers) -> Option<Grid> {
        let kinds = standings.bots.iter().flat_map(|bot| {
            bot.faults
                .iter()
                .map(move |(&kind, &games)| (bot, kind, games, &self.0[&(bot.name.clone(), kind)]))
        });
        let rows = kinds.collect::<Vec<_>>();
        let mut grid = Grid::default();
        grid.words("Bot", rows.iter().map(|(bot, ..)| &bot.name))
            .words("Fault", rows.iter().map(|(_, kind, ..)| kind))
            .numbers("Games", rows.iter().map(|(_, _, games, _)| games))
            .numbers("First", rows.iter().map(|(.., (id, _))| id));
        if readers == Readers::Owner {
            grid.words("Message", rows.iter().map(|(.., (_, message))| message));
        }
        (!rows.is_empty()).then_some(grid)
    }
}
