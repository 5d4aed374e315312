//! Exchanges lines with one process of a referee, and explains why an answer does not come.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::games::refereed::{Answer, MAX_LINE, Question};
use crate::process::os::Pipes;
use crate::process::{Launch, Process, StartError, Stopwatch};
use crate::protocol::lines::{Line, Lines};
use crate::util::cancel::{Cancel, TICK};
use crate::util::error::{Error, Result};
use crate::util::problem::Problem;
use crate::util::text::{self, count, excerpt};

/// How long a referee may take to answer a line. The time for `hello` includes the referee's start.
const ANSWER_TIME: Duration = Duration::from_secs(10);
/// How long a referee gets to exit, after its stdin or its stdout has closed.
const EXIT_TIME: Duration = Duration::from_millis(200);
/// How long to look for a surplus answer from a referee that does not exit when its stdin closes.
const LAST_ANSWER_TIME: Duration = Duration::from_secs(1);

/// Reads a line as the answer that is due, or says why the line is chatter.
type Judge = fn(&[u8]) -> Result<Answer, &'static str>;

/// One running process of a referee, and the questions that it has yet to answer.
pub struct Conversation {
    process: Process,
    pipes: Box<dyn Pipes>,
    lines: Lines,
    has_exited: bool,
    /// The questions that await an answer, oldest first.
    questions: VecDeque<Question>,
    /// The length of all those questions' lines together.
    question_bytes: usize,
    /// The end of those lines, as far as it has not been written to the process.
    unwritten: Vec<u8>,
    /// Receives the first line that was no answer, and why it was none.
    first_chatter: Arc<OnceLock<String>>,
    /// The last such line since the last answer.
    last_chatter: Option<String>,
    cancel: Cancel,
}

impl Conversation {
    /// Starts a process and greets it. Returns the conversation and the answer to `hello`.
    pub fn open(
        launch: &Launch,
        may_spin: bool,
        first_chatter: Arc<OnceLock<String>>,
        cancel: &Cancel,
    ) -> Result<(Self, Answer)> {
        let (process, pipes) = launch.start(Box::new(|_, _| {}), may_spin).map_err(|error| match error {
            StartError::Unrunnable(problem) => cannot_start(*problem),
            StartError::Keeper(error) => error,
        })?;
        let mut conversation = Self {
            process,
            pipes,
            lines: Lines::with_limit(MAX_LINE),
            has_exited: false,
            questions: VecDeque::new(),
            question_bytes: 0,
            unwritten: Vec::new(),
            first_chatter,
            last_chatter: None,
            cancel: cancel.clone(),
        };
        conversation.queue(&Question::hello());
        let (_, hello) = conversation.next_answer(Answer::to_hello)?;
        Ok((conversation, hello))
    }

    /// Queues a question. Nothing is written until an answer is needed, so that many lines go in one write.
    pub fn queue(&mut self, question: &Question) {
        self.unwritten.extend_from_slice(question.as_str().as_bytes());
        self.unwritten.push(b'\n');
        self.question_bytes += question.as_str().len() + 1;
        self.questions.push_back(question.clone());
    }

    /// Waits for the answer to a question, and drops the answers to the questions before it.
    pub fn answer(&mut self, question: &Question) -> Result<Answer> {
        if !self.questions.iter().any(|queued| queued.is(question)) {
            self.queue(question);
        }
        loop {
            let (answered, answer) = self.next_answer(Answer::to_deal_or_move)?;
            if answered.is(question) {
                return Ok(answer);
            }
        }
    }

    /// Closes the referee's stdin, and reads the rest of its output. Answers carry no id, so an answer that is left over
    /// is the only sure sign that some line got two.
    pub fn finish(mut self) -> Result<()> {
        if !self.questions.is_empty() {
            return Ok(());
        }
        self.pipes.close_input();
        let started = Instant::now();
        loop {
            if let Some(surplus) = self.scan(Answer::to_deal_or_move)? {
                return Err(answered_twice(&surplus));
            }
            if self.lines.is_closed() || started.elapsed() >= LAST_ANSWER_TIME {
                return Ok(());
            }
            self.write_and_read(TICK);
        }
    }

    /// Waits for the answer to the oldest question, and returns both.
    fn next_answer(&mut self, judge: Judge) -> Result<(Question, Answer)> {
        let mut stopwatch = None;
        loop {
            if let Some(answer) = self.scan(judge)? {
                return self.pair_with_oldest(answer);
            }
            self.cancel.check()?;
            if self.lines.is_closed() {
                return Err(self.explain_exit());
            }
            let stopwatch = stopwatch.get_or_insert_with(Stopwatch::start);
            let Some(left) = ANSWER_TIME.checked_sub(stopwatch.counted()) else {
                let what = format!("gives no answer within {}", text::limit(ANSWER_TIME));
                let fix = match self.last_chatter {
                    Some(_) => {
                        "if that line was meant as the answer, give it the keys that `keeper schema referee` describes"
                    }
                    None => "answer each line with one line of JSON, and flush stdout",
                };
                return Err(self.failure(what, fix));
            };
            let max_sleep = stopwatch.max_sleep(Some(left));
            self.write_and_read(max_sleep);
            stopwatch.lap(max_sleep, Some(&mut self.process.ledger), |counted| counted >= ANSWER_TIME);
        }
    }

