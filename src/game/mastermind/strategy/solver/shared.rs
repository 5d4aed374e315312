//! The tables that one search builds up and all its threads use.

use super::bounds::Bounds;
use super::cache::Cache;
use super::options::Options;
use crate::game::mastermind::strategy::space::Space;

/// What all threads of a search share.
pub struct Solver<'a> {
    pub(super) space: &'a Space,
    pub(super) bounds: Bounds<'a>,
    pub(super) cache: Cache,
    pub(super) options: Options<'a>,
}

impl<'a> Solver<'a> {
    pub fn new(space: &'a Space, options: Options<'a>) -> Self {
        Self {
            space,
            bounds: Bounds::new(space),
            cache: Cache::new(space.codes.len(), options.work),
            options,
        }
    }
}
