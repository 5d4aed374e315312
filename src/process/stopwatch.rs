//! Measures the time that counts against a process's limits. This is wall-clock time, minus the time for which the
//! process waited for a processor that other programs were using.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::os::{self, CpuTimes, TreeHandle};
use crate::util::cancel::TICK;
use crate::util::cores;

/// The kernel's counters are not sampled until a wait has lasted this long, so timing a quick bot costs nothing.
const FIRST_SAMPLE: Duration = Duration::from_millis(5);
/// The shortest interval between two routine samples.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(20);
/// Sampling many threads is slow, so the interval is also at least this many times the last sample's duration.
const PAUSE_FACTOR: u32 = 20;

/// If a sleep overruns by more than this, the keeper itself was suspended or had no processor, and the overrun is not
/// counted.
const MAX_OVERRUN: Duration = Duration::from_millis(20);

/// Waiting for a processor can extend a time limit to at most this many times its length.
const MAX_STRETCH: u32 = 20;

/// The running and waiting times of all threads in a process tree, including threads that have since exited.
pub struct CpuLedger {
    tree_handle: TreeHandle,
    /// The last sample of each thread, by thread id.
    by_thread: HashMap<u32, CpuTimes>,
    total: CpuTimes,
    updated: Instant,
}

impl CpuLedger {
    pub fn new(tree_handle: TreeHandle) -> Self {
        Self { tree_handle, by_thread: HashMap::new(), total: CpuTimes::default(), updated: Instant::now() }
    }

    /// Samples every thread, and adds the increase since the thread's last sample to the total.
    fn update(&mut self) {
        let now: HashMap<u32, CpuTimes> = self.tree_handle.times_by_thread().into_iter().collect();
        for (thread, times) in &now {
            let new = increase(self.by_thread.get(thread).copied().unwrap_or_default(), *times);
            self.total.running += new.running;
            self.total.waiting += new.waiting;
        }
        // Keep old entries until they pile up. A sample can miss a live thread while the tree is changing, and that
        // thread's whole time must not be added a second time.
        if self.by_thread.len() > 2 * now.len() + 64 {
            self.by_thread.clear();
        }
        self.by_thread.extend(now);
        self.updated = Instant::now();
    }
}

fn increase(before: CpuTimes, now: CpuTimes) -> CpuTimes {
    CpuTimes {
        running: now.running.saturating_sub(before.running),
        waiting: now.waiting.saturating_sub(before.waiting),
    }
}

/// Returns how much of `span` the process lost to other programs: how much sooner it would have finished with all of
/// the machine's `cores` to itself.
///
/// A process cannot use more cores than there are. Any waiting beyond that is its own threads queueing behind each
/// other, and is not counted as lost.
fn time_lost(times: CpuTimes, span: Duration, cores: u32) -> Duration {
    let wanted = (times.running + times.waiting).min(span * cores);
    let denied = wanted.saturating_sub(times.running);
    if wanted <= span { denied } else { denied.mul_f64(span.div_duration_f64(wanted)) }
}

/// Measures the time that counts against a process during one wait, such as the wait for a move.
///
/// The caller loops: it sleeps for at most [`Self::max_sleep`], calls [`Self::lap`], and compares [`Self::counted`] with its
/// limit.
pub struct Stopwatch {
    last_lap: Instant,
    /// Wall-clock time since the start, without any time for which the keeper was suspended.
    elapsed: Duration,
    /// The part of `elapsed` that the process lost to other programs.
    excused: Duration,
    /// The value of `elapsed` at which the next sample is due.
    next_sample: Duration,
    samples: Option<Samples>,
}

/// What a stopwatch remembers between samples. The points in time are values of `Stopwatch::elapsed`.
struct Samples {
    first_at: Duration,
    times_at_first: CpuTimes,
    excused_before_first: Duration,
    /// The last time at which the process had run since the sample before, or was not waiting for a processor.
    progressed_at: Duration,
}

impl Stopwatch {
    #[inline]
    pub fn start() -> Self {
        Self {
            last_lap: Instant::now(),
            elapsed: Duration::ZERO,
            excused: Duration::ZERO,
            next_sample: FIRST_SAMPLE,
            samples: None,
        }
    }

    /// Returns the time that counts against the process, as of the last lap.
    #[inline]
    pub fn counted(&self) -> Duration {
        if self.excused.is_zero() {
            self.elapsed
        } else {
            self.elapsed.saturating_sub(self.excused).max(self.elapsed / MAX_STRETCH)
        }
    }

