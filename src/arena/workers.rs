//! Plays a run on several threads. Each worker has its own processes, and the calling thread takes the results.

use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::dispatcher::Dispatcher;
use super::recorder::Recorder;
use super::referee::{Fixture, Fixtures, Played, Referee};
use super::sequencer::{Finished, Sequencer};
use crate::game::MAX_SEATS;
use crate::games::Playable;
use crate::plan::{Schedule, Slot, member_at};
use crate::player::{Answer, Entrant, Failure, Player, RunBudget, Seated, Start};
use crate::protocol::FaultKind;
use crate::record::Header;
use crate::util::cancel::{Cancel, TICK};
use crate::util::error::{Error, Result};
use crate::util::problem::Problem;
use crate::util::{lock, text};

/// How long workers get to end their bots once a run is cancelled. Its results are then saved, even if a
/// built-in is still deep in thought.
const GRACE: Duration = Duration::from_millis(500);

/// The supervisor looks at the clock and for a cancellation after at most this many results.
const RESULTS_AT_ONCE: usize = 1024;

/// How much is played at once. It changes no result.
#[derive(Clone, Copy)]
pub struct Pace {
    pub jobs: usize,
    pub window: usize,
}

/// The bots of a run, built and ready to play its games.
pub struct Field<'a, G: Playable> {
    pub game: &'a G,
    pub header: &'a Header,
    /// In the order of the header's bots.
    pub entrants: &'a [Entrant<G>],
    pub pace: Pace,
    /// The entrants' own switch, which a failure sets too.
    pub cancel: &'a Cancel,
}

impl<G: Playable> Field<'_, G> {
    /// Plays the games that are not `finished`.
    pub fn play(&self, finished: Finished, recorder: &mut Recorder) -> Result<()> {
        let schedule = self.header.schedule();
        let referee = Referee::for_run(self.game, self.header);
        let give_up = |slot, seats: &[usize]| {
            let fixture = Fixture { slot, bots: self.header.names(&schedule, slot) };
            referee.forfeit(fixture, seats.iter().map(|&seat| (seat, self.given_up())).collect())
        };
        let sequencer = Sequencer::new(&schedule, self.header.limits.give_up, &give_up, finished);
        let (dispatcher, results) = Dispatcher::new(sequencer);
        let crew = Crew {
            field: self,
            schedule: &schedule,
            referee: &referee,
            dispatcher,
            budgets: self.budgets(&schedule),
            reports: Mutex::default(),
        };
        thread::scope(|scope| {
            let _no_worker_outlives_a_panic = CancelOnDrop(self.cancel);
            for _ in 0..self.pace.jobs {
                if let Err(cause) = thread::Builder::new().spawn_scoped(scope, || crew.work_and_report()) {
                    crew.report(Err(Error::Io { action: "start a thread (try fewer --jobs)".into(), cause }));
                }
            }
            crew.supervise(&results, recorder)
        })
    }

    fn budgets(&self, schedule: &Schedule) -> Vec<RunBudget> {
        let Some(whole) = self.header.limits.run_time() else { return Vec::new() };
        (0..schedule.lineup_count() * G::SEATS).map(|_| RunBudget::new(whole)).collect()
    }

    fn given_up(&self) -> Failure {
        let games = text::count(self.header.limits.give_up.into(), "game");
        let message = format!("not played, after a timeout or a crash in {games} in a row");
        let problem =
            Problem::new(message).author_can("mend those faults").operator_can("play on with --give-up 0");
        *Failure::new(FaultKind::GivenUp, problem)
    }
}

struct CancelOnDrop<'a>(&'a Cancel);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// What the workers of a run share.
struct Crew<'a, G: Playable> {
    field: &'a Field<'a, G>,
    schedule: &'a Schedule,
    referee: &'a Referee<'a, G>,
    dispatcher: Dispatcher<'a>,
    /// Under `--run-time`, one for each member of each lineup.
    budgets: Vec<RunBudget>,
    /// How each worker ended, in the order that they did.
    reports: Mutex<Vec<Result<()>>>,
}

