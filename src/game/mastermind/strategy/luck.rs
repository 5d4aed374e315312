//! Measures luck. The luck of a turn is the number of further guesses that were expected before its feedback, minus the
//! number that are expected after it.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::encoding::{Class, class_of};
use super::estimate::Estimator;
use super::relabel::Relabelling;
use super::space;
use crate::game::luck::{Decision, Luck, LuckMeter};
use crate::game::mastermind::{Clue, Code, Rules, Transcript};

/// The meter clears its cache once that is larger than `CACHE_BYTES`, plus `CACHE_BYTES_PER_CODE` for each code.
const CACHE_BYTES: usize = 4 << 20;
const CACHE_BYTES_PER_CODE: usize = 256;

/// Returns a function that measures the luck of each game in a run of `count` games. Returns `None` if there are too
/// many codes to list.
pub fn meter(rules: &Rules, count: u32) -> Option<LuckMeter<Transcript>> {
    if rules.code_count() > space::MAX_CODES.into() {
        return None;
    }
    let rules = rules.clone();
    // The meter is built on first use, so that listing the codes does not delay a run's first turn.
    let mut meter = None;
    Some(Box::new(move |game| meter.get_or_insert_with(|| Meter::new(&rules, count)).measure(&game.history)))
}

/// Measures the luck of games, and caches the tree of positions that they pass through.
struct Meter {
    estimator: Estimator,
    /// The cached positions. Position 0 is the start of a game.
    positions: Vec<Position>,
    steps: Vec<Step>,
    /// The index in `steps` for each position and guess.
    step_by_guess: FxHashMap<(usize, Code), usize>,
    /// The approximate size of the cache.
    bytes: usize,
    /// The first guess of the latest game, and the relabelling that is applied to games with that first guess.
    opening: Option<(Code, Option<Relabelling>)>,
}

/// The codes that are possible after some history.
struct Position {
    candidates: Box<[u32]>,
    /// The step that was last taken from here. Most bots make the same guess again, so this saves a hash lookup.
    last_step: Option<usize>,
}

/// A guess in a position, with each of its possible outcomes.
struct Step {
    guess: Code,
    /// The number of turns before this guess.
    turn: usize,
    variance: u128,
    outcomes: Box<[Outcome]>,
}

/// One feedback that a guess can get, and the luck of getting it.
struct Outcome {
    class: Class,
    gain: i64,
    /// The index of the next position. `None` if at most one code is left, since no more luck is possible then.
    next: Option<u32>,
}

impl Meter {
    fn new(rules: &Rules, games: u32) -> Self {
        let estimator = Estimator::new(rules, games);
        let start = Position { candidates: estimator.space.all().into(), last_step: None };
        Self {
            estimator,
            positions: vec![start],
            steps: Vec::new(),
            step_by_guess: FxHashMap::default(),
            bytes: 0,
            opening: None,
        }
    }

    /// Returns the luck of a game. An edited record may hold an impossible turn, and then only the turns before it
    /// count.
    fn measure(&mut self, history: &[Clue]) -> Luck {
        let mut luck = Luck::default();
        if !history.first().is_some_and(|first| self.set_opening(first.guess)) {
            return luck;
        }
        self.clear_if_full();
        let mut position = 0;
        for (turn, clue) in history.iter().enumerate() {
            let Some(step) = self.step(position, &history[..turn], clue.guess) else { break };
            let Step { variance, outcomes, .. } = &self.steps[step];
            let class = class_of(clue.feedback());
            let Some(outcome) = outcomes.iter().find(|outcome| outcome.class == class) else { break };
            luck += Luck { gain: outcome.gain, variance: *variance };
            let Some(next) = outcome.next else { break };
            position = next as usize;
        }
        luck
    }

