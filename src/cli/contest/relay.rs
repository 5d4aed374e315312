//! Shows warnings about bots as they come, and `--trace`.

use std::collections::HashSet;
use std::sync::Mutex;

use crate::cli::console;
use crate::player::{Notice, Observer};
use crate::util::lock;
use crate::util::text::printable;

pub struct Relay {
    is_tracing: bool,
    /// Each bot gets one warning on a topic, however many processes it has.
    warned: Mutex<HashSet<(String, &'static str)>>,
}

impl Relay {
    pub fn new(is_tracing: bool) -> Self {
        Self { is_tracing, warned: Mutex::default() }
    }
}

impl Observer for Relay {
    fn notice(&self, bot: &str, notice: Notice) {
        let trace = |direction: &str, bytes: &[u8]| {
            for line in String::from_utf8_lossy(bytes).lines() {
                console::say(printable(&format!("{bot} {direction} {line}")));
            }
        };
        match notice {
            Notice::Building => console::say(format!("Building {}", printable(bot))),
            Notice::Warning { topic, lines } => {
                if let Some((headline, details)) = lines.split_first()
                    && lock(&self.warned).insert((bot.into(), topic))
                {
                    console::tell(console::DOUBTFUL, "warning", format!("{bot}: {headline}"), details);
                }
            }
            Notice::Sent(bytes) => trace("<-", bytes),
            Notice::Received(bytes) => trace("->", bytes),
            Notice::Logged(bytes) => trace("stderr:", bytes),
        }
    }

    fn is_tracing(&self) -> bool {
        self.is_tracing
    }
}
