//! The player at the other end of a pair of pipes. Its clocks and restarts are all here.

mod evidence;
mod link;
mod outbox;

use std::sync::Arc;
use std::time::Duration;

use link::Outgoing;
pub use link::{Link, Silence};
use outbox::Outbox;

use super::launch::Launch;
use super::logs::Log;
use super::os::OwnPipes;
use super::{Answer, Failure, Limits, MoveTimes, Notice, Observer, Player, Venue};
use crate::protocol::reply::Question;
use crate::protocol::wire::{self, Ending, Wire};
use crate::protocol::{FaultKind, Turn};
use crate::util::error::Result;

/// How long a bot gets to exit after its stdin closes. One that has overstayed gets the shorter time from
/// then on.
const EXIT_TIME: Duration = Duration::from_secs(1);
const SHORT_EXIT_TIME: Duration = Duration::from_millis(50);

/// What all of one bot's processes share.
#[derive(Clone)]
pub struct Handle {
    name: Arc<str>,
    observer: Arc<dyn Observer>,
    pub limits: Limits,
    pub fresh: bool,
    pub may_spin: bool,
    pub is_tracing: bool,
    pub log: Option<Arc<Log>>,
}

impl Handle {
    pub fn new(name: &str, venue: &Venue) -> Self {
        let (limits, fresh, may_spin, observer) =
            (venue.limits, venue.fresh, venue.may_spin, venue.observer.clone());
        Self {
            name: name.into(),
            is_tracing: observer.is_tracing(),
            observer,
            limits,
            fresh,
            may_spin,
            log: None,
        }
    }

    pub fn untraced(&self) -> Self {
        Self { is_tracing: false, ..self.clone() }
    }

    pub fn notice(&self, notice: Notice) {
        self.observer.notice(&self.name, notice);
    }
}

#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Launch(&'a Launch),
    /// These cannot be restarted.
    Own(&'a OwnPipes),
}

pub struct PipePlayer<'a, G: Wire> {
    game: &'a G,
    origin: Origin<'a>,
    handle: &'a Handle,
    /// Absent between a process's end and the next turn.
    link: Option<Link<'a>>,
    outbox: Outbox,
    exit_time: Duration,
    times: MoveTimes,
}

impl<'a, G: Wire> PipePlayer<'a, G> {
    pub fn new(game: &'a G, origin: Origin<'a>, handle: &'a Handle) -> Self {
        Self {
            game,
            origin,
            handle,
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
                Ok((answer, time)) => {
                    self.times.add(time);
                    if let Some(lines) = exit_between_games {
                        self.handle.notice(Notice::Warning { topic: "exit", lines });
                    }
                    return Ok(answer);
                }
                Err(silence) => silence,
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

impl<G: Wire> Player<G> for PipePlayer<'_, G> {
    fn start(&mut self) -> Result<Answer<()>> {
        let mut hello = Vec::new();
        wire::write_hello(self.game, &mut hello);
        Ok(Link::open(self.origin, self.handle, &hello)?.map(|link| self.link = Some(link)))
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
        if self.handle.fresh {
            // This fails only on an interrupt, which the next wait notices too.
            let _ = self.dismiss();
        }
    }

    fn finish(&mut self) -> Result<MoveTimes> {
        self.dismiss()?;
        Ok(self.times)
    }
}
