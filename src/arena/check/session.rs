//! One process under examination. Unlike a run's player it is not shielded from its mistakes, and all is noted.

use std::collections::VecDeque;
use std::sync::Mutex;

use crate::games::Playable;
use crate::player::pipe::{Awaited, Clock, Link, MissedTurn, Origin, Silence};
use crate::player::{Answer, BotContext, Deadline, Notice, Observer, Player, Topic};
use crate::protocol::Turn;
use crate::protocol::reply::Question;
use crate::protocol::wire::{self, Ending};
use crate::submission::Program;
use crate::util::error::Result;
use crate::util::{lock, text};

const SHOWN_EXCHANGE: usize = 6;

/// What a later version of the protocol might add.
const UNKNOWN_KEY: &[u8] = br#","later":{"note":"ignore unknown keys","list":[1,2.5,null]}}"#;
const UNKNOWN_TYPE: &[u8] = b"{\"type\":\"later\",\"note\":\"ignore unknown types\"}\n";

/// Keeps the last lines in both directions, and the warnings about chatter and the build.
#[derive(Default)]
pub struct Wiretap {
    lines: Mutex<VecDeque<String>>,
    pub chatter: Mutex<Vec<String>>,
    pub passed_over: Mutex<Vec<String>>,
}

impl Wiretap {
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

impl Observer for Wiretap {
    fn notice(&self, _bot: &str, notice: Notice) {
        match notice {
            Notice::Sent(bytes) => bytes
                .split(|&byte| byte == b'\n')
                .filter(|line| line.starts_with(b"{"))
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

/// The bot under examination: all that is needed to start a session with it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub program: &'a Program,
    pub context: &'a BotContext,
    pub wiretap: &'a Wiretap,
}

/// A turn that was answered.
pub struct Answered<G: Playable> {
    pub turn: Turn<G::View>,
    pub choice: G::Move,
    /// The `end` line that followed it, if one did.
    pub end: Vec<u8>,
}

/// The conversation with one process, with a note of every turn.
pub struct Session<'a, G: Playable> {
    game: G,
    subject: Subject<'a>,
    pub link: Link<'a>,
    is_futuristic: bool,
    /// An `end` that goes out with the next line.
    pub unsent: Vec<u8>,
    open: Option<Turn<G::View>>,
    pub answered: Vec<Answered<G>>,
    /// The explanation, if the process exited after a game and was restarted.
    pub early_exit: Option<Vec<String>>,
}

impl<'a, G: Playable> Session<'a, G> {
    /// If it `is_futuristic`, the keeper's lines have keys and types that this version does not.
    pub fn open(game: &G, subject: Subject<'a>, is_futuristic: bool) -> Result<Answer<Self>> {
        lock(&subject.wiretap.lines).clear();
        let mut hello = Vec::new();
        wire::write_hello(game, &mut hello);
        add_unknown_key(&mut hello, is_futuristic);
        Ok(Link::open(Origin::Program(subject.program), subject.context, &hello, None)?.map(|link| Self {
            game: game.clone(),
            subject,
            link,
            is_futuristic,
            unsent: Vec::new(),
            open: None,
            answered: Vec::new(),
            early_exit: None,
        }))
    }

    pub fn ask(&mut self, turn: &Turn<G::View>) -> Result<Answer<G::Move>> {
        let due = Question { id: turn.id, turn: turn.turn };
        let mut lines = std::mem::take(&mut self.unsent);
        let follows_end = !lines.is_empty();
        if self.is_futuristic {
            lines.extend_from_slice(UNKNOWN_TYPE);
        }
        // Each turn is tried as if it were the first to draw on --game-time.
        let limits = self.subject.context.run.limits;
        let (clock, limit) = Clock::nearest(&limits, limits.game_time());
        wire::write_turn::<G>(
            &Turn { time_left_ms: limits.game_time_ms, ..turn.with_view(&turn.view) },
            &mut lines,
        );
        add_unknown_key(&mut lines, self.is_futuristic);
        match self.link.await_reply(&self.game, due, &mut &lines[..], Deadline::new(limit, None))? {
            Awaited::Answer(answer, _) => Ok(answer.map_err(|failure| self.link.explain_illegal(*failure))),
            Awaited::Silence(Silence::Ended) if follows_end && self.link.past_a_cap().is_none() => {
                self.early_exit = Some(self.link.explain_exit_between_games()?.lines());
                match Self::open(&self.game, self.subject, self.is_futuristic)? {
                    Ok(next) => self.link = next.link,
                    Err(failure) => return Ok(Err(failure)),
                }
                self.ask(turn)
            }
            Awaited::Silence(silence) => {
                let mut failure =
                    self.link.explain(silence, MissedTurn { number: due.turn, follows_end, clock })?;
                if silence == Silence::Late && !follows_end {
                    self.link.look_for_buffering(&mut failure, &self.game, due)?;
                }
                Ok(Err(failure))
            }
        }
    }
}

fn add_unknown_key(line: &mut Vec<u8>, is_wanted: bool) {
    if is_wanted {
        line.splice(line.len() - 2..line.len() - 1, UNKNOWN_KEY.iter().copied());
    }
}

impl<G: Playable> Player<G> for Session<'_, G> {
    fn send(&mut self, turn: &Turn<&G::View>) {
        self.open = Some(turn.with_view(turn.view.clone()));
    }

    fn recv(&mut self) -> Result<Answer<G::Move>> {
        let turn = self.open.take().expect("recv follows send");
        Ok(self.ask(&turn)?.inspect(|&choice| self.answered.push(Answered { turn, choice, end: Vec::new() })))
    }

    fn end(&mut self, ending: &Ending<G>) {
        wire::write_end(&self.game, ending, &mut self.unsent);
        add_unknown_key(&mut self.unsent, self.is_futuristic);
        if let Some(last) = self.answered.last_mut() {
            last.end.clone_from(&self.unsent);
        }
    }
}
