//! Creates Mastermind's built-in bots by name, and implements the two simplest: `first` and `random`.

use std::path::Path;

use super::greedy::Greedy;
use super::measure::Measure;
use super::size::check_size;
use super::stepwise::Stepwise;
use super::tree::StrategyFile;
use super::{fitting, optimal, space};
use crate::game::Game;
use crate::game::builtins::{Builtins, Loaded, Strategy, pick, unknown};
use crate::game::mastermind::{Code, Guess, Rules, View};
use crate::util::error::{Result, invalid};
use crate::util::text::excerpt;

/// Creates the Mastermind bot that `builtin:NAME` names, and loads strategy files.
pub struct MastermindBuiltins;

impl Builtins<Rules> for MastermindBuiltins {
    fn names(&self, _rules: &Rules) -> &'static [&'static str] {
        &["first", "random", "knuth", "expected", "entropy", "parts", "optimal", "stepwise"]
    }

    fn strategy(&self, rules: &Rules, spec: &str) -> Result<Box<dyn Strategy<Rules>>> {
        let (name, opening) = name_and_opening(rules, spec)?;
        let require_at_most = |codes| check_size(rules, &format!("builtin:{name}"), codes);
        if let Some(measure) = Measure::named(name) {
            require_at_most(space::MAX_CODES)?;
            return Ok(Box::new(Greedy::new(rules, measure, opening)));
        }
        match name {
            "first" => {
                require_at_most(fitting::MAX_SEARCHED)?;
                Ok(Box::new(First { rules: rules.clone(), opening }))
            }
            "random" => {
                require_at_most(fitting::MAX_LISTED)?;
                Ok(Box::new(Random { rules: rules.clone(), opening }))
            }
            "optimal" => Ok(Box::new(optimal::strategy(rules, opening)?)),
            "stepwise" => Ok(Box::new(Stepwise { rules: rules.clone(), opening })),
            _ => Err(unknown(name, rules.profile().name, self.names(rules))),
        }
    }

    fn load(&self, rules: &Rules, path: &Path) -> Result<Loaded<Rules>> {
        let file = match StrategyFile::read(path) {
            Ok(file) => file,
            Err(damage) => return Ok(Err(damage)),
        };
        let made_for = file.rules();
        if !made_for.has_same_codes_as(rules) {
            invalid!(
                "{} is a strategy for other rules ({made_for}); give the options that it was solved with",
                path.display()
            );
        }
        Ok(Ok(Box::new(file)))
    }
}

/// Splits `NAME` or `NAME:CODE` into the bot's name and its first guess.
fn name_and_opening<'a>(rules: &Rules, spec: &'a str) -> Result<(&'a str, Option<Code>)> {
    let Some((name, code)) = spec.split_once(':') else { return Ok((spec, None)) };
    match rules.parse_typed_code(code) {
        Ok(opening) => Ok((name, Some(opening))),
        Err(rule) => invalid!("builtin:{} has a wrong first guess: {rule}", excerpt(spec)),
    }
}

/// Plays the lowest code that fits all feedback.
struct First {
    rules: Rules,
    opening: Option<Code>,
}

impl Strategy<Rules> for First {
    fn choose(&self, view: &View, _seed: u32) -> Option<Guess> {
        let guess = match self.opening {
            Some(opening) if view.history.is_empty() => opening,
            _ => fitting::first(&self.rules, &view.history)?,
        };
        Some(Guess { guess })
    }
}

/// Plays a random code that fits all feedback.
struct Random {
    rules: Rules,
    opening: Option<Code>,
}

impl Strategy<Rules> for Random {
    fn choose(&self, View { history }: &View, seed: u32) -> Option<Guess> {
        let guess = match self.opening {
            Some(opening) if history.is_empty() => opening,
            _ => {
                let place = pick(seed, fitting::count(&self.rules, history))?;
                fitting::nth(&self.rules, history, place)?
            }
        };
        Some(Guess { guess })
    }
}
