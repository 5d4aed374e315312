//! The optional parts that Mastermind has.

use super::strategy::builtins::MastermindBuiltins;
use super::{Rules, options, person, probes, show, starters};
use crate::game::Parts;
use crate::game::builtins::Builtins;
use crate::game::coach::Coach;
use crate::game::deduction::explain::DeductionCoach;
use crate::game::options::Configure;
use crate::game::person::Converse;
use crate::game::probes::Probes;
use crate::game::show::Show;
use crate::game::starters::Starters;

impl Parts for Rules {
    const OPTIONS: &dyn Configure<Self> = &options::MastermindOptions;
    const BUILTINS: &dyn Builtins<Self> = &MastermindBuiltins;
    const SHOW: &dyn Show<Self> = &show::MastermindShow;
    const COACH: &dyn Coach<Self> = &DeductionCoach;
    const CONVERSE: &dyn Converse<Self> = &person::MastermindConverse;
    const STARTERS: &dyn Starters<Self> = &starters::MastermindStarters;
    const PROBES: &dyn Probes<Self> = &probes::MastermindProbes;
}
