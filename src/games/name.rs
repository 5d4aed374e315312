//! What is known about a game before its rules are chosen: its names, and its command-line options.

use std::sync::LazyLock;

use clap::Command;

use super::{GameName, Rules, with_game};
use crate::game::deal::Deal;
use crate::game::{Game, Parts, Profile};

/// The three kinds of command-line option that a game may have.
#[derive(Clone, Copy)]
pub enum OptionKind {
    /// Options that change the rules.
    Rules,
    /// Options that change the deal.
    Deal,
    /// Options for `keeper play`.
    Play,
}

impl GameName {
    pub const DEFAULT: Self = Self::ALL[0];

    /// Returns the game's profile under its default rules.
    pub fn profile(self) -> Profile<'static> {
        static DEFAULTS: LazyLock<Vec<Rules>> = LazyLock::new(|| {
            GameName::ALL.iter().chain([&GameName::External]).map(|game| game.default_rules()).collect()
        });
        with_game!(&DEFAULTS[self as usize], game => game.profile())
    }

    /// Lists the game's own options of one kind.
    pub fn options(self, kind: OptionKind) -> Vec<clap::Arg> {
        let empty = Command::new("");
        let command = with_game!(self.default_rules(), _: G => match kind {
            OptionKind::Rules => G::OPTIONS.add_options(empty),
            OptionKind::Deal => G::add_deal_options(empty),
            OptionKind::Play => G::CONVERSE.add_options(empty),
        });
        command.get_arguments().cloned().collect()
    }

    /// Says how a position is typed for `keeper explain`, if the game's coach can analyse a position.
    pub fn position_help(self) -> Option<String> {
        with_game!(self.default_rules(), _: G => G::COACH.position_help())
    }
}
