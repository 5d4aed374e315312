//! Drives an interactive program as a person would: by typing lines, and reading what the program prints.

use std::time::Duration;

use super::BotContext;
use crate::games::secret_keeper::Screen;
use crate::process::os::Pipes;
use crate::process::{Launch, Process, StartError, Stopwatch};
use crate::util::error::Result;
use crate::util::text;

/// The most output that is read from one process, in bytes.
const MAX_OUTPUT: usize = 1 << 20;
/// After this much silence, a program is assumed to have finished printing.
const SETTLE_TIME: Duration = Duration::from_millis(200);

/// One running process of an interactive program, and its output so far.
pub struct Console<'a> {
    pipes: Box<dyn Pipes>,
    process: Process,
    context: &'a BotContext,
    bytes: Vec<u8>,
    /// The output in `bytes` as text, without the escape codes for colours and cursor movements.
    text: String,
    /// Measures the time since the last line was typed.
    stopwatch: Stopwatch,
    lines_typed: usize,
    is_late: bool,
}

impl<'a> Console<'a> {
    pub fn start(launch: &Launch, context: &'a BotContext) -> Result<Self, StartError> {
        let launch = Launch { wants_terminal: true, ..launch.clone() }.with_variable("TERM", "dumb");
        let (process, pipes) = launch.start(context.stderr_sink(), false)?;
        let stopwatch = Stopwatch::start();
        Ok(Self {
            pipes,
            process,
            context,
            bytes: Vec::new(),
            text: String::new(),
            stopwatch,
            lines_typed: 0,
            is_late: false,
        })
    }

    /// Returns the time limit for the next output. Up to the first answer, the limit includes `--start-time`.
    fn limit(&self) -> Option<Duration> {
        let limits = &self.context.run.limits;
        let start = if self.lines_typed <= 1 { limits.start_time()? } else { Duration::ZERO };
        Some(start + limits.move_time()?)
    }

    /// Waits for more output. Returns `Some(true)` if some came, `Some(false)` at the end of the output, and `None` if
    /// the time `limit` or [`MAX_OUTPUT`] was reached.
    fn read_within(&mut self, stopwatch: &mut Stopwatch, limit: Option<Duration>) -> Result<Option<bool>> {
        let left = |counted| limit.map(|limit| limit.saturating_sub(counted));
        let mut buffer = [0; 1 << 12];
        while left(stopwatch.counted()) != Some(Duration::ZERO) && self.bytes.len() < MAX_OUTPUT {
            self.context.run.cancel.check()?;
            let max_sleep = stopwatch.max_sleep(left(stopwatch.counted()));
            let count = self.pipes.read(&mut buffer, false, max_sleep);
            stopwatch.lap(max_sleep, Some(&mut self.process.ledger), |counted| {
                left(counted) == Some(Duration::ZERO)
            });
            if let Some(count) = count {
                self.bytes.extend(&buffer[..count]);
                let printed = String::from_utf8_lossy(&self.bytes);
                self.text = anstream::adapter::strip_str(printed.trim_start_matches('\u{feff}')).to_string();
                return Ok(Some(count > 0));
            }
        }
        Ok(None)
    }
}

impl Screen for Console<'_> {
    fn type_line(&mut self, line: &str) {
        // Lines are short, and one is typed at a time, so the pipe has room.
        self.pipes.write(format!("{line}\n").as_bytes());
        self.lines_typed += 1;
        self.stopwatch = Stopwatch::start();
    }

    fn end_input(&mut self) {
        self.pipes.close_input();
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn wait_for_more(&mut self) -> Result<bool> {
        let mut stopwatch = std::mem::replace(&mut self.stopwatch, Stopwatch::start());
        let has_more = self.read_within(&mut stopwatch, self.limit())?;
        self.stopwatch = stopwatch;
        self.is_late |= has_more.is_none() && self.bytes.len() < MAX_OUTPUT;
        Ok(has_more == Some(true))
    }

    fn settle(&mut self) -> Result<()> {
        let mut stopwatch = Stopwatch::start();
        while self.read_within(&mut stopwatch, Some(SETTLE_TIME))? == Some(true) {}
        Ok(())
    }

    fn evidence(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(limit) = self.limit().filter(|_| self.is_late) {
            lines.push(format!("it printed no more within {}", text::limit(limit)));
            lines.push("fix: read one line for each guess, and flush stdout after the feedback".into());
        }
        let failure = self.process.wait(SETTLE_TIME / 4).filter(|exit| !exit.status.success());
        if let Some(exit) = failure {
            lines.push(format!("it ended with {exit}"));
            lines.extend(self.process.stderr.tail_as_evidence().and(self.process.denials()).details());
        }
        lines
    }
}
