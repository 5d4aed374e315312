//! Listens to a run: tallies its games, explains its faults, and prints its results.

use std::io::{self, Write};
use std::mem;
use std::ops::ControlFlow;

use super::faults::FaultLog;
use super::{NoticePrinter, Progress, ReplayCommand, Subcommand};
use crate::arena::{Listener, Played, Run};
use crate::cli::{console, ctrl_c};
use crate::player::Usage;
use crate::report::{notes, table, usage};
use crate::stats::{By, Standings, Tally};
use crate::submission::spec::Spec;
use crate::util::error::Result;
use crate::util::text::{count, elapsed, few, printable};

/// The most games that are forfeited after a served bot has left. With more, the run stops unfinished.
const MAX_FORFEITS: u64 = 10_000;

/// The [`Listener`] that `run`, `serve` and `test` use to collect results and show progress.
pub struct Scoreboard<'a> {
    replay: ReplayCommand<'a>,
    progress: Progress,
    tally: Tally,
    by: By,
    faults: FaultLog,
    /// Whether the table of an interrupted run goes to stdout.
    has_stdout: bool,
}

/// Everything that is printed about a finished run.
pub struct FinalScores {
    pub standings: Standings,
    /// Each bot's use of time and memory, in the order in which the bots were named.
    pub usage: Vec<Usage>,
    seed_line: String,
    faults: FaultLog,
}

impl<'a> Scoreboard<'a> {
    pub fn new(replay: ReplayCommand<'a>, progress: Progress, by: Option<By>) -> Result<Self> {
        let Run { header, bots, served, .. } = replay.run;
        let by = By::chosen(by, header)?;
        let mut tally = Tally::new(header, by);
        // A served bot comes first in the header, but is not among the run's `bots`.
        for (bot, place) in bots.iter().zip(usize::from(served.is_some())..) {
            if let Spec::Builtin(name) = &bot.spec {
                tally.note_builtin(place, name);
            }
        }
        Ok(Self { tally, by, faults: FaultLog::before_tables(), replay, progress, has_stdout: false })
    }

    /// Plays the run with live output, and returns the final scores. `has_stdout` says that stdout is for people.
    pub fn play_run(mut self, is_tracing: bool, has_stdout: bool) -> Result<FinalScores> {
        self.has_stdout = has_stdout;
        let run = self.replay.run;
        let interrupt_guard = ctrl_c::defer_with_grace_period()?;
        let usage = run
            .play(NoticePrinter::shared(is_tracing), &mut self)
            .inspect_err(|_| self.faults.explain_held())?;
        drop(interrupt_guard);
        console::end_progress();
        self.faults.print_summary();
        let standings = self.tally.standings_so_far(run.header.rules.optimum());
        notes::cautions(&standings).iter().for_each(console::warn);
        Ok(FinalScores { standings, usage, seed_line: self.replay.seed_line(), faults: self.faults })
    }

    /// Says how far a run came before it ended early, and how to go on. `verb` says how it ended.
    fn say_early_end(&self, verb: &str, finished: u64) {
        console::end_progress();
        console::say(format!("{verb} after {}.", self.progress.finished_of_total(finished)));
        console::say(match self.replay.record {
            Some(out) => format!("They are in {}; add --resume to go on.", printable(&out.to_string_lossy())),
            None => self.replay.seed_line(),
        });
    }

    /// Whether the served bot has left with so many games to go that nobody would wait for their forfeits.
    fn is_abandoned(&self, Played { slot, game, .. }: &Played) -> bool {
        let header = &self.replay.run.header;
        self.replay.subcommand == Subcommand::Serve
            && game.faults.iter().any(|entry| entry.bot == header.bots[0] && !entry.fault.kind.was_played())
            && self.progress.games - slot.index > MAX_FORFEITS
    }
}

