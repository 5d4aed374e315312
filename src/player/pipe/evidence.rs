//! Turns a silence into a verdict, with its evidence and the likely fix.

use std::time::Duration;

use super::{Link, Silence, causes};
use crate::player::Failure;
use crate::player::advice::Advice;
use crate::protocol::{FaultKind, reply};
use crate::util::error::Result;
use crate::util::text::{self, excerpt};

/// A process that closes stdout usually exits within this time, and then its status can be shown.
const EXIT_FOLLOWS: Duration = Duration::from_millis(200);

impl Link<'_> {
    fn advice(&self, advice: Advice) -> String {
        advice.text(self.heard.language)
    }

    pub fn fix(&self, advice: Advice) -> String {
        format!("fix: {}", self.advice(advice))
    }

    pub fn explain(&mut self, silence: Silence, turn: u32) -> Box<Failure> {
        match silence {
            Silence::Ended => Failure::new(
                FaultKind::Crash,
                format!("it exited or closed stdout before it answered turn {turn}"),
                self.about_exit(),
            ),
            Silence::Late => {
                let limit = text::limit(self.context.run.limits.move_time().unwrap_or_default());
                let mut evidence = self.about_output().unwrap_or_else(|| {
                    vec![
                        "fix: look for an endless loop, or allow more --move-time".into(),
                        format!("or: {}", self.advice(Advice::Flush)),
                    ]
                });
                evidence.extend(self.about_stderr());
                Failure::new(FaultKind::Timeout, format!("no reply to turn {turn} within {limit}"), evidence)
            }
        }
    }

    pub(super) fn explain_no_start(&mut self, silence: Silence) -> Result<Box<Failure>> {
        if silence == Silence::Ended {
            return Ok(Failure::new(
                FaultKind::NoStart,
                "it exited or closed stdout before it answered hello",
                self.about_exit(),
            ));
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

    pub fn explain_exit_between_games(&mut self) -> Vec<String> {
        let mut lines = vec!["it exited after a game, and was restarted".into()];
        lines.extend(self.about_exit());
        lines.push("fix: keep reading after \"end\": one process plays many games (or use --fresh)".into());
        lines
    }

    pub fn about_buffering(&self) -> Vec<String> {
        let finding =
            "its answer came only after its stdin was closed: it does not flush, or it reads all input first";
        vec![finding.into(), self.fix(Advice::Flush), format!("and: {}", self.advice(Advice::ReadByLine))]
    }

    /// What it printed or left unread while the keeper waited, if that points to a cause.
    pub fn about_output(&self) -> Option<Vec<String>> {
        let pending = self.lines.pending();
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

    fn about_exit(&mut self) -> Vec<String> {
        // A debug print is seldom why it ended, so only an attempt at a reply gets advice.
        let mut evidence = self.heard.describe("its last line was no reply");
        evidence.pop_if(|_| self.heard.was_last_an_attempt() == Some(false));
        let Some(process) = &mut self.process else { return evidence };
        let exit = process.wait(EXIT_FOLLOWS);
        evidence.push(match exit {
            Some(exit) => format!("it ended with {exit}"),
            None => "it closed its stdout and kept running".into(),
        });
        let stderr = process.stderr.last_text();
        evidence.extend(self.about_stderr());
        evidence.extend(causes::likely(exit, &stderr, self.heard.language, &self.context.run.limits));
        evidence
    }

    pub fn about_stderr(&self) -> Vec<String> {
        let mut lines = self.process.as_ref().map(|process| process.stderr.last_lines()).unwrap_or_default();
        if !lines.is_empty() {
            lines.insert(0, "the end of its stderr:".into());
        }
        lines
    }
}
