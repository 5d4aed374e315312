//! Reviews all of a bot's games at once: which turns and which positions cost it most.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::coach::{Coach, solver_for};
use super::estimate::Estimator;
use super::measure::{Cost, Measure};
use super::space::{self, Space};
use super::{greedy, optimal};
use crate::game::luck::UNITS_PER_POINT;
use crate::game::mastermind::{Clue, Code, Rules};

/// Once a bot has been in this many positions, its later games are not weighed.
const MAX_POSITIONS: usize = 8000;
/// Nor are turns after this one.
pub const MAX_WEIGHED_TURNS: usize = 30;
const SHOWN_POSITIONS: usize = 5;
/// For all bots together, each about a second's worth: codes to sift, and pairs of a guess and a code to score.
const MAX_SIFTED: usize = 30_000_000;
const MAX_PAIRS: usize = 1 << 32;

/// A history, and the guess that followed it.
type Choice = (Vec<Clue>, Code);

/// What one bot did, counted game by game.
pub struct Habits {
    rules: Rules,
    /// How many games made each choice, and the first of them.
    choices: FxHashMap<Choice, (u64, u32)>,
    weighed_games: u64,
    guesses: u64,
    contradictions: u64,
}

/// What a bot should change.
#[derive(Serialize)]
pub struct RunReview {
    /// Each is a mean over all the weighed games, so together they are what a game gives away.
    pub given_away_by_turn: Vec<f64>,
    /// The guesses that earlier feedback had ruled out.
    pub contradictions: u64,
    pub costliest: Vec<Slip>,
    pub guesses: u64,
    pub weighed_games: u64,
    /// The turns, from 1, in which some position was beyond the exact search.
    pub estimated_turns: Vec<usize>,
}

/// A position in which a better guess was to be had.
#[derive(Serialize)]
pub struct Slip {
    pub history: Vec<Clue>,
    pub guess: Code,
    pub best: Code,
    pub games: u64,
    pub given_away: f64,
    pub id: u32,
    pub is_exact: bool,
}

/// What is known of one guess in one position.
#[derive(Clone, Copy)]
pub struct Weight {
    /// The codes that were possible.
    pub possible: usize,
    pub best: Code,
    pub given_away: f64,
    pub is_exact: bool,
}

/// The choices that have been weighed.
pub type Weights = FxHashMap<Choice, Weight>;

/// A position, and what came of weighing a guess in it.
struct Case {
    slip: Slip,
    candidates: Option<Rc<[u32]>>,
    is_estimated: bool,
}

impl Habits {
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            choices: FxHashMap::default(),
            weighed_games: 0,
            guesses: 0,
            contradictions: 0,
        }
    }

    pub fn add_game(&mut self, id: u32, history: &[Clue]) {
        let is_weighed = self.choices.len() < MAX_POSITIONS;
        self.weighed_games += u64::from(is_weighed);
        self.guesses += history.len() as u64;
        for (turn, clue) in history.iter().enumerate() {
            let before = &history[..turn];
            self.contradictions += u64::from(before.iter().any(|earlier| !earlier.admits(&clue.guess)));
            if is_weighed && turn < MAX_WEIGHED_TURNS {
                self.choices.entry((before.to_vec(), clue.guess)).or_insert((0, id)).0 += 1;
            }
        }
    }

    /// It does one of so many `shares` of the work.
    pub fn review(self, shares: usize) -> (RunReview, Weights) {
        let Self { rules, choices, weighed_games, guesses, contradictions } = self;
        let can_list = rules.code_count() <= space::MAX_CODES.into();
        let cases = if can_list { weigh(&rules, choices, shares) } else { Vec::new() };
        let weights = cases.iter().filter_map(Case::weight).collect();
        let mut slips: Vec<Slip> = cases.into_iter().map(|case| case.slip).collect();
        let cost = |slip: &Slip| slip.games as f64 * slip.given_away;
        let turns = slips.iter().map(|slip| slip.history.len() + 1).max().unwrap_or(0);
        let in_turn = |turn: usize| slips.iter().filter(move |slip| slip.history.len() + 1 == turn);
        let given_away_by_turn =
            (1..=turns).map(|turn| in_turn(turn).map(cost).sum::<f64>() / weighed_games as f64).collect();
        let estimated_turns = (1..=turns).filter(|&turn| in_turn(turn).any(|slip| !slip.is_exact)).collect();
        slips.retain(|slip| slip.given_away > 0.0);
        slips.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
        slips.truncate(SHOWN_POSITIONS);
        let review = RunReview {
            given_away_by_turn,
            contradictions,
            costliest: slips,
            guesses,
            weighed_games,
            estimated_turns,
        };
        (review, weights)
    }
}

