//! Times a process by what it had of the machine, and not by the clock on the wall.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::os::{self, Family, Work};
use crate::util::cancel::TICK;
use crate::util::cores;

/// The processes are not looked at in a shorter wait than this, so that a quick bot pays nothing.
const FIRST_LOOK: Duration = Duration::from_millis(5);
const BETWEEN_LOOKS: Duration = Duration::from_millis(20);
/// A look at many threads takes a while. This many times as long goes by before the next.
const REST_AFTER_LOOK: u32 = 20;

/// A wait that ends this much later than it should was held up: the keeper was suspended, or had no processor.
const OVERSLEPT: Duration = Duration::from_millis(20);

/// Waiting stretches a limit to at most this many times its length.
const MAX_STRETCH: u32 = 20;

/// All that a process's threads have done so far, also those that have ended since they were seen.
pub struct Ledger {
    family: Family,
    by_thread: HashMap<u32, Work>,
    total: Work,
    updated: Instant,
}

impl Ledger {
    pub fn new(family: Family) -> Self {
        Self { family, by_thread: HashMap::new(), total: Work::default(), updated: Instant::now() }
    }

    fn update(&mut self) {
        let now: HashMap<u32, Work> = self.family.work_by_thread().into_iter().collect();
        for (thread, work) in &now {
            let new = since(self.by_thread.get(thread).copied().unwrap_or_default(), *work);
            self.total.running += new.running;
            self.total.waiting += new.waiting;
        }
        // A thread that a walk through a changing tree missed must not count again from its start.
        if self.by_thread.len() > 2 * now.len() + 64 {
            self.by_thread.clear();
        }
        self.by_thread.extend(now);
        self.updated = Instant::now();
    }
}

fn since(before: Work, now: Work) -> Work {
    Work {
        running: now.running.saturating_sub(before.running),
        waiting: now.waiting.saturating_sub(before.waiting),
    }
}

/// How much sooner the work of this `span` would have been done with the machine's `cores` to itself.
///
/// Threads can use only as many cores as there are, so the waiting beyond that is behind each other.
fn held_up(work: Work, span: Duration, cores: u32) -> Duration {
    let wanted = (work.running + work.waiting).min(span * cores);
    let denied = wanted.saturating_sub(work.running);
    if wanted <= span { denied } else { denied.mul_f64(span.div_duration_f64(wanted)) }
}

/// The time that counts against a process in one wait for it.
pub struct Stopwatch {
    last_lap: Instant,
    /// Without the time for which the keeper was suspended.
    elapsed: Duration,
    /// The part of that in which others had the processors.
    excused: Duration,
    next_look: Duration,
    looks: Option<Looks>,
}

/// What a stopwatch keeps from one look to the next.
struct Looks {
    first_at: Duration,
    work_at_first: Work,
    excused_before_first: Duration,
    /// When it was last seen to have run.
    progressed_at: Duration,
}

impl Stopwatch {
    #[inline]
    pub fn start() -> Self {
        Self {
            last_lap: Instant::now(),
            elapsed: Duration::ZERO,
            excused: Duration::ZERO,
            next_look: FIRST_LOOK,
            looks: None,
        }
    }

    #[inline]
    pub fn counted(&self) -> Duration {
        if self.excused.is_zero() {
            self.elapsed
        } else {
            self.elapsed.saturating_sub(self.excused).max(self.elapsed / MAX_STRETCH)
        }
    }

    /// How long to wait before the next lap, with this much time `left`.
    #[inline]
    pub fn nap(&self, left: Option<Duration>) -> Duration {
        // A timer that is due before the kernel's next tick costs as much to set as a tenth of a quick turn.
        let until_look = match self.looks {
            None => left.map_or(TICK, |left| (left / 4).clamp(FIRST_LOOK, TICK)),
            Some(_) => self.next_look.saturating_sub(self.elapsed).min(TICK),
        };
        left.map_or(until_look, |left| left.min(until_look))
    }

    /// Takes the time after a `nap`. `is_decisive` says whether what is counted will be acted on, and so must be
    /// up to date.
    #[inline]
    pub fn lap(
        &mut self,
        nap: Duration,
        ledger: Option<&mut Ledger>,
        is_decisive: impl FnOnce(Duration) -> bool,
    ) {
        let now = Instant::now();
        let passed = now - std::mem::replace(&mut self.last_lap, now);
        self.elapsed += if passed > nap + OVERSLEPT { nap } else { passed };
        if self.elapsed >= FIRST_LOOK && (self.elapsed >= self.next_look || is_decisive(self.counted())) {
            ledger.into_iter().filter(|_| os::discounts_waiting()).for_each(|ledger| self.look(ledger));
            // The bot ran on during the look, and a long one is no suspension.
            let cost = self.last_lap.elapsed().min(TICK);
            self.last_lap = Instant::now();
            self.elapsed += cost;
            self.next_look = self.elapsed + BETWEEN_LOOKS.max(REST_AFTER_LOOK * cost);
        }
    }

    #[cold]
    fn look(&mut self, ledger: &mut Ledger) {
        let cores = cores() as u32;
        let before = ledger.total;
        let since_last_look = ledger.updated.elapsed();
        ledger.update();
        let looks = self.looks.get_or_insert_with(|| Looks {
            first_at: self.elapsed,
            work_at_first: ledger.total,
            // Nobody looked when this wait began, so the bot has the benefit of the doubt.
            excused_before_first: held_up(since(before, ledger.total), since_last_look, cores)
                .min(self.elapsed),
            progressed_at: self.elapsed,
        });
        let mut work = since(looks.work_at_first, ledger.total);
        if ledger.total.running > before.running || !ledger.family.is_any_ready_to_run() {
            looks.progressed_at = self.elapsed;
        }
        // The kernel adds up a wait only once it is over.
        work.waiting += self.elapsed - looks.progressed_at;
        self.excused = looks.excused_before_first + held_up(work, self.elapsed - looks.first_at, cores);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn held_up_ms(running: u64, waiting: u64) -> u128 {
        let work = Work { running: Duration::from_millis(running), waiting: Duration::from_millis(waiting) };
        held_up(work, Duration::from_millis(800), 2).as_millis()
    }

    #[test]
    fn only_waiting_behind_others_is_excused() {
        assert_eq!(held_up_ms(800, 0), 0, "it ran all the time");
        assert_eq!(held_up_ms(0, 0), 0, "it slept");
        assert_eq!(held_up_ms(100, 700), 700, "one thread among many of others");
        assert_eq!(held_up_ms(100, 300), 300, "the same, and it slept half the time");
        assert_eq!(held_up_ms(1600, 11_200), 0, "sixteen threads with both cores");
        assert_eq!(held_up_ms(800, 12_000), 400, "sixteen threads with half of both cores");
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
