//! Runs a program that speaks no protocol, such as a compiler, to its end.

use std::time::{Duration, Instant};

use super::os::Exit;
use super::output::{SHOWN_LINES, quoted};
use super::{Launch, StartError};
use crate::util::cancel::{Cancel, TICK};

/// How much of the start of stdout is kept.
const KEPT_BYTES: usize = 1 << 16;

/// What a program did with no input.
pub struct Finished {
    /// Absent if it ran out of time.
    pub exit: Option<Exit>,
    /// The first lines of its stderr and of its stdout, quoted.
    pub output: Vec<String>,
}

impl Launch {
    pub fn run_to_end(&self, limit: Option<Duration>, cancel: &Cancel) -> Result<Finished, StartError> {
        let (mut process, mut pipes) = self.start(Box::new(|_, _| {}), false)?;
        pipes.close_input();
        let started = Instant::now();
        let mut stdout = Vec::new();
        let mut buffer = [0; 1 << 14];
        let mut exit = None;
        while limit.is_none_or(|limit| started.elapsed() < limit) {
            cancel.check()?;
            match pipes.read(&mut buffer, false, TICK) {
                Some(count @ 1..) => stdout.extend(buffer[..count].iter().take(KEPT_BYTES - stdout.len())),
                // Something that it started may hold the pipe open.
                _ if exit.is_some() => break,
                Some(0) => exit = process.wait(TICK),
                None => exit = process.wait(Duration::ZERO),
            }
        }
        let output = process.stderr.first_lines().into_iter().chain(quoted(&stdout).take(SHOWN_LINES));
        Ok(Finished { exit, output: output.collect() })
    }
}
