/// Something about a bot that changes no result, but that its author may want to know at once.
pub enum Notice<'a> {
    Building,
    /// Lines that are safe to print. `topic` is the same for warnings that need saying only once.
    Warning {
        topic: &'static str,
        lines: Vec<String>,
    },
    Sent(&'a [u8]),
    Received(&'a [u8]),
    Logged(&'a [u8]),
}

pub trait Observer: Send + Sync {
    fn notice(&self, bot: &str, notice: Notice);

    /// Whether it wants `Sent`, `Received` and `Logged`.
    fn is_tracing(&self) -> bool;
}
