use crate::util::problem::Problem;

/// Rules, a code or a board that cannot be. The text names the rule that is broken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct RuleError {
    pub(super) message: String,
    /// The options that set what is wrong, if it is the rules.
    pub(super) options: &'static [&'static str],
}

/// Returns early with a [`RuleError`]. The options that are to blame may go before its message, in brackets.
macro_rules! broken {
    ([$($option:literal),*] $($format:tt)+) => {
        return Err($crate::game::RuleError { message: format!($($format)+), options: &[$($option),*] })
    };
    ($($format:tt)+) => {
        broken!([] $($format)+)
    };
}
pub(super) use broken;

/// A move that the rules forbid. Its message quotes the move and names the rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Illegal(pub Box<Problem>);

impl From<String> for Illegal {
    fn from(message: String) -> Self {
        Self(Problem::new(message).into())
    }
}
