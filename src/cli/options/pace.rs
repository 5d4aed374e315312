//! The `--jobs` and `--window` options, which set how many games are played at once.

use super::values;
use crate::arena::Pace;
use crate::player::Limits;
use crate::util::cores;
use crate::util::text::count;

/// The options for playing several games at once.
#[derive(clap::Args)]
#[command(next_help_heading = "Speed")]
pub struct PaceOptions {
    /// Games to play side by side, each job with its own processes; or auto
    #[arg(long, value_name = "N", value_parser = values::jobs, default_value = "1")]
    jobs: usize,
    #[command(flatten)]
    window: Window,
}

/// `--window` alone, for a command with one job.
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

    /// Returns a warning if there are more jobs than cores while bots have time limits, since bots then wait for a
    /// core.
    pub fn too_many_jobs_warning(&self, limits: &Limits) -> Option<String> {
        let is_timed = limits.move_time().is_some() || limits.start_time().is_some();
        (is_timed && self.jobs > cores()).then(|| {
            format!(
                "--jobs {} is more than the {} here, so bots wait for each other, which gains no time; \
                 use --jobs auto",
                self.jobs,
                count(cores() as u64, "core")
            )
        })
    }
}
