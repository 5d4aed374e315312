//! The example bots that `keeper new` starts a student with.

use super::Game;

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

/// One of the files in `bots/`.
pub struct Example {
    pub file_name: &'static str,
    pub source: &'static str,
}

/// A game's example bots.
pub trait Starters: Game {
    /// `None` if the game has none in that language.
    fn starter(language: StarterLanguage) -> Option<Example>;
}

/// The [`Example`] in a folder of `bots/`.
macro_rules! example {
    ($folder:literal, $file_name:literal) => {
        $crate::game::starters::Example {
            file_name: $file_name,
            source: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/bots/", $folder, "/", $file_name)),
        }
    };
}
pub(super) use example;
