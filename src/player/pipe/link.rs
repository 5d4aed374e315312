//! Exchanges lines with one bot. A link writes and reads at once, until the bot answers, times out or exits.

use std::time::Duration;

use super::chatter::ChatterLog;
use crate::game::wire::Wire;
use crate::player::{Answer, BotContext, Deadline, Failure, Notice};
use crate::process::os::{Exit, Pipes};
use crate::process::{Process, Stopwatch};
use crate::protocol::lines::{Line, Lines};
use crate::protocol::reply::{self, Chatter, Question};
use crate::submission::toolchain::Toolchain;
use crate::util::error::Result;
use crate::util::lock;

/// How long a bot gets to exit after its stdin closes.
pub const EXIT_TIME: Duration = Duration::from_secs(1);

/// The caps are checked only after an answer that took at least this long. A bot cannot take much memory or disk space
/// in less time.
const CHECK_CAPS_AFTER: Duration = Duration::from_millis(1);

/// How long to wait for a buffered answer after closing a bot's stdin. A longer wait would mistake a slow bot's answer
/// for a buffered answer.
const FLUSH_TIMEOUT: Duration = Duration::from_millis(80);

/// Why no answer came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silence {
    /// The deadline passed.
    Late,
    /// The bot exited, closed its stdout, or exceeded a cap.
    Ended,
}

/// The bytes that are waiting to be sent to a bot. They start with the question whose answer is awaited, and more lines
/// may follow it.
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

/// The outcome of waiting for an answer.
pub enum Awaited<T> {
    /// The answer, and the time that the bot took to give it.
    Answer(T, Duration),
    Silence(Silence),
}

