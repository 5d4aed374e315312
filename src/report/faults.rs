//! Summarises a record's faults by bot and kind.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::protocol::FaultKind;
use crate::record::{BotFault, GameRecord};
use crate::stats::Standings;
use crate::util::grid::{Grid, Role};
use crate::util::text::{excerpt, or_dash};

/// The game id and the message of each bot's first fault of each kind.
#[derive(Default)]
pub struct FaultList(HashMap<(String, FaultKind), (u32, String)>);

/// One bot's faults of one kind.
#[derive(Serialize, Deserialize)]
pub struct FaultRow {
    pub bot: String,
    /// The bot's index in the header.
    pub entry: usize,
    pub kind: FaultKind,
    pub games: u64,
    /// The id of the first game with this fault, or `None` if the readers may not see it.
    pub first: Option<u32>,
    /// The message of the first fault. Empty if the readers may not see it.
    pub message: String,
}

impl FaultList {
    pub fn add(&mut self, game: &GameRecord) {
        for BotFault { bot, fault } in &game.faults {
            self.0.entry((bot.clone(), fault.kind)).or_insert_with(|| (game.id, excerpt(&fault.message)));
        }
    }

    /// Returns a row for each bot and kind of fault, in leaderboard order. If no games were added, the rows have counts
    /// but no game ids or messages.
    pub fn rows(&self, standings: &Standings) -> Vec<FaultRow> {
        let mut rows = Vec::new();
        for bot in &standings.bots {
            for (&kind, &games) in &bot.faults {
                let (first, message) = self.0.get(&(bot.name.clone(), kind)).cloned().unzip();
                let message = message.unwrap_or_default();
                rows.push(FaultRow { bot: bot.name.clone(), entry: bot.entry, kind, games, first, message });
            }
        }
        rows
    }
}

/// Returns the table of faults, or `None` if there were no faults.
pub fn grid(rows: &[FaultRow]) -> Option<Grid> {
    let mut grid = Grid::default();
    grid.words("Bot", rows.iter().map(|row| &row.bot))
        .with_role(Role::Names)
        .words("Fault", rows.iter().map(|row| row.kind))
        .numbers("Games", rows.iter().map(|row| row.games));
    if rows.iter().any(|row| row.first.is_some()) {
        grid.numbers("First", rows.iter().map(|row| or_dash(row.first))).with_role(Role::GameIds);
    }
    if rows.iter().any(|row| !row.message.is_empty()) {
        grid.words("Message", rows.iter().map(|row| &row.message)).with_role(Role::Prose);
    }
    (!rows.is_empty()).then_some(grid)
}

/// Explains a kind of fault to someone who has not read the protocol.
pub fn meaning(kind: FaultKind) -> &'static str {
    match kind {
        FaultKind::Illegal => "the bot's move broke the rules",
        FaultKind::Timeout => "no reply came in time",
        FaultKind::Crash => "the bot's program ended, or went past a limit, while a reply was due",
        FaultKind::NoStart => "the bot could not be built or started, so it played no game",
        FaultKind::GivenUp => "not played, because the bot kept failing or had used up its time for the run",
    }
}
