//! The one list of games, and the enums that are made from it.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::game::Parts;
use crate::game::deal::Deal;
use crate::game::wire::Wire;

/// A game on the list. This trait converts between the game's own types and the enums that hold any game's.
pub trait Playable: Parts<Transcript: Into<Transcript>> {
    const NAME: GameName;

    /// Returns a copy of these rules, as the enum that holds any game's rules.
    fn rules(&self) -> Rules;

    /// Puts this game's deal settings into the enum that holds any game's.
    fn wrap_settings(settings: Self::Settings) -> DealSettings;

    /// Returns the transcript inside the enum, which must come from a record of this game.
    fn own_transcript(transcript: &Transcript) -> &Self::Transcript;

    /// Returns the settings inside the enum, which must come from a run of this game.
    fn own_settings(settings: &DealSettings) -> &Self::Settings;
}

/// Defines the enums, the conversions and `with_game!` for the list of games that it is given.
///
/// The first argument is a `$` sign, since that is the only way for one macro to define another. A referee's game is
/// added to the list. It names itself, so `--game` cannot choose it, and its name does not tell it from the others.
macro_rules! list_games {
    ($d:tt $($variant:ident { folder: $folder:ident, about: $about:literal, transcript: $transcript:literal })+) => {
        /// A game and its options.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
        #[serde(tag = "game", content = "rules", rename_all = "lowercase")]
        #[non_exhaustive]
        pub enum Rules {
            $(#[doc = $about] $variant(crate::game::$folder::Rules),)+
            /// A game whose rules are in a program that `--referee` names.
            #[serde(untagged)]
            External(crate::game::external::Rules),
        }

        /// A built-in game and its options.
        #[derive(Deserialize, JsonSchema)]
        #[serde(tag = "game", content = "rules", rename_all = "lowercase")]
        pub enum BuiltInRules {
            $(#[doc = $about] $variant(crate::game::$folder::Rules),)+
        }

        /// Reads the rules of a built-in game.
        impl<'de> Deserialize<'de> for Rules {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Ok(match BuiltInRules::deserialize(deserializer)? {
                    $(BuiltInRules::$variant(rules) => Self::$variant(rules),)+
                })
            }
        }

        /// Gives a schema the keys that any built-in game may add to an `end` line.
        #[derive(JsonSchema)]
        #[expect(dead_code, reason = "only its schema is used")]
        pub struct EveryReveal {
            $(#[serde(flatten)] $folder: Option<<crate::game::$folder::Rules as Wire>::Reveal>,)+
        }

        impl GameName {
            /// The games that `--game` can choose.
            pub const ALL: &[Self] = &[$(Self::$variant,)+];
        }

        define_for_every_game! { $d
            $($variant { folder: $folder, about: $about, transcript: $transcript })+
            External { folder: external, about: "A referee's game.", transcript: "The moves in a referee's game." }
        }
    };
}

/// Does the part of `list_games!` that treats a referee's game like any other.
macro_rules! define_for_every_game {
    ($d:tt $($variant:ident { folder: $folder:ident, about: $about:literal, transcript: $transcript:literal })+) => {
        /// What happened in a game, as a record holds it.
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum Transcript {
            $(#[doc = $transcript] $variant(crate::game::$folder::Transcript),)+
        }

        /// What the user chose about the deal, such as a list of secrets.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum DealSettings {
            $(#[doc = $about] $variant(<crate::game::$folder::Rules as Deal>::Settings),)+
        }

        /// Gives a schema the keys that any game's deal settings may have.
        #[derive(JsonSchema)]
        #[expect(dead_code, reason = "only its schema is used")]
        pub struct EverySetting {
            $(#[serde(flatten)] $folder: <crate::game::$folder::Rules as Deal>::Settings,)+
        }

        /// A game without its options.
        #[derive(Clone, Copy, PartialEq)]
        pub enum GameName {
            $($variant,)+
        }

        impl GameName {
            pub fn default_rules(self) -> Rules {
                match self {
                    $(Self::$variant => Rules::$variant(Default::default()),)+
                }
            }
        }

        impl DealSettings {
            /// Returns what the statistics and reports need to know about these settings.
            pub(crate) fn facts(&self) -> crate::game::deal::DealFacts {
                match self {
                    $(Self::$variant(settings) => crate::game::$folder::Rules::facts(settings),)+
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

                fn wrap_settings(settings: Self::Settings) -> DealSettings {
                    DealSettings::$variant(settings)
                }

                fn own_transcript(transcript: &Transcript) -> &Self::Transcript {
                    match transcript {
                        Transcript::$variant(own) => own,
                        _ => unreachable!("a record's games are read by its own rules"),
                    }
                }

                fn own_settings(settings: &DealSettings) -> &Self::Settings {
                    match settings {
                        DealSettings::$variant(own) => own,
                        _ => unreachable!("a run's deal settings are made by its own rules"),
                    }
                }
            }
        )+

        /// Evaluates an expression for the game inside a [`Rules`]. `with_game!(rules, game => ...)` names the game's
        /// rules, and `with_game!(rules, game: G => ...)` names their type too. The expression is compiled once for
        /// each game, so keep it short unless it runs in every turn.
        macro_rules! with_game {
            ($d rules:expr, $d game:tt $d(: $d alias:ident)? => $d body:expr) => {
                match $d rules {
                    $(crate::games::Rules::$variant($d game) => {
                        $d(type $d alias = crate::game::$folder::Rules;)?
                        $d body
                    })+
                }
            };
        }
        pub(crate) use with_game;
    };
}

// The first game is the default.
list_games! { $
    Mastermind { folder: mastermind, about: "One player guesses a secret code.", transcript: "The secret and the guesses." }
    TicTacToe { folder: tictactoe, about: "Two players try to get a line.", transcript: "The moves." }
    Words { folder: words, about: "One player guesses a secret word.", transcript: "The secret and the guesses." }
}
