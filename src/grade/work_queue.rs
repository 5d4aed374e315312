//! A work queue that runs tasks on several threads, and starts extra threads so that slow tasks do not hold up the
//! rest.

use std::collections::{HashMap, VecDeque};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::process::os;
use crate::util::cancel::{Cancel, TICK};
use crate::util::error::{Error, IoContext, Result};

/// A task that has run for this long counts as slow, and another task may start beside it.
const SLOW_AFTER: Duration = Duration::from_secs(5);
/// How many extra tasks may run, for each job, while others are slow.
const EXTRA_TASKS_PER_JOB: usize = 2;

/// Whether another task may start. `running` has the start time of each running task.
fn has_room(jobs: usize, running: &HashMap<usize, Instant>) -> bool {
    // On systems where waiting for a CPU counts against a bot's clock, extra tasks would cost the bots time.
    let extra_tasks = if os::discounts_waiting() { EXTRA_TASKS_PER_JOB * jobs } else { 0 };
    let quick = running.values().filter(|started| started.elapsed() < SLOW_AFTER).count();
    quick < jobs && running.len() < jobs + extra_tasks
}

/// Runs `work` on each task in `queue`, normally `jobs` at a time.
///
/// `done` is called on this thread with each result, and may return a follow-up task for the back of the queue. The
/// first error triggers `cancel` and is returned.
pub fn run_tasks<T: Send, R: Send>(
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
