//! What the commands that play bots have in common.

mod faults;
mod recipe;
mod relay;
pub mod resume;
mod scoreboard;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use faults::explain_fault;
pub use recipe::Recipe;
pub use scoreboard::Scoreboard;

use crate::arena::{Arena, Audience, HeadStart, Pace, build_all};
use crate::game::builtins::MemoryUse;
use crate::player::logs::{self, Log};
use crate::player::spec::{self, Bot, Spec};
use crate::player::{Entrant, MoveTimes, Playable, Venue};
use crate::record::{Header, Reader};
use crate::util::error::{Result, invalid};
use crate::util::{cores, files, interrupt};

/// Whom a lone tic-tac-toe bot, or a person, meets.
pub const DEFAULT_OPPONENT: &str = "builtin:heuristic";

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Diagnostics {
    /// Keep each bot's stderr in DIR/NAME.log, marked by game
    #[arg(long, value_name = "DIR")]
    pub logs: Option<PathBuf>,
    /// Show on stderr every line to and from the bots
    #[arg(long)]
    pub trace: bool,
}

/// What a run measured that its record does not hold.
#[derive(Clone, Copy)]
pub struct Usage {
    pub times: MoveTimes,
    pub memory: Option<MemoryUse>,
}

/// Bots that are entered for a run. Making one changes no file, so it can still be refused.
pub struct Contest<'a, G: Playable> {
    game: &'a G,
    header: &'a Header,
    bots: &'a [Bot],
    pace: Pace,
    pub venue: Venue,
    pub entrants: Vec<Entrant<G>>,
    logs: Vec<Arc<Log>>,
}

impl<'a, G: Playable> Contest<'a, G> {
    pub fn new(
        game: &'a G,
        header: &'a Header,
        bots: &'a [Bot],
        pace: Pace,
        build_time: Option<Duration>,
        is_tracing: bool,
    ) -> Result<Self> {
        let venue = Venue {
            limits: header.limits,
            fresh: header.fresh,
            build_time,
            may_spin: 2 * pace.jobs <= cores(),
            confidential: Vec::new(),
            observer: Arc::new(relay::Relay::new(is_tracing)),
        };
        let entrants = bots.iter().map(|bot| Entrant::new(game, bot, &venue)).collect::<Result<_>>()?;
        Ok(Self { game, header, bots, pace, venue, entrants, logs: Vec::new() })
    }

    /// Hides the command's files from sandboxed bots, and refuses an output that would replace an input.
    pub fn guard(&mut self, inputs: &[&Path], record: Option<&Path>, logs: Option<&Path>) -> Result<()> {
        self.venue.confidential =
            inputs.iter().copied().chain(record).chain(logs).map(files::resolve).collect();
        let inputs = || inputs.iter().copied().chain(self.bots.iter().flat_map(|bot| bot.spec.paths()));
        if let Some(record) = record {
            files::refuse_overwriting(record, inputs())?;
            self.bots.iter().try_for_each(|bot| refuse_bots_own_file(record, bot))?;
        }
        let paths = logs.map(|folder| logs::paths(folder, &self.header.bots)).unwrap_or_default();
        for path in &paths {
            files::refuse_overwriting(path, inputs())?;
            if record.is_some_and(|record| files::resolve(record) == files::resolve(path)) {
                invalid!("{} would be both the record and a log; choose another --out", path.display());
            }
        }
        self.logs = paths.into_iter().map(|path| Log::open(path).map(Arc::new)).collect::<Result<_>>()?;
        Ok(())
    }

    pub fn build(&mut self) -> Result<()> {
        let _tidy = interrupt::defer();
        build_all(&mut self.entrants, &self.venue, self.bots)
    }

    pub fn play(mut self, head_start: HeadStart, audience: &mut dyn Audience) -> Result<Vec<Usage>> {
        let _tidy = interrupt::defer();
        for (entrant, log) in self.entrants.iter_mut().zip(&self.logs) {
            if head_start.games() == 0 {
                log.clear()?;
            }
            entrant.log_to(log.clone());
        }
        self.build()?;
        let arena = Arena { game: self.game, header: self.header, entrants: &self.entrants, pace: self.pace };
        let times = arena.play(head_start, audience)?;
        let usage = |(times, entrant): (_, &Entrant<G>)| Usage { times, memory: entrant.memory_use() };
        Ok(times.into_iter().zip(&self.entrants).map(usage).collect())
    }
}

pub fn game_progress(header: &Header) -> indicatif::ProgressBar {
    super::console::start_progress(
        header.schedule().len(),
        "{bar:30} {human_pos}/{human_len} games, {eta} left",
    )
}

/// A bot's folder may hold an earlier record, but its other files may be its source.
fn refuse_bots_own_file(record: &Path, bot: &Bot) -> Result<()> {
    if let Spec::Folder(folder) = &bot.spec
        && record.is_file()
        && files::resolve(record).starts_with(files::resolve(folder))
        && Reader::open(record).is_err_and(|error| !error.is_unfinished())
    {
        invalid!(
            "writing {} would replace a file of the bot {}; choose another name",
            record.display(),
            bot.name
        );
    }
    Ok(())
}

/// The bot that `--against` names, under a name other than `taken`.
pub fn opponent(argument: Option<&OsString>, taken: &str) -> Result<Bot> {
    let argument = argument.cloned().unwrap_or_else(|| DEFAULT_OPPONENT.into());
    let mut bot = spec::parse(&argument)?;
    if bot.name == taken {
        bot.name = format!("{}-2", taken.chars().take(100).collect::<String>());
    }
    Ok(bot)
}
