//! Estimates how much of a search is done, from the sizes of the parts that its first guesses leave.

use super::options::Progress;

/// The work on a part grows about as this power of its size.
const GROWTH: i32 = 4;
const NARROW_GROWTH: i32 = 2;
/// Each first guess takes about this share of the work on the one before, as it is easier to show worse than the best.
const FADING: f64 = 0.6;

/// Follows a search through its first guesses, and reports its progress.
pub struct Gauge<'a> {
    report: &'a (dyn Fn(Progress) + Sync),
    progress: Progress,
    /// The share of the whole search that a unit of [`Gauge::effort`] is, for this first guess.
    share_of_effort: f64,
    /// The shares of the whole that are done: before the part that is being searched, after it, and after this guess.
    before_part: f64,
    after_part: f64,
    after_guess: f64,
}

impl<'a> Gauge<'a> {
    /// For the first guess that `progress` names, which leaves parts of these `sizes`. It is at this `place` among so
    /// many `guesses`.
    pub fn new(
        report: &'a (dyn Fn(Progress) + Sync),
        progress: Progress,
        sizes: &[usize],
        place: usize,
        guesses: usize,
    ) -> Self {
        let work_on = |guesses: usize| 1.0 - FADING.powi(guesses as i32);
        let done = work_on(place) / work_on(guesses);
        let after_guess = work_on(place + 1) / work_on(guesses);
        let mut gauge =
            Self { report, progress, share_of_effort: 0.0, before_part: done, after_part: done, after_guess };
        let effort: f64 = sizes.iter().map(|&size| gauge.effort(size)).sum();
        gauge.share_of_effort = (after_guess - done) / effort;
        gauge.reach(done);
        gauge
    }

    /// The search has come to the next part, which has this size.
    pub fn reach_part(&mut self, size: usize) {
        self.before_part = self.after_part;
        self.after_part = (self.before_part + self.share_of_effort * self.effort(size)).min(self.after_guess);
        self.reach(self.before_part);
    }

    /// In that part it has tried so many of its guesses. The most promising come first, and take longest.
    pub fn reach_guess(&mut self, tried: usize, guesses: usize) {
        let share = (tried as f64 / guesses.max(tried + 1) as f64).sqrt();
        self.reach(self.before_part + share * (self.after_part - self.before_part));
    }

    fn reach(&mut self, done: f64) {
        self.progress.done = self.progress.done.max(done);
        (self.report)(self.progress);
    }

    fn effort(&self, size: usize) -> f64 {
        (size as f64).powi(if self.progress.breadth.is_some() { NARROW_GROWTH } else { GROWTH })
    }
}
