//! The time limits on a bot: for one answer, and for a whole run.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use super::Failure;
use crate::protocol::FaultKind;
use crate::util::problem::Problem;
use crate::util::text;

/// A bot's `--run-time` in one lineup. All running copies of the bot share this budget.
pub struct RunBudget {
    whole: Duration,
    spent_ns: AtomicI64,
}

impl RunBudget {
    pub fn new(whole: Duration) -> Self {
        Self { whole, spent_ns: 0.into() }
    }

    fn left(&self) -> Duration {
        self.whole.saturating_sub(Duration::from_nanos(self.spent_ns.load(Relaxed).max(0) as u64))
    }

    /// If the budget is used up, returns the failure that each of the bot's remaining games gets.
    pub fn failure_if_spent(&self) -> Option<Box<Failure>> {
        self.left().is_zero().then(|| {
            let message =
                format!("not played, as the bot had used up its --run-time of {}", text::limit(self.whole));
            let problem = Problem::new(message)
                .author_can("make it faster")
                .operator_can("play fewer --games, or allow more --run-time");
            Failure::new(FaultKind::GivenUp, problem)
        })
    }
}

/// The limits on one wait for a bot.
pub struct Deadline<'a> {
    limit: Option<Duration>,
    budget: Option<&'a RunBudget>,
    /// How much of this wait has been charged to the budget so far.
    charged: Duration,
}

impl<'a> Deadline<'a> {
    #[inline]
    pub fn new(limit: Option<Duration>, budget: Option<&'a RunBudget>) -> Self {
        Self { limit, budget, charged: Duration::ZERO }
    }

    /// Charges the budget for this wait, which has lasted `counted` so far. Returns the time until the nearest limit,
    /// or `None` if there is no limit.
    #[inline]
    pub fn left(&mut self, counted: Duration) -> Option<Duration> {
        let left = self.limit.map(|limit| limit.saturating_sub(counted));
        let Some(budget) = self.budget else { return left };
        // The difference is negative when the stopwatch finds that other processes caused part of the wait.
        budget.spent_ns.fetch_add(counted.as_nanos() as i64 - self.charged.as_nanos() as i64, Relaxed);
        self.charged = counted;
        Some(left.map_or(budget.left(), |left| left.min(budget.left())))
    }

    /// Whether a wait of `counted` would reach a limit. This does not charge the budget.
    #[inline]
    pub fn is_passed_at(&self, counted: Duration) -> bool {
        self.limit.is_some_and(|limit| counted >= limit)
            || self.budget.is_some_and(|budget| counted >= self.charged + budget.left())
    }
}
