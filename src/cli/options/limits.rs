//! What bots are held to, and how much is played at once.

use std::time::Duration;

use super::{only_for, values};
use crate::arena::Pace;
use crate::cli::{Verdict, console};
use crate::game::Rules;
use crate::player::{Limits, os};
use crate::stats::Standing;
use crate::util::cores;
use crate::util::error::{Error, Result, invalid};
use crate::util::text::count;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Clocks {
    /// Time for each reply, such as 500ms; 0 for no limit [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = values::time)]
    move_time: Option<u64>,
    /// Time from the start of a process to its "ready" [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = values::time)]
    start_time: Option<u64>,
    /// Time for compiling a bot
    #[arg(long, value_name = "TIME", value_parser = values::time, default_value = "120s")]
    build_time: u64,
    /// Stop playing a bot after N timeouts or crashes in a row; 0 for never [default: 5]
    #[arg(long, value_name = "N")]
    give_up: Option<u32>,
}

impl Clocks {
    pub fn limits(&self, base: Limits) -> Limits {
        Limits {
            move_time_ms: self.move_time.unwrap_or(base.move_time_ms),
            start_time_ms: self.start_time.unwrap_or(base.start_time_ms),
            give_up: self.give_up.unwrap_or(base.give_up),
            ..base
        }
    }

    pub fn build_time(&self) -> Option<Duration> {
        (self.build_time > 0).then(|| Duration::from_millis(self.build_time))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Confinement {
    /// Memory for each of a bot's processes, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = values::size)]
    memory: Option<u64>,
    /// Keep bots and their builds from the network and from others' files (Linux)
    #[arg(long)]
    sandbox: bool,
}

impl Confinement {
    /// For a command whose own player is no process of the keeper's, and so cannot be confined.
    pub fn only_for_opponent(&self, has_opponent: bool) -> Result<()> {
        if !has_opponent && (self.sandbox || self.memory.is_some()) {
            invalid!(
                "here --sandbox and --memory hold only the bot of --against; drop them, or use \
                `keeper run`"
            );
        }
        Ok(())
    }

    /// Refuses a limit that this system cannot enforce.
    pub fn limits(&self, base: Limits) -> Result<Limits> {
        let memory = self.memory.or(base.memory).filter(|&bytes| bytes > 0);
        let sandbox = self.sandbox || base.sandbox;
        let refuse = |option, why| {
            Error::Invalid(format!("{option} cannot be enforced: {why}; drop it, or use a virtual machine"))
        };
        if memory.is_some() {
            os::check_memory_limit().map_err(|why| refuse("--memory", why))?;
        }
        if sandbox {
            os::check_sandbox().map_err(|why| refuse("--sandbox", why))?;
        }
        Ok(Limits { memory, sandbox, ..base })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Speed")]
pub struct PaceOptions {
    /// Games to play side by side, each job with its own processes; or auto
    #[arg(long, value_name = "N", value_parser = values::jobs, default_value = "1")]
    jobs: usize,
    #[command(flatten)]
    window: Window,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Speed")]
pub struct Window {
    /// Send a bot the turns of up to N games at once; for bots that keep no state
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096), default_value = "1")]
    window: u16,
}

impl Window {
    pub fn pace(&self, jobs: usize) -> Pace {
        Pace { jobs, window: self.window.into() }
    }
}

impl PaceOptions {
    pub fn pace(&self) -> Pace {
        self.window.pace(self.jobs)
    }

    pub fn warn_of_crowding(&self, limits: &Limits) {
        if self.jobs > cores() && (limits.move_time().is_some() || limits.start_time().is_some()) {
            console::warn(format!(
                "--jobs {} is more than the {} here, so bots wait for each other and may miss deadlines; \
                 use --jobs auto",
                self.jobs,
                count(cores() as u64, "core")
            ));
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Exit status")]
pub struct Gates {
    /// Exit with 0 even if a bot faults
    #[arg(long)]
    allow_faults: bool,
    /// Mastermind: exit with 1 if a bot's mean is above X
    #[arg(long, value_name = "X", value_parser = values::mean)]
    max_mean: Option<f64>,
    /// Tic-tac-toe: exit with 1 if the mean of a bot that you named is below X
    #[arg(long, value_name = "X", value_parser = values::mean)]
    min_mean: Option<f64>,
}

impl Gates {
    pub fn check(&self, rules: &Rules) -> Result<()> {
        only_for("mastermind", rules, &[("--max-mean", self.max_mean.is_some())])?;
        only_for("tictactoe", rules, &[("--min-mean", self.min_mean.is_some())])
    }

    /// Only the first `gated` bots are held to a mean. The others are opponents that the keeper supplied.
    pub(in crate::cli) fn judge(&self, bots: &[Standing], gated: usize) -> Verdict {
        let mut is_well = self.allow_faults || bots.iter().all(|bot| bot.faults.is_empty());
        for bot in bots.iter().filter(|bot| bot.entry < gated) {
            let Some(mean) = bot.mean.map(|mean| mean.value) else { continue };
            let above =
                self.max_mean.filter(|&most| mean > most).map(|most| format!("above --max-mean {most}"));
            let below =
                self.min_mean.filter(|&least| mean < least).map(|least| format!("below --min-mean {least}"));
            if let Some(miss) = above.or(below) {
                console::fail(format!("the mean of {} is {mean}, {miss}", bot.name));
                is_well = false;
            }
        }
        Verdict::passed_if(is_well)
    }
}