impl Listener for Scoreboard<'_> {
    fn game(&mut self, played: &Played) -> Result<ControlFlow<()>> {
        self.tally.add(played.slot, &played.game);
        self.faults.add(played, &self.replay);
        Ok(if self.is_abandoned(played) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn last_game(&mut self, played: &Played) {
        self.tally.add(played.slot, &played.game);
    }

    fn kept_game(&mut self, played: &Played) -> Result<()> {
        self.tally.add(played.slot, &played.game);
        self.faults.add_kept(played);
        Ok(())
    }

    fn warning(&mut self, text: &str) {
        self.progress.warning(text);
    }

    fn started(&mut self, kept: Option<u64>) {
        self.progress.started(kept);
    }

    fn progress(&mut self, finished: u64) {
        self.progress.progress(finished);
        self.progress.show_results(|| self.tally.so_far());
    }

    fn interrupted(&mut self, finished: u64) {
        console::end_progress();
        if finished > 0 {
            let tally = mem::replace(&mut self.tally, Tally::new(&self.replay.run.header, self.by));
            // The optimum may take longer to find than an interrupt may take.
            let standings = tally.standings_so_far(None);
            let write = |width, out: &mut dyn Write| table::write_leaderboard(&standings, width, out);
            match self.has_stdout {
                true => drop(console::print(|out| write(console::width(), out))),
                false => console::say_written(write),
            }
        }
        self.say_early_end("Interrupted", finished);
    }

    fn referee_failed(&mut self, finished: u64) {
        self.say_early_end("Stopped", finished);
    }
}

impl FinalScores {
    /// Writes the results table, the table of times and memory, the notes and the seed.
    pub fn write_table(&self, width: usize, out: &mut dyn Write) -> io::Result<()> {
        let standings = &self.standings;
        let mut named = standings.bots.iter().filter(|bot| !bot.is_opponent);
        if named.all(|bot| bot.fault_count() == bot.results.games()) {
            // No game went well, so there is nothing more to tell than the faults.
            table::write_leaderboard(standings, width, out)?;
        } else {
            table::write(standings, width, out)?;
            writeln!(out, "{}\n", usage::grid(standings, &self.usage).fit(width))?;
            self.memory_lines()
                .chain(notes::brief(standings))
                .try_for_each(|line| writeln!(out, "{line}"))?;
        }
        writeln!(out, "{}", self.seed_line)
    }

    /// Prints the explanations of faults that have waited for the tables.
    pub fn explain_faults(&self) {
        self.faults.explain_held();
    }

    /// Returns hints about options that would have helped in this run: `--ask-once`, `--trace` and `--logs`.
    pub fn hints(&self, run: &Run, is_tracing: bool) -> impl Iterator<Item = String> {
        let bots = || run.header.bots.iter().map(|name| printable(name)).zip(&self.usage);
        let repeating: Vec<_> =
            bots().filter_map(|(name, usage)| Some((name, usage.time_on_repeats?))).collect();
        let ask_once = (!repeating.is_empty() && !run.header.ask_once).then(|| {
            format!(
                "hint: {} gave the same answer whenever a position came again; --ask-once would have saved {} or more, if it keeps no state between turns",
                few(repeating.iter().map(|(name, _)| name)),
                elapsed(repeating.iter().map(|(_, time)| *time).sum())
            )
        });
        let with_hidden_stderr: Vec<_> = bots()
            .filter(|(_, usage)| usage.wrote_stderr && !usage.was_stderr_shown)
            .map(|(name, _)| name)
            .collect();
        let stderr = (!with_hidden_stderr.is_empty() && !is_tracing && run.logs.is_none()).then(|| {
            format!(
                "hint: {} wrote to stderr; --trace shows that, and --logs DIR keeps it",
                few(with_hidden_stderr.iter())
            )
        });
        ask_once.into_iter().chain(stderr)
    }

    /// Returns a line of statistics for each bot that has a cache of positions.
    pub fn memory_lines(&self) -> impl Iterator<Item = String> {
        self.standings.bots.iter().filter_map(|bot| {
            let memory = self.usage[bot.entry].positions?;
            let hits = count(memory.hits, "hit");
            let misses = count(memory.misses, "miss");
            let name = printable(&bot.name);
            let held = count(memory.boards, "board");
            Some(format!("Memory of {name}: {hits}, {misses}, {held} held."))
        })
    }
}
