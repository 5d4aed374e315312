//! The tables that one search builds up and all its threads use.

use super::bounds::Bounds;
use super::cache::Cache;
use super::narrow::Narrower;
use super::options::Options;
use crate::game::mastermind::strategy::space::Space;

/// What all threads of a search share.
pub struct Solver<'a> {
    pub(super) space: &'a Space,
    pub(super) bounds: Bounds<'a>,
    pub(super) cache: Cache,
    pub(super) options: Options<'a>,
    /// Absent in a full search.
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

    /// Starts a search of another breadth. The costs that are known hold only for the last one.
    pub(super) fn set_breadth(&mut self, breadth: usize) {
        self.cache.clear();
        self.narrower = Some(Narrower::new(self.space, breadth));
    }
}
