use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a bot may use. For the times and `give_up`, 0 means no limit.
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
}

impl Default for Limits {
    fn default() -> Self {
        Self { move_time_ms: 5000, start_time_ms: 10_000, give_up: 5, memory: None, sandbox: false }
    }
}

impl Limits {
    pub(crate) fn move_time(&self) -> Option<Duration> {
        (self.move_time_ms > 0).then(|| Duration::from_millis(self.move_time_ms))
    }

    pub(crate) fn start_time(&self) -> Option<Duration> {
        (self.start_time_ms > 0).then(|| Duration::from_millis(self.start_time_ms))
    }
}