    /// Sets up the relabelling for a game's first guess. Returns false if the rules do not allow the guess.
    fn set_opening(&mut self, guess: Code) -> bool {
        if self.opening.as_ref().is_some_and(|(last, _)| *last == guess) {
            return true;
        }
        let rules = &self.estimator.space.rules;
        self.opening = rules.allows(&guess).then(|| (guess, Relabelling::for_opening(rules, &guess)));
        self.opening.is_some()
    }

    /// Clears the cache if it has grown too large.
    fn clear_if_full(&mut self) {
        if self.bytes > CACHE_BYTES + CACHE_BYTES_PER_CODE * self.estimator.space.codes.len() {
            self.positions.truncate(1);
            self.positions[0].last_step = None;
            self.steps.clear();
            self.step_by_guess.clear();
            self.bytes = 0;
        }
    }

    fn relabelled(&self, guess: Code) -> Code {
        match &self.opening {
            Some((opening, Some(relabelling))) if opening.as_bytes().len() == guess.as_bytes().len() => {
                relabelling.apply(&guess)
            }
            _ => guess,
        }
    }

    /// Returns the index of the step for a guess, computing the step if it is not cached. Returns `None` for an illegal
    /// guess.
    fn step(&mut self, position: usize, history: &[Clue], guess: Code) -> Option<usize> {
        let guess = self.relabelled(guess);
        let last = self.positions[position].last_step.filter(|&step| self.steps[step].guess == guess);
        let known = last.or_else(|| self.step_by_guess.get(&(position, guess)).copied());
        // A guess that reveals nothing leads back to the same position with fewer turns left, which changes the luck of
        // other guesses. So a cached step is valid only for the same turn, unless it has just one outcome.
        let still_holds =
            |&step: &usize| self.steps[step].turn == history.len() || self.steps[step].outcomes.len() == 1;
        let step = match known.filter(still_holds) {
            Some(known) => known,
            None if self.estimator.space.rules.allows(&guess) => self.add_step(position, history, guess),
            None => return None,
        };
        self.positions[position].last_step = Some(step);
        Some(step)
    }

    #[cold]
    fn add_step(&mut self, position: usize, history: &[Clue], guess: Code) -> usize {
        let history: Vec<Clue> =
            history.iter().map(|clue| Clue { guess: self.relabelled(clue.guess), ..*clue }).collect();
        let space = &self.estimator.space;
        let size = self.positions[position].candidates.len();
        let parts = space.split(&self.positions[position].candidates, space.number(&guess));
        let total_of = |(class, part): &(Class, Vec<u32>)| {
            // A guess that reveals nothing has no luck, so its one part needs no estimate.
            if *class == space.win || parts.len() == 1 {
                0
            } else {
                self.estimator.total_after(&history, guess, part)
            }
        };
        let totals: Vec<u64> = parts.iter().map(total_of).collect();
        let expected = mean(totals.iter().sum(), size);

        let mut squared_gains = 0;
        let mut outcomes = Vec::with_capacity(parts.len());
        for ((class, part), total) in parts.into_iter().zip(totals) {
            let gain = expected - mean(total, part.len());
            squared_gains += part.len() as u128 * u128::from(gain.unsigned_abs()).pow(2);
            let next = if part.len() == size { Some(position) } else { self.add_position(part) };
            outcomes.push(Outcome { class, gain, next: next.map(|place| place as u32) });
        }
        self.bytes += 2 * size_of::<Step>() + size_of_val(&*outcomes);
        self.step_by_guess.insert((position, guess), self.steps.len());
        self.steps.push(Step {
            guess,
            turn: history.len(),
            variance: squared_gains / size as u128,
            outcomes: outcomes.into(),
        });
        self.steps.len() - 1
    }

    /// Caches a position and returns its index. A single candidate needs no position, and gives `None`.
    fn add_position(&mut self, candidates: Vec<u32>) -> Option<usize> {
        if candidates.len() == 1 {
            return None;
        }
        self.bytes += size_of::<Position>() + size_of_val(&*candidates);
        self.positions.push(Position { candidates: candidates.into(), last_step: None });
        Some(self.positions.len() - 1)
    }
}

