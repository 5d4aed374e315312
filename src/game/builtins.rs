//! An optional part of a game: the bots that run inside the keeper.

use std::path::Path;

use serde::Serialize;

use super::deal::Deal;
use super::{Game, MoveError};
use crate::seed::Seed;
use crate::util::error::{Error, Result, invalid};
use crate::util::text;

/// A way to play. The same view and seed always give the same move.
pub trait Strategy<G: Game>: Send + Sync {
    /// Chooses a move. Returns `None` only for a position that no game reaches.
    fn choose(&self, view: &G::View, seed: u32) -> Option<G::Move>;

    /// Says who is to blame if [`Strategy::choose`] finds no move.
    fn why_no_move(&self, _view: &G::View) -> MoveError {
        "the strategy has no move for this position".to_owned().into()
    }

    /// Whether the move depends only on what a bot's turn would hold, so that `--ask-once` may reuse the move.
    fn sees_only_what_bots_do(&self) -> bool {
        true
    }

    /// Reports how well the strategy's cache of positions works, if it has a cache.
    fn memory_use(&self) -> Option<MemoryUse> {
        None
    }
}

/// How often a strategy found a position in its cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct MemoryUse {
    pub hits: u64,
    pub misses: u64,
    /// The positions that the cache holds now.
    pub boards: u64,
}

/// The strategy in a file, or a description of the damage to that file.
pub type Loaded<G> = Result<Box<dyn Strategy<G>>, String>;

/// A game's built-in bots.
pub trait Builtins<G: Game> {
    /// Lists the bots' names. Only the bot named `random` may use the turn's seed.
    fn names(&self, rules: &G) -> &'static [&'static str];

    /// Returns the bot for `builtin:NAME`, or the error from [`unknown`].
    fn strategy(&self, rules: &G, name: &str) -> Result<Box<dyn Strategy<G>>>;

    /// Reads a strategy file. A file for other rules is an error.
    fn load(&self, rules: &G, path: &Path) -> Result<Loaded<G>> {
        invalid!(
            "{} cannot play {}: strategy files are for Mastermind and words",
            path.display(),
            rules.profile().name
        )
    }
}

/// Returns the error for a `name` that is not among the `known` built-in bots of a `game`.
pub fn unknown(name: &str, game: &str, known: &[&str]) -> Error {
    let similar = known.iter().find(|known| strsim::damerau_levenshtein(known, &name.to_lowercase()) <= 2);
    let choice = match similar {
        Some(similar) => format!("{}; did you mean builtin:{similar}?", known.join(", ")),
        None if known.is_empty() => "no built-in bots; name a program".into(),
        None => format!("{}; choose one of those, or another --game", known.join(", ")),
    };
    Error::Invalid(format!("there is no builtin:{} for {game}, which has {choice}", text::excerpt(name)))
}

/// Whether the bot `builtin:NAME` uses the turn's seed.
pub fn uses_seed(name: &str) -> bool {
    name.split(':').next() == Some("random")
}

/// Uses a turn's seed to pick an index below `count`.
pub fn pick(seed: u32, count: usize) -> Option<usize> {
    (count > 0).then(|| Seed::new(seed.to_string()).stream("random", 0).index(count))
}

/// The default built-in bots, `first` and `random`. A game that cannot list its legal moves has neither.
pub struct PlainBuiltins;

impl<G: Deal> Builtins<G> for PlainBuiltins {
    fn names(&self, rules: &G) -> &'static [&'static str] {
        let setup = rules.dealer(&Seed::new("example"), &G::Settings::default())(1);
        let lists_moves = rules.legal_moves(G::view(&rules.start(setup))).is_some();
        if lists_moves { &["first", "random"] } else { &[] }
    }

    fn strategy(&self, rules: &G, name: &str) -> Result<Box<dyn Strategy<G>>> {
        let known = self.names(rules);
        if !known.contains(&name) {
            return Err(unknown(name, rules.profile().name, known));
        }
        Ok(Box::new(ListedMove { rules: rules.clone(), is_random: uses_seed(name) }))
    }
}

/// Plays one of the legal moves that the rules list.
struct ListedMove<G> {
    rules: G,
    is_random: bool,
}

impl<G: Game> Strategy<G> for ListedMove<G> {
    fn choose(&self, view: &G::View, seed: u32) -> Option<G::Move> {
        choose_listed(self.rules.legal_moves(view)?, self.is_random, seed)
    }
}

/// Returns the first of the `moves`, or, if `is_random`, the move at the turn's seed modulo the number of moves.
pub fn choose_listed<M>(moves: Vec<M>, is_random: bool, seed: u32) -> Option<M> {
    let index = if is_random { (seed as usize).checked_rem(moves.len())? } else { 0 };
    moves.into_iter().nth(index)
}
