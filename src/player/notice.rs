//! Live notices about a bot, such as warnings and traced lines, and the observer that receives them.

use crate::util::problem::Problem;

/// An event that changes no result, but that the bot's author may want to see at once.
pub enum Notice<'a> {
    /// The bot's build has started.
    Building,
    /// The bot's entry point was chosen. The text is its path within the submission.
    Chosen(&'a str),
    /// A warning. An observer need show only one warning on each topic for each bot.
    Warning { topic: Topic, problem: Problem },
    /// Lines that were sent to the bot.
    Sent(&'a [u8]),
    /// A line from the bot's stdout.
    Received(&'a [u8]),
    /// Output from the bot's stderr.
    Logged(&'a [u8]),
}

/// What a warning is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    /// The bot printed a line on stdout that was not an answer.
    Chatter,
    /// The process ended between two games.
    EarlyExit,
    /// The bot's log cannot be written.
    Log,
    /// The build skipped a part of the submission.
    Build,
    /// Only one copy of the bot can run at a time.
    OneCopy,
    /// The bot failed with several games open, but not when those games were replayed one at a time.
    Unrepeated,
}

/// Receives the notices about a run's bots. It may be called from any thread.
pub trait Observer: Send + Sync {
    fn notice(&self, bot: &str, notice: Notice);

    /// Whether the observer wants the `Sent`, `Received` and `Logged` notices.
    fn is_tracing(&self) -> bool;
}

/// An observer that ignores every notice.
pub struct SilentObserver;

impl Observer for SilentObserver {
    fn notice(&self, _bot: &str, _notice: Notice) {}

    fn is_tracing(&self) -> bool {
        false
    }
}
