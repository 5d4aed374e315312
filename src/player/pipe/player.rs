//! Asks a process for moves, and restarts it when it fails.

use std::hash::BuildHasher;
use std::time::Duration;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::link::Outgoing;
use super::outbox::Outbox;
use super::{Awaited, Clock, EXIT_TIME, Link, MissedTurn, Origin, Silence};
use crate::games::Playable;
use crate::player::repeats::WATCHED_TURNS;
use crate::player::{Answer, BotContext, Deadline, Failure, MoveTimes, Player, RunBudget, Topic};
use crate::protocol::reply::{Question, read_reply};
use crate::protocol::wire::{self, Ending};
use crate::protocol::{FaultKind, Turn};
use crate::util::error::Result;
use crate::util::lock;

/// A bot that has once overstayed its time to exit gets only this from then on.
const SHORT_EXIT_TIME: Duration = Duration::from_millis(50);

/// A bot that speaks the protocol, through one process after another if need be.
pub struct PipePlayer<'a, G: Playable> {
    game: &'a G,
    origin: Origin<'a>,
    context: &'a BotContext,
    budget: Option<&'a RunBudget>,
    /// Absent between a process's end and the next turn.
    link: Option<Link<'a>>,
    outbox: Outbox,
    /// Games open in rising order of id, so a turn with a higher one than the newest is a first turn.
    open_games: FxHashSet<u32>,
    newest_game: u32,
    /// Under `--game-time`, what it has used in each open game.
    thinking: FxHashMap<u32, Duration>,
    /// Whether the last lines that the process got were of abandoned games, which may yet be its undoing.
    is_in_doubt: bool,
    exit_time: Duration,
    times: MoveTimes,
    /// The position of the last turn, while the bot is watched for repeats.
    watched: Option<(Question, u64)>,
}

impl<'a, G: Playable> PipePlayer<'a, G> {
    pub fn new(
        game: &'a G,
        origin: Origin<'a>,
        context: &'a BotContext,
        budget: Option<&'a RunBudget>,
    ) -> Self {
        Self {
            game,
            origin,
            context,
            budget,
            link: None,
            outbox: Outbox::default(),
            open_games: FxHashSet::default(),
            newest_game: 0,
            thinking: FxHashMap::default(),
            is_in_doubt: false,
            exit_time: EXIT_TIME,
            times: MoveTimes::default(),
            watched: None,
        }
    }

    fn restart(&mut self) -> Result<Answer<()>> {
        self.outbox.rewind();
        self.is_in_doubt = false;
        Ok(self.start()?.map_err(|failure| match failure.kind {
            FaultKind::NoStart => {
                let message = format!("it could not be restarted: {}", failure.problem.message);
                Failure::new(FaultKind::Crash, failure.problem.with_message(message))
            }
            _ => failure,
        }))
    }

    #[inline]
    fn game_time_left(&self, id: u32) -> Option<Duration> {
        let whole = self.context.run.limits.game_time()?;
        Some(whole.saturating_sub(self.thinking.get(&id).copied().unwrap_or_default()))
    }

    /// Asks until there is a move, or a failure that no earlier game can be to blame for.
    fn ask(&mut self, due: Question) -> Result<Answer<G::Move>> {
        let game_time_left = self.game_time_left(due.id);
        let (clock, limit) = Clock::nearest(&self.context.run.limits, game_time_left);
        let mut exit_between_games = None;
        loop {
            if let Some(overdraft) = self.retirement() {
                self.drop_process();
                return Ok(Err(overdraft));
            }
            if self.link.is_none()
                && let Err(failure) = self.restart()?
            {
                return Ok(Err(failure));
            }
            let link = self.link.as_mut().expect("it was just started");
            let silence = match link.await_reply(
                self.game,
                due,
                &mut self.outbox,
                Deadline::new(limit, self.budget),
            )? {
                Awaited::Answer(answer, time) => {
                    self.times.add(time);
                    if let Some((_, position)) = self.watched.filter(|(question, _)| *question == due)
                        && let Ok(choice) = &answer
                    {
                        lock(&self.context.repeats).add(position, choice, time);
                    }
                    self.is_in_doubt = false;
                    if game_time_left.is_some() {
                        *self.thinking.entry(due.id).or_default() += time;
                    }
                    if let Some(problem) = exit_between_games {
                        self.context.warn(Topic::EarlyExit, problem);
                    }
                    return Ok(answer.map_err(|failure| link.explain_illegal(*failure)));
                }
                Awaited::Silence(silence) => silence,
            };
            let follows_end = self.outbox.oldest_follows_end();
            let can_restart = matches!(self.origin, Origin::Program(_));
            if silence == Silence::Late && self.budget.is_some_and(|budget| budget.overdraft().is_some()) {
                continue;
            }
            let is_between_games = follows_end && self.open_games.len() <= 1;
            if can_restart && silence == Silence::Ended && is_between_games && link.cap_failure().is_none() {
                exit_between_games = Some(link.explain_exit_between_games()?);
            } else if !(can_restart && self.is_in_doubt) {
                let mut failure =
                    link.explain(silence, MissedTurn { number: due.turn, follows_end, clock })?;
                // A bot that has answered a turn knows how to flush.
                if silence == Silence::Late && !follows_end && self.times.moves == 0 {
                    link.look_for_buffering(&mut failure, &|line| {
                        read_reply(self.game, due, line).map(drop)
                    })?;
                }
                self.drop_process();
                return Ok(Err(failure));
            }
            self.link = None;
        }
    }

