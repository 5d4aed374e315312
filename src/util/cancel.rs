//! A way to stop long work from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::error::{Error, Result};

/// The longest that a waiting thread sleeps before it checks for cancellation.
pub const TICK: Duration = Duration::from_millis(50);

/// A cancellation token. All its clones share one flag.
#[derive(Clone, Default)]
pub struct Cancel {
    is_set: Arc<AtomicBool>,
    parent: Option<Arc<Cancel>>,
}

impl Cancel {
    /// Returns a token that is cancelled when the flag is set, for example by a signal handler.
    pub fn by_flag(is_set: Arc<AtomicBool>) -> Self {
        Self { is_set, parent: None }
    }

    /// Returns a token for a part of the work. Cancelling the parent cancels the child, but not the other way round.
    pub fn child(&self) -> Self {
        Self { is_set: Arc::default(), parent: Some(Arc::new(self.clone())) }
    }

    pub fn cancel(&self) {
        self.is_set.store(true, Ordering::Relaxed);
    }

    /// Whether this token or one of its ancestors has been cancelled.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        let mut ancestors = std::iter::successors(Some(self), |token| token.parent.as_deref());
        ancestors.any(|token| token.is_set.load(Ordering::Relaxed))
    }

    /// Fails with [`Error::Interrupted`] if the token has been cancelled.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Interrupted) } else { Ok(()) }
    }
}