impl<G: Playable> Crew<'_, G> {
    /// Takes results until all are in, the listener has seen enough, or something fails.
    fn supervise(&self, results: &Receiver<Played>, recorder: &mut Recorder) -> Result<()> {
        let mut last_tick = Instant::now();
        while !self.field.cancel.is_cancelled() {
            let have_all_ended = self.have_all_ended();
            self.dispatcher.send_more();
            let mut is_idle = true;
            for played in results.try_iter().take(RESULTS_AT_ONCE) {
                is_idle = false;
                if recorder.game(&played)?.is_break() {
                    return Ok(());
                }
            }
            if last_tick.elapsed() >= TICK {
                last_tick = Instant::now();
                recorder.flush()?;
                recorder.listener.progress(self.dispatcher.finished_count());
            }
            if is_idle && have_all_ended && !self.field.cancel.is_cancelled() {
                return Ok(());
            } else if is_idle {
                thread::park_timeout(TICK);
            }
        }
        self.wind_up(results, recorder)
    }

    /// Saves what a cancelled run has finished, and returns why it was cancelled.
    fn wind_up(&self, results: &Receiver<Played>, recorder: &mut Recorder) -> Result<()> {
        let cancelled = Instant::now();
        while !self.have_all_ended() && cancelled.elapsed() < GRACE {
            thread::park_timeout(TICK);
        }
        let finished = self.dispatcher.finished_count();
        let rest = self.dispatcher.take_rest(results);
        let kept = recorder.keep(&rest);
        match lock(&self.reports).drain(..).find_map(Result::err) {
            None | Some(Error::Interrupted) => {
                kept?;
                recorder.listener.interrupted(finished);
                Err(Error::Interrupted)
            }
            Some(error) => Err(error),
        }
    }

    fn have_all_ended(&self) -> bool {
        lock(&self.reports).len() == self.field.pace.jobs
    }

    fn work_and_report(&self) {
        self.report(panic::catch_unwind(AssertUnwindSafe(|| self.work())).unwrap_or(Err(Error::Bug)));
    }

    fn report(&self, result: Result<()>) {
        let mut reports = lock(&self.reports);
        if result.is_err() {
            self.field.cancel.cancel();
        }
        reports.push(result);
        self.dispatcher.wake_receiver();
    }

    fn work(&self) -> Result<()> {
        while let Some(first) = self.dispatcher.claim(None, true, self.field.cancel)? {
            self.play_lineup(first)?;
        }
        Ok(())
    }

    fn play_lineup(&self, first: Slot) -> Result<()> {
        let Field { game, header, entrants, pace, .. } = self.field;
        let lineup = self.schedule.lineup(first.lineup);
        let mut started = Vec::new();
        for (member, &bot) in lineup.iter().enumerate() {
            match entrants[bot].start(game, self.budgets.get(first.lineup * G::SEATS + member))? {
                Start::Ready(seated) => started.push(Ok(seated)),
                Start::Never(failure) => started.push(Err(failure)),
                Start::NotNow => {
                    self.dispatcher.give_back(first);
                    finish_all(started)?;
                    return self.wait_until_idle(&entrants[bot]);
                }
            }
        }
        let mut share =
            Share { crew: self, lineup: first.lineup, first: Some(first), names: Default::default() };
        if started.iter().any(Result::is_err) {
            self.forfeit_all(&mut share, &started)?;
            return finish_all(started);
        }

        let mut players: Vec<&mut dyn Player<G>> =
            started.iter_mut().flatten().map(|seated| &mut *seated.player as _).collect();
        // A process for each game cannot have several games open, nor can a bot that is asked once. Built-ins gain
        // nothing by it.
        let is_one_at_a_time =
            header.fresh || header.ask_once || lineup.iter().all(|&bot| entrants[bot].is_builtin());
        let window = if is_one_at_a_time { 1 } else { pace.window };
        let has_finished_all = self.referee.play(&mut players, window, &mut share)?;
        if has_finished_all { finish_all(started) } else { Ok(()) }
    }

    fn wait_until_idle(&self, entrant: &Entrant<G>) -> Result<()> {
        while entrant.is_running() {
            self.field.cancel.check()?;
            thread::sleep(TICK / 10);
        }
        Ok(())
    }

    /// The members that have not `started` forfeit every game.
    fn forfeit_all<T>(&self, share: &mut Share<G>, started: &[Answer<T>]) -> Result<()> {
        while let Some(fixture) = share.next(true)? {
            let mut forfeits = Vec::new();
            for seat in 0..G::SEATS {
                if let Err(failure) = &started[member_at(seat, fixture.slot.id, G::SEATS)] {
                    forfeits.push((seat, Failure::clone(failure)));
                }
            }
            let _ = share.finished(self.referee.forfeit(fixture, forfeits))?;
        }
        Ok(())
    }
}

fn finish_all<G: Playable>(started: Vec<Answer<Seated<G>>>) -> Result<()> {
    started.into_iter().flatten().try_for_each(|mut seated| seated.player.finish())
}

/// The games of one lineup that fall to one worker.
struct Share<'c, 'a, G: Playable> {
    crew: &'c Crew<'a, G>,
    lineup: usize,
    first: Option<Slot>,
    /// The bots in seat order, by the member in the first seat.
    names: [Option<Arc<[String]>>; MAX_SEATS],
}

impl<G: Playable> Fixtures for Share<'_, '_, G> {
    fn next(&mut self, is_idle: bool) -> Result<Option<Fixture>> {
        let Crew { field, schedule, dispatcher, .. } = self.crew;
        let slot = match self.first.take() {
            Some(first) => Some(first),
            None => dispatcher.claim(Some(self.lineup), is_idle, field.cancel)?,
        };
        let Some(slot) = slot else { return Ok(None) };
        let names = &mut self.names[member_at(0, slot.id, G::SEATS)];
        Ok(Some(Fixture {
            slot,
            bots: names.get_or_insert_with(|| field.header.names(schedule, slot)).clone(),
        }))
    }

    fn finished(&mut self, played: Played) -> Result<ControlFlow<()>> {
        // A signal to the whole process group may have killed the bot, and that is not its fault.
        if !played.game.faults.is_empty() {
            self.crew.field.cancel.check()?;
        }
        let is_wanted = self.crew.dispatcher.submit(played);
        Ok(if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    }
}
