//! Ctrl-C and SIGTERM. They end the program at once, unless a [`Deferral`] says that there is tidying to do.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::cancel::Cancel;
use super::lock;

pub const EXIT_STATUS: u8 = 130;

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static IMMEDIATE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
static DEFERRALS: Mutex<usize> = Mutex::new(0);

/// SIGHUP is left alone, so that `nohup` keeps working.
pub fn install() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, EXIT_STATUS.into(), IMMEDIATE.clone())?;
        signal_hook::flag::register(signal, REQUESTED.clone())?;
    }
    Ok(())
}

/// The switch that an interrupt sets while it is deferred.
pub fn cancel() -> Cancel {
    Cancel::by_flag(REQUESTED.clone())
}

/// While any of these lives, an interrupt only sets [`cancel`], so that destructors run.
#[must_use]
pub struct Deferral(());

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
