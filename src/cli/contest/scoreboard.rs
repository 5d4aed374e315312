//! Follows a run: counts its games, writes its record, shows its progress, and prints its results.

use std::fs::File;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;

use indicatif::ProgressBar;

use super::faults::FaultLog;
use super::{Contest, Recipe, Usage};
use crate::arena::{Audience, HeadStart, Played};
use crate::cli::console;
use crate::player::Playable;
use crate::record::Writer;
use crate::report::grid::Grid;
use crate::report::{sections, table};
use crate::stats::{Standings, Tally};
use crate::util::error::{Error, Result};
use crate::util::text::{count, elapsed, printable, shell_word, thousands};

pub struct Scoreboard<'a> {
    recipe: Recipe<'a>,
    out: Option<&'a Path>,
    pub record: Option<Writer<File>>,
    tally: Tally,
    faults: FaultLog,
    games: u64,
    progress: ProgressBar,
    is_interrupted: bool,
}

pub struct Results {
    pub standings: Standings,
    /// In the order that the bots were named.
    usage: Vec<Usage>,
    seed_line: String,
}

impl<'a> Scoreboard<'a> {
    pub fn new(recipe: Recipe<'a>, out: Option<&'a Path>) -> Self {
        let (tally, faults, progress) =
            (Tally::new(recipe.header), FaultLog::default(), ProgressBar::hidden());
        Self { recipe, out, record: None, tally, faults, games: 0, progress, is_interrupted: false }
    }

    pub fn start_record(&mut self) -> Result<()> {
        self.record = self.out.map(|path| Writer::create(path, self.recipe.header)).transpose()?;
        Ok(())
    }

    pub fn show_progress(&mut self) {
        self.progress = super::game_progress(self.recipe.header);
    }

    pub fn follow<G: Playable>(mut self, contest: Contest<G>, head_start: HeadStart) -> Result<Results> {
        let played = contest.play(head_start, &mut self);
        console::end_progress();
        if matches!(played, Err(Error::Interrupted)) && !self.is_interrupted {
            self.interrupted(&[])?;
        }
        // Whatever went wrong, the finished games belong on the disk.
        let flushed = self.record.as_mut().map_or(Ok(()), Writer::flush);
        let usage = played.and_then(|usage| flushed.map(|()| usage))?;
        self.record.take().map(Writer::finish).transpose()?;
        self.faults.sum_up();
        let (seed_line, standings) = (self.seed_line(), self.tally.standings());
        sections::cautions(&standings).iter().for_each(console::warn);
        Ok(Results { standings, usage, seed_line })
    }

    fn seed_line(&self) -> String {
        match self.recipe.seed_file {
            Some(path) => format!("The seed is in {}.", shell_word(&path.to_string_lossy())),
            None => format!("Seed: to repeat this run, use {}", self.recipe.seed_option()),
        }
    }
}

impl Audience for Scoreboard<'_> {
    fn watch(&mut self, played: &Played) -> Result<ControlFlow<()>> {
        self.games += 1;
        self.tally.add(played.slot, &played.game);
        self.faults.add(played, &self.recipe);
        if let Some(record) = &mut self.record {
            record.game(played.slot, &played.game)?;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn tick(&mut self, finished: u64) -> Result<()> {
        self.progress.set_position(finished);
        self.record.as_mut().map_or(Ok(()), Writer::flush)
    }

    fn interrupted(&mut self, stragglers: &[Played]) -> Result<()> {
        self.is_interrupted = true;
        console::end_progress();
        if let Some(record) = &mut self.record {
            stragglers.iter().try_for_each(|played| record.game(played.slot, &played.game))?;
            record.flush()?;
        }
        let (done, all) = (self.games + stragglers.len() as u64, self.recipe.header.schedule().len());
        console::say(format!("Interrupted after {} of {}.", thousands(done), count(all, "game")));
        console::say(match self.out.filter(|_| self.recipe.command == "run") {
            Some(out) => format!("They are in {}; add --resume to go on.", printable(&out.to_string_lossy())),
            None => self.seed_line(),
        });
        Ok(())
    }
}

impl Results {
    pub fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        table::write(&self.standings, out)?;
        writeln!(out, "{}\n", self.move_times())?;
        for line in self.memory_lines().chain(sections::notes(&self.standings)) {
            writeln!(out, "{line}")?;
        }
        writeln!(out, "{}", self.seed_line)
    }

    fn move_times(&self) -> Grid {
        let mut grid = Grid::default();
        let times = || self.standings.bots.iter().map(|bot| self.usage[bot.entry].times);
        grid.words("Move time", self.standings.bots.iter().map(|bot| &bot.name))
            .numbers("Mean", times().map(|times| sections::or_dash(times.mean().map(elapsed))))
            .numbers(
                "Slowest",
                times().map(|times| sections::or_dash(times.mean().map(|_| elapsed(times.slowest)))),
            );
        grid
    }

    pub fn memory_lines(&self) -> impl Iterator<Item = String> {
        self.standings.bots.iter().filter_map(|bot| {
            let memory = self.usage[bot.entry].memory?;
            let (hits, misses) = (count(memory.hits, "hit"), count(memory.misses, "miss"));
            let (name, held) = (printable(&bot.name), count(memory.boards, "board"));
            Some(format!("Memory of {name}: {hits}, {misses}, {held} held."))
        })
    }
}
