//! What bots are held to.

use std::time::Duration;

use super::values;
use crate::player::Limits;
use crate::process::os;
use crate::util::error::{Error, Result, invalid};

/// The options for how long a bot may take.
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

/// The options for what a bot's processes may use and touch.
#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Restrictions {
    /// Memory for each of a bot's processes, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = values::size)]
    memory: Option<u64>,
    /// Keep bots and their builds from the network and from others' files (Linux)
    #[arg(long)]
    sandbox: bool,
}

impl Restrictions {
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
