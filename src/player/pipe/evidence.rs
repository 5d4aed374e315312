//! Turns a silence into a verdict, with its evidence and the likely fix.

use std::time::Duration;

use super::{Link, Silence, causes};
use crate::player::advice::Advice;
use crate::player::{Failure, Limits};
use crate::process::host;
use crate::process::os::Overuse;
use crate::protocol::{FaultKind, reply};
use crate::util::error::Result;
use crate::util::lock;
use crate::util::text::{self, excerpt};

/// A process that closes stdout usually exits within this time, and then its status can be shown.
const EXIT_FOLLOWS: Duration = Duration::from_millis(200);

/// How debuggers ask for a command.
const PROMPTS: [&str; 9] =
    ["(Pdb)", "(Pdb++)", "ipdb>", "(gdb)", "(lldb)", "(byebug)", "(rdbg)", "debug>", "pry(main)>"];

fn is_debuggers_prompt(output: &[u8]) -> bool {
    PROMPTS.iter().any(|prompt| output.trim_ascii_end().ends_with(prompt.as_bytes()))
}

fn about_debugger() -> Vec<String> {
    vec![
        "it stopped at a debugger's prompt, where nobody can type: its stdin is the keeper's".into(),
        "fix: take the breakpoint out, or debug it alone on the lines from `keeper replay RECORD --id N --input`".into(),
    ]
}

/// The limit that a turn was nearest to.
#[derive(Clone, Copy, PartialEq)]
pub enum Clock {
    Move,
    Game,
}

impl Clock {
    /// The nearer limit and its time, for a bot with so much of its `--game-time` left.
    #[inline]
    pub fn nearest(limits: &Limits, game_time_left: Option<Duration>) -> (Self, Option<Duration>) {
        match game_time_left {
            Some(left) if limits.move_time().is_none_or(|limit| left < limit) => (Self::Game, Some(left)),
            _ => (Self::Move, limits.move_time()),
        }
    }
}

/// A turn that got no reply.
pub struct MissedTurn {
    pub number: u32,
    /// Whether the line before it was an `end`.
    pub follows_end: bool,
    pub clock: Clock,
}