    fn write_and_read(&mut self, timeout: Duration) {
        if !self.unwritten.is_empty() {
            let written = self.pipes.write(&self.unwritten);
            self.unwritten.drain(..written);
        }
        match self.pipes.read(self.lines.space(), !self.unwritten.is_empty(), timeout) {
            Some(0) => self.lines.close(),
            Some(count) => self.lines.filled(count),
            // The process has exited and all its output has been read, but a child may be holding the pipe open.
            None if self.has_exited => self.lines.close(),
            None => self.has_exited = self.process.wait(Duration::ZERO).is_some(),
        }
    }

    /// Returns the first answer among the lines received so far, and takes note of the chatter before it.
    fn scan(&mut self, judge: Judge) -> Result<Option<Answer>> {
        while let Some(line) = self.lines.next() {
            let Line::Whole(line) = line else { return Err(self.explain_long_line()) };
            match judge(line) {
                Ok(answer) => return Ok(Some(answer)),
                Err(_) if line.trim_ascii().is_empty() => {}
                Err(why) => {
                    let chatter = format!("this line is no answer, as {why}: {}", excerpt(line));
                    self.first_chatter.get_or_init(|| chatter.clone());
                    self.last_chatter = Some(chatter);
                }
            }
        }
        if self.lines.is_overlong() { Err(self.explain_long_line()) } else { Ok(None) }
    }

    fn explain_long_line(&self) -> Error {
        let what = format!("writes a line of over {} MiB", MAX_LINE >> 20);
        self.failure(what, r#"keep less in "state", or leave out "moves", and end each line with a newline"#)
    }

    fn pair_with_oldest(&mut self, answer: Answer) -> Result<(Question, Answer)> {
        let question = self.questions.pop_front().expect("an answer is awaited only after a question");
        self.question_bytes -= question.as_str().len() + 1;
        self.last_chatter = None;
        // An answer to a line that has not been written must be a second answer to an earlier line.
        if self.unwritten.len() > self.question_bytes {
            return Err(answered_twice(&answer));
        }
        Ok((question, answer))
    }

    fn explain_exit(&mut self) -> Error {
        let exit = self.process.wait(EXIT_TIME);
        let what = match exit {
            Some(exit) => format!("ends with {exit}, and gives no answer"),
            None => "closes its stdout, and gives no answer".into(),
        };
        let fix = match exit.is_some_and(|exit| exit.status.code().is_none()) {
            true => {
                "unless it was stopped from outside or ran out of memory, send it that line in a debugger"
            }
            false => {
                "mend the error that it shows; if it shows none, see that it reads lines until stdin closes"
            }
        };
        self.failure(what, fix)
    }

    /// Returns the error for a failure, with the oldest unanswered question if there is one. `what` continues the
    /// words "the referee".
    fn failure(&self, what: String, fix: &str) -> Error {
        let later = self.questions.len().saturating_sub(1) as u64;
        let buffered = (later > 0).then(|| {
            format!(
                "({} followed, which may be the cause if it buffers its answers)",
                count(later, "more line")
            )
        });
        let problem = Problem::new(format!("the referee {what}"))
            .with_evidence(self.questions.front().map(|oldest| Answer::quote("keeper", oldest.as_str())))
            .with_evidence(buffered)
            .with_evidence(&self.last_chatter)
            .and(self.process.stderr.tail_as_evidence())
            .author_can(fix);
        Error::Referee(problem.into())
    }
}

impl Drop for Conversation {
    /// Lets an idle referee exit by itself. Dropping the process then kills whatever is left.
    fn drop(&mut self) {
        if self.questions.is_empty() {
            self.pipes.close_input();
            self.process.wait(EXIT_TIME);
        }
    }
}

fn answered_twice(surplus: &Answer) -> Error {
    let problem = Problem::new("the referee answers one line twice")
        .with_evidence(["this answer is one too many:".into(), Answer::quote("referee", &surplus.line)])
        .author_can(r#"print one answer for each line, and nothing more after an "illegal""#);
    Error::Referee(problem.into())
}

/// Returns the error for a referee that cannot be built or started. `problem` is worded as for a bot.
pub fn cannot_start(problem: Problem) -> Error {
    let message = format!("the referee does not start: {}", problem.message);
    Error::Referee(problem.with_message(message).into())
}
