//! An optional part of a game: the example bots that `keeper new` starts a student with.

use super::Game;
use super::wire::{Wire, to_json};

/// The language of a starter bot.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum StarterLanguage {
    #[value(alias = "py", alias = "python3")]
    Python,
    Java,
    #[value(alias = "js", alias = "node")]
    Javascript,
    C,
    #[value(alias = "rs")]
    Rust,
    #[value(alias = "shell", alias = "bash")]
    Sh,
}

/// The source file of a starter bot.
pub struct Example {
    pub file_name: &'static str,
    pub source: String,
    /// False for a bot that only speaks the protocol, and may make illegal moves.
    pub knows_the_rules: bool,
}

/// A game's example bots.
pub trait Starters<G: Game> {
    /// Returns the starter in a language, or `None` if the game has none in that language.
    fn starter(&self, language: StarterLanguage) -> Option<Example>;
}

/// The default starter: a Python bot that speaks the protocol, and answers every turn with the game's example move.
pub struct PlainStarter;

impl<G: Wire> Starters<G> for PlainStarter {
    fn starter(&self, language: StarterLanguage) -> Option<Example> {
        // A JSON string is a Python string too.
        let example_move = to_json(&to_json(&G::default().example_move()));
        let source = include_str!("starter.py").replace(r#""{}""#, &example_move);
        matches!(language, StarterLanguage::Python).then_some(Example {
            file_name: "starter.py",
            source,
            knows_the_rules: false,
        })
    }
}

/// Makes an [`Example`] of a file in a folder of `bots/`.
macro_rules! example {
    ($folder:literal, $file_name:literal) => {
        $crate::game::starters::Example {
            file_name: $file_name,
            source: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/bots/", $folder, "/", $file_name))
                .into(),
            knows_the_rules: true,
        }
    };
}
pub(super) use example;
