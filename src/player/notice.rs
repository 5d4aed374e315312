use crate::util::problem::Problem;

/// Something about a bot that changes no result, but that its author may want to know at once.
pub enum Notice<'a> {
    Building,
    /// The path of its entry point within the submission.
    Chosen(&'a str),
    /// One warning on a topic is enough for a bot.
    Warning {
        topic: Topic,
        problem: Problem,
    },
    Sent(&'a [u8]),
    Received(&'a [u8]),
    Logged(&'a [u8]),
}

/// What a warning is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    /// A line on stdout that was no answer.
    Chatter,
    /// The process ended between two games.
    EarlyExit,
    /// Its log cannot be written.
    Log,
    /// A part of the submission was passed over.
    Build,
    /// Only one copy of it can run at a time.
    OneCopy,
    /// It failed with several games open, and not when they were played alone.
    Unrepeated,
}

/// Whoever gets the notices about a run's bots, from any thread.
pub trait Observer: Send + Sync {
    fn notice(&self, bot: &str, notice: Notice);

    /// Whether it wants `Sent`, `Received` and `Logged`.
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
