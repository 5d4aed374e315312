//! Runs a program that speaks no protocol, such as a compiler, to its end.

use std::path::Path;
use std::time::{Duration, Instant};

use super::os::Exit;
use super::output::{SHOWN_LINES, quoted};
use super::{Launch, StartError};
use crate::util::cancel::{Cancel, TICK};

/// How much of the start of stdout is kept.
const KEPT_BYTES: usize = 16 << 20;

/// A tool that is asked about itself answers in far less time than this.
const ANSWER_TIME: Duration = Duration::from_secs(30);

/// What a program did with no input.
pub struct Finished {
    /// Absent if it ran out of time.
    pub exit: Option<Exit>,
    pub stdout: Vec<u8>,
    /// The first lines of its stderr and of its stdout, quoted.
    pub first_lines: Vec<String>,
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
        let mut first_lines = process.stderr.first_lines();
        // What Cargo says there is for programs.
        first_lines.extend(quoted(&stdout).filter(|line| !line.contains(r#"{"reason":"#)).take(SHOWN_LINES));
        Ok(Finished { exit, stdout, first_lines })
    }
}

/// What one of the machine's own tools prints, if it succeeds. It runs unconfined, far from any bot's files.
pub fn ask(tool: &Path, arguments: &[&str]) -> Option<String> {
    let root = tool.ancestors().last()?;
    let launch = Launch::new(tool.into(), arguments.iter().map(Into::into).collect(), root.into());
    let finished = launch.run_to_end(Some(ANSWER_TIME), &Cancel::default()).ok()?;
    finished.exit?.status.success().then(|| String::from_utf8_lossy(&finished.stdout).into())
}
