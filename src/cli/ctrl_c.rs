//! Gives a command a short grace period after Ctrl-C, in which to stop its bots and save its games.

use std::thread;
use std::time::Duration;

use crate::util::cancel::TICK;
use crate::util::error::{IoContext, Result};
use crate::util::interrupt::{self, Deferral};

/// How long cleanup may take before the program exits anyway. Cleanup can get stuck, for example on writing a record to
/// a pipe that nobody reads, or on waiting for a built-in bot's long search.
const GRACE_PERIOD: Duration = Duration::from_millis(800);

/// Defers interrupts until the returned guard is dropped. An interrupt then cancels the token from
/// [`interrupt::cancel`], and ends the program only after [`GRACE_PERIOD`].
pub fn defer_with_grace_period() -> Result<Deferral> {
    let exit_when_overdue = || {
        let interrupt = interrupt::cancel();
        while !interrupt.is_cancelled() {
            thread::sleep(TICK);
        }
        thread::sleep(GRACE_PERIOD);
        std::process::exit(interrupt::EXIT_STATUS.into())
    };
    thread::Builder::new().spawn::<_, ()>(exit_when_overdue).trying_to(|| "start a thread".into())?;
    Ok(interrupt::defer())
}