    /// Returns how long the caller may sleep before the next lap. `left` is the time until its deadline, if any.
    #[inline]
    pub fn max_sleep(&self, left: Option<Duration>) -> Duration {
        // Avoid short timeouts: setting a timer that is due before the kernel's next tick costs a tenth of a quick
        // turn.
        let until_sample = match self.samples {
            None => left.map_or(TICK, |left| (left / 4).clamp(FIRST_SAMPLE, TICK)),
            Some(_) => self.next_sample.saturating_sub(self.elapsed).min(TICK),
        };
        left.map_or(until_sample, |left| left.min(until_sample))
    }

    /// Adds the time since the last lap, in which the caller slept for at most `max_sleep`.
    ///
    /// `is_decisive` receives the counted time, and returns whether the caller is about to act on it. If so, a sample
    /// is taken even if none is due, so that the time is up to date.
    #[inline]
    pub fn lap(
        &mut self,
        max_sleep: Duration,
        ledger: Option<&mut CpuLedger>,
        is_decisive: impl FnOnce(Duration) -> bool,
    ) {
        let now = Instant::now();
        let passed = now - std::mem::replace(&mut self.last_lap, now);
        self.elapsed += if passed > max_sleep + MAX_OVERRUN { max_sleep } else { passed };
        if self.elapsed >= FIRST_SAMPLE && (self.elapsed >= self.next_sample || is_decisive(self.counted())) {
            if let Some(ledger) = ledger
                && os::discounts_waiting()
            {
                self.sample(ledger);
            }
            // The bot kept running during the sample. Count that time here, so that the next lap does not mistake a
            // slow sample for a suspension.
            let cost = self.last_lap.elapsed().min(TICK);
            self.last_lap = Instant::now();
            self.elapsed += cost;
            self.next_sample = self.elapsed + SAMPLE_INTERVAL.max(PAUSE_FACTOR * cost);
        }
    }

    /// Reads the kernel's counters, and recomputes `excused`.
    #[cold]
    fn sample(&mut self, ledger: &mut CpuLedger) {
        let cores = cores() as u32;
        let before = ledger.total;
        let since_last_sample = ledger.updated.elapsed();
        ledger.update();
        let samples = self.samples.get_or_insert_with(|| Samples {
            first_at: self.elapsed,
            times_at_first: ledger.total,
            // No sample was taken when this wait began. Give the bot the benefit of the doubt, and assume that all time
            // lost since the previous sample was lost in this wait.
            excused_before_first: time_lost(increase(before, ledger.total), since_last_sample, cores)
                .min(self.elapsed),
            progressed_at: self.elapsed,
        });
        let mut times = increase(samples.times_at_first, ledger.total);
        if ledger.total.running > before.running || !ledger.tree_handle.is_any_ready_to_run() {
            samples.progressed_at = self.elapsed;
        }
        // The kernel counts a wait for a processor only once it is over, so add the wait in progress.
        times.waiting += self.elapsed - samples.progressed_at;
        self.excused =
            samples.excused_before_first + time_lost(times, self.elapsed - samples.first_at, cores);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn time_lost_ms(running: u64, waiting: u64) -> u128 {
        let times =
            CpuTimes { running: Duration::from_millis(running), waiting: Duration::from_millis(waiting) };
        time_lost(times, Duration::from_millis(800), 2).as_millis()
    }

    #[test]
    fn only_waiting_behind_others_is_excused() {
        assert_eq!(time_lost_ms(800, 0), 0, "it ran all the time");
        assert_eq!(time_lost_ms(0, 0), 0, "it slept");
        assert_eq!(time_lost_ms(100, 700), 700, "one thread among many of others");
        assert_eq!(time_lost_ms(100, 300), 300, "the same, and it slept half the time");
        assert_eq!(time_lost_ms(1600, 11_200), 0, "sixteen threads with both cores");
        assert_eq!(time_lost_ms(800, 12_000), 400, "sixteen threads with half of both cores");
    }

    #[test]
    fn waiting_stretches_a_limit_twentyfold_at_most() {
        let all = Duration::from_secs(20);
        assert_eq!(
            Stopwatch { elapsed: all, excused: all, ..Stopwatch::start() }.counted(),
            Duration::from_secs(1)
        );
    }

    #[test]
    fn a_suspension_does_not_count() {
        let mut stopwatch = Stopwatch::start();
        stopwatch.last_lap -= Duration::from_secs(5);
        stopwatch.lap(Duration::from_millis(1), None, |_| false);
        assert_eq!(stopwatch.counted(), Duration::from_millis(1));
    }
}
