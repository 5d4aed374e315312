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
