//! Asks a process for moves, and restarts it when it fails.

use std::time::Duration;

use super::link::Outgoing;
use super::outbox::Outbox;
use super::{Awaited, Link, Origin, Silence};
use crate::games::Playable;
use crate::player::{Answer, BotContext, Failure, MoveTimes, Player, Topic};
use crate::protocol::reply::Question;
use crate::protocol::wire::{self, Ending};
use crate::protocol::{FaultKind, Turn};
use crate::util::error::Result;

/// How long a bot gets to exit after its stdin closes. One that has overstayed gets the shorter time from
/// then on.
pub const EXIT_TIME: Duration = Duration::from_secs(1);
const SHORT_EXIT_TIME: Duration = Duration::from_millis(50);

/// A bot that speaks the protocol, through one process after another if need be.
pub struct PipePlayer<'a, G: Playable> {
    game: &'a G,
    origin: Origin<'a>,
    context: &'a BotContext,
    /// Absent between a process's end and the next turn.
    link: Option<Link<'a>>,
    outbox: Outbox,
    exit_time: Duration,
    times: MoveTimes,
}

impl<'a, G: Playable> PipePlayer<'a, G> {
    pub fn new(game: &'a G, origin: Origin<'a>, context: &'a BotContext) -> Self {
        Self {
            game,
            origin,
            context,
            link: None,
            outbox: Outbox::default(),
            exit_time: EXIT_TIME,
            times: MoveTimes::default(),
        }
    }

    fn restart(&mut self) -> Result<Answer<()>> {
        self.outbox.rewind();
        Ok(self.start()?.map_err(|failure| {
            Failure::new(
                FaultKind::Crash,
                format!("it could not be restarted: {}", failure.fault.message),
                failure.evidence,
            )
        }))
    }

    /// Asks until there is a move, or a failure that this turn alone is to blame for.
    fn ask(&mut self, due: Question) -> Result<Answer<G::Move>> {
        let mut exit_between_games = None;
        loop {
            if self.link.is_none()
                && let Err(failure) = self.restart()?
            {
                return Ok(Err(failure));
            }
            let link = self.link.as_mut().expect("it was just started");
            let silence = match link.await_reply(self.game, due, &mut self.outbox)? {
                Awaited::Answer(answer, time) => {
                    self.times.add(time);
                    if let Some(lines) = exit_between_games {
                        self.context.warn(Topic::EarlyExit, lines);
                    }
                    return Ok(answer);
                }
                Awaited::Silence(silence) => silence,
            };
            if let Origin::Own(_) = self.origin {
                self.outbox.skip_oldest();
                return Ok(Err(link.explain(silence, due.turn)));
            }
            if silence == Silence::Ended && self.outbox.oldest_follows_end() {
                exit_between_games = Some(link.explain_exit_between_games());
            } else if self.outbox.is_oldest_alone() {
                let failure = link.explain(silence, due.turn);
                self.link = None;
                return Ok(Err(failure));
            }
            // With several turns open, a reply may have died in the bot's buffer when a later turn killed it.
            self.outbox.ask_singly();
            self.link = None;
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
        let mut hello = Vec::new();
        wire::write_hello(self.game, &mut hello);
        Ok(Link::open(self.origin, self.context, &hello)?.map(|link| self.link = Some(link)))
    }

    fn send(&mut self, turn: &Turn<&G::View>) {
        self.outbox
            .push_turn(Question { id: turn.id, turn: turn.turn }, |line| wire::write_turn::<G>(turn, line));
    }

    fn recv(&mut self) -> Result<Answer<G::Move>> {
        let answer = self.ask(self.outbox.oldest())?;
        self.outbox.pop_oldest();
        Ok(answer)
    }

    fn end(&mut self, ending: &Ending<G>) {
        // It goes out with the next turn, in one write. A process that did not see the game is not told.
        if self.link.is_some() {
            self.outbox.push_end(|line| wire::write_end(self.game, ending, line));
        }
        if self.context.run.fresh {
            // This fails only on an interrupt, which the next wait notices too.
            let _ = self.dismiss();
        }
    }

    fn finish(&mut self) -> Result<MoveTimes> {
        self.dismiss()?;
        Ok(self.times)
    }
}
