//! Plays a run on several threads. Each worker has its own processes, and the calling thread takes the results.

use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::dispatcher::Dispatcher;
use super::engine::{Engine, LineupEnd, Member};
use super::recorder::Recorder;
use super::referee::{Fixture, Fixtures, Played};
use super::sequencer::{Finished, Sequencer};
use crate::game::MAX_SEATS;
use crate::plan::{Schedule, Slot, member_at};
use crate::player::{Entrant, Failure, RunBudget};
use crate::protocol::FaultKind;
use crate::record::Header;
use crate::util::cancel::{Cancel, TICK};
use crate::util::error::{Error, Result};
use crate::util::problem::Problem;
use crate::util::{lock, text};

/// How long workers get to stop their bots once a run is cancelled. After this time the finished games are saved, even
/// if a built-in bot is still computing a move.
const GRACE: Duration = Duration::from_millis(500);

/// The calling thread checks the clock and the cancel switch after at most this many results.
const RESULTS_AT_ONCE: usize = 1024;

/// How many games are played at once. The pace changes no result.
#[derive(Clone, Copy)]
pub struct Pace {
    pub jobs: usize,
    pub window: usize,
}

/// A run whose bots have been built, and whose games can start.
pub struct PreparedRun<'a> {
    pub header: &'a Header,
    /// All the header's games, or a part of them.
    pub schedule: &'a Schedule,
    /// The entrants, in the order of the header's bots.
    pub entrants: &'a [Entrant],
    pub engine: &'a dyn Engine,
    /// Under `--run-time`, a budget for each member of each of the schedule's lineups.
    pub budgets: &'a [RunBudget],
    pub pace: Pace,
    /// The switch that stops the entrants' processes. A worker that fails also sets this switch.
    pub cancel: &'a Cancel,
}

/// Returns a budget for each member of each of a run's lineups, or none without `--run-time`.
pub fn budgets(header: &Header) -> Vec<RunBudget> {
    let Some(whole) = header.limits.run_time() else { return Vec::new() };
    (0..header.schedule().lineup_count() * header.rules.seats()).map(|_| RunBudget::new(whole)).collect()
}

impl PreparedRun<'_> {
    /// Plays the games that are not `finished` yet. Returns `Break` if the listener ended the run.
    pub fn play(&self, finished: Finished, recorder: &mut Recorder) -> Result<ControlFlow<()>> {
        let schedule = self.schedule;
        let give_up = |slot, seats: &[usize]| {
            let fixture = Fixture { slot, bots: self.header.names(schedule, slot) };
            let forfeits = seats.iter().map(|&seat| (seat, self.given_up())).collect();
            self.engine.forfeit(fixture, forfeits)
        };
        let sequencer = Sequencer::new(schedule, self.header.limits.give_up, &give_up, finished);
        let (dispatcher, results) = Dispatcher::new(sequencer);
        let pool = WorkerPool { run: self, dispatcher, reports: Mutex::default() };
        thread::scope(|scope| {
            let _no_worker_outlives_a_panic = StopWorkersOnDrop(&pool);
            for _ in 0..self.pace.jobs {
                if let Err(cause) = thread::Builder::new().spawn_scoped(scope, || pool.work_and_report()) {
                    pool.report(Err(Error::Io { action: "start a thread (try fewer --jobs)".into(), cause }));
                }
            }
            pool.supervise(&results, recorder)
        })
    }

    fn given_up(&self) -> Failure {
        let games = text::count(self.header.limits.give_up.into(), "game");
        let message = format!("not played, after a timeout or a crash in {games} in a row");
        let problem =
            Problem::new(message).author_can("mend those faults").operator_can("play on with --give-up 0");
        *Failure::new(FaultKind::GivenUp, problem)
    }
}

struct StopWorkersOnDrop<'a>(&'a WorkerPool<'a>);

impl Drop for StopWorkersOnDrop<'_> {
    fn drop(&mut self) {
        if !self.0.have_all_ended() {
            self.0.run.cancel.cancel();
        }
    }
}

/// The worker threads of a run, and what they share.
struct WorkerPool<'a> {
    run: &'a PreparedRun<'a>,
    dispatcher: Dispatcher<'a>,
    /// How each worker ended, in the order in which they ended.
    reports: Mutex<Vec<Result<()>>>,
}

