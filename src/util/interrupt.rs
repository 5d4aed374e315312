//! Ctrl-C and SIGTERM. They end the program at once, unless a [`Deferral`] says that there is tidying to do.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::error::{Error, Result};

pub const EXIT_STATUS: u8 = 130;

/// The longest that any wait sleeps before it looks for an interrupt.
pub const TICK: Duration = Duration::from_millis(50);

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static IMMEDIATE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));

/// SIGHUP is left alone, so that `nohup` keeps working.
pub fn install() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, EXIT_STATUS.into(), IMMEDIATE.clone())?;
        signal_hook::flag::register(signal, REQUESTED.clone())?;
    }
    Ok(())
}

pub fn check() -> Result<()> {
    if REQUESTED.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
}

/// While this lives an interrupt only makes [`check`] fail, so that destructors run.
#[must_use]
pub struct Deferral {
    was_immediate: bool,
}

pub fn defer() -> Deferral {
    Deferral { was_immediate: IMMEDIATE.swap(false, Ordering::SeqCst) }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        IMMEDIATE.store(self.was_immediate, Ordering::SeqCst);
    }
}
