//! A conversation with one process: write while reading, until the answer, the deadline or the end.

use std::time::{Duration, Instant};

use super::evidence::Heard;
use super::{Handle, Origin};
use crate::player::language::Language;
use crate::player::os::{Exit, Pipes};
use crate::player::process::{self, Process};
use crate::player::{Answer, Failure, Notice};
use crate::protocol::lines::{Line, Lines};
use crate::protocol::reply::{self, Chatter, Question};
use crate::protocol::wire::Wire;
use crate::util::error::Result;
use crate::util::interrupt::{self, TICK};

/// Why no answer came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silence {
    Late,
    Ended,
}

/// Bytes to write, of which the first few ask a question.
pub trait Outgoing {
    fn unwritten(&self) -> &[u8];
    fn advance(&mut self, count: usize);
    fn is_question_written(&self) -> bool;
}

impl Outgoing for &[u8] {
    fn unwritten(&self) -> &[u8] {
        self
    }

    fn advance(&mut self, count: usize) {
        *self = &self[count..];
    }

    fn is_question_written(&self) -> bool {
        self.is_empty()
    }
}

/// An answer and how long it took, or the lack of one.
pub type Awaited<T> = Result<(T, Duration), Silence>;

pub struct Link<'a> {
    pub process: Option<Process>,
    pub(super) pipes: Box<dyn Pipes>,
    pub(super) lines: Lines,
    pub(super) handle: &'a Handle,
    pub(super) heard: Heard,
    has_exited: bool,
}

impl<'a> Link<'a> {
    pub fn new(
        process: Option<Process>,
        pipes: Box<dyn Pipes>,
        language: Option<Language>,
        handle: &'a Handle,
    ) -> Self {
        Self {
            process,
            pipes,
            lines: Lines::default(),
            handle,
            heard: Heard::new(language),
            has_exited: false,
        }
    }

    /// Starts the bot, sends `hello` and waits for `ready`.
    pub fn open(origin: Origin, handle: &'a Handle, mut hello: &[u8]) -> Result<Answer<Self>> {
        let mut link = match origin {
            Origin::Own(pipes) => Self::new(None, Box::new(pipes.clone()), None, handle),
            Origin::Launch(launch) => match launch.spawn(handle)? {
                Ok(link) => link,
                Err(failure) => return Ok(Err(failure)),
            },
        };
        let form = || r#"{"ready":true}"#.to_owned();
        Ok(match link.converse(&mut hello, handle.limits.start_time(), reply::read_ready, form)? {
            Ok(_) => Ok(link),
            Err(silence) => Err(link.explain_no_start(silence)?),
        })
    }

    #[inline]
    pub fn await_reply<G: Wire>(
        &mut self,
        game: &G,
        due: Question,
        outgoing: &mut impl Outgoing,
    ) -> Result<Awaited<Answer<G::Move>>> {
        if let Some(process) = self.process.as_ref().filter(|_| self.handle.log.is_some()) {
            process.mark_game(due.id);
        }
        let judge = |line: &Line| reply::read_reply(game, due, line);
        let form = || serde_json::to_string(&due.reply(game.example_move())).unwrap_or_default();
        let awaited = self.converse(outgoing, self.handle.limits.move_time(), judge, form)?;
        Ok(awaited.map(|(choice, time)| (choice.map_err(Failure::illegal), time)))
    }

    /// Returns the first line that `judge` accepts. `form` shows a beginner what that would look like.
    #[inline]
    pub fn converse<T>(
        &mut self,
        outgoing: &mut impl Outgoing,
        limit: Option<Duration>,
        mut judge: impl FnMut(&Line) -> Result<T, Chatter>,
        form: impl Fn() -> String,
    ) -> Result<Awaited<T>> {
        self.heard.forget_last();
        let mut answer = self.scan(&mut judge, &form);
        if outgoing.is_question_written()
            && let Some(answer) = answer.take()
        {
            // It came with the reply before it, so no clock is needed.
            return Ok(Ok((answer, Duration::ZERO)));
        }
        let (started, mut waited) = (Instant::now(), Duration::ZERO);
        loop {
            interrupt::check()?;
            self.write(outgoing);
            // The keeper's own stdout may still have a reader after its stdin has ended.
            let is_delivered =
                outgoing.is_question_written() || self.lines.is_closed() && self.process.is_some();
            if is_delivered && let Some(answer) = answer.take() {
                return Ok(Ok((answer, waited)));
            }
            if is_delivered && self.lines.is_closed() {
                return Ok(Err(Silence::Ended));
            }
            // Past the deadline the pipe is read once more: it may be the keeper that was held up.
            let left = limit.map_or(TICK, |limit| limit.saturating_sub(waited));
            self.read(!outgoing.unwritten().is_empty(), left.min(TICK));
            answer = answer.or_else(|| self.scan(&mut judge, &form));
            waited = started.elapsed();
            if left.is_zero() && !(answer.is_some() && outgoing.is_question_written()) {
                return Ok(Err(if self.lines.is_closed() { Silence::Ended } else { Silence::Late }));
            }
        }
    }

