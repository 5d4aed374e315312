//! Explains faults on stderr: each bot's first of a kind at once and in full, and the others in a sum at the
//! end.

use std::collections::BTreeMap;

use super::ReplayCommand;
use crate::arena::Played;
use crate::cli::console;
use crate::protocol::FaultKind;
use crate::record::BotFault;
use crate::util::problem::Problem;
use crate::util::text::{count, join};

const LISTED_GAMES: usize = 10;

const ABOUT_ASK_ONCE: [&str; 3] = [
    "note: --ask-once skips the turns that a bot has answered before, which breaks",
    "  one that keeps state from turn to turn; try yours without --ask-once.",
    "  The replay has the earlier games too, so that the same turns are skipped.",
];

const ABOUT_EARLIER_GAMES: &str = "if that plays well, earlier games matter: repeat the run with --trace";

/// The faults so far, by bot and kind.
#[derive(Default)]
pub struct FaultLog {
    new: BTreeMap<(String, FaultKind), Series>,
    /// How many games a resumed run already had with each.
    kept: BTreeMap<(String, FaultKind), u64>,
}

#[derive(Default)]
struct Series {
    games: u64,
    first_ids: Vec<u32>,
}

pub fn explain_fault(id: u32, BotFault { bot, fault }: &BotFault, details: &[String]) {
    let headline = match fault.kind {
        FaultKind::NoStart => format!("{bot}: {}: {}", fault.kind, fault.message),
        _ => format!("{bot}, game {id}: {}: {}", fault.kind, fault.message),
    };
    console::tell(console::BAD, "fault", headline, details);
}

impl FaultLog {
    pub fn add(&mut self, Played { game, problems, .. }: &Played, replay: &ReplayCommand) {
        for (index, entry) in game.faults.iter().enumerate() {
            let series = self.new.entry((entry.bot.clone(), entry.fault.kind)).or_default();
            series.games += 1;
            if series.first_ids.len() < LISTED_GAMES {
                series.first_ids.push(game.id);
            }
            if series.games == 1 {
                let mut details = problems.get(index).map(Problem::details).unwrap_or_default();
                if entry.fault.kind != FaultKind::GivenUp {
                    if entry.fault.kind.was_played() && replay.needs_earlier_games(game.id) {
                        details.extend(ABOUT_ASK_ONCE.map(String::from));
                    }
                    details.push(format!("replay: {}", replay.for_game(game.id, &game.bots)));
                    if entry.fault.kind.was_played() && replay.may_need_earlier_games(game.id) {
                        details.push(ABOUT_EARLIER_GAMES.into());
                    }
                }
                explain_fault(game.id, entry, &details);
            }
        }
    }

    /// Counts the faults of a game from before a resumption. They were explained then.
    pub fn add_kept(&mut self, played: &Played) {
        for entry in &played.game.faults {
            *self.kept.entry((entry.bot.clone(), entry.fault.kind)).or_default() += 1;
        }
    }

    pub fn sum_up(&self) {
        for ((bot, kind), &games) in &self.kept {
            let headline = format!("{bot}: {kind} in {} from before this resumption", count(games, "game"));
            console::tell(console::BAD, "kept", headline, &[]);
        }
        for ((bot, kind), Series { games, first_ids }) in
            self.new.iter().filter(|(_, series)| series.games > 1)
        {
            let more = if *games > first_ids.len() as u64 { ", ..." } else { "" };
            let ids = match kind {
                FaultKind::NoStart => String::new(),
                _ => format!(" ({}{more})", join(first_ids, ", ")),
            };
            console::tell(
                console::BAD,
                "faults",
                format!("{bot}: {kind} in {}{ids}", count(*games, "game")),
                &[],
            );
        }
    }
}
