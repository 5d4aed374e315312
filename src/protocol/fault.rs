//! The ways in which a bot can forfeit a game.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Why a bot forfeited a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Fault {
    /// The verdict.
    pub kind: FaultKind,
    /// For people. The wording may change between releases.
    pub message: String,
}

impl Fault {
    /// Makes a fault. The message goes into the record, so it must not include measured times, paths or stderr.
    pub(crate) fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }
}

/// The verdicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// The rules forbid the move, or it has the wrong JSON type.
    Illegal,
    /// No reply came in time.
    Timeout,
    /// The bot exited or closed stdout with a reply due, or could not be restarted.
    Crash,
    /// The bot could not be built or started, or never said that it was ready.
    NoStart,
    /// Too many games before this one were timeouts or crashes.
    GivenUp,
}

impl FaultKind {
    /// Whether a game with this kind of fault was started at all.
    pub(crate) fn was_played(self) -> bool {
        !matches!(self, Self::NoStart | Self::GivenUp)
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Illegal => "illegal",
            Self::Timeout => "timeout",
            Self::Crash => "crash",
            Self::NoStart => "no_start",
            Self::GivenUp => "given_up",
        })
    }
}
