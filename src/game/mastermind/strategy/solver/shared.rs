//! The state that all threads of a search share.

use super::bounds::Bounds;
use super::cache::Cache;
use super::narrow::Narrower;
use super::options::Options;
use crate::game::mastermind::strategy::space::Space;

/// The options, lookup tables and cache of one search.
pub struct Solver<'a> {
    pub(super) space: &'a Space,
    pub(super) bounds: Bounds<'a>,
    pub(super) cache: Cache,
    pub(super) options: Options<'a>,
    /// `None` in a full search.
    pub(super) narrower: Option<Narrower<'a>>,
}

impl<'a> Solver<'a> {
    pub fn new(space: &'a Space, options: Options<'a>) -> Self {
        Self {
            space,
            bounds: Bounds::new(space),
            cache: Cache::new(space.codes.len(), options.work),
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
