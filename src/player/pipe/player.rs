//! Asks a process for moves, and restarts it when it fails.

use std::hash::BuildHasher;
use std::time::Duration;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::link::Outgoing;
use super::outbox::Outbox;
use super::{Awaited, Clock, EXIT_TIME, Link, MissedTurn, PipeSource, Silence};
use crate::games::Playable;
use crate::player::repeats::WATCHED_TURNS;
use crate::player::{Answer, BotContext, Deadline, Failure, MoveTimes, Player, RunBudget, TimedMove, Topic};
use crate::protocol::reply::{Question, read_reply};
use crate::protocol::wire::{self, Ending};
use crate::protocol::{FaultKind, Turn};
use crate::util::error::Result;
use crate::util::lock;
use crate::util::problem::Problem;

/// The time to exit for a bot that has already once failed to exit within [`EXIT_TIME`].
const SHORT_EXIT_TIME: Duration = Duration::from_millis(50);

/// A player that talks to a bot through the protocol. The bot's process is replaced when it fails.
pub struct PipePlayer<'a, G: Playable> {
    game: &'a G,
    origin: PipeSource<'a>,
    context: &'a BotContext,
    budget: Option<&'a RunBudget>,
    /// The connection to the current process. `None` from a process's end until the next turn starts a new process.
    link: Option<Link<'a>>,
    outbox: Outbox,
    /// The ids of the open games. Games open in rising order of id, so a turn whose id is above `newest_game` opens a
    /// game.
    open_games: FxHashSet<u32>,
    newest_game: u32,
    /// Under `--game-time`, the time that the bot has used in each open game.
    thinking: FxHashMap<u32, Duration>,
    /// Whether the process has answered no turn since its games were abandoned. If it fails now, an abandoned game may
    /// be the cause, so it is restarted and asked again.
    was_just_abandoned: bool,
    /// Whether the keeper's own stdin has ended, so that no reply can come any more.
    has_input_ended: bool,
    exit_time: Duration,
    times: MoveTimes,
    /// The last turn sent and the hash of its position, while the bot is tracked for repeated positions.
    watched: Option<(Question, u64)>,
}

impl<'a, G: Playable> PipePlayer<'a, G> {
    pub fn new(
        game: &'a G,
        origin: PipeSource<'a>,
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
            was_just_abandoned: false,
            has_input_ended: false,
            exit_time: EXIT_TIME,
            times: MoveTimes::default(),
            watched: None,
        }
    }

    fn restart(&mut self) -> Result<Answer<()>> {
        self.outbox.rewind();
        self.was_just_abandoned = false;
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

    /// Waits for the answer to the turn that is `due`. If an earlier game may have caused the process to fail, restarts
    /// the process and asks again.
    fn ask(&mut self, due: Question) -> Result<Answer<G::Move>> {
        let game_time_left = self.game_time_left(due.id);
        let (clock, limit) = Clock::nearest(&self.context.run.limits, game_time_left);
        let mut exit_between_games = None;
        loop {
            if let Some(out_of_time) = self.retirement() {
                self.drop_process();
                return Ok(Err(out_of_time));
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
                    self.times.add(TimedMove { time, id: due.id, turn: due.turn });
                    if let Some((_, position)) = self.watched.filter(|(question, _)| *question == due)
                        && let Ok(choice) = &answer
                    {
                        lock(&self.context.repeats).add(position, choice, time);
                    }
                    self.was_just_abandoned = false;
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
            let can_restart = matches!(self.origin, PipeSource::Program(_));
            self.has_input_ended = !can_restart && silence == Silence::Ended;
            if silence == Silence::Late
                && self.budget.is_some_and(|budget| budget.failure_if_spent().is_some())
            {
                continue;
            }
            let is_between_games = follows_end && self.open_games.len() <= 1;
            if can_restart && silence == Silence::Ended && is_between_games && link.cap_failure().is_none() {
                exit_between_games = Some(link.explain_exit_between_games()?);
            } else if !(can_restart && self.was_just_abandoned) {
                let mut failure =
                    link.explain(silence, MissedTurn { number: due.turn, follows_end, clock })?;
                // A bot that has answered a turn does flush, so look for a buffered reply only before the first answer.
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

    /// Drops the process after a failure. The keeper's own pipes cannot be restarted, so there the missed turn is
    /// skipped.
    fn drop_process(&mut self) {
        match self.origin {
            PipeSource::Program(_) => self.link = None,
            PipeSource::Own(_) => self.outbox.skip_oldest(),
        }
    }

    /// Sends the remaining lines, closes the bot's stdin, and gives the process time to exit.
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
        if let Some(out_of_time) = self.retirement() {
            return Ok(Err(out_of_time));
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
        // The `end` line is sent with the next turn, in one write. A new process did not see the game, and gets no
        // `end`.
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
        if self.has_input_ended {
            return Some(Failure::new(
                FaultKind::GivenUp,
                Problem::new("not played, as the keeper's input had ended"),
            ));
        }
        self.budget?.failure_if_spent()
    }

    fn can_restart(&self) -> bool {
        matches!(self.origin, PipeSource::Program(_))
    }

    /// Reads and discards the answers to the open turns. A healthy process is kept, since a restart could fail and cost
    /// the bot a game through no fault of its own.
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
        self.was_just_abandoned = true;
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
