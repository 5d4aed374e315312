//! The state that all threads of a search share.

use super::bounds::Bounds;
use super::cache::Cache;
use super::narrow::Narrower;
use super::options::Options;
use super::table::Table;
use crate::game::deduction::space::Space;

/// The options, lookup tables and cache of one search.
pub struct Solver<'a> {
    pub(super) space: &'a Space,
    pub(super) table: Table<'a>,
    pub(super) bounds: Bounds<'a>,
    pub(super) cache: Cache,
    pub(super) options: Options<'a>,
    /// `None` in a full search.
    pub(super) narrower: Option<Narrower<'a>>,
}

impl<'a> Solver<'a> {
    pub fn new(space: &'a Space, options: Options<'a>) -> Self {
        // One first guess leads to far fewer positions than all of them do.
        let guesses = if options.opening.is_some() { space.shape.secrets.len() } else { space.shape.codes };
        Self {
            space,
            table: Table::whole(space),
            bounds: Bounds::new(space, options.may_lose),
            cache: Cache::new(space.shape.secrets.len() * guesses, options.work),
            options,
            narrower: None,
        }
    }

    /// Prepares for a search with another breadth. Cached costs hold only for the previous breadth, so the cache is
    /// cleared.
    pub(super) fn set_breadth(&mut self, breadth: usize) {
        self.cache.clear();
        self.narrower = Some(Narrower::new(self.space, breadth));
    }
}