/// Small positions are solved first, so that the exact search finishes as many as it can. The rest are estimated,
/// the most common first.
fn weigh(rules: &Rules, choices: FxHashMap<Choice, (u64, u32)>, shares: usize) -> Vec<Case> {
    let estimator = Estimator::new(rules, (choices.len() * shares / 4) as u32);
    let space = &estimator.space;
    let case = |((history, guess), (games, id)): (Choice, _)| Case {
        slip: Slip { history, guess, best: guess, games, given_away: 0.0, id, is_exact: false },
        candidates: None,
        is_estimated: false,
    };
    let mut cases: Vec<Case> = choices.into_iter().map(case).collect();
    let by_weight = |Case { slip, .. }: &Case| (Reverse(slip.games), slip.history.len(), slip.id);
    cases.sort_by_key(by_weight);
    let mut sieve = Sieve { space, known: FxHashMap::default(), work_left: MAX_SIFTED / shares };
    for case in &mut cases {
        case.candidates = sieve.candidates(&case.slip.history);
    }

    let solver = solver_for(space, 2 * shares);
    let mut coach = Coach::new(space, solver.as_ref());
    cases.sort_by_key(|case| case.candidates.as_ref().map(|candidates| candidates.len()));
    for case in &mut cases {
        case.slip.is_exact = case.solve(space, &mut coach).is_some();
    }

    cases.sort_by_key(by_weight);
    let entropy = Cost::new(Measure::Entropy, space.codes.len());
    let mut pairs_left = MAX_PAIRS / shares;
    for case in cases.iter_mut().filter(|case| !case.slip.is_exact) {
        case.estimate(&estimator, &entropy, &mut pairs_left);
    }
    cases
}

impl Case {
    fn weight(&self) -> Option<(Choice, Weight)> {
        let Slip { ref history, guess, best, given_away, is_exact, .. } = self.slip;
        let possible = self.candidates.as_ref()?.len();
        (is_exact || self.is_estimated)
            .then(|| ((history.clone(), guess), Weight { possible, best, given_away, is_exact }))
    }

    /// `None` if it is beyond the exact search.
    fn solve(&mut self, space: &Space, coach: &mut Coach) -> Option<()> {
        let Self { slip, candidates, .. } = self;
        let candidates = candidates.as_deref()?;
        let guess = space.number(&slip.guess);
        let (best, least) = coach.proven_guess(candidates, &slip.history)?;
        let stored =
            || optimal::stored_total_after(&space.rules, &slip.guess).filter(|_| slip.history.is_empty());
        let cost = if best == guess {
            least
        } else {
            stored().or_else(|| coach.cost_of(candidates, &slip.history, guess))?
        };
        slip.best = space.spell(best);
        slip.given_away = f64::from(cost - least) / candidates.len() as f64;
        Some(())
    }

    fn estimate(&mut self, estimator: &Estimator, entropy: &Cost, pairs_left: &mut usize) {
        let Self { slip, candidates: Some(candidates), is_estimated } = self else { return };
        let space = &estimator.space;
        // Symmetry leaves few first guesses to score.
        let pairs = candidates.len() * if slip.history.is_empty() { 256 } else { space.codes.len() };
        let Some(left) = pairs_left.checked_sub(pairs) else { return };
        *pairs_left = left;
        *is_estimated = true;
        let best = greedy::best_guess(space, entropy, candidates, &slip.history);
        let [own, least] = [space.number(&slip.guess), best]
            .map(|guess| estimator.total_with(&slip.history, guess, candidates));
        slip.best = space.spell(best);
        slip.given_away = own.saturating_sub(least) as f64 / UNITS_PER_POINT as f64 / candidates.len() as f64;
    }
}

/// Finds the codes that fit one history after another, until its work runs out.
struct Sieve<'a> {
    space: &'a Space,
    known: FxHashMap<Vec<Clue>, Rc<[u32]>>,
    work_left: usize,
}

impl Sieve<'_> {
    fn candidates(&mut self, history: &[Clue]) -> Option<Rc<[u32]>> {
        if let Some(known) = self.known.get(history) {
            return Some(known.clone());
        }
        let candidates: Rc<[u32]> = match history.split_last() {
            None => self.space.all().into(),
            Some((last, earlier)) => {
                let before = self.candidates(earlier)?;
                self.work_left = self.work_left.checked_sub(before.len())?;
                self.space.narrow(&before, last).into()
            }
        };
        self.known.insert(history.into(), candidates.clone());
        Some(candidates)
    }
}
