//! The optional parts of a game, and the plain default of each.

use super::builtins::{Builtins, PlainBuiltins};
use super::coach::{Coach, PlainCoach};
use super::deal::Deal;
use super::options::{Configure, NoOptions};
use super::person::{Converse, PlainConverse};
use super::probes::{NoProbes, Probes};
use super::show::{PlainShow, Show};
use super::starters::{PlainStarter, Starters};
use super::wire::Wire;

/// Names the optional parts that a game has. `impl Parts for Rules {}` gives a game the plain default of each.
pub trait Parts: Deal + Wire {
    /// The command-line options that change the rules.
    const OPTIONS: &dyn Configure<Self> = &NoOptions;
    /// The bots that run inside the keeper.
    const BUILTINS: &dyn Builtins<Self> = &PlainBuiltins;
    /// How `keeper verify` and the HTML viewer show a game.
    const SHOW: &dyn Show<Self> = &PlainShow;
    /// The analysis behind `keeper explain`, `keeper replay` and skill.
    const COACH: &dyn Coach<Self> = &PlainCoach;
    /// What `keeper play` says to a person.
    const CONVERSE: &dyn Converse<Self> = &PlainConverse;
    /// The bots that `keeper new` writes.
    const STARTERS: &dyn Starters<Self> = &PlainStarter;
    /// The unusual rules and positions that `keeper check` tries.
    const PROBES: &dyn Probes<Self> = &NoProbes;
}

#[cfg(test)]
mod tests;
