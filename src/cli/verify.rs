use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use super::contest::{self, Contest, Diagnostics, Recipe};
use super::options::{Clocks, Confinement, PaceOptions};
use super::replay::replay_command;
use super::{Verdict, console};
use crate::arena::HeadStart;
use crate::arena::verify::{Mismatch, Rematch, referee_record};
use crate::game::{Transcript, with_game};
use crate::player::Playable;
use crate::player::spec::{self, Bot};
use crate::record::{Cause, GameRecord, Header, Reader};
use crate::report::grid::Grid;
use crate::util::error::{Result, invalid};
use crate::util::text::{count, excerpt, join, printable, shell_word};

/// Referee a record again; with bots, play its games anew and show the first difference
#[derive(clap::Args)]
#[command(after_help = "\
The seed, rules and limits come from the record. Bots are matched by name, or else by their order.

Example:
  keeper run mybot --seed 42 --out golden.jsonl
  keeper verify golden.jsonl mybot")]
pub struct Args {
    /// A file that `keeper run --out` wrote
    record: PathBuf,
    /// Some or all of its bots, as they are today
    #[arg(value_name = "BOT", value_hint = clap::ValueHint::AnyPath)]
    bots: Vec<OsString>,
    #[command(flatten)]
    pace: PaceOptions,
    #[command(flatten)]
    clocks: Clocks,
    #[command(flatten)]
    confinement: Confinement,
    #[command(flatten)]
    diagnostics: Diagnostics,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let record = Reader::open(&self.record)?;
        with_game!(&record.header().rules.clone(), game => self.verify(game, record))
    }

    fn verify<G: Playable>(&self, game: &G, mut record: Reader) -> Result<Verdict> {
        let bots = self.stand_ins(record.header())?;
        match referee_record(game, &mut record) {
            Ok(None) if !bots.is_empty() => return self.play_again(game, record.header(), &bots),
            Ok(None) => {
                let games = count(record.header().schedule().len(), "game");
                console::print(|out| {
                    writeln!(out, "The record is sound: the seed and the rules bear out {games}.")
                })?;
                return Ok(Verdict::Passed);
            }
            Ok(Some(mismatch)) => console::print(|out| self.write(&mismatch, "By the rules", out))?,
            Err(error) if error.cause == Cause::WrongSummary => console::fail(error),
            Err(error) => return Err(error.into()),
        }
        Ok(Verdict::Failed)
    }

    /// The bots that were given, under the record's names and in its order.
    fn stand_ins(&self, header: &Header) -> Result<Vec<Bot>> {
        let mut bots = spec::parse_all(&self.bots)?;
        if let [lone] = &bots[..]
            && header.rules.seats() > 1
        {
            let opponent = contest::opponent(None, &lone.name)?;
            if !header.bots[1..].iter().any(|name| name.starts_with("heuristic")) {
                invalid!("a game needs two bots; name at least two of {}", header.roster());
            }
            bots.push(opponent);
        }
        let is_everyone = bots.len() == header.bots.len();
        let taken: Vec<String> = bots.iter().map(|bot| bot.name.clone()).collect();
        let mut free = header.bots.iter().filter(|name| is_everyone && !taken.contains(name));
        for bot in bots.iter_mut().filter(|bot| !header.bots.contains(&bot.name)) {
            let Some(name) = free.next() else {
                invalid!(
                    "the record has no bot named {}; name all of its bots in order, or say which with \
                     NAME=BOT: {}",
                    bot.name,
                    header.roster()
                );
            };
            bot.name.clone_from(name);
        }
        bots.sort_by_cached_key(|bot| header.bots.iter().position(|name| *name == bot.name));
        Ok(bots)
    }

    fn play_again<G: Playable>(&self, game: &G, recorded: &Header, bots: &[Bot]) -> Result<Verdict> {
        if !self.record.is_file() {
            invalid!("with bots, the record is read twice; save it as a file first");
        }
        let header = Header {
            limits: self.confinement.limits(self.clocks.limits(recorded.limits))?,
            bots: bots.iter().map(|bot| bot.name.clone()).collect(),
            ..recorded.clone()
        };
        let mut contest = Contest::new(
            game,
            &header,
            bots,
            self.pace.pace(),
            self.clocks.build_time(),
            self.diagnostics.trace,
        )?;
        contest.guard(&[&self.record], None, self.diagnostics.logs.as_deref())?;
        self.pace.warn_of_crowding(&header.limits);
        let progress = (!self.diagnostics.trace).then(|| contest::game_progress(&header));
        let on_tick = |games| progress.iter().for_each(|bar| bar.set_position(games));
        let mut rematch =
            Rematch { record: Reader::open(&self.record)?, games: 0, mismatch: None, on_tick: &on_tick };
        contest.play(HeadStart::default(), &mut rematch)?;
        console::end_progress();

        let Some((mismatch, evidence)) = rematch.mismatch else {
            let games = count(rematch.games, "game");
            console::print(|out| writeln!(out, "The same: {} played {games} as recorded.", header.roster()))?;
            return Ok(Verdict::Passed);
        };
        let Mismatch { found, .. } = &mismatch;
        for (fault, details) in found.faults.iter().zip(&evidence) {
            contest::explain_fault(found.id, fault, details);
        }
        let entries = bots.iter().map(|bot| shell_word(&bot.argument)).collect();
        let recipe = Recipe { header: &header, command: "run", entries, seed_file: None, secrets_file: None };
        console::print(|out| {
            self.write(&mismatch, "Now", out)?;
            writeln!(out, "To play it again: {}", recipe.replay(found.id, &found.bots))
        })?;
        Ok(Verdict::Failed)
    }

    fn write(
        &self,
        Mismatch { line, recorded, found }: &Mismatch,
        other: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let file = self.record.to_string_lossy();
        writeln!(out, "{}, line {line}: {} differs.\n", printable(&file), recorded.title())?;
        let turns = steps(recorded).len().max(steps(found).len());
        let (labels, [before, after]) =
            (labels(recorded, turns), [recorded, found].map(|game| cells(game, turns)));
        let first = before.iter().zip(&after).position(|(before, after)| before != after);
        let marks = (0..labels.len()).map(|row| if Some(row) == first { "<- first difference" } else { "" });
        let mut grid = Grid::default();
        grid.words("", &labels).words("Recorded", before).words(other, after).words("", marks);
        writeln!(out, "{grid}\n")?;
        writeln!(
            out,
            "To see the recorded game: {}",
            replay_command(&self.record, recorded.id, &recorded.bots)
        )
    }
}

