//! `keeper verify`: checks a record against the rules, and optionally checks that bots still play as recorded.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::live::{NoticePrinter, Progress, ReplayCommand, Subcommand, explain_fault};
use super::options::{
    Clocks, Diagnostics, EntryOption, PaceOptions, RecordsReferee, Restrictions, require_referee,
};
use super::replay::replay_command;
use super::{Verdict, console, ctrl_c};
use crate::arena::Run;
use crate::arena::verify::{Mismatch, Rematch, Soundness, check_record, match_bots_to_record};
use crate::games::Rules;
use crate::process::os;
use crate::record::{GameRecord, Header, Reader};
use crate::submission::spec::{self, Bot};
use crate::util::error::{Result, invalid};
use crate::util::grid::Grid;
use crate::util::interrupt;
use crate::util::text::{count, excerpt, join, printable};

/// Check a record against the rules, or against its bots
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
    entry: EntryOption,
    #[command(flatten)]
    referee: RecordsReferee,
    #[command(flatten)]
    pace: PaceOptions,
    #[command(flatten)]
    clocks: Clocks,
    #[command(flatten)]
    restrictions: Restrictions,
    #[command(flatten)]
    diagnostics: Diagnostics,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let mut record = self.referee.open(&self.record)?;
        require_referee(&record.header().rules)?;
        let typed = spec::parse_all(&self.bots)?.into_iter().map(|bot| self.entry.applied_to(bot));
        let bots = match_bots_to_record(typed.collect(), record.header())?;
        match check_record(&mut record)? {
            Soundness::Sound if !bots.is_empty() => return self.play_again(record.header(), bots),
            Soundness::Sound => {
                let games = count(record.header().schedule().len(), "game");
                console::print(|out| {
                    writeln!(out, "The record is sound: the seed and the rules bear out {games}.")?;
                    write_faults(record.summary().bots.iter().map(|bot| (&bot.name, &bot.faults)), out)
                })?;
                return Ok(Verdict::Passed);
            }
            Soundness::WrongGame(mismatch) => console::print(|out| {
                write_mismatch(&self.record, &record.header().rules, &mismatch, "By the rules", out)
            })?,
            Soundness::WrongSummary(error) => console::fail(error),
        }
        Ok(Verdict::Failed)
    }

    /// Builds a run in which `bots` play the recorded games again.
    fn build_run(&self, recorded: &Header, bots: Vec<Bot>) -> Result<Run> {
        let opponents = &recorded.bots[recorded.first_opponent()..];
        let header = Header {
            opponents: bots.iter().filter(|bot| opponents.contains(&bot.name)).count(),
            limits: self.restrictions.limits(self.clocks.limits(recorded.limits))?,
            bots: bots.iter().map(|bot| bot.name.clone()).collect(),
            ..recorded.clone()
        };
        Ok(Run {
            pace: self.pace.pace(),
            build_time: self.clocks.build_time(),
            readable: self.restrictions.readable()?,
            inputs: vec![self.record.clone()],
            logs: self.diagnostics.logs.clone(),
            cancel: interrupt::cancel(),
            ..Run::new(header, bots)
        })
    }

    /// Has `bots` play the recorded games again, and reports the first game that differs from the record.
    fn play_again(&self, recorded: &Header, bots: Vec<Bot>) -> Result<Verdict> {
        if !self.record.is_file() {
            invalid!("with bots, the record is read twice; save it as a file first");
        }
        let run = self.build_run(recorded, bots)?;
        let header = &run.header;
        let mut progress =
            Progress::new(header, !self.diagnostics.trace, self.pace.too_many_jobs_warning(&header.limits));
        let mut rematch = Rematch {
            record: Reader::open(&self.record)?,
            games: 0,
            faults: Default::default(),
            mismatch: None,
            display: &mut progress,
        };
        let interrupt_guard = ctrl_c::defer_with_grace_period()?;
        run.play(NoticePrinter::shared(self.diagnostics.trace), &mut rematch)?;
        drop(interrupt_guard);
        console::end_progress();

        let Some((mismatch, problems)) = rematch.mismatch else {
            let games = count(rematch.games, "game");
            console::print(|out| {
                writeln!(out, "The same: {} played {games} as recorded.", header.bot_list())?;
                write_faults(rematch.faults.iter(), out)
            })?;
            return Ok(Verdict::Passed);
        };
        // These bots were not typed on the command line: the keeper filled in its built-in opponent.
        let mut filled_in = run
            .bots
            .iter()
            .filter(|bot| !self.bots.iter().any(|typed| typed.to_string_lossy() == bot.argument));
        if let Some(Bot { name, .. }) =
            filled_in.find(|bot| mismatch.could_be_caused_by(&bot.name, &header.rules))
        {
            invalid!(
                "the record's {name} is not the built-in opponent, as it plays otherwise; name that bot too"
            );
        }
        let found = &mismatch.found;
        for (fault, problem) in found.faults.iter().zip(&problems) {
            explain_fault(found.id, fault, &problem.details());
        }
        let replay = ReplayCommand {
            run: &run,
            subcommand: Subcommand::Run,
            seed_file: os::is_private(&self.record).then_some(&self.record),
            deal_file: None,
            record: Some(&self.record),
        };
        console::print(|out| {
            write_mismatch(&self.record, &header.rules, &mismatch, "Now", out)?;
            writeln!(out, "To play it again: {}", replay.for_game(found.id, &found.bots))
        })?;
        Ok(Verdict::Failed)
    }
}

