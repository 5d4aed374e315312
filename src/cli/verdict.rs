/// How a command that ran to its end came out.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Passed = 0,
    Failed = 1,
}

impl Verdict {
    pub fn passed_if(is_well: bool) -> Self {
        if is_well { Self::Passed } else { Self::Failed }
    }
}
