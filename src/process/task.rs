//! Runs a program that speaks no protocol, such as a compiler, to its end.

use std::path::Path;
use std::time::Duration;

use super::os::Exit;
use super::output::{SHOWN_LINES, errors_in, quoted};
use super::{Launch, StartError, Stopwatch};
use crate::util::cancel::Cancel;
use crate::util::problem::Problem;

/// How much of the start of stdout is kept.
const KEPT_BYTES: usize = 16 << 20;

/// A tool that is asked about itself answers in far less time than this.
const ANSWER_TIME: Duration = Duration::from_secs(30);

/// What a program did with no input.
pub struct Finished {
    /// Absent if it ran out of time.
    pub exit: Option<Exit>,
    /// As far as it counts against a limit.
    pub time: Duration,
    pub stdout: Vec<u8>,
    /// The end of its stderr, which is not safe to print.
    pub last_text: String,
    /// In case it failed: the first lines of its stderr and of its stdout, and what a sandbox refused it.
    pub report: Problem,
}

impl Launch {
    pub fn run_to_end(&self, limit: Option<Duration>, cancel: &Cancel) -> Result<Finished, StartError> {
        let (mut process, mut pipes) = self.start(Box::new(|_, _| {}), false)?;
        pipes.close_input();
        let mut stopwatch = Stopwatch::start();
        let left = |counted| limit.map(|limit| limit.saturating_sub(counted));
        let mut stdout = Vec::new();
        let mut buffer = [0; 1 << 14];
        let mut exit = None;
        while exit.is_some() || left(stopwatch.counted()) != Some(Duration::ZERO) {
            cancel.check()?;
            let nap = stopwatch.nap(left(stopwatch.counted()));
            match pipes.read(&mut buffer, false, nap) {
                Some(count @ 1..) if exit.is_none() || stdout.len() < KEPT_BYTES => {
                    stdout.extend(buffer[..count].iter().take(KEPT_BYTES - stdout.len()));
                }
                // Something that it started may hold the pipe open.
                _ if exit.is_some() => break,
                Some(_) => exit = process.wait(nap),
                None => exit = process.wait(Duration::ZERO),
            }
            stopwatch.lap(nap, Some(&mut process.ledger), |counted| left(counted) == Some(Duration::ZERO));
        }
        let mut first_lines = process.stderr.first_lines();
        // What Cargo says there is for programs.
        first_lines.extend(quoted(&stdout).filter(|line| !line.contains(r#"{"reason":"#)).take(SHOWN_LINES));
        let mut report = Problem { cause: errors_in(&first_lines).next(), ..Problem::default() };
        report.evidence = first_lines;
        if exit.is_some_and(|exit| !exit.status.success()) {
            report = report.and(process.denials());
        }
        Ok(Finished {
            exit,
            time: stopwatch.counted(),
            stdout,
            report,
            last_text: process.stderr.last_text(),
        })
    }
}

/// What one of the machine's own tools prints, if it succeeds. It runs unconfined, far from any bot's files.
pub fn ask(tool: &Path, arguments: &[&str]) -> Option<String> {
    let root = tool.ancestors().last()?;
    let launch = Launch::new(tool.into(), arguments.iter().map(Into::into).collect(), root.into());
    let finished = launch.run_to_end(Some(ANSWER_TIME), &Cancel::default()).ok()?;
    finished.exit?.status.success().then(|| String::from_utf8_lossy(&finished.stdout).into())
}
