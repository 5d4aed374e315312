//! Creates the built-in bots by name, and implements the two simplest: `first` and `random`.

use std::path::Path;
use std::sync::Arc;

use super::greedy::Greedy;
use super::measure::Measure;
use super::puzzle::Job;
use super::space::Space;
use super::strategy_file::{self, Unplayable};
use super::{Clue, Code, Deduction, Guess, Puzzle, clues, optimal};
use crate::game::builtins::{Builtins, Loaded, Strategy, pick, unknown};
use crate::util::error::{Result, invalid};
use crate::util::text::excerpt;

/// Creates the bot that `builtin:NAME` names, and loads strategy files.
pub struct DeductionBuiltins;

impl<D: Deduction> Builtins<D> for DeductionBuiltins {
    fn names(&self, _rules: &D) -> &'static [&'static str] {
        &["first", "random", "knuth", "expected", "entropy", "parts", "optimal"]
    }

    fn strategy(&self, rules: &D, spec: &str) -> Result<Box<dyn Strategy<D>>> {
        let (name, opening) = name_and_opening(rules, spec)?;
        named(rules, name, opening)?.ok_or_else(|| unknown(name, rules.profile().name, self.names(rules)))
    }

    fn load(&self, rules: &D, path: &Path) -> Result<Loaded<D>> {
        match strategy_file::read(path, rules) {
            Ok(plan) => Ok(Ok(Box::new(plan))),
            Err(Unplayable::Damaged(damage)) => Ok(Err(damage)),
            Err(Unplayable::OtherRules(made_for)) => invalid!(
                "{} is a strategy for other rules ({made_for}), and this game is {rules}; give the options that it was \
                 solved with, or solve these rules",
                path.display()
            ),
        }
    }
}

/// Returns the bot of this name, or `None` if [`DeductionBuiltins`] has no such bot.
pub fn named<D: Deduction>(
    rules: &D,
    name: &str,
    opening: Option<Code>,
) -> Result<Option<Box<dyn Strategy<D>>>> {
    let puzzle = rules.puzzle();
    let require = |job| rules.check_size(job, &format!("builtin:{name}"));
    if let Some(measure) = Measure::named(name) {
        require(Job::List)?;
        return Ok(Some(Box::new(Greedy::new(Space::new(puzzle), measure, opening))));
    }
    match name {
        "first" | "random" => {
            let is_random = name == "random";
            require(if is_random { Job::Count } else { Job::FindFirst })?;
            Ok(Some(Box::new(Fitting { puzzle, opening, is_random })))
        }
        "optimal" => Ok(Some(Box::new(optimal::strategy(puzzle, opening)?))),
        _ => Ok(None),
    }
}

/// Splits `NAME` or `NAME:CODE` into the bot's name and its first guess.
pub fn name_and_opening<'a>(puzzle: &dyn Puzzle, spec: &'a str) -> Result<(&'a str, Option<Code>)> {
    let Some((name, code)) = spec.split_once(':') else { return Ok((spec, None)) };
    match puzzle.parse_guess(code) {
        Ok(opening) => Ok((name, Some(opening))),
        Err(rule) => invalid!("builtin:{} has a wrong first guess: {rule}", excerpt(spec)),
    }
}

/// Plays a secret that fits all feedback: the lowest, or a random one.
struct Fitting {
    puzzle: Arc<dyn Puzzle>,
    opening: Option<Code>,
    is_random: bool,
}

impl Fitting {
    fn next_guess(&self, history: &[Clue], seed: u32) -> Option<Code> {
        if let Some(opening) = self.opening.filter(|_| history.is_empty()) {
            return Some(opening);
        }
        let index = if self.is_random { pick(seed, self.puzzle.count_fitting(history))? } else { 0 };
        self.puzzle.nth_fitting(history, index)
    }
}

impl<D: Deduction> Strategy<D> for Fitting {
    fn choose(&self, view: &D::View, seed: u32) -> Option<Guess> {
        Some(Guess { guess: self.next_guess(&clues(D::history(view)), seed)? })
    }
}
