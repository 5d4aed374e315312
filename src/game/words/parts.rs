//! The optional parts that the game of words has.

use super::{Rules, options, person, probes, show, starters};
use crate::game::Parts;
use crate::game::builtins::Builtins;
use crate::game::coach::Coach;
use crate::game::deduction::builtins::DeductionBuiltins;
use crate::game::deduction::explain::DeductionCoach;
use crate::game::options::Configure;
use crate::game::person::Converse;
use crate::game::probes::Probes;
use crate::game::show::Show;
use crate::game::starters::Starters;

impl Parts for Rules {
    const OPTIONS: &dyn Configure<Self> = &options::WordsOptions;
    const BUILTINS: &dyn Builtins<Self> = &DeductionBuiltins;
    const SHOW: &dyn Show<Self> = &show::WordsShow;
    const COACH: &dyn Coach<Self> = &DeductionCoach;
    const CONVERSE: &dyn Converse<Self> = &person::WordsConverse;
    const STARTERS: &dyn Starters<Self> = &starters::WordsStarters;
    const PROBES: &dyn Probes<Self> = &probes::WordsProbes;
}
