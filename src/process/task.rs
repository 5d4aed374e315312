//! Runs a program that is not a bot, such as a compiler, to completion.

use std::path::Path;
use std::time::Duration;

use super::os::Exit;
use super::output::{SHOWN_LINES, errors_in, quoted};
use super::{Launch, StartError, Stopwatch};
use crate::util::cancel::Cancel;
use crate::util::problem::Problem;

/// The most bytes of stdout that are kept. The rest is discarded.
const KEPT_BYTES: usize = 16 << 20;

/// The timeout for [`ask`]. A tool normally answers in far less time.
const ASK_TIMEOUT: Duration = Duration::from_secs(30);

/// The result of [`Launch::run_to_end`].
pub struct Finished {
    /// How the program ended, or `None` if it timed out.
    pub exit: Option<Exit>,
    /// The time that counts against the limit, as measured by a [`Stopwatch`].
    pub time: Duration,
    pub stdout: Vec<u8>,
    /// The end of the program's stderr. The text is not safe to print.
    pub last_text: String,
    /// What to show if the program failed: the first lines of its stderr and stdout, and what the sandbox denied it.
    pub report: Problem,
}

impl Launch {
    /// Runs the program with no input until it exits or `limit` has passed, and collects its output.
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
            let max_sleep = stopwatch.max_sleep(left(stopwatch.counted()));
            match pipes.read(&mut buffer, false, max_sleep) {
                Some(count @ 1..) if exit.is_none() || stdout.len() < KEPT_BYTES => {
                    stdout.extend(buffer[..count].iter().take(KEPT_BYTES - stdout.len()));
                }
                // Do not wait for the end of stdout: a child of the program may be holding the pipe open.
                _ if exit.is_some() => break,
                Some(_) => exit = process.wait(max_sleep),
                None => exit = process.wait(Duration::ZERO),
            }
            stopwatch
                .lap(max_sleep, Some(&mut process.ledger), |counted| left(counted) == Some(Duration::ZERO));
        }
        let mut first_lines = process.stderr.first_lines();
        // Skip Cargo's JSON messages, which are not meant for people.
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

/// Runs an installed tool and returns its stdout, or `None` if it fails. The tool runs without a sandbox, in the root
/// folder, away from any bot's files.
pub fn ask(tool: &Path, arguments: &[&str]) -> Option<String> {
    let root = tool.ancestors().last()?;
    let launch = Launch::new(tool.into(), arguments.iter().map(Into::into).collect(), root.into());
    let finished = launch.run_to_end(Some(ASK_TIMEOUT), &Cancel::default()).ok()?;
    finished.exit?.status.success().then(|| String::from_utf8_lossy(&finished.stdout).into())
}
