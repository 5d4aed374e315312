//! A conversation with one process: write while reading, until the answer, the deadline or the end.

use std::time::{Duration, Instant};

use super::chatter::Heard;
use crate::game::wire::Wire;
use crate::player::{Answer, BotContext, Failure, Notice};
use crate::process::Process;
use crate::process::os::{Exit, Pipes};
use crate::protocol::lines::{Line, Lines};
use crate::protocol::reply::{self, Chatter, Question};
use crate::submission::toolchain::Toolchain;
use crate::util::cancel::TICK;
use crate::util::error::Result;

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

/// What came of waiting for a line.
pub enum Awaited<T> {
    /// With the time that it took.
    Answer(T, Duration),
    Silence(Silence),
}

/// The keeper's end of one bot's stdin and stdout.
pub struct Link<'a> {
    pub process: Option<Process>,
    pub(super) pipes: Box<dyn Pipes>,
    pub(super) lines: Lines,
    pub(super) context: &'a BotContext,
    pub(super) heard: Heard,
    has_exited: bool,
}

impl<'a> Link<'a> {
    pub fn new(
        process: Option<Process>,
        pipes: Box<dyn Pipes>,
        language: Option<&'static Toolchain>,
        context: &'a BotContext,
    ) -> Self {
        Self {
            process,
            pipes,
            lines: Lines::default(),
            context,
            heard: Heard::new(language),
            has_exited: false,
        }
    }

    #[inline]
    pub fn await_reply<G: Wire>(
        &mut self,
        game: &G,
        due: Question,
        outgoing: &mut impl Outgoing,
    ) -> Result<Awaited<Answer<G::Move>>> {
        if let Some(process) = self.process.as_ref().filter(|_| self.context.log.is_some()) {
            process.stderr.mark_game(due.id);
        }
        let judge = |line: &Line| reply::read_reply(game, due, line);
        let form = || serde_json::to_string(&due.reply(game.example_move())).unwrap_or_default();
        Ok(match self.converse(outgoing, self.context.run.limits.move_time(), judge, form)? {
            Awaited::Answer(choice, time) => Awaited::Answer(choice.map_err(Failure::illegal), time),
            Awaited::Silence(silence) => Awaited::Silence(silence),
        })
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
            return Ok(Awaited::Answer(answer, Duration::ZERO));
        }
        let started = Instant::now();
        let mut waited = Duration::ZERO;
        loop {
            self.context.run.cancel.check()?;
            self.write(outgoing);
            // The keeper's own stdout may still have a reader after its stdin has ended.
            let is_delivered =
                outgoing.is_question_written() || self.lines.is_closed() && self.process.is_some();
            if is_delivered && let Some(answer) = answer.take() {
                return Ok(Awaited::Answer(answer, waited));
            }
            if is_delivered && self.lines.is_closed() {
                return Ok(Awaited::Silence(Silence::Ended));
            }
            // Past the deadline the pipe is read once more: it may be the keeper that was held up.
            let left = limit.map_or(TICK, |limit| limit.saturating_sub(waited));
            self.read(!outgoing.unwritten().is_empty(), left.min(TICK));
            answer = answer.or_else(|| self.scan(&mut judge, &form));
            waited = started.elapsed();
            if left.is_zero() && !(answer.is_some() && outgoing.is_question_written()) {
                return Ok(Awaited::Silence(if self.lines.is_closed() {
                    Silence::Ended
                } else {
                    Silence::Late
                }));
            }
        }
    }

    /// Sends the last lines, closes stdin, and returns how the process ended if it does so in time.
    pub fn close(&mut self, mut last_lines: &[u8], patience: Duration) -> Result<Option<Exit>> {
        let started = Instant::now();
        while let Some(left) = patience.checked_sub(started.elapsed()).map(|left| left.min(TICK)) {
            self.context.run.cancel.check()?;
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
                self.scan::<()>(&mut |line| Err(reply::why_unasked(line)), &String::new);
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
        let awaited = self.converse(&mut &b""[..], Some(Duration::from_millis(200)), judge, String::new)?;
        Ok(matches!(awaited, Awaited::Answer(..)))
    }

    #[inline]
    fn write(&mut self, outgoing: &mut impl Outgoing) {
        let bytes = outgoing.unwritten();
        if !bytes.is_empty() {
            let count = self.pipes.write(bytes);
            if self.context.is_tracing {
                self.context.notice(Notice::Sent(&bytes[..count]));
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
            if self.context.is_tracing {
                self.context.notice(Notice::Received(bytes));
            }
            match judge(&line) {
                Ok(answer) => return Some(answer),
                Err(why) => self.heard.chatter(bytes, why, form, self.context),
            }
        }
        None
    }
}
