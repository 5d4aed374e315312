//! Lets a command end its bots and save its games after Ctrl-C, but not take for ever over it.

use std::thread;
use std::time::Duration;

use crate::util::cancel::TICK;
use crate::util::error::{IoContext, Result};
use crate::util::interrupt::{self, Deferral};

/// Tidying is stuck by now: on a record that nobody reads, say, or behind a built-in that is deep in thought.
const PATIENCE: Duration = Duration::from_millis(800);

/// While the result lives, an interrupt sets [`interrupt::cancel`], and ends the program only a moment later.
pub fn allow_tidying() -> Result<Deferral> {
    let exit_when_overdue = || {
        let interrupt = interrupt::cancel();
        while !interrupt.is_cancelled() {
            thread::sleep(TICK);
        }
        thread::sleep(PATIENCE);
        std::process::exit(interrupt::EXIT_STATUS.into())
    };
    thread::Builder::new().spawn::<_, ()>(exit_when_overdue).trying_to(|| "start a thread".into())?;
    Ok(interrupt::defer())
}
