/// Who will read a report.
#[derive(Clone, Copy, PartialEq)]
pub enum Readers {
    Owner,
    /// They get no seed, no secrets and no fault text.
    Public,
}