/// Writes a game of the `record` beside the game that differs from it. `found_title` heads the second game's column.
pub fn write_mismatch(
    record: &Path,
    rules: &Rules,
    mismatch: &Mismatch,
    found_title: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Mismatch { line, recorded, .. } = mismatch;
    writeln!(out, "{}, line {line}: {} differs.\n", printable(&record.to_string_lossy()), recorded.title())?;
    writeln!(out, "{}\n", side_by_side(rules, mismatch, found_title).fit(console::width()))?;
    writeln!(out, "To see the recorded game: {}", replay_command(record, recorded.id, &recorded.bots))
}

/// Writes a line for each bot that has faults. Verification can pass even if a bot faults in every game, so the user
/// needs to be told.
fn write_faults<'a>(
    faults: impl Iterator<Item = (&'a String, &'a u64)>,
    out: &mut dyn Write,
) -> io::Result<()> {
    for (name, &faults) in faults.filter(|(_, faults)| **faults > 0) {
        writeln!(out, "But {} has {}; `keeper report` lists them.", printable(name), count(faults, "fault"))?;
    }
    Ok(())
}

/// Lays out the two games of a mismatch in columns, and marks the first row in which they differ.
fn side_by_side(rules: &Rules, Mismatch { recorded, found, .. }: &Mismatch, found_title: &str) -> Grid {
    let setup = |game: &GameRecord| rules.shown_setup(&game.transcript);
    let moves = |game: &GameRecord| rules.moves_in_words(&game.transcript);
    let ending = |game: &GameRecord| rules.shown_ending(&game.transcript);
    let has_ending = ending(recorded).or(ending(found)).is_some();
    let turns = moves(recorded).len().max(moves(found).len());

    let mut labels = Vec::from_iter(setup(recorded).map(|setup| setup.title.to_owned()));
    labels.extend((1..=turns).map(|turn| format!("Turn {turn}")));
    labels.extend(has_ending.then(|| "End".into()));
    labels.extend(["Fault".into(), "Score".into()]);
    let column = |game: &GameRecord| {
        let mut cells = Vec::from_iter(setup(game).map(|setup| setup.text));
        cells.extend(moves(game).into_iter().chain(std::iter::repeat(String::new())).take(turns));
        cells.extend(has_ending.then(|| ending(game).unwrap_or_default()));
        cells.extend([fault_cell(game), join(&game.scores, " to ")]);
        cells
    };
    let before = column(recorded);
    let after = column(found);

    let first = before.iter().zip(&after).position(|(before, after)| before != after);
    let marks = (0..labels.len()).map(|row| if Some(row) == first { "<- first difference" } else { "" });
    let mut grid = Grid::default();
    grid.words("", &labels).words("Recorded", before).words(found_title, after).words("", marks);
    grid
}

/// Returns a game's faults as the text of one table cell.
fn fault_cell(game: &GameRecord) -> String {
    if game.faults.is_empty() {
        return "none".into();
    }
    join(game.faults.iter().map(|entry| format!("{}: {}", excerpt(&entry.bot), entry.fault.kind)), ", ")
}
