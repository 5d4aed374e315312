//! Mastermind's built-in bots, the exact solver and the coach.

pub mod coach;
mod fitting;
mod greedy;
mod lanes;
mod measure;
pub mod optimal;
pub mod solver;
mod space;
mod symmetry;
pub mod tree;

use std::path::Path;

use greedy::Greedy;
use measure::Measure;
use tree::StrategyFile;

use crate::game::builtins::{Builtins, Loaded, Strategy, pick, unknown};
use crate::game::mastermind::{Code, Guess, Rules, View};
use crate::util::error::{Error, Result, invalid};
use crate::util::text::{excerpt, thousands};

impl Builtins for Rules {
    const BUILTINS: &[&str] = &["first", "random", "knuth", "expected", "entropy", "parts", "optimal"];

    fn builtin(&self, spec: &str) -> Result<Box<dyn Strategy<Self>>> {
        let (name, opening) = spec.split_once(':').map_or((spec, None), |(name, code)| (name, Some(code)));
        let opening = opening.map(|code| self.typed_code(code)).transpose();
        let opening = opening.map_err(|rule| {
            Error::Invalid(format!("builtin:{} has a wrong first guess: {rule}", excerpt(spec)))
        })?;
        let up_to = |limit| check_size(self, &format!("builtin:{name}"), limit);
        let rules = self.clone();
        Ok(match (name, Measure::named(name)) {
            (_, Some(measure)) => {
                up_to(space::MAX_CODES).map(|()| Box::new(Greedy::new(self, measure, opening)))?
            }
            ("first", _) => up_to(fitting::MAX_SEARCHED).map(|()| Box::new(First { rules, opening }))?,
            ("random", _) => up_to(fitting::MAX_LISTED).map(|()| Box::new(Random { rules, opening }))?,
            ("optimal", _) => Box::new(optimal::strategy(self, opening)?),
            _ => return Err(unknown::<Self>(name)),
        })
    }

    fn load_strategy(&self, path: &Path) -> Result<Loaded<Self>> {
        let file = match StrategyFile::read(path) {
            Ok(file) => file,
            Err(damage) => return Ok(Err(damage)),
        };
        let made_for = file.rules();
        if (made_for.pegs(), made_for.colors(), made_for.repeats())
            != (self.pegs(), self.colors(), self.repeats())
        {
            invalid!(
                "{} is a strategy for other rules ({made_for}); give the options that it was solved with",
                path.display()
            );
        }
        Ok(Ok(Box::new(file)))
    }
}

fn check_size(rules: &Rules, what: &str, limit: u64) -> Result<()> {
    if rules.code_count() > limit.into() {
        invalid!(
            "{what} handles at most {} codes, and these rules have {}; take fewer pegs or colors",
            thousands(limit),
            rules.code_count()
        );
    }
    Ok(())
}

/// Plays the lowest code that fits all feedback.
struct First {
    rules: Rules,
    opening: Option<Code>,
}

impl Strategy<Rules> for First {
    fn choose(&self, view: &View, _seed: u32) -> Option<Guess> {
        let guess = self
            .opening
            .filter(|_| view.history.is_empty())
            .or_else(|| fitting::first(&self.rules, &view.history))?;
        Some(Guess { guess })
    }
}

/// Plays any code that fits all feedback.
struct Random {
    rules: Rules,
    opening: Option<Code>,
}

impl Strategy<Rules> for Random {
    fn choose(&self, View { history }: &View, seed: u32) -> Option<Guess> {
        let guess = match self.opening {
            Some(opening) if history.is_empty() => opening,
            _ => fitting::nth(&self.rules, history, pick(seed, fitting::count(&self.rules, history))?)?,
        };
        Some(Guess { guess })
    }
}