/// Divides `total` by `count`, rounding to the nearest integer.
fn mean(total: u64, count: usize) -> i64 {
    ((total + count as u64 / 2) / count as u64) as i64
}

/// Lists the guess that the bot made in each position of a game, as hashes. A game that ends without a win, as after a
/// fault, gets a last decision whose choice is 0, which stands for no guess.
pub fn decisions(history: &[Clue]) -> Vec<Decision> {
    let mut position = DefaultHasher::new();
    let mut decisions = Vec::with_capacity(history.len() + 1);
    for clue in history {
        let before = position.finish();
        clue.guess.hash(&mut position);
        decisions.push(Decision { position: before, choice: position.finish() });
        clue.feedback().hash(&mut position);
    }
    if !history.last().is_some_and(Clue::is_win) {
        decisions.push(Decision { position: position.finish(), choice: 0 });
    }
    decisions
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed::Seed;

    fn history_of(secret: Code, guesses: &[Code]) -> Vec<Clue> {
        let until_won =
            guesses.iter().position(|guess| *guess == secret).map_or(guesses.len(), |turn| turn + 1);
        guesses[..until_won].iter().map(|&guess| Clue::new(guess, secret.feedback(&guess))).collect()
    }

    #[test]
    fn over_all_secrets_luck_sums_to_zero_and_has_the_stated_variance() {
        let mut stream = Seed::new("luck").stream("test", 0);
        for (pegs, colors, repeats) in
            [(4, "roygbi", true), (3, "0123456", false), (7, "ab", true), (1, "abc", true)]
        {
            let rules = Rules::new(pegs, colors, repeats, 10).unwrap();
            let codes = rules.code_count() as u32;
            for games in [100, 100_000] {
                let mut meter = Meter::new(&rules, games);
                let guesses = [(); 5].map(|()| rules.draw(&mut stream));
                let lucks: Vec<Luck> = (0..codes)
                    .map(|secret| meter.measure(&history_of(rules.nth_code(secret), &guesses)))
                    .collect();
                // Each turn is rounded by a unit at most.
                assert!(lucks.iter().map(|luck| luck.gain).sum::<i64>().abs() <= 5 * i64::from(codes));
                let squares: f64 = lucks.iter().map(|luck| (luck.gain as f64).powi(2)).sum();
                let stated: f64 = lucks.iter().map(|luck| luck.variance as f64).sum();
                // A turn's luck averages zero whatever came before, so the variances of the turns add up. Every
                // secret is played, so there is no sampling error, and only rounding separates the two sums.
                assert!((squares / stated - 1.0).abs() < 1e-5, "{rules}: {squares} {stated}");
            }
        }
    }

    #[test]
    fn the_cache_changes_no_result() {
        let rules = Rules::default();
        let mut stream = Seed::new("memory").stream("test", 0);
        let mut reused = Meter::new(&rules, 100);
        for game in 0..30 {
            let history = history_of(rules.draw(&mut stream), &[(); 4].map(|()| rules.draw(&mut stream)));
            reused.bytes += if game % 7 == 0 { 2 * CACHE_BYTES } else { 0 };
            assert_eq!(reused.measure(&history), Meter::new(&rules, 100).measure(&history));
        }
    }

    #[test]
    fn impossible_turns_have_no_luck() {
        let rules = Rules::default();
        let clue = |guess: &str, exact| Clue { guess: guess.parse().unwrap(), exact, misplaced: 0 };
        let mut meter = Meter::new(&rules, 100);
        let sound = meter.measure(&[clue("vvio", 1)]);
        for unsound in [clue("zzzz", 0), clue("r", 0), clue("rrrrr", 0), clue("rrrr", 200)] {
            assert_eq!(meter.measure(&[unsound]), Luck::default());
            assert_eq!(meter.measure(&[clue("vvio", 1), unsound]), sound);
        }
    }
}
