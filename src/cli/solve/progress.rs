//! Shows how far a search has got, and how long the rest may take.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar};

use crate::cli::console;
use crate::game::deduction::solve::Progress;
use crate::util::lock;
use crate::util::text::join;

/// The number of steps in the progress bar.
const STEPS: f64 = 1000.0;
/// How often a line of progress is printed when there is no terminal to draw a bar on.
const REPORT_EVERY: Duration = Duration::from_secs(10);
/// No estimate of the time left is made before this time, because the first seconds go mostly to setting up.
const FIRST_ESTIMATE: Duration = Duration::from_secs(3);
/// A proof that has more than this time left gets a warning.
const LONG_PROOF: Duration = Duration::from_secs(3600);
const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);

/// Shows the solver's progress: as a bar on a terminal, and otherwise as an occasional line on stderr.
pub struct ProgressDisplay {
    bar: ProgressBar,
    max_breadth: Option<usize>,
    state: Mutex<State>,
}

struct State {
    /// The fraction of the search that was done at the last report. The fraction drops when the search restarts, either
    /// at a greater breadth or to meet the turn limit.
    done: f64,
    /// When the search started, or last restarted.
    started: Instant,
    /// When the last line of progress was printed.
    reported: Instant,
    has_warned: bool,
}

impl ProgressDisplay {
    /// Starts the display. `max_breadth` is the value of `--breadth`.
    pub fn start(max_breadth: Option<usize>) -> Self {
        let bar = console::start_progress(STEPS as u64, "{bar:10} {elapsed}, {wide_msg}");
        bar.set_message("setting up");
        bar.enable_steady_tick(Duration::from_millis(250));
        let now = Instant::now();
        Self {
            bar,
            max_breadth,
            state: Mutex::new(State { done: 0.0, started: now, reported: now, has_warned: false }),
        }
    }

    /// Updates the display, and warns once if a proof looks likely to take very long.
    pub fn show(&self, progress: Progress) {
        let mut state = lock(&self.state);
        if progress.done < state.done {
            state.started = Instant::now();
        }
        state.done = progress.done;
        let spent = state.started.elapsed();
        let left = time_left(spent, progress.done);
        let message = self.message(progress, left);
        if self.bar.is_hidden() && state.reported.elapsed() > REPORT_EVERY {
            state.reported = Instant::now();
            console::say(format!("Searching: {message}"));
        }
        self.bar.set_position((STEPS * progress.done) as u64);
        self.bar.set_message(message);

        let is_long_proof = self.max_breadth.is_none() && spent > REPORT_EVERY && left > Some(LONG_PROOF);
        if is_long_proof && !state.has_warned {
            state.has_warned = true;
            let headline = format!("at this pace the proof takes {}", roughly(left.unwrap_or(LONG_PROOF)));
            let advice = "Ctrl-C stops it; --breadth 2 finds a good strategy far sooner".to_owned();
            console::say_labelled(console::WARNING, "warning", headline, &[advice]);
        }
    }

    /// Returns the text beside the bar. The most important parts come first, in case a narrow terminal cuts off the
    /// end.
    fn message(&self, progress: Progress, left: Option<Duration>) -> String {
        let breadths = progress.breadth.zip(self.max_breadth);
        let parts = [
            breadths.map(|(breadth, max_breadth)| format!("breadth {breadth} of {max_breadth}")),
            left.map(|left| format!("{} left", roughly(left))),
            progress.best.map(|total| format!("best {total}")),
            Some(format!("trying {}", progress.guess)),
        ];
        join(parts.into_iter().flatten(), ", ")
    }
}

/// Estimates the time left, given that the fraction `done` took the time `spent`. Returns `None` if it is too early to
/// tell.
fn time_left(spent: Duration, done: f64) -> Option<Duration> {
    if spent < FIRST_ESTIMATE || done == 0.0 {
        return None;
    }
    let seconds = spent.as_secs_f64() * (1.0 - done) / done;
    Some(Duration::from_secs_f64(seconds.clamp(1.0, YEAR.as_secs_f64())))
}

fn roughly(time: Duration) -> String {
    if time >= YEAR { "over a year".into() } else { format!("about {}", HumanDuration(time)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_from_the_share_that_is_done() {
        let left = |seconds, done| time_left(Duration::from_secs(seconds), done).map(roughly);
        assert_eq!(left(10, 0.25).unwrap(), "about 30 seconds");
        assert_eq!(left(60, 0.001).unwrap(), "about 17 hours");
        assert_eq!(left(60, 1e-300).unwrap(), "over a year");
        assert_eq!(left(60, 1.0).unwrap(), "about 1 second");
        assert_eq!([left(1, 0.5), left(60, 0.0)], [None, None]);
    }
}
