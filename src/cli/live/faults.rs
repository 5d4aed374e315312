//! Explains faults on stderr. A bot's first fault of each kind is explained in full. Later faults of that kind are only
//! counted, and summarised when the run ends.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};

use super::ReplayCommand;
use crate::arena::Played;
use crate::cli::console;
use crate::protocol::FaultKind;
use crate::record::BotFault;
use crate::submission::spec::Bot;
use crate::util::problem::Kind;
use crate::util::text::{count, join};

/// The most game ids that the summary lists for one bot and kind of fault.
const LISTED_GAMES: usize = 10;

const ABOUT_ASK_ONCE: [&str; 2] = [
    "note: --ask-once skips the turns that a bot has answered before, which breaks one that keeps state from turn to \
     turn; try yours without --ask-once.",
    "The replay has the earlier games too, so that the same turns are skipped.",
];

/// Explains why a bot that works in its folder may fail as a revision.
pub const ABOUT_REVISIONS: &str =
    "note: a revision has only the files that were committed; `git status` lists the others";

const ABOUT_EARLIER_GAMES: &str = "if that plays well, earlier games matter: repeat the run with --trace";

/// The faults of a run so far, keyed by the bot's name and the kind of fault.
#[derive(Default)]
pub struct FaultLog {
    /// The faults in the games that this process has played.
    new: BTreeMap<(String, FaultKind), FaultedGames>,
    /// The number of faults in the games that a resumed run kept from its record.
    kept: BTreeMap<(String, FaultKind), u64>,
    /// The explanations that wait for the end of the output. `None` if each is printed at once.
    held: Option<Vec<(u32, BotFault, Vec<String>)>>,
}

/// The games in which one bot had one kind of fault: their number, and the first few ids.
#[derive(Default)]
struct FaultedGames {
    games: u64,
    first_ids: Vec<u32>,
}

/// Prints a fault from game `id` on stderr, with the `details` indented below.
pub fn explain_fault(id: u32, BotFault { bot, fault }: &BotFault, details: &[String]) {
    let headline = match fault.kind {
        FaultKind::NoStart => format!("{bot}: {}: {}", fault.kind, fault.message),
        _ => format!("{bot}, game {id}: {}: {}", fault.kind, fault.message),
    };
    console::say_labelled(console::BAD, "fault", headline, details);
}

impl FaultLog {
    /// Returns a log for a command that prints tables. On a terminal those would push a traceback off the screen, so a
    /// fault is only announced there, and explained by [`Self::explain_held`].
    pub fn before_tables() -> Self {
        Self { held: io::stderr().is_terminal().then(Vec::new), ..Self::default() }
    }

    /// Prints the explanations that were held back. The earliest fault comes last, as it may have caused the others.
    pub fn explain_held(&self) {
        self.held.iter().flatten().rev().for_each(|(id, fault, details)| explain_fault(*id, fault, details));
    }

    /// Counts a game's faults. A bot's first fault of a kind is also explained, with a command that replays the game.
    pub fn add(&mut self, Played { game, problems, .. }: &Played, replay: &ReplayCommand) {
        for (index, entry) in game.faults.iter().enumerate() {
            let faulted = self.new.entry((entry.bot.clone(), entry.fault.kind)).or_default();
            faulted.games += 1;
            if faulted.first_ids.len() < LISTED_GAMES {
                faulted.first_ids.push(game.id);
            }
            if faulted.games == 1 {
                let help = replay.run.header.rules.help_with_failure(&game.transcript);
                let problem = problems.get(index).cloned().unwrap_or_default();
                let is_revision = |bot: &Bot| bot.name == entry.bot && bot.revision.is_some();
                let may_lack_a_file =
                    problem.kind != Kind::Mistake && replay.run.bots.iter().any(is_revision);
                let problem =
                    problem.with_evidence(help).with_evidence(may_lack_a_file.then_some(ABOUT_REVISIONS));
                let mut details = problem.details();
                if entry.fault.kind != FaultKind::GivenUp {
                    if entry.fault.kind.was_played() && replay.needs_earlier_games(game.id) {
                        details.extend(ABOUT_ASK_ONCE.map(String::from));
                    }
                    details.push(format!("replay: {}", replay.for_game(game.id, &game.bots)));
                    if entry.fault.kind.was_played() && replay.may_need_earlier_games(game.id) {
                        details.push(ABOUT_EARLIER_GAMES.into());
                    }
                }
                match &mut self.held {
                    Some(held) if entry.fault.kind != FaultKind::GivenUp => {
                        explain_fault(game.id, entry, &[]);
                        held.push((game.id, entry.clone(), details));
                    }
                    _ => explain_fault(game.id, entry, &details),
                }
            }
        }
    }

    /// Counts the faults of a game that a resumed run kept from its record. The earlier run has already explained those
    /// faults.
    pub fn add_kept(&mut self, played: &Played) {
        for entry in &played.game.faults {
            *self.kept.entry((entry.bot.clone(), entry.fault.kind)).or_default() += 1;
        }
    }

    /// Prints the totals for the faults in kept games, and for each new kind of fault that a bot had more than once.
    pub fn print_summary(&self) {
        for ((bot, kind), &games) in &self.kept {
            let headline = format!("{bot}: {kind} in {} from before this resumption", count(games, "game"));
            console::say_labelled(console::BAD, "kept", headline, &[]);
        }
        for ((bot, kind), FaultedGames { games, first_ids }) in
            self.new.iter().filter(|(_, faulted)| faulted.games > 1)
        {
            let more = if *games > first_ids.len() as u64 { ", ..." } else { "" };
            let ids = match kind {
                FaultKind::NoStart => String::new(),
                _ => format!(" ({}{more})", join(first_ids, ", ")),
            };
            console::say_labelled(
                console::BAD,
                "faults",
                format!("{bot}: {kind} in {}{ids}", count(*games, "game")),
                &[],
            );
        }
    }
}