impl WorkerPool<'_> {
    /// Passes results to the recorder until all games are done, the listener ends the run, or the run is cancelled.
    fn supervise(&self, results: &Receiver<Played>, recorder: &mut Recorder) -> Result<ControlFlow<()>> {
        let mut last_tick = Instant::now();
        while !self.run.cancel.is_cancelled() {
            let have_all_ended = self.have_all_ended();
            self.dispatcher.send_more();
            let mut is_idle = true;
            for played in results.try_iter().take(RESULTS_AT_ONCE) {
                is_idle = false;
                if recorder.game(&played)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            if last_tick.elapsed() >= TICK {
                last_tick = Instant::now();
                recorder.flush()?;
                recorder.listener.progress(self.dispatcher.finished_count());
            }
            if is_idle && have_all_ended && !self.run.cancel.is_cancelled() {
                return Ok(ControlFlow::Continue(()));
            } else if is_idle {
                thread::park_timeout(TICK);
            }
        }
        self.wind_up(results, recorder)
    }

    /// Saves what a cancelled run has finished, and returns why it was cancelled.
    fn wind_up(&self, results: &Receiver<Played>, recorder: &mut Recorder) -> Result<ControlFlow<()>> {
        let cancelled = Instant::now();
        while !self.have_all_ended() && cancelled.elapsed() < GRACE {
            thread::park_timeout(TICK);
        }
        let finished = self.dispatcher.finished_count();
        let rest = self.dispatcher.take_rest(results);
        let kept = recorder.keep(&rest);
        let failure_of_worker = lock(&self.reports).drain(..).find_map(Result::err);
        match failure_of_worker {
            None | Some(Error::Interrupted) => {
                kept?;
                recorder.listener.interrupted(finished);
                Err(Error::Interrupted)
            }
            Some(error @ Error::Referee(_)) => {
                kept?;
                recorder.listener.referee_failed(finished);
                Err(error)
            }
            Some(error) => Err(error),
        }
    }

    fn have_all_ended(&self) -> bool {
        lock(&self.reports).len() == self.run.pace.jobs
    }

    fn work_and_report(&self) {
        self.report(panic::catch_unwind(AssertUnwindSafe(|| self.work())).unwrap_or(Err(Error::Bug)));
    }

    fn report(&self, result: Result<()>) {
        let mut reports = lock(&self.reports);
        if result.is_err() {
            self.run.cancel.cancel();
        }
        reports.push(result);
        self.dispatcher.wake_receiver();
    }

    fn work(&self) -> Result<()> {
        while let Some(first) = self.dispatcher.claim(None, true, self.run.cancel)? {
            self.play_lineup(first)?;
        }
        Ok(())
    }

    /// Plays the game `first`, and as many more games of its lineup as this worker can claim.
    fn play_lineup(&self, first: Slot) -> Result<()> {
        let PreparedRun { header, schedule, entrants, engine, budgets, pace, .. } = self.run;
        let lineup = schedule.lineup(first.lineup);
        let member = |(index, &bot): (usize, &usize)| Member {
            bot,
            entrant: &entrants[bot],
            budget: budgets.get(first.lineup * lineup.len() + index),
        };
        let members: Vec<Member> = lineup.iter().enumerate().map(member).collect();
        // `--fresh` and `--ask-once` need one game at a time, and built-in bots gain nothing from a window.
        let is_one_at_a_time =
            header.fresh || header.ask_once || members.iter().all(|member| member.entrant.is_builtin());
        let window = if is_one_at_a_time { 1 } else { pace.window };

        let mut games =
            LineupGames { pool: self, lineup: first.lineup, first: Some(first), names: Default::default() };
        if let LineupEnd::Busy(entrant) = engine.play_lineup(&members, window, &mut games)? {
            self.dispatcher.give_back(first);
            self.wait_until_idle(entrant)?;
        }
        Ok(())
    }

    fn wait_until_idle(&self, entrant: &Entrant) -> Result<()> {
        while entrant.is_running() {
            self.run.cancel.check()?;
            thread::sleep(TICK / 10);
        }
        Ok(())
    }
}

/// The games of one lineup that one worker claims.
struct LineupGames<'p, 'a> {
    pool: &'p WorkerPool<'a>,
    lineup: usize,
    /// The game that the worker claimed before it started the bots, until that game is handed out.
    first: Option<Slot>,
    /// A cache of the bots' names in seat order, indexed by the lineup member that has the first seat.
    names: [Option<Arc<[String]>>; MAX_SEATS],
}

impl Fixtures for LineupGames<'_, '_> {
    fn next(&mut self, is_idle: bool) -> Result<Option<Fixture>> {
        let WorkerPool { run, dispatcher, .. } = self.pool;
        let slot = match self.first.take() {
            Some(first) => Some(first),
            None => dispatcher.claim(Some(self.lineup), is_idle, run.cancel)?,
        };
        let Some(slot) = slot else { return Ok(None) };
        let names = &mut self.names[member_at(0, slot.id, run.header.rules.seats())];
        Ok(Some(Fixture {
            slot,
            bots: names.get_or_insert_with(|| run.header.names(run.schedule, slot)).clone(),
        }))
    }

    fn finished(&mut self, played: Played) -> Result<ControlFlow<()>> {
        // A signal to the whole process group may have killed the bot, which would not be the bot's fault.
        if !played.game.faults.is_empty() {
            self.pool.run.cancel.check()?;
        }
        let is_wanted = self.pool.dispatcher.submit(played);
        Ok(if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    }
}