impl Link<'_> {
    fn advice(&self, advice: Advice) -> String {
        advice.text(self.heard.language)
    }

    pub fn fix(&self, advice: Advice) -> String {
        format!("fix: {}", self.advice(advice))
    }

    /// The fault of a turn that got no reply. It is an error if the machine is to blame.
    pub fn explain(&mut self, silence: Silence, turn: MissedTurn) -> Result<Box<Failure>> {
        if let Some(failure) = self.past_a_cap() {
            return Ok(failure);
        }
        let MissedTurn { number, follows_end, clock } = turn;
        if silence == Silence::Ended {
            let message = format!("it exited or closed stdout before it answered turn {number}");
            return Ok(Failure::new(FaultKind::Crash, message, self.about_exit()?));
        }
        let limits = &self.context.run.limits;
        let (option, limit) = match clock {
            Clock::Move => ("--move-time", text::limit(limits.move_time().unwrap_or_default())),
            Clock::Game => (
                "--game-time",
                format!("the {} of --game-time", text::limit(limits.game_time().unwrap_or_default())),
            ),
        };
        let mut evidence = match self.about_output() {
            Some(evidence) if !follows_end || self.has_written() => evidence,
            _ if follows_end => vec![
                r#"this turn came after the "end" of a game, and the time that it takes over "end" counts too"#.into(),
                format!(r#"fix: do less on "end" and in a game's first turn, or allow more {option}"#),
            ],
            _ if clock == Clock::Game => vec![r#"fix: plan by each turn's "time_left_ms", or allow more --game-time"#.into()],
            _ => vec![
                "fix: look for an endless loop, or allow more --move-time".into(),
                format!("or: {}", self.advice(Advice::Flush)),
            ],
        };
        evidence.extend(self.about_stderr());
        Ok(Failure::new(FaultKind::Timeout, format!("no reply to turn {number} within {limit}"), evidence))
    }

    /// The fault of a process that has gone past a limit on its memory, processes or scratch folder.
    pub fn past_a_cap(&self) -> Option<Box<Failure>> {
        let (what, option, limit) = match self.process.as_ref()?.fatal_overuse()? {
            Overuse::TotalMemory(bytes) => ("used more memory", "--total-memory", text::size(bytes)),
            Overuse::Processes(count) => {
                ("wanted more processes and threads", "--processes", count.to_string())
            }
            Overuse::Scratch(bytes) => ("kept more in $TMPDIR", "--scratch", text::size(bytes)),
        };
        let message = format!("it {what} than {option} {limit} allows");
        let evidence = [self.about_stderr(), vec![format!("fix: make do with less, or allow more {option}")]];
        Some(Failure::new(FaultKind::Crash, message, evidence.concat()))
    }

    fn has_written(&self) -> bool {
        self.heard.line_count > 0 || !self.lines.pending().is_empty()
    }

    pub(super) fn explain_no_start(&mut self, silence: Silence) -> Result<Box<Failure>> {
        if let Some(failure) = self.past_a_cap() {
            return Ok(failure);
        }
        if silence == Silence::Ended {
            let message = "it exited or closed stdout before it answered hello";
            return Ok(Failure::new(FaultKind::NoStart, message, self.about_exit()?));
        }
        let stderr = self.about_stderr();
        let mut evidence = match self.about_output() {
            Some(evidence) => evidence,
            None if self.answers_at_exit(reply::read_ready)? => self.about_buffering(),
            None => vec![
                r#"fix: answer hello with {"ready":true}, or allow more --start-time"#.into(),
                format!("and: {}", self.advice(Advice::Flush)),
            ],
        };
        evidence.extend(stderr);
        let limit = text::limit(self.context.run.limits.start_time().unwrap_or_default());
        Ok(Failure::new(FaultKind::NoStart, format!("no \"ready\" within {limit} of hello"), evidence))
    }

    pub fn explain_exit_between_games(&mut self) -> Result<Vec<String>> {
        let mut lines = vec!["it exited after a game, and was restarted".into()];
        lines.extend(self.about_exit()?);
        lines.push("fix: keep reading after \"end\": one process plays many games (or use --fresh)".into());
        Ok(lines)
    }

    pub fn about_buffering(&self) -> Vec<String> {
        let finding =
            "its answer came only after its stdin was closed: it does not flush, or it reads all input first";
        vec![finding.into(), self.fix(Advice::Flush), format!("and: {}", self.advice(Advice::ReadByLine))]
    }

    /// What it printed or left unread while the keeper waited, if that points to a cause.
    pub fn about_output(&self) -> Option<Vec<String>> {
        let pending = self.lines.pending();
        if is_debuggers_prompt(pending) {
            return Some(about_debugger());
        }
        let mut evidence = match self.heard.line_count {
            ..1000 => self.heard.describe("its last line was no reply"),
            count => self.heard.describe(&format!(
                "it flooded stdout with {}; the last was no reply",
                text::count(count, "line")
            )),
        };
        if !pending.is_empty() && self.heard.line_count < 1000 {
            evidence.push("it wrote this with no newline after it, so the line is not finished:".into());
            evidence.push(if pending.trim_ascii().is_empty() {
                "  | (only spaces)".into()
            } else {
                format!("  | {}", excerpt(pending))
            });
            evidence.push(self.fix(Advice::EndLine));
        }
        if evidence.is_empty() && self.pipes.has_unread_input() {
            evidence.push(
                "it has not read the keeper's line from stdin: it never reads, or is still busy".into(),
            );
            evidence.push(self.fix(Advice::ReadByLine));
            evidence.push(format!("and: {}", self.advice(Advice::Flush)));
        }
        (!evidence.is_empty()).then_some(evidence)
    }

    fn about_exit(&mut self) -> Result<Vec<String>> {
        // A debug print is seldom why it ended, so only an attempt at a reply gets advice.
        let mut evidence = self.heard.describe("its last line was no reply");
        evidence.pop_if(|_| self.heard.was_last_an_attempt() == Some(false));
        let Some(process) = &mut self.process else { return Ok(evidence) };
        let exit = process.wait(EXIT_FOLLOWS);
        evidence.push(match exit {
            Some(exit) => format!("it ended with {exit}"),
            None => "it closed its stdout and kept running".into(),
        });
        let stderr = process.stderr.last_text();
        if host::complains_of_full_disk(&stderr) {
            host::check_room(&std::env::temp_dir(), &stderr)?;
        }
        let denials = process.denials();
        evidence.extend(self.about_stderr());
        evidence.extend(denials);
        evidence.extend(causes::likely(exit, &stderr, self.heard.language, &self.context.run.limits));
        Ok(evidence)
    }

    pub fn about_stderr(&self) -> Vec<String> {
        let mut lines = self.process.as_ref().map(|process| process.stderr.last_lines()).unwrap_or_default();
        if !lines.is_empty() {
            lock(&self.context.usage).was_stderr_shown = true;
            lines.insert(0, "the end of its stderr:".into());
        }
        lines
    }
}
