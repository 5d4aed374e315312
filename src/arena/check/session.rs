//! A conversation with one process of the bot that is being checked. Unlike a run's player, a session records every
//! turn, and reports mistakes that a run would work around.

use std::collections::VecDeque;
use std::sync::Mutex;

use super::any_game::{self, JsonMove, JsonPlayer, JsonTurn};
use crate::games::Rules;
use crate::player::pipe::{Awaited, Clock, Link, MissedTurn, PipeSource, Silence};
use crate::player::{Answer, BotContext, Deadline, Failure, Notice, Observer, Topic};
use crate::protocol::Turn;
use crate::protocol::lines::Line;
use crate::protocol::reply::Question;
use crate::protocol::wire;
use crate::submission::Program;
use crate::util::error::Result;
use crate::util::{lock, text};

/// How many of the last lines a failed step shows.
const SHOWN_EXCHANGE: usize = 6;

/// A key and a message type such as a later version of the protocol might add.
const UNKNOWN_KEY: &[u8] = br#","later":{"note":"ignore unknown keys","list":[1,2.5,null]}}"#;
const UNKNOWN_TYPE: &[u8] = b"{\"type\":\"later\",\"note\":\"ignore unknown types\"}\n";

/// An observer that keeps the last lines sent in either direction, and the warnings about chatter and the build.
#[derive(Default)]
pub struct ExchangeLog {
    lines: Mutex<VecDeque<String>>,
    pub chatter: Mutex<Vec<String>>,
    /// The warnings about parts of the submission that the build skipped.
    pub passed_over: Mutex<Vec<String>>,
}

impl ExchangeLog {
    pub fn exchange(&self) -> Vec<String> {
        lock(&self.lines).iter().cloned().collect()
    }

    fn note(&self, speaker: &str, line: &[u8]) {
        let mut lines = lock(&self.lines);
        if lines.len() == SHOWN_EXCHANGE {
            lines.pop_front();
        }
        lines.push_back(format!("{speaker} {}", text::excerpt(line)));
    }
}

impl Observer for ExchangeLog {
    fn notice(&self, _bot: &str, notice: Notice) {
        match notice {
            Notice::Sent(bytes) => bytes
                .split(|&byte| byte == b'\n')
                .filter(|line| !line.is_empty())
                .for_each(|line| self.note("keeper:", line)),
            Notice::Received(line) => self.note("bot:   ", line),
            Notice::Warning { topic: Topic::Chatter, problem } => *lock(&self.chatter) = problem.lines(),
            Notice::Warning { topic: Topic::Build, problem } => {
                lock(&self.passed_over).extend(problem.lines())
            }
            _ => {}
        }
    }

    fn is_tracing(&self) -> bool {
        true
    }
}

/// Everything that is needed to start a session with the bot that is being checked.
#[derive(Clone, Copy)]
pub struct BotUnderTest<'a> {
    pub program: &'a Program,
    pub context: &'a BotContext,
    pub log: &'a ExchangeLog,
}

/// A turn that was answered.
pub struct Answered {
    pub turn: JsonTurn,
    pub choice: JsonMove,
    /// The `end` line that followed this turn. Empty if the game went on.
    pub end: Vec<u8>,
}

/// A conversation with one process, and the turns that the process has answered.
pub struct Session<'a> {
    rules: Rules,
    tested: BotUnderTest<'a>,
    pub link: Link<'a>,
    adds_unknown: bool,
    /// An `end` line that has not been written yet. It is sent together with the next line.
    pub unsent: Vec<u8>,
    pub answered: Vec<Answered>,
    /// The explanation, if the process exited after a game and was restarted.
    pub early_exit: Option<Vec<String>>,
}

impl<'a> Session<'a> {
    /// Starts the bot and greets it. With `adds_unknown`, the keeper's lines include keys and types that this version
    /// of the protocol does not have.
    pub fn open(rules: &Rules, tested: BotUnderTest<'a>, adds_unknown: bool) -> Result<Answer<Self>> {
        lock(&tested.log.lines).clear();
        let mut hello = wire::hello_line(rules);
        add_unknown_key(&mut hello, adds_unknown);
        Ok(Link::open(PipeSource::Program(tested.program), tested.context, &hello, None)?.map(|link| Self {
            rules: rules.clone(),
            tested,
            link,
            adds_unknown,
            unsent: Vec::new(),
            answered: Vec::new(),
            early_exit: None,
        }))
    }

    /// Sends a turn and waits for the move. A bot that exited after the previous game is restarted and asked again.
    pub fn ask(&mut self, turn: &JsonTurn) -> Result<Answer<JsonMove>> {
        let due = Question { id: turn.id, turn: turn.turn };
        let mut lines = std::mem::take(&mut self.unsent);
        let follows_end = !lines.is_empty();
        if self.adds_unknown {
            lines.extend_from_slice(UNKNOWN_TYPE);
        }
        // Each turn gets the whole of `--game-time`, as if it were the first turn of its game.
        let limits = self.tested.context.run.limits;
        let (clock, limit) = Clock::nearest(&limits, limits.game_time());
        let timed = Turn { time_left_ms: limits.game_time_ms, ..turn.with_view(&turn.view) };
        wire::write_turn_with(&timed, |keys, line| line.extend_from_slice(keys), &mut lines);
        add_unknown_key(&mut lines, self.adds_unknown);
        let judge = |line: &Line| any_game::read_reply(&self.rules, due, line);
        let example = || any_game::example_reply(&self.rules, due);
        match self.link.converse(&mut &lines[..], Deadline::new(limit, None), judge, example)? {
            Awaited::Answer(answer, _) => {
                Ok(answer.map_err(|illegal| self.link.explain_illegal(*Failure::illegal(illegal))))
            }
            Awaited::Silence(Silence::Ended) if follows_end && self.link.cap_failure().is_none() => {
                self.early_exit = Some(self.link.explain_exit_between_games()?.lines());
                match Self::open(&self.rules, self.tested, self.adds_unknown)? {
                    Ok(next) => self.link = next.link,
                    Err(failure) => return Ok(Err(failure)),
                }
                self.ask(turn)
            }
            Awaited::Silence(silence) => {
                let mut failure =
                    self.link.explain(silence, MissedTurn { number: due.turn, follows_end, clock })?;
                if silence == Silence::Late && !follows_end {
                    self.link.look_for_buffering(&mut failure, &|line| judge(line).map(drop))?;
                }
                Ok(Err(failure))
            }
        }
    }
}

/// Inserts [`UNKNOWN_KEY`] in place of the closing brace of the last line, if `is_wanted`.
fn add_unknown_key(line: &mut Vec<u8>, is_wanted: bool) {
    if is_wanted {
        line.splice(line.len() - 2..line.len() - 1, UNKNOWN_KEY.iter().copied());
    }
}

impl JsonPlayer for Session<'_> {
    fn answer(&mut self, turn: JsonTurn) -> Result<Answer<JsonMove>> {
        let answer = self.ask(&turn)?;
        if let Ok(choice) = &answer {
            self.answered.push(Answered { turn, choice: choice.clone(), end: Vec::new() });
        }
        Ok(answer)
    }

    fn end(&mut self, line: &[u8]) {
        self.unsent.extend_from_slice(line);
        add_unknown_key(&mut self.unsent, self.adds_unknown);
        if let Some(last) = self.answered.last_mut() {
            last.end.clone_from(&self.unsent);
        }
    }
}
