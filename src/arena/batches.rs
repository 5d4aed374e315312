//! Plays a run's games a batch at a time, for a caller that decides after each batch which bots go on.
//!
//! The bots are built once, and keep their `--run-time` and their `--ask-once` answers from batch to batch. Their
//! processes end with each batch, so that only `--jobs` copies ever run.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use super::Played;
use super::engine::{self, Engine};
use super::recorder::{Listener, Recorder};
use super::run::{Run, attach_logs, prepare_system};
use super::sequencer::Finished;
use super::workers::{PreparedRun, budgets};
use crate::plan::Schedule;
use crate::player::{Entrant, Observer, RunBudget};
use crate::record::GameRecord;
use crate::util::cancel::Cancel;
use crate::util::error::Result;

/// A run whose bots are built. It writes no record.
pub struct Batches<'a> {
    run: &'a Run,
    schedule: Schedule,
    entrants: Vec<Entrant>,
    engine: Box<dyn Engine>,
    budgets: Vec<RunBudget>,
    cancel: Cancel,
}

/// A listener that keeps the games.
#[derive(Default)]
struct GameList(Vec<GameRecord>);

impl Listener for GameList {
    fn game(&mut self, played: &Played) -> Result<ControlFlow<()>> {
        self.0.push(played.game.clone());
        Ok(ControlFlow::Continue(()))
    }
}

impl<'a> Batches<'a> {
    pub fn start(run: &'a Run, observer: Arc<dyn Observer>, listener: &mut dyn Listener) -> Result<Self> {
        let settings = run.settings(observer);
        let (mut entrants, engine) = engine::enter(&run.header, None, &run.bots, &settings)?;
        let logs = run.open_logs()?;
        prepare_system(&entrants, listener);
        attach_logs(&mut entrants, logs, false)?;
        run.build(&mut entrants)?;
        let schedule = run.header.schedule();
        Ok(Self { run, schedule, entrants, engine, budgets: budgets(&run.header), cancel: settings.cancel })
    }

    /// Returns a bot that plays its first round in another way in `other`, which must have the same games.
    pub fn first_to_differ(&self, other: &Self) -> Result<Option<&str>> {
        let header = &self.run.header;
        for lineup in 0..self.schedule.lineup_count() {
            let [mut own, mut others] = [GameList::default(), GameList::default()];
            let round = 0..header.rules.seats() as u64;
            self.play(lineup, round.clone(), &mut own)?;
            other.play(lineup, round, &mut others)?;
            // A fault, such as a timeout, need not come from a choice.
            if own.0 != others.0 && own.0.iter().chain(&others.0).all(|game| game.faults.is_empty()) {
                return Ok(Some(&header.bots[self.schedule.lineup(lineup)[0]]));
            }
        }
        Ok(None)
    }

    /// Plays some of the `games` of one lineup, counted from 0.
    pub fn play(&self, lineup: usize, games: Range<u64>, listener: &mut dyn Listener) -> Result<()> {
        let Self { run, entrants, engine, cancel, .. } = self;
        let budgets = self.budgets.get(lineup * run.header.rules.seats()..).unwrap_or_default();
        let schedule = &self.schedule.part(lineup, games);
        PreparedRun {
            header: &run.header,
            schedule,
            entrants,
            engine: &**engine,
            budgets,
            pace: run.pace,
            cancel,
        }
        .play(Finished::default(), &mut Recorder { record: None, listener })
        .map(drop)
    }
}
