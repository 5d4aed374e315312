//! A way to stop long work from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::error::{Error, Result};

/// The longest that any wait sleeps before it looks whether it has been cancelled.
pub const TICK: Duration = Duration::from_millis(50);

/// A switch that stops the work it was given to. All its clones are the same switch.
#[derive(Clone, Default)]
pub struct Cancel {
    is_set: Arc<AtomicBool>,
    parent: Option<Arc<Cancel>>,
}

impl Cancel {
    /// A switch that a flag sets, such as a signal handler's.
    pub fn by_flag(is_set: Arc<AtomicBool>) -> Self {
        Self { is_set, parent: None }
    }

    /// A switch for a part of the work. Cancelling this one cancels it too, but not the other way round.
    pub fn child(&self) -> Self {
        Self { is_set: Arc::default(), parent: Some(Arc::new(self.clone())) }
    }

    pub fn cancel(&self) {
        self.is_set.store(true, Ordering::Relaxed);
    }

    #[inline]
    pub fn is_cancelled(&self) -> bool {
        let mut family = std::iter::successors(Some(self), |switch| switch.parent.as_deref());
        family.any(|switch| switch.is_set.load(Ordering::Relaxed))
    }

    /// Fails with [`Error::Interrupted`] once the switch is set.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Interrupted) } else { Ok(()) }
    }
}