    /// Sends the last lines, closes stdin, and returns how the process ended if it does so in time.
    pub fn close(&mut self, last_lines: &[u8], patience: Duration) -> Result<Option<Exit>> {
        self.wind_down(last_lines, patience, |line| Err(reply::why_unasked(line)))
    }

    /// For a program that speaks no protocol: how it ended, if in time, and the first lines of its stdout.
    pub fn run_to_end(&mut self, patience: Duration) -> Result<(Option<Exit>, Vec<String>)> {
        let mut output = Vec::new();
        let exit = self.wind_down(b"", patience, |(Line::Whole(line) | Line::TooLong(line))| {
            output.extend(process::quoted(line).take(process::SHOWN_LINES - output.len()));
            Ok(())
        })?;
        Ok((exit, output))
    }

    fn wind_down(
        &mut self,
        mut last_lines: &[u8],
        patience: Duration,
        mut judge: impl FnMut(&Line) -> Result<(), Chatter>,
    ) -> Result<Option<Exit>> {
        let started = Instant::now();
        while let Some(left) = patience.checked_sub(started.elapsed()).map(|left| left.min(TICK)) {
            interrupt::check()?;
            self.write(&mut last_lines);
            let Some(process) = &mut self.process else {
                // The keeper's own pipes stay open for the summary.
                if last_lines.is_empty() {
                    break;
                }
                self.pipes.read(&mut [], true, left);
                continue;
            };
            if last_lines.is_empty() || self.lines.is_closed() {
                self.pipes.close_input();
            }
            if !self.lines.is_closed() {
                self.read(!last_lines.is_empty(), left);
                while self.scan(&mut judge, &String::new).is_some() {}
            } else if let Some(exit) = process.wait(left) {
                return Ok(Some(exit));
            }
        }
        Ok(None)
    }

    /// For a diagnosis: whether the answer that is missing turns up once stdin is closed.
    pub fn answers_at_exit<T>(&mut self, judge: impl FnMut(&Line) -> Result<T, Chatter>) -> Result<bool> {
        if self.process.is_none() {
            return Ok(false);
        }
        self.pipes.close_input();
        Ok(self.converse(&mut &b""[..], Some(Duration::from_millis(200)), judge, String::new)?.is_ok())
    }

    #[inline]
    fn write(&mut self, outgoing: &mut impl Outgoing) {
        let bytes = outgoing.unwritten();
        if !bytes.is_empty() {
            let count = self.pipes.write(bytes);
            if self.handle.is_tracing {
                self.handle.notice(Notice::Sent(&bytes[..count]));
            }
            outgoing.advance(count);
        }
    }

    #[inline]
    fn read(&mut self, until_writable: bool, timeout: Duration) {
        let space = if self.lines.is_closed() { &mut [] } else { self.lines.space() };
        match self.pipes.read(space, until_writable, timeout) {
            Some(0) => self.lines.close(),
            Some(count) => self.lines.filled(count),
            // Something that it started may hold the pipe open. What it wrote before its exit has been read
            // by now.
            None if self.has_exited => self.lines.close(),
            None => {
                self.has_exited =
                    self.process.as_mut().is_some_and(|process| process.wait(Duration::ZERO).is_some())
            }
        }
    }

    #[inline]
    fn scan<T>(
        &mut self,
        judge: &mut impl FnMut(&Line) -> Result<T, Chatter>,
        form: &impl Fn() -> String,
    ) -> Option<T> {
        while let Some(line) = self.lines.next() {
            let (Line::Whole(bytes) | Line::TooLong(bytes)) = line;
            if self.handle.is_tracing {
                self.handle.notice(Notice::Received(bytes));
            }
            match judge(&line) {
                Ok(answer) => return Some(answer),
                Err(why) => self.heard.chatter(bytes, why, form, self.handle),
            }
        }
        None
    }
}
