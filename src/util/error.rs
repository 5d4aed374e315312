//! The keeper's own errors. A bot's fault is not an error: it is a value in the game's result.

use std::io;
use std::path::Path;

use super::problem::Problem;

/// A result whose error type defaults to the keeper's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure that ends a command with exit status 2, or an interrupt.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user asked for something impossible. The text names the cause and the fix.
    #[error("{0}")]
    Invalid(String),
    /// Like [`Error::Invalid`], with the options that may have caused the error, named without their dashes.
    #[error("{message}")]
    BadOptions { options: Vec<String>, message: String },
    /// An I/O error. `action` completes the sentence "cannot ...", as in `read bot.py`.
    #[error("cannot {action}: {cause}{}", advice(cause))]
    Io { action: String, cause: io::Error },
    /// The program of `--referee` has failed. No bot is to blame, whatever move it made.
    #[error("{}", .0.message)]
    Referee(Box<Problem>),
    #[error("interrupted")]
    Interrupted,
    /// A person closed their input in the middle of a game. `keeper play` handles this, and does not fail.
    #[error("the player left")]
    PlayerLeft,
    /// A thread panicked. The panic has printed its own message.
    #[error("the keeper has a bug, which the lines above describe; please report it")]
    Bug,
}

impl Error {
    /// Attributes an `Invalid` or `Io` error to the given options. Any other error is returned unchanged.
    pub fn caused_by_options(self, options: &[&str]) -> Self {
        match self {
            Self::Invalid(_) | Self::Io { .. } => Self::BadOptions {
                options: options.iter().map(|&option| option.into()).collect(),
                message: self.to_string(),
            },
            other => other,
        }
    }

    /// Applies `change` to the problem of a `Referee` error. Any other error is returned unchanged.
    pub fn map_referee(self, change: impl FnOnce(Problem) -> Problem) -> Self {
        match self {
            Self::Referee(problem) => Self::Referee(change(*problem).into()),
            other => other,
        }
    }
}

/// Returns the fix to append to an I/O error's message, or an empty string if there is no usual fix.
fn advice(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::NotFound => "; check the path, and that its folder exists",
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            "; change its permissions or choose another place"
        }
        io::ErrorKind::IsADirectory => "; name a file, not a folder",
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "; free some space or choose another disk"
        }
        _ => "",
    }
}

/// Returns early with an [`Error::Invalid`].
macro_rules! invalid {
    ($($format:tt)+) => {
        return Err($crate::util::error::Error::Invalid(format!($($format)+)).into())
    };
}
pub(crate) use invalid;

/// Adds to an I/O error what the keeper was doing when the error occurred.
pub trait IoContext<T>: Sized {
    /// Gives the error the message `cannot ACTION: CAUSE`.
    fn trying_to(self, action: impl FnOnce() -> String) -> Result<T>;

    /// Gives the error the message `cannot VERB PATH: CAUSE`.
    fn at(self, verb: &str, path: &Path) -> Result<T> {
        self.trying_to(|| format!("{verb} {}", path.display()))
    }
}

impl<T> IoContext<T> for io::Result<T> {
    fn trying_to(self, action: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|cause| Error::Io { action: action(), cause })
    }
}
