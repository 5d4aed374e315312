//! The optional parts that tic-tac-toe has.

use super::strategy::builtins::TicTacToeBuiltins;
use super::{Rules, explain, options, person, probes, show, starters};
use crate::game::Parts;
use crate::game::builtins::Builtins;
use crate::game::coach::Coach;
use crate::game::options::Configure;
use crate::game::person::Converse;
use crate::game::probes::Probes;
use crate::game::show::Show;
use crate::game::starters::Starters;

impl Parts for Rules {
    const OPTIONS: &dyn Configure<Self> = &options::TicTacToeOptions;
    const BUILTINS: &dyn Builtins<Self> = &TicTacToeBuiltins;
    const SHOW: &dyn Show<Self> = &show::TicTacToeShow;
    const COACH: &dyn Coach<Self> = &explain::TicTacToeCoach;
    const CONVERSE: &dyn Converse<Self> = &person::TicTacToeConverse;
    const STARTERS: &dyn Starters<Self> = &starters::TicTacToeStarters;
    const PROBES: &dyn Probes<Self> = &probes::TicTacToeProbes;
}
