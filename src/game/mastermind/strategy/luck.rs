//! The luck of a turn: what its guess could be expected to leave, less what it did leave.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::encoding::{Class, class_of};
use super::estimate::Estimator;
use super::relabel::Relabelling;
use super::space;
use crate::game::luck::{Decision, Luck, LuckMeter};
use crate::game::mastermind::{Clue, Code, Rules, Transcript};
use crate::game::selection::Selection;

/// The positions are forgotten once they take this many bytes, and some more for each code of the rules.
const ROOM: usize = 4 << 20;
const ROOM_PER_CODE: usize = 256;

/// `None` if the secrets were chosen, and so are not equally likely, or if there are too many to list.
pub fn meter(rules: &Rules, games: &Selection) -> Option<LuckMeter<Transcript>> {
    if games.secrets.is_some() || rules.code_count() > space::MAX_CODES.into() {
        return None;
    }
    let rules = rules.clone();
    let count = games.count;
    // Listing the codes must not delay a run's first turn.
    let mut meter = None;
    Some(Box::new(move |game| meter.get_or_insert_with(|| Meter::new(&rules, count)).measure(&game.history)))
}

/// The positions that games have been through, as a tree.
struct Meter {
    estimator: Estimator,
    /// The first is the start of a game.
    positions: Vec<Position>,
    steps: Vec<Step>,
    step_by_guess: FxHashMap<(usize, Code), usize>,
    bytes: usize,
    /// That of the last game.
    opening: Option<(Code, Option<Relabelling>)>,
}

/// The codes that are possible after some history.
struct Position {
    candidates: Box<[u32]>,
    /// Most bots make the same guess here again.
    last_step: Option<usize>,
}

/// A guess in a position, and all that can come of it.
struct Step {
    guess: Code,
    /// The turns before it.
    turn: usize,
    variance: u128,
    outcomes: Box<[Outcome]>,
}

struct Outcome {
    class: Class,
    gain: i64,
    /// Absent if one code is left at most, and so no more luck.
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

    /// A record may have been edited. Its luck is that of the turns before the first that cannot be.
    fn measure(&mut self, history: &[Clue]) -> Luck {
        let mut luck = Luck::default();
        if !history.first().is_some_and(|first| self.open_with(first.guess)) {
            return luck;
        }
        self.make_room();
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

    /// False if the rules do not allow the guess.
    fn open_with(&mut self, guess: Code) -> bool {
        if self.opening.as_ref().is_some_and(|(last, _)| *last == guess) {
            return true;
        }
        let rules = &self.estimator.space.rules;
        self.opening = rules.allows(&guess).then(|| (guess, Relabelling::for_opening(rules, &guess)));
        self.opening.is_some()
    }

    fn make_room(&mut self) {
        if self.bytes > ROOM + ROOM_PER_CODE * self.estimator.space.codes.len() {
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

    fn step(&mut self, position: usize, history: &[Clue], guess: Code) -> Option<usize> {
        let guess = self.relabelled(guess);
        let last = self.positions[position].last_step.filter(|&step| self.steps[step].guess == guess);
        let known = last.or_else(|| self.step_by_guess.get(&(position, guess)).copied());
        // A guess that tells nothing leads to the same position with fewer turns left, where other guesses have other luck.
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
            // A guess that tells nothing has no luck, whatever the set is worth.
            if *class == space.win || parts.len() == 1 {
                0
            } else {
                self.estimator.total_after(&history, guess, part)
            }
        };
        let totals: Vec<u64> = parts.iter().map(total_of).collect();
        let expected = mean(totals.iter().sum(), size);

        let mut scatter = 0;
        let mut outcomes = Vec::with_capacity(parts.len());
        for ((class, part), total) in parts.into_iter().zip(totals) {
            let gain = expected - mean(total, part.len());
            scatter += part.len() as u128 * u128::from(gain.unsigned_abs()).pow(2);
            let next = if part.len() == size { Some(position) } else { self.add_position(part) };
            outcomes.push(Outcome { class, gain, next: next.map(|place| place as u32) });
        }
        self.bytes += 2 * size_of::<Step>() + size_of_val(&*outcomes);
        self.step_by_guess.insert((position, guess), self.steps.len());
        self.steps.push(Step {
            guess,
            turn: history.len(),
            variance: scatter / size as u128,
            outcomes: outcomes.into(),
        });
        self.steps.len() - 1
    }

    fn add_position(&mut self, candidates: Vec<u32>) -> Option<usize> {
        if candidates.len() == 1 {
            return None;
        }
        self.bytes += size_of::<Position>() + size_of_val(&*candidates);
        self.positions.push(Position { candidates: candidates.into(), last_step: None });
        Some(self.positions.len() - 1)
    }
}

/// To the nearest unit.
fn mean(total: u64, count: usize) -> i64 {
    ((total + count as u64 / 2) / count as u64) as i64
}

/// A game that a fault cut short ends with a choice that no guess is.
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
    fn over_all_secrets_luck_sums_to_nothing_and_has_the_stated_variance() {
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
    fn what_it_remembers_changes_no_result() {
        let rules = Rules::default();
        let mut stream = Seed::new("memory").stream("test", 0);
        let mut veteran = Meter::new(&rules, 100);
        for game in 0..30 {
            let history = history_of(rules.draw(&mut stream), &[(); 4].map(|()| rules.draw(&mut stream)));
            veteran.bytes += if game % 7 == 0 { 2 * ROOM } else { 0 };
            assert_eq!(veteran.measure(&history), Meter::new(&rules, 100).measure(&history));
        }
    }

    #[test]
    fn turns_that_cannot_be_have_no_luck() {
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
