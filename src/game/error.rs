/// Rules, a code or a board that cannot be. The text names the rule that is broken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RuleError(pub(super) String);

/// Returns early with a [`RuleError`].
macro_rules! broken {
    ($($format:tt)+) => {
        return Err($crate::game::RuleError(format!($($format)+)))
    };
}
pub(super) use broken;

/// A move that the rules forbid.
#[derive(Clone, Debug, PartialEq)]
pub struct Illegal {
    /// Quotes the move and names the rule. It goes into the record.
    pub message: String,
    /// What the bot's author probably meant, if the move shows it.
    pub fix: Option<String>,
}

impl From<String> for Illegal {
    fn from(message: String) -> Self {
        Self { message, fix: None }
    }
}
