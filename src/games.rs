//! The one list of games, and the types that can hold any of them.

use std::fmt;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::builtins::Builtins;
use crate::game::coach::{Coach, Optimum};
use crate::game::deal::Deal;
use crate::game::luck::{Decision, LuckMeter};
use crate::game::options::Configure;
use crate::game::person::Converse;
use crate::game::probes::Probes;
use crate::game::selection::Selection;
use crate::game::show::Show;
use crate::game::starters::Starters;
use crate::game::wire::Wire;
use crate::game::{Game, Outcome, Profile, Score};

/// Makes `Rules`, `Transcript`, `GameName` and `with_game!` from the list that follows it.
///
/// It is handed a `$` first, since that is the only way for one macro to write another.
macro_rules! list_games {
    ($d:tt $($variant:ident { folder: $folder:ident, about: $about:literal, transcript: $transcript:literal })+) => {
        /// A game and its options.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(tag = "game", content = "rules", rename_all = "lowercase")]
        #[non_exhaustive]
        pub enum Rules {
            $(#[doc = $about] $variant(crate::game::$folder::Rules),)+
        }

        /// What happened in a game, as a record holds it.
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum Transcript {
            $(#[doc = $transcript] $variant(crate::game::$folder::Transcript),)+
        }

        /// A game without its options.
        #[derive(Clone, Copy, PartialEq)]
        pub enum GameName {
            $($variant,)+
        }

        impl GameName {
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            pub fn default_rules(self) -> Rules {
                match self {
                    $(Self::$variant => Rules::$variant(Default::default()),)+
                }
            }
        }

        $(
            impl From<crate::game::$folder::Transcript> for Transcript {
                fn from(transcript: crate::game::$folder::Transcript) -> Self {
                    Self::$variant(transcript)
                }
            }

            impl Playable for crate::game::$folder::Rules {
                const NAME: GameName = GameName::$variant;

                fn rules(&self) -> Rules {
                    Rules::$variant(self.clone())
                }

                fn wrap(transcript: Self::Transcript) -> Transcript {
                    transcript.into()
                }

                fn own(transcript: &Transcript) -> &Self::Transcript {
                    match transcript {
                        Transcript::$variant(own) => own,
                        _ => unreachable!("a record's games are read as those of its rules"),
                    }
                }
            }
        )+

        /// Evaluates an expression with `$game` bound to the [`Playable`] inside a [`Rules`]. The expression is
        /// compiled once for each game, so nothing in it is dispatched at run time.
        macro_rules! with_game {
            ($d rules:expr, $d game:ident => $d body:expr) => {
                match $d rules {
                    $(crate::games::Rules::$variant($d game) => $d body,)+
                }
            };
        }
        pub(crate) use with_game;
    };
}

// The first is the default.
list_games! { $
    Mastermind { folder: mastermind, about: "One player guesses a secret code.", transcript: "The secret and the guesses." }
    TicTacToe { folder: tictactoe, about: "Two players try to get a line.", transcript: "The moves." }
}

// `keeper solve`, strategy files and `keeper check --secret-keeper` are for this one game.
pub(crate) use crate::game::mastermind::{secret_keeper, solve};

/// A game with all its parts. The list implements this, so a part that a game lacks is a compiler error there.
pub trait Playable: Wire + Deal + Configure + Builtins + Probes + Show + Coach + Converse + Starters {
    const NAME: GameName;

    /// These rules, as the type that can hold any game's.
    fn rules(&self) -> Rules;

    /// The same for a transcript.
    fn wrap(transcript: Self::Transcript) -> Transcript;

    /// The way back, for a transcript from a record of this game.
    fn own(transcript: &Transcript) -> &Self::Transcript;
}

impl GameName {
    pub const DEFAULT: Self = Self::ALL[0];

    pub fn profile(self) -> Profile {
        self.default_rules().profile()
    }
}

impl Rules {
    /// The game's name, as in `--game` and in `hello`.
    pub fn name(&self) -> &'static str {
        self.profile().name
    }

    /// How many bots play in one game.
    pub fn seats(&self) -> usize {
        self.profile().seats()
    }

    /// Whether a bot tries for a low score.
    pub fn lower_is_better(&self) -> bool {
        self.profile().lower_is_better()
    }

    /// What a game's score meant for the bot that got it.
    pub fn outcome(&self, score: Score) -> Outcome {
        with_game!(self, game => game.outcome(score))
    }

    #[inline]
    pub(crate) fn profile(&self) -> Profile {
        fn profile_of<G: Game>(_: &G) -> Profile {
            G::PROFILE
        }
        with_game!(self, game => profile_of(game))
    }

    pub(crate) fn game(&self) -> GameName {
        fn name_of<G: Playable>(_: &G) -> GameName {
            G::NAME
        }
        with_game!(self, game => name_of(game))
    }

    pub(crate) fn optimum(&self) -> Option<Optimum> {
        with_game!(self, game => game.optimum())
    }

    pub(crate) fn luck_meter(&self, games: &Selection) -> Option<LuckMeter<Transcript>> {
        fn meter_of<G: Playable>(game: &G, games: &Selection) -> Option<LuckMeter<Transcript>> {
            let mut meter = game.luck_meter(games)?;
            Some(Box::new(move |transcript| meter(G::own(transcript))))
        }
        with_game!(self, game => meter_of(game, games))
    }

    pub(crate) fn decisions(&self, transcript: &Transcript) -> Vec<Decision> {
        fn decisions_in<G: Playable>(_: &G, transcript: &Transcript) -> Vec<Decision> {
            G::decisions(G::own(transcript))
        }
        with_game!(self, game => decisions_in(game, transcript))
    }

    pub(crate) fn score_range(&self) -> RangeInclusive<Score> {
        with_game!(self, game => game.score_range())
    }

    /// The lowest and the highest score, as numbers.
    pub(crate) fn score_bounds(&self) -> [f64; 2] {
        [self.score_range().start().value(), self.score_range().end().value()]
    }

    /// A number that is larger for a worse score.
    pub(crate) fn badness(&self, score: Score) -> i64 {
        if self.lower_is_better() { score.halves_as() } else { -score.halves_as::<i64>() }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_game!(self, game => game.fmt(f))
    }
}

#[cfg(test)]
mod tests;
