//! The limits on a bot's time, memory and other resources.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::process::os::Caps;
use crate::util::text;

/// What a bot may use. For the first two times and `give_up`, 0 means no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Limits {
    /// `--move-time`, in milliseconds.
    pub move_time_ms: u64,
    /// `--start-time`, in milliseconds.
    pub start_time_ms: u64,
    /// `--give-up`.
    pub give_up: u32,
    /// `--memory`, in bytes.
    pub memory: Option<u64>,
    /// `--sandbox`.
    pub sandbox: bool,
    /// `--game-time`, in milliseconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_time_ms: Option<u64>,
    /// `--run-time`, in milliseconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run_time_ms: Option<u64>,
    /// `--total-memory`, in bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total_memory: Option<u64>,
    /// `--processes`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub processes: Option<u64>,
    /// `--scratch`, in bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scratch: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            move_time_ms: 5000,
            start_time_ms: 10_000,
            give_up: 5,
            memory: None,
            sandbox: false,
            game_time_ms: None,
            run_time_ms: None,
            total_memory: None,
            processes: None,
            scratch: None,
        }
    }
}

impl Limits {
    pub(crate) fn move_time(&self) -> Option<Duration> {
        (self.move_time_ms > 0).then(|| Duration::from_millis(self.move_time_ms))
    }

    pub(crate) fn start_time(&self) -> Option<Duration> {
        (self.start_time_ms > 0).then(|| Duration::from_millis(self.start_time_ms))
    }

    pub(crate) fn game_time(&self) -> Option<Duration> {
        self.game_time_ms.map(Duration::from_millis)
    }

    pub(crate) fn run_time(&self) -> Option<Duration> {
        self.run_time_ms.map(Duration::from_millis)
    }

    pub(crate) fn caps(&self) -> Caps {
        Caps {
            memory: self.memory,
            counts_only_use: false,
            total_memory: self.total_memory,
            processes: self.processes,
            scratch: self.scratch,
        }
    }

    /// Lists each limit that takes a value as an option and its argument, such as `("--give-up", "5")`. An argument of
    /// `0` means no limit.
    pub(crate) fn as_options(&self) -> [(&'static str, String); 9] {
        let time = |milliseconds: Option<u64>| {
            milliseconds.map_or("0".into(), |it| text::limit(Duration::from_millis(it)))
        };
        let size = |bytes: Option<u64>| bytes.map_or("0".into(), text::size);
        [
            ("--move-time", time(Some(self.move_time_ms))),
            ("--start-time", time(Some(self.start_time_ms))),
            ("--give-up", self.give_up.to_string()),
            ("--memory", size(self.memory)),
            ("--game-time", time(self.game_time_ms)),
            ("--run-time", time(self.run_time_ms)),
            ("--total-memory", size(self.total_memory)),
            ("--processes", self.processes.unwrap_or(0).to_string()),
            ("--scratch", size(self.scratch)),
        ]
    }
}
