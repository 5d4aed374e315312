use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Verdict, console};
use crate::arena::verify::check_game;
use crate::game::coach::Commentary;
use crate::games::{Playable, with_game};
use crate::record::{GameRecord, Header, Reader};
use crate::util::error::{Result, invalid};
use crate::util::text::{excerpt, join, printable, shell_option, shell_word};

/// Show one game of a record, with the coach's remarks
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  keeper run builtin:first --seed 42 --out first.jsonl
  keeper replay first.jsonl --id 3")]
pub struct Args {
    /// A file that `keeper run --out` wrote
    record: PathBuf,
    /// The game's id
    #[arg(long, value_name = "N")]
    id: u32,
    /// Whose game, if the record has several bots; give it twice for a pairing
    #[arg(long, value_name = "NAME")]
    bot: Vec<String>,
    /// Print the game and the remarks as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn replay_command(record: &Path, id: u32, bots: &[String]) -> String {
    let bots = join(bots.iter().map(|name| shell_option("--bot", name)), " ");
    format!("keeper replay {} --id {id} {bots}", shell_word(&record.to_string_lossy()))
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let mut record = Reader::open(&self.record)?.passing_gaps();
        let header = record.header().clone();
        self.refuse_unclear(&header)?;
        for (line, game) in self.find(&mut record)? {
            // The coach takes for granted that the game keeps to the rules.
            if check_game(&header, game.clone(), line).is_some() {
                invalid!(
                    "{}, line {line}: {} does not follow the rules; `keeper verify` shows where",
                    record.name(),
                    game.title()
                );
            }
            with_game!(&header.rules, rules => self.show(rules, &game))?;
        }
        Ok(Verdict::Passed)
    }

    fn refuse_unclear(&self, header: &Header) -> Result<()> {
        if let Some(stranger) = self.bot.iter().find(|name| !header.bots.contains(name)) {
            invalid!("the record has no bot named {}; it has {}", excerpt(stranger), header.roster());
        }
        if self.bot.is_empty() && header.bots.len() > header.rules.seats() {
            invalid!("several bots played game {}; choose with --bot NAME from {}", self.id, header.roster());
        }
        if self.bot.len() > header.rules.seats() {
            invalid!("no game has {} bots; give --bot less often", self.bot.len());
        }
        Ok(())
    }

    /// The games with their line numbers. There are several if one bot of a round robin is named.
    fn find(&self, record: &mut Reader) -> Result<Vec<(u64, GameRecord)>> {
        let mut found = Vec::new();
        while let Some(entry) = record.next() {
            match entry {
                Ok(game) if game.id == self.id && self.bot.iter().all(|name| game.bots.contains(name)) => {
                    found.push((record.line(), game));
                }
                Ok(_) => {}
                Err(error) if error.is_unfinished() && !found.is_empty() => console::warn(error),
                Err(error) => return Err(error.into()),
            }
        }
        if found.is_empty() {
            let schedule = record.header().schedule();
            let ids = [0, schedule.per_lineup().saturating_sub(1)].map(|index| schedule.slot(index));
            let [first, last] = ids.map(|slot| slot.map_or(0, |slot| slot.id));
            invalid!(
                "{} has no game {}; its first id is {first}, and its last {last}",
                record.name(),
                self.id
            );
        }
        Ok(found)
    }

    fn show<G: Playable>(&self, rules: &G, game: &GameRecord) -> Result<()> {
        let Commentary { text, json: remarks } = rules.comment(G::own(&game.transcript), &game.bots);
        if self.json {
            return console::print_json(&json!({"game": game, "remarks": remarks}));
        }
        console::print(|out| {
            writeln!(out, "{rules}; {}\n{text}", game.title())?;
            for (seat, name) in game.bots.iter().enumerate() {
                let score = game.scores[seat];
                let outcome = rules.outcome(game.scores[seat]).as_str();
                let fault = game
                    .fault_at(seat)
                    .map(|fault| format!(" ({}: {})", fault.kind, excerpt(&fault.message)));
                writeln!(out, "{}: {outcome}, score {score}{}", printable(name), fault.unwrap_or_default())?;
            }
            Ok(())
        })
    }
}
