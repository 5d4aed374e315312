//! Adds `stepwise` to the built-in bots that every guessing game has.

use std::path::Path;

use super::stepwise::Stepwise;
use crate::game::Game;
use crate::game::builtins::{Builtins, Loaded, Strategy, unknown};
use crate::game::deduction::builtins::{DeductionBuiltins, name_and_opening, named};
use crate::game::mastermind::Rules;
use crate::util::error::Result;

/// Creates the Mastermind bot that `builtin:NAME` names, and loads strategy files.
pub struct MastermindBuiltins;

impl Builtins<Rules> for MastermindBuiltins {
    fn names(&self, _rules: &Rules) -> &'static [&'static str] {
        &["first", "random", "knuth", "expected", "entropy", "parts", "optimal", "stepwise"]
    }

    fn strategy(&self, rules: &Rules, spec: &str) -> Result<Box<dyn Strategy<Rules>>> {
        let (name, opening) = name_and_opening(rules, spec)?;
        if name == "stepwise" {
            return Ok(Box::new(Stepwise { rules: rules.clone(), opening }));
        }
        named(rules, name, opening)?.ok_or_else(|| unknown(name, rules.profile().name, self.names(rules)))
    }

    fn load(&self, rules: &Rules, path: &Path) -> Result<Loaded<Rules>> {
        DeductionBuiltins.load(rules, path)
    }
}
