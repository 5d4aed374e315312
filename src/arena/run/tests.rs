//! Tests of cancelling a run, playing it twice, and a worker's panic.

use std::ops::ControlFlow;

use super::*;
use crate::arena::engine::GameEngine;
use crate::arena::{Played, Referee};
use crate::game::builtins::Strategy;
use crate::game::mastermind::{Guess, Rules, View};
use crate::games::Playable;
use crate::player::{PlayerFactory, SilentObserver};
use crate::record::Selection;
use crate::seed::Seed;
use crate::submission::spec;

/// Counts games. If it has a `cancel` switch, it cancels the run at the first game.
#[derive(Default)]
struct Counter {
    games: u64,
    cancel: Option<Cancel>,
    interrupted_after: Option<u64>,
}

impl Listener for Counter {
    fn game(&mut self, _played: &Played) -> Result<ControlFlow<()>> {
        self.games += 1;
        self.cancel.iter().for_each(Cancel::cancel);
        Ok(ControlFlow::Continue(()))
    }

    fn interrupted(&mut self, finished: u64) {
        self.interrupted_after = Some(finished);
    }
}

fn run_of(count: u32) -> Run {
    let games = Selection::first(count, &Rules::default().rules());
    let header = Header::new(Seed::new("1"), Rules::default().rules(), games).with_bots(["first"], &[]);
    let bots = spec::parse_all(&["builtin:first".into()]).unwrap();
    Run { pace: Pace { jobs: 2, window: 1 }, ..Run::new(header, bots) }
}

#[test]
fn cancelling_one_run_leaves_another_alone() {
    let endless = run_of(2_000_000_000);
    let mut cancelling = Counter { cancel: Some(endless.cancel.clone()), ..Counter::default() };
    let mut counting = Counter::default();
    thread::scope(|scope| {
        scope.spawn(|| {
            assert!(matches!(
                endless.play(Arc::new(SilentObserver), &mut cancelling),
                Err(Error::Interrupted)
            ))
        });
        run_of(5000).play(Arc::new(SilentObserver), &mut counting).unwrap();
    });
    assert!(cancelling.interrupted_after.unwrap() >= cancelling.games);
    assert_eq!(counting.games, 5000);
    assert_eq!(counting.interrupted_after, None);
}

#[test]
fn a_run_can_be_played_twice() {
    let run = run_of(10);
    let mut counter = Counter::default();
    for _ in 0..2 {
        run.play(Arc::new(SilentObserver), &mut counter).unwrap();
    }
    assert_eq!(counter.games, 20);
}

/// Panics in the first turn of game 1, and plays all other games.
struct Panicking(u32);

impl Strategy<Rules> for Panicking {
    fn choose(&self, _view: &View, seed: u32) -> Option<Guess> {
        assert_ne!(seed, self.0, "this panic is the test's own");
        Some(Guess { guess: "rrrr".parse().unwrap() })
    }
}

#[test]
fn a_workers_panic_ends_the_run() {
    let run = run_of(2_000_000_000);
    let settings = run.settings(Arc::new(SilentObserver));
    let fatal_seed = run.header.seed.stream("bot", 1).word() >> 1;
    let (entrant, factory) = PlayerFactory::enter_strategy(Box::new(Panicking(fatal_seed)), &settings);
    let engine = &GameEngine {
        referee: Referee::for_run(&Rules::default(), &run.header),
        factories: vec![factory],
        may_spin: false,
    };
    let prepared = PreparedRun {
        schedule: &run.header.schedule(),
        budgets: &[],
        header: &run.header,
        entrants: &[entrant],
        engine,
        pace: run.pace,
        cancel: &settings.cancel,
    };
    let mut recorder = Recorder { record: None, listener: &mut Counter::default() };
    assert!(matches!(prepared.play(Finished::default(), &mut recorder), Err(Error::Bug)));
}
