//! Plays a run on several threads. Each worker has its own processes, and the calling thread keeps the time.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::Audience;
use super::referee::{Fixture, Fixtures, Played, Referee};
use super::sequencer::{self, Claim, HeadStart, Sequencer};
use crate::game::MAX_SEATS;
use crate::plan::{Schedule, Slot, member_at};
use crate::player::spec::Bot;
use crate::player::{Entrant, MoveTimes, Playable, Player, Venue};
use crate::record::Header;
use crate::util::error::{Attempt, Error, Result};
use crate::util::interrupt::{self, TICK};
use crate::util::{cores, lock};

/// How long workers get to end their bots after an interrupt. A built-in that is deep in thought is not
/// waited for.
const GRACE: Duration = Duration::from_millis(500);

/// How much is played at once. It changes no result.
#[derive(Clone, Copy)]
pub struct Pace {
    pub jobs: usize,
    pub window: usize,
}

pub struct Arena<'a, G: Playable> {
    pub game: &'a G,
    pub header: &'a Header,
    /// In the order of the header's bots.
    pub entrants: &'a [Entrant<G>],
    pub pace: Pace,
}

/// Builds the bots that need it, several at a time.
pub fn build_all<G: Playable>(entrants: &mut [Entrant<G>], venue: &Venue, bots: &[Bot]) -> Result<()> {
    let builders = cores().min(entrants.len());
    let queue = Mutex::new(entrants.iter_mut());
    let build =
        || std::iter::from_fn(|| lock(&queue).next()).try_for_each(|entrant| entrant.build(venue, bots));
    thread::scope(|scope| {
        let helpers: Vec<_> =
            (1..builders).filter_map(|_| thread::Builder::new().spawn_scoped(scope, build).ok()).collect();
        helpers.into_iter().fold(build(), |result, helper| {
            result.and(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}

impl<G: Playable> Arena<'_, G> {
    /// Returns how long each bot's moves took.
    pub fn play(&self, head_start: HeadStart, audience: &mut dyn Audience) -> Result<Vec<MoveTimes>> {
        let (schedule, referee) =
            (self.header.schedule(), Referee::new(self.game, &self.header.seed, &self.header.games));
        let sequencer = Mutex::new(Sequencer::new(self.header, &schedule, &referee, audience, head_start)?);
        let times = Mutex::new(vec![MoveTimes::default(); self.entrants.len()]);
        let worker = Worker {
            arena: self,
            schedule: &schedule,
            referee: &referee,
            sequencer: &sequencer,
            times: &times,
        };
        thread::scope(|scope| {
            let (report, reports) = mpsc::channel();
            for _ in 0..self.pace.jobs {
                let (worker, sender) = (&worker, report.clone());
                if let Err(error) =
                    thread::Builder::new().spawn_scoped(scope, move || sender.send(worker.work()))
                {
                    let _ = report.send(Err(error).attempt(|| "start a thread (try fewer --jobs)".into()));
                }
            }
            drop(report);
            supervise(&sequencer, &reports)
        })?;
        Ok(lock(&times).clone())
    }
}

/// Ticks until every worker has reported, and returns the first error.
fn supervise<G: Playable>(sequencer: &Mutex<Sequencer<G>>, reports: &Receiver<Result<()>>) -> Result<()> {
    let (mut result, mut interrupted) = (Ok(()), None);
    loop {
        let news = match reports.recv_timeout(TICK) {
            Ok(report) => report,
            Err(RecvTimeoutError::Timeout) => lock(sequencer).tick(),
            Err(RecvTimeoutError::Disconnected) => break,
        };
        result = result.and(news);
        if result.is_err() {
            lock(sequencer).stop();
        }
        if interrupt::check().is_err() && interrupted.get_or_insert_with(Instant::now).elapsed() > GRACE {
            let _ = lock(sequencer).interrupt();
            std::process::exit(interrupt::EXIT_STATUS.into());
        }
    }
    if let Err(Error::Interrupted) = result {
        lock(sequencer).interrupt()?;
    }
    result
}

struct Worker<'a, 's, G: Playable> {
    arena: &'a Arena<'a, G>,
    schedule: &'a Schedule,
    referee: &'a Referee<'a, G>,
    sequencer: &'a Mutex<Sequencer<'s, G>>,
    times: &'a Mutex<Vec<MoveTimes>>,
}

impl<G: Playable> Worker<'_, '_, G> {
    fn work(&self) -> Result<()> {
        while let Some(first) = self.claim(None, true)? {
            self.play_lineup(first)?;
        }
        Ok(())
    }

    fn claim(&self, lineup: Option<usize>, may_wait: bool) -> Result<Option<Slot>> {
        loop {
            interrupt::check()?;
            let claim = lock(self.sequencer).claim(lineup);
            match claim {
                Claim::Game(slot) => return Ok(Some(slot)),
                Claim::Later if may_wait => thread::sleep(Duration::from_millis(1)),
                Claim::Later | Claim::None => return Ok(None),
            }
        }
    }

    fn play_lineup(&self, first: Slot) -> Result<()> {
        let Arena { game, header, entrants, pace } = self.arena;
        let lineup = self.schedule.lineup(first.lineup);
        let mut fixtures =
            Share { worker: self, lineup: first.lineup, first: Some(first), names: Default::default() };
        let mut started = lineup.iter().map(|&bot| entrants[bot].player(game)).collect::<Result<Vec<_>>>()?;

        if started.iter().any(Result::is_err) {
            while let Some(fixture) = fixtures.next(true)? {
                let failure = |seat| {
                    Some((
                        seat,
                        (**started[member_at(seat, fixture.slot.id, G::SEATS)].as_ref().err()?).clone(),
                    ))
                };
                let forfeits = (0..G::SEATS).filter_map(failure).collect();
                let _ = fixtures.finished(self.referee.forfeit(fixture, forfeits))?;
            }
            return started.iter_mut().flatten().try_for_each(|player| player.finish().map(drop));
        }
        let mut players: Vec<&mut dyn Player<G>> =
            started.iter_mut().flatten().map(|player| &mut **player as _).collect();
        // A process for each game cannot have several games open, and built-ins gain nothing by it.
        let window = if header.fresh || lineup.iter().all(|&bot| entrants[bot].is_builtin()) {
            1
        } else {
            pace.window
        };
        if self.referee.play(&mut players, window, &mut fixtures)? {
            for (player, &bot) in players.iter_mut().zip(lineup) {
                let times = player.finish()?;
                lock(self.times)[bot].merge(times);
            }
        }
        Ok(())
    }
}

/// The games of one lineup that fall to one worker.
struct Share<'w, 'a, 's, G: Playable> {
    worker: &'w Worker<'a, 's, G>,
    lineup: usize,
    first: Option<Slot>,
    /// The bots in seat order, by the member in the first seat.
    names: [Option<Arc<[String]>>; MAX_SEATS],
}

impl<G: Playable> Fixtures for Share<'_, '_, '_, G> {
    fn next(&mut self, is_idle: bool) -> Result<Option<Fixture>> {
        let slot = self
            .first
            .take()
            .map_or_else(|| self.worker.claim(Some(self.lineup), is_idle), |first| Ok(Some(first)))?;
        Ok(slot.map(|slot| {
            let names = || sequencer::names(self.worker.arena.header, self.worker.schedule, slot);
            Fixture {
                slot,
                bots: self.names[member_at(0, slot.id, G::SEATS)].get_or_insert_with(names).clone(),
            }
        }))
    }

    fn finished(&mut self, played: Played) -> Result<ControlFlow<()>> {
        // A signal to the whole process group may have killed the bot, and that is not its fault.
        if !played.game.faults.is_empty() {
            interrupt::check()?;
        }
        let is_wanted = lock(self.worker.sequencer).submit(played)?;
        Ok(if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    }
}
