//! Handles Ctrl-C and SIGTERM. Either signal ends the program at once, unless a [`Deferral`] is held for cleanup.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::cancel::Cancel;
use super::lock;

/// The exit status after an interrupt.
pub const EXIT_STATUS: u8 = 130;

/// Whether a signal has arrived.
static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Whether a signal ends the program at once. True while no [`Deferral`] exists.
static IMMEDIATE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
static DEFERRALS: Mutex<usize> = Mutex::new(0);

/// Installs the signal handlers. SIGHUP is left alone, so that `nohup` keeps working.
pub fn install() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, EXIT_STATUS.into(), IMMEDIATE.clone())?;
        signal_hook::flag::register(signal, REQUESTED.clone())?;
    }
    Ok(())
}

/// Returns the token that a deferred interrupt cancels.
pub fn cancel() -> Cancel {
    Cancel::by_flag(REQUESTED.clone())
}

/// A guard that defers interrupts. While any guard exists, a signal only cancels the token from [`cancel`], so the
/// program unwinds and destructors run.
#[must_use]
pub struct Deferral(());

/// Defers interrupts until the returned guard is dropped.
pub fn defer() -> Deferral {
    let mut deferrals = lock(&DEFERRALS);
    *deferrals += 1;
    IMMEDIATE.store(false, Ordering::SeqCst);
    Deferral(())
}

impl Drop for Deferral {
    fn drop(&mut self) {
        let mut deferrals = lock(&DEFERRALS);
        *deferrals -= 1;
        IMMEDIATE.store(*deferrals == 0, Ordering::SeqCst);
    }
}
