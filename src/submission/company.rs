//! Tells a build about its run. The surroundings ask the toolchains, so a build cannot name them itself.

use std::path::Path;
use std::sync::Arc;

use super::access::Surroundings;
use super::builder::Company;
use super::cache::Key;

impl Company for Arc<Surroundings> {
    fn is_entrant(&self, path: &Path) -> bool {
        Surroundings::is_entrant(self, path)
    }

    fn is_confidential(&self, path: &Path) -> bool {
        Surroundings::is_confidential(self, path)
    }

    fn build_key(&self) -> Key {
        self.build_key.clone()
    }
}