    /// After a failure. The keeper's own pipes must go on, without the turn that was missed.
    fn drop_process(&mut self) {
        match self.origin {
            Origin::Program(_) => self.link = None,
            Origin::Own(_) => self.outbox.skip_oldest(),
        }
    }

    fn dismiss(&mut self) -> Result<()> {
        if let Some(mut link) = self.link.take()
            && link.close(self.outbox.unwritten(), self.exit_time)?.is_none()
        {
            self.exit_time = SHORT_EXIT_TIME;
        }
        Ok(())
    }
}

impl<G: Playable> Player<G> for PipePlayer<'_, G> {
    fn start(&mut self) -> Result<Answer<()>> {
        if let Some(overdraft) = self.retirement() {
            return Ok(Err(overdraft));
        }
        let hello = wire::hello_line(&self.game.rules());
        Ok(Link::open(self.origin, self.context, &hello, self.budget)?.map(|link| self.link = Some(link)))
    }

    fn send(&mut self, turn: &Turn<&G::View>) {
        if turn.id > self.newest_game {
            self.newest_game = turn.id;
            self.open_games.insert(turn.id);
        }
        let time_left_ms = self.game_time_left(turn.id).map(|left| left.as_millis() as u64);
        let question = Question { id: turn.id, turn: turn.turn };
        self.watched = (self.times.moves < WATCHED_TURNS).then(|| {
            let mut position = Vec::new();
            G::write_view(turn.view, &mut position);
            (question, FxBuildHasher.hash_one(position))
        });
        self.outbox.push_turn(question, |line| wire::write_turn::<G>(&Turn { time_left_ms, ..*turn }, line));
    }

    fn recv(&mut self) -> Result<Answer<G::Move>> {
        let answer = self.ask(self.outbox.oldest())?;
        self.outbox.pop_oldest();
        Ok(answer)
    }

    fn end(&mut self, ending: &Ending<G>) {
        self.open_games.remove(&ending.id);
        self.thinking.remove(&ending.id);
        // It goes out with the next turn, in one write. A process that did not see the game is not told.
        if self.link.is_some() {
            self.outbox.push_end(|line| wire::write_end(self.game, ending, line));
        }
        if self.context.run.fresh {
            // This fails only on an interrupt, which the next wait notices too.
            let _ = self.dismiss();
        }
    }

    fn finish(&mut self) -> Result<()> {
        self.dismiss()
    }

    #[inline]
    fn retirement(&self) -> Option<Box<Failure>> {
        self.budget?.overdraft()
    }

    fn can_restart(&self) -> bool {
        matches!(self.origin, Origin::Program(_))
    }

    /// A process that is well is heard out and not restarted, for that could fail through no fault of its own.
    fn abandon_games(&mut self) -> Result<()> {
        while self.outbox.has_open_turns() {
            if let Some(link) = &mut self.link {
                let deadline = Deadline::new(self.context.run.limits.move_time(), self.budget);
                if let Awaited::Silence(_) =
                    link.await_reply(self.game, self.outbox.oldest(), &mut self.outbox, deadline)?
                {
                    self.drop_process();
                }
            }
            self.outbox.pop_oldest();
        }
        self.open_games.clear();
        self.newest_game = 0;
        self.thinking.clear();
        self.is_in_doubt = true;
        Ok(())
    }

    fn note_unrepeated(&self, Failure { problem, .. }: &Failure) {
        let lead =
            format!("with several games open, {}; played one by one, they all went well", problem.message);
        self.context.warn(Topic::Unrepeated, problem.clone().with_message(lead));
    }
}

impl<G: Playable> Drop for PipePlayer<'_, G> {
    fn drop(&mut self) {
        lock(&self.context.usage).times.merge(self.times);
    }
}
