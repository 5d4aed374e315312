//! The bots that run inside the keeper.

use std::path::Path;

use serde::Serialize;

use super::Game;
use crate::seed::Seed;
use crate::util::error::{Error, Result, invalid};
use crate::util::text;

/// A way to play. The same view and seed always give the same move.
pub trait Strategy<G: Game>: Send + Sync {
    /// `None` only for a position that no game reaches.
    fn choose(&self, view: &G::View, seed: u32) -> Option<G::Move>;

    /// For a strategy that remembers positions, how well that pays.
    fn memory_use(&self) -> Option<MemoryUse> {
        None
    }
}

/// How often a strategy found a position in its memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct MemoryUse {
    pub hits: u64,
    pub misses: u64,
    /// The positions that it holds now.
    pub boards: u64,
}

/// A strategy, or what is wrong with its file.
pub type Loaded<G> = Result<Box<dyn Strategy<G>>, String>;

/// A game's built-in bots.
pub trait Builtins: Game {
    /// Their names. One must be `random`, and no other may use the turn's seed.
    const BUILTINS: &[&str];

    /// `name` is what follows `builtin:`.
    fn builtin(&self, name: &str) -> Result<Box<dyn Strategy<Self>>>;

    /// Reads a strategy file. It is an error if the file is for other rules.
    fn load_strategy(&self, path: &Path) -> Result<Loaded<Self>> {
        invalid!("{} cannot play {}: strategy files are for Mastermind", path.display(), Self::PROFILE.name)
    }
}

/// The error for a name that is none of the game's built-ins.
pub fn unknown<G: Builtins>(name: &str) -> Error {
    let close =
        G::BUILTINS.iter().find(|known| strsim::damerau_levenshtein(known, &name.to_lowercase()) <= 2);
    let fix = close.map_or("choose one of those, or another --game".into(), |known| {
        format!("did you mean builtin:{known}?")
    });
    Error::Invalid(format!(
        "there is no builtin:{} for {}, which has {}; {fix}",
        text::excerpt(name),
        G::PROFILE.name,
        G::BUILTINS.join(", ")
    ))
}

/// Whether a built-in goes by the turn's seed. `name` is what follows `builtin:`.
pub fn uses_dice(name: &str) -> bool {
    name.split(':').next() == Some("random")
}

/// One of `count` choices, by a turn's seed.
pub fn pick(seed: u32, count: usize) -> Option<usize> {
    (count > 0).then(|| Seed::new(seed.to_string()).stream("random", 0).index(count))
}
