//! Estimates how much of a search is done, from the sizes of the parts that its first guesses leave.

use super::options::Progress;

/// The work on a part grows roughly as its size to this power.
const WORK_EXPONENT: i32 = 4;
/// In a narrow search, the work on a part grows roughly as its size to this power.
const NARROW_WORK_EXPONENT: i32 = 2;
/// Each first guess takes about this fraction of the work of the previous one, since a later guess only has to be shown
/// to be worse than the best.
const WORK_DECAY: f64 = 0.6;
/// However late a first guess comes, it takes about this fraction of the work of the earliest.
const LEAST_WORK: f64 = 0.1;

/// Estimates and reports progress while one first guess is searched.
pub struct ProgressEstimator<'a> {
    report: &'a (dyn Fn(Progress) + Sync),
    progress: Progress,
    /// The fraction of the whole search that one unit of [`ProgressEstimator::effort`] stands for.
    share_of_effort: f64,
    /// The fraction of the whole search that is done before the current part.
    before_part: f64,
    /// The fraction that will be done after the current part.
    after_part: f64,
    /// The fraction that will be done after this first guess.
    after_guess: f64,
}

impl<'a> ProgressEstimator<'a> {
    /// Starts on the first guess that `progress` names, which leaves parts of these `sizes`. The search tries `guesses`
    /// first guesses in all, and this one has the index `place`.
    pub fn new(
        report: &'a (dyn Fn(Progress) + Sync),
        progress: Progress,
        sizes: &[usize],
        place: usize,
        guesses: usize,
    ) -> Self {
        let work_on = |guesses: usize| {
            (1.0 - WORK_DECAY.powi(guesses as i32)) / (1.0 - WORK_DECAY) + LEAST_WORK * guesses as f64
        };
        let done = work_on(place) / work_on(guesses);
        let after_guess = work_on(place + 1) / work_on(guesses);
        let mut estimator =
            Self { report, progress, share_of_effort: 0.0, before_part: done, after_part: done, after_guess };
        let effort: f64 = sizes.iter().map(|&size| estimator.effort(size)).sum();
        estimator.share_of_effort = (after_guess - done) / effort;
        estimator.report_done(done);
        estimator
    }

    /// Reports that the search has started on the next part, which has `size` codes.
    pub fn start_part(&mut self, size: usize) {
        self.before_part = self.after_part;
        self.after_part = (self.before_part + self.share_of_effort * self.effort(size)).min(self.after_guess);
        self.report_done(self.before_part);
    }

    /// Reports that the search has `tried` some of the `guesses` for the current part. The most promising guesses come
    /// first and take longest, hence the square root.
    pub fn start_guess(&mut self, tried: usize, guesses: usize) {
        let share = (tried as f64 / guesses.max(tried + 1) as f64).sqrt();
        self.report_done(self.before_part + share * (self.after_part - self.before_part));
    }

    /// Reports the fraction that is `done`, and never lets it go down.
    fn report_done(&mut self, done: f64) {
        self.progress.done = self.progress.done.max(done);
        (self.report)(self.progress);
    }

    /// Estimates the relative work on a part of this size.
    fn effort(&self, size: usize) -> f64 {
        (size as f64).powi(if self.progress.breadth.is_some() { NARROW_WORK_EXPONENT } else { WORK_EXPONENT })
    }
}
