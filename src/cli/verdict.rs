//! The result of a command that ran to its end.

/// Whether a command that ran to its end passed or failed. The value is the exit status.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Passed = 0,
    Failed = 1,
}

impl Verdict {
    pub fn passed_if(has_passed: bool) -> Self {
        if has_passed { Self::Passed } else { Self::Failed }
    }
}