/// The keeper's end of one bot's stdin and stdout.
pub struct Link<'a> {
    pub process: Option<Process>,
    pub(super) pipes: Box<dyn Pipes>,
    pub(super) lines: Lines,
    pub(super) context: &'a BotContext,
    pub(super) chatter_log: ChatterLog,
    has_exited: bool,
    /// How many bytes have been traced, but not written yet.
    traced_ahead: usize,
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
            chatter_log: ChatterLog::new(language),
            has_exited: false,
            traced_ahead: 0,
        }
    }

    /// Sends `outgoing`, and waits for the bot's reply to the question `due`.
    #[inline(always)]
    pub fn await_reply<G: Wire>(
        &mut self,
        game: &G,
        due: Question,
        outgoing: &mut impl Outgoing,
        deadline: Deadline,
    ) -> Result<Awaited<Answer<G::Move>>> {
        if let Some(process) = self.process.as_ref().filter(|_| self.context.log.is_some()) {
            process.stderr.mark_game(due.id);
        }
        let judge = |line: &Line| reply::read_reply(game, due, line);
        let form = || serde_json::to_string(&due.reply(game.example_move())).unwrap_or_default();
        Ok(match self.converse(outgoing, deadline, judge, form)? {
            Awaited::Answer(choice, time) => Awaited::Answer(choice.map_err(Failure::illegal), time),
            Awaited::Silence(silence) => Awaited::Silence(silence),
        })
    }

    /// Sends `outgoing`, and waits for the first line that `judge` accepts. `form` returns an example of such a line,
    /// for use in advice.
    #[inline(always)]
    pub fn converse<T>(
        &mut self,
        outgoing: &mut impl Outgoing,
        mut deadline: Deadline,
        mut judge: impl FnMut(&Line) -> Result<T, Chatter>,
        form: impl Fn() -> String,
    ) -> Result<Awaited<T>> {
        self.chatter_log.forget_last();
        let mut answer = self.scan(&mut judge, &form);
        if outgoing.is_question_written()
            && let Some(answer) = answer.take()
        {
            // The answer arrived together with the previous reply, so there is nothing to time.
            return Ok(Awaited::Answer(answer, Duration::ZERO));
        }
        let mut stopwatch = Stopwatch::start();
        let mut left = deadline.left(Duration::ZERO);
        loop {
            self.context.run.cancel.check()?;
            self.write(outgoing);
            // A process that has closed its stdout needs no more input. But on the keeper's own pipes, stdout may still
            // have a reader after stdin has ended.
            let is_delivered =
                outgoing.is_question_written() || self.lines.is_closed() && self.process.is_some();
            if is_delivered && let Some(answer) = answer.take() {
                return Ok(self.unless_past_a_cap(answer, stopwatch.counted()));
            }
            if is_delivered && self.lines.is_closed() {
                return Ok(Awaited::Silence(Silence::Ended));
            }
            // Read once more after the deadline, in case it was the keeper that was delayed and not the bot.
            let is_last_chance = left == Some(Duration::ZERO);
            let max_sleep = stopwatch.max_sleep(left);
            self.read(!outgoing.unwritten().is_empty(), max_sleep);
            answer = answer.or_else(|| self.scan(&mut judge, &form));
            let ledger = self.process.as_mut().map(|process| &mut process.ledger);
            stopwatch.lap(max_sleep, ledger, |counted| answer.is_some() || deadline.is_passed_at(counted));
            left = deadline.left(stopwatch.counted());
            if is_last_chance
                && left == Some(Duration::ZERO)
                && !(answer.is_some() && outgoing.is_question_written())
            {
                return Ok(Awaited::Silence(if self.lines.is_closed() {
                    Silence::Ended
                } else {
                    Silence::Late
                }));
            }
        }
    }

    /// Returns the answer, or `Silence::Ended` if the process has exceeded a cap.
    #[inline]
    fn unless_past_a_cap<T>(&self, answer: T, time: Duration) -> Awaited<T> {
        if time >= CHECK_CAPS_AFTER
            && self.process.as_ref().is_some_and(|process| process.overuse().is_some())
        {
            return Awaited::Silence(Silence::Ended);
        }
        Awaited::Answer(answer, time)
    }

    /// Sends `last_lines`, closes the bot's stdin, and waits for the process to exit. Returns `None` if it has not
    /// exited within `patience`, or there is no process.
    pub fn close(&mut self, mut last_lines: &[u8], patience: Duration) -> Result<Option<Exit>> {
        let mut stopwatch = Stopwatch::start();
        while stopwatch.counted() < patience {
            self.context.run.cancel.check()?;
            self.write(&mut last_lines);
            let max_sleep = stopwatch.max_sleep(Some(patience - stopwatch.counted()));
            if self.process.is_some() && (last_lines.is_empty() || self.lines.is_closed()) {
                self.pipes.close_input();
            }
            match &mut self.process {
                // The keeper's own pipes stay open for the summary.
                None if last_lines.is_empty() => break,
                None => drop(self.pipes.read(&mut [], true, max_sleep)),
                Some(process) if self.lines.is_closed() => {
                    if let Some(exit) = process.wait(max_sleep) {
                        return Ok(Some(exit));
                    }
                }
                Some(_) => {
                    self.read(!last_lines.is_empty(), max_sleep);
                    self.scan::<()>(&mut |line| Err(reply::why_unasked(line)), &String::new);
                }
            }
            let ledger = self.process.as_mut().map(|process| &mut process.ledger);
            stopwatch.lap(max_sleep, ledger, |counted| counted >= patience);
        }
        Ok(None)
    }

    /// Closes the bot's stdin, and returns whether the missing answer then arrives. If so, the bot was buffering.
    pub fn answers_at_exit<T>(&mut self, judge: impl FnMut(&Line) -> Result<T, Chatter>) -> Result<bool> {
        if self.process.is_none() {
            return Ok(false);
        }
        self.pipes.close_input();
        let awaited =
            self.converse(&mut &b""[..], Deadline::new(Some(FLUSH_TIMEOUT), None), judge, String::new)?;
        Ok(matches!(awaited, Awaited::Answer(..)))
    }

    /// Traces each line that begins in the first `count` of the `bytes`. A line is traced whole, even if the pipe took
    /// only a part of it.
    #[cold]
    fn trace_sent(&mut self, bytes: &[u8], count: usize) {
        if count > self.traced_ahead {
            let end = memchr::memchr(b'\n', &bytes[count - 1..]).map_or(bytes.len(), |rest| count + rest);
            self.context.notice(Notice::Sent(&bytes[self.traced_ahead..end]));
            self.traced_ahead = end;
        }
        self.traced_ahead -= count;
    }

    #[inline]
    fn write(&mut self, outgoing: &mut impl Outgoing) {
        let bytes = outgoing.unwritten();
        if !bytes.is_empty() {
            let count = self.pipes.write(bytes);
            if self.context.is_tracing {
                self.trace_sent(bytes, count);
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
            // The process has exited and all its output has been read, but a child may be holding the pipe open.
            None if self.has_exited => self.lines.close(),
            None => {
                self.has_exited =
                    self.process.as_mut().is_some_and(|process| process.wait(Duration::ZERO).is_some())
            }
        }
    }

    /// Returns the first answer that `judge` accepts among the lines received so far. The lines before it are recorded
    /// as chatter.
    #[inline(always)]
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
                Err(why) => self.chatter_log.chatter(bytes, why, form, self.context),
            }
        }
        None
    }
}

impl Drop for Link<'_> {
    fn drop(&mut self) {
        if let Some(exit) = self.process.as_mut().and_then(Process::kill) {
            lock(&self.context.usage).add_process(exit);
        }
    }
}
