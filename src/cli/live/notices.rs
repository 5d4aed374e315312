//! Prints warnings about bots as they arrive, and the protocol lines for `--trace`.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex};

use crate::cli::console;
use crate::player::{Notice, Observer, Topic};
use crate::util::lock;
use crate::util::text::{excerpt, printable};

/// The longest `hello` that a terminal shows whole.
const MAX_WHOLE_HELLO: usize = 2000;

/// Prints the notices about bots on stderr.
pub struct NoticePrinter {
    is_tracing: bool,
    /// The bots and topics that have had a warning. A bot is warned only once on a topic, however many processes it
    /// has.
    warned: Mutex<HashSet<(String, Topic)>>,
}

impl NoticePrinter {
    pub fn shared(is_tracing: bool) -> Arc<Self> {
        Arc::new(Self { is_tracing, warned: Mutex::default() })
    }
}

impl Observer for NoticePrinter {
    fn notice(&self, bot: &str, notice: Notice) {
        let trace = |direction: &str, bytes: &[u8]| {
            for line in String::from_utf8_lossy(bytes).lines() {
                let line = if io::stderr().is_terminal() { for_terminal(line) } else { line.into() };
                console::say(printable(&format!("{bot} {direction} {line}")));
            }
        };
        match notice {
            Notice::Building => console::say(format!("Building {}", printable(bot))),
            Notice::Chosen(_) => {}
            Notice::Warning { topic, problem } => {
                if lock(&self.warned).insert((bot.into(), topic)) {
                    let headline = format!("{bot}: {}", problem.message);
                    console::say_labelled(console::WARNING, "warning", headline, &problem.details());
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

/// Cuts each list in a long `hello` short, so that thousands of words do not push the games off the screen.
fn for_terminal(line: &str) -> String {
    if line.len() > MAX_WHOLE_HELLO && line.starts_with(r#"{"type":"hello""#) {
        line.split("],").map(excerpt).collect::<Vec<_>>().join("],")
    } else {
        line.into()
    }
}
