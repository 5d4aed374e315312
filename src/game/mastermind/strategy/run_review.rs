//! Reviews all of a bot's games at once: which turns and which positions cost it most.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::coach::{Coach, solver_for};
use super::space::{self, Space};
use crate::game::mastermind::{Clue, Code, Rules};

/// Once a bot has been in this many positions, its later games are not weighed.
const MAX_POSITIONS: usize = 8000;
/// Nor are turns after this one.
pub const MAX_WEIGHED_TURNS: usize = 30;
const SHOWN_POSITIONS: usize = 5;
/// The codes that are sifted for all bots together: about a second's worth.
const MAX_SIFTED: usize = 30_000_000;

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
    /// The most turns of a weighed game.
    longest: usize,
}

/// What a bot should change. All of it is proved.
#[derive(Serialize)]
pub struct RunReview {
    /// Each is a mean over all the weighed games. It is absent unless all positions of that turn were solved.
    pub given_away_by_turn: Vec<Option<f64>>,
    /// The guesses that earlier feedback had ruled out.
    pub contradictions: u64,
    pub costliest: Vec<Slip>,
    pub guesses: u64,
    pub weighed_games: u64,
    /// The turns, from 1, in which some position was not solved.
    #[serde(rename = "estimated_turns")]
    pub unsolved_turns: Vec<usize>,
    /// What a game gives away, if every guess in the weighed games was judged.
    pub given_away: Option<f64>,
    /// The codes that were possible before a turn, as a mean over the games that had it.
    pub possible_by_turn: Vec<Option<f64>>,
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
    /// Always true.
    is_exact: bool,
}

/// What is known of one guess in one position.
#[derive(Clone, Copy)]
pub struct Weight {
    /// The codes that were possible.
    pub possible: usize,
    /// Absent if the position was not solved.
    pub verdict: Option<Verdict>,
}

/// How a guess compares with optimal play.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub best: Code,
    pub given_away: f64,
}

/// The choices that have been weighed.
pub type Weights = FxHashMap<Choice, Weight>;

/// A guess in a position, and what came of weighing it.
struct Case {
    history: Vec<Clue>,
    guess: Code,
    games: u64,
    /// Of the first of those games.
    id: u32,
    candidates: Option<Rc<[u32]>>,
    verdict: Option<Verdict>,
}

impl Habits {
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            choices: FxHashMap::default(),
            weighed_games: 0,
            guesses: 0,
            contradictions: 0,
            longest: 0,
        }
    }

    pub fn add_game(&mut self, id: u32, history: &[Clue]) {
        let is_weighed = !history.is_empty() && self.choices.len() < MAX_POSITIONS;
        if is_weighed {
            self.weighed_games += 1;
            self.longest = self.longest.max(history.len());
        }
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
        let Self { rules, choices, weighed_games, guesses, contradictions, longest } = self;
        let can_list = rules.code_count() <= space::MAX_CODES.into();
        let cases = if can_list { weigh(&rules, choices, shares) } else { Vec::new() };
        let turns = 1..=cases.iter().map(|case| case.history.len() + 1).max().unwrap_or(0);
        // The sum over a turn's games, unless a position has no such value.
        let sum = |turn: usize, value: fn(&Case) -> Option<f64>| -> Option<f64> {
            let in_turn = cases.iter().filter(|case| case.history.len() + 1 == turn);
            in_turn.map(|case| Some(case.games as f64 * value(case)?)).sum()
        };
        let given_away_in =
            |turn| Some(sum(turn, |case| Some(case.verdict?.given_away))? / weighed_games as f64);
        let possible_in = |turn| {
            Some(sum(turn, |case| Some(case.candidates.as_ref()?.len() as f64))? / sum(turn, |_| Some(1.0))?)
        };
        let given_away_by_turn: Vec<Option<f64>> = turns.clone().map(given_away_in).collect();
        let has_all_turns = weighed_games > 0 && given_away_by_turn.len() == longest;

        let mut slips: Vec<Slip> = cases.iter().filter_map(Case::slip).collect();
        let cost = |slip: &Slip| slip.games as f64 * slip.given_away;
        slips.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
        slips.truncate(SHOWN_POSITIONS);
        let review = RunReview {
            contradictions,
            costliest: slips,
            guesses,
            weighed_games,
            unsolved_turns: turns.clone().filter(|turn| given_away_by_turn[turn - 1].is_none()).collect(),
            given_away: given_away_by_turn.iter().copied().sum::<Option<f64>>().filter(|_| has_all_turns),
            possible_by_turn: turns.map(possible_in).collect(),
            given_away_by_turn,
        };
        (review, cases.into_iter().filter_map(Case::into_weight).collect())
    }
}

/// The cases come back with the most common first.
fn weigh(rules: &Rules, choices: FxHashMap<Choice, (u64, u32)>, shares: usize) -> Vec<Case> {
    let space = &Space::new(rules);
    let case =
        |((history, guess), (games, id))| Case { history, guess, games, id, candidates: None, verdict: None };
    let mut cases: Vec<Case> = choices.into_iter().map(case).collect();
    let by_weight = |case: &Case| (Reverse(case.games), case.history.len(), case.id);
    cases.sort_by_key(by_weight);
    let mut sieve = Sieve { space, known: FxHashMap::default(), work_left: MAX_SIFTED / shares };
    for case in &mut cases {
        case.candidates = sieve.candidates(&case.history);
    }

    let solver = solver_for(space, shares);
    let mut coach = Coach::new(space, solver.as_ref());
    // Small positions go first, so that the search finishes as many as it can.
    cases.sort_by_key(|case| case.candidates.as_ref().map(|candidates| candidates.len()));
    for case in &mut cases {
        case.verdict = case.solve(space, &mut coach);
    }
    cases.sort_by_key(by_weight);
    cases
}

impl Case {
    /// `None` if it is beyond the exact search.
    fn solve(&self, space: &Space, coach: &mut Coach) -> Option<Verdict> {
        let judged = coach.judge(self.candidates.as_deref()?, &self.history, space.number(&self.guess))?;
        Some(Verdict { best: space.spell(judged.best), given_away: judged.given_away? })
    }

    fn slip(&self) -> Option<Slip> {
        let Verdict { best, given_away } = self.verdict.filter(|verdict| verdict.given_away > 0.0)?;
        let Self { guess, games, id, .. } = *self;
        Some(Slip { history: self.history.clone(), guess, best, games, given_away, id, is_exact: true })
    }

    fn into_weight(self) -> Option<(Choice, Weight)> {
        let weight = Weight { possible: self.candidates?.len(), verdict: self.verdict };
        Some(((self.history, self.guess), weight))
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