fn secret(game: &GameRecord) -> Option<String> {
    if let Transcript::Mastermind(played) = &game.transcript { Some(played.secret.to_string()) } else { None }
}

fn steps(game: &GameRecord) -> Vec<String> {
    match &game.transcript {
        Transcript::Mastermind(played) => {
            played.history.iter().map(|clue| format!("{} {}", clue.guess, clue.feedback())).collect()
        }
        Transcript::TicTacToe(played) => {
            played.cells().zip("XO".chars().cycle()).map(|(cell, mark)| format!("{mark} {cell}")).collect()
        }
    }
}

fn labels(game: &GameRecord, turns: usize) -> Vec<String> {
    let turns = (1..=turns).map(|turn| format!("Turn {turn}"));
    secret(game)
        .map(|_| "Secret".into())
        .into_iter()
        .chain(turns)
        .chain(["Fault".into(), "Score".into()])
        .collect()
}

fn cells(game: &GameRecord, turns: usize) -> Vec<String> {
    let steps = steps(game).into_iter().chain(std::iter::repeat(String::new())).take(turns);
    let faults = game.faults.iter().map(|entry| format!("{}: {}", excerpt(&entry.bot), entry.fault.kind));
    let faults = if game.faults.is_empty() { "none".into() } else { join(faults, ", ") };
    secret(game).into_iter().chain(steps).chain([faults, join(&game.scores, " to ")]).collect()
}
