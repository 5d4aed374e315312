//! Works through a queue on several threads, so that a slow task holds up no other.

use std::collections::{HashMap, VecDeque};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::process::os;
use crate::util::cancel::{Cancel, TICK};
use crate::util::error::{Error, IoContext, Result};

/// A task that has taken this long makes way for another.
const SLOW: Duration = Duration::from_secs(5);
/// So many slow tasks may run for each job, besides the quick ones.
const SLOW_LANES_PER_JOB: usize = 2;

fn has_room(jobs: usize, running: &HashMap<usize, Instant>) -> bool {
    // Where waiting for a processor counts as thinking, more tasks would cost the bots time.
    let slow_lanes = if os::discounts_waiting() { SLOW_LANES_PER_JOB * jobs } else { 0 };
    let quick = running.values().filter(|started| started.elapsed() < SLOW).count();
    quick < jobs && running.len() < jobs + slow_lanes
}

/// `done` gets each result on this thread, and may put a task at the back. The first error sets `cancel`.
pub fn work_through<T: Send, R: Send>(
    mut queue: VecDeque<T>,
    jobs: usize,
    cancel: &Cancel,
    work: impl Fn(T) -> Result<R> + Sync,
    mut done: impl FnMut(R) -> Result<Option<T>>,
) -> Result<()> {
    let (results, received) = mpsc::channel();
    let mut running = HashMap::new();
    let mut numbers = 0..;
    thread::scope(|scope| {
        let mut supervise = || {
            while !queue.is_empty() || !running.is_empty() {
                cancel.check()?;
                while has_room(jobs, &running)
                    && let Some((task, number)) = queue.pop_front().zip(numbers.next())
                {
                    let (results, work) = (&results, &work);
                    let work_and_report = move || {
                        let result = panic::catch_unwind(AssertUnwindSafe(|| work(task)));
                        let _ = results.send((number, result.unwrap_or(Err(Error::Bug))));
                    };
                    thread::Builder::new()
                        .spawn_scoped(scope, work_and_report)
                        .trying_to(|| "start a thread".into())?;
                    running.insert(number, Instant::now());
                }
                if let Ok((number, result)) = received.recv_timeout(TICK) {
                    running.remove(&number);
                    queue.extend(done(result?)?);
                }
            }
            Ok(())
        };
        supervise().inspect_err(|_| cancel.cancel())
    })
}
