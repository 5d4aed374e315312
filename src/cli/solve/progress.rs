//! Shows how far a search has got, and how long the rest may take.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar};

use crate::cli::console;
use crate::games::solve::Progress;
use crate::util::lock;
use crate::util::text::join;

const STEPS: f64 = 1000.0;
/// How often progress is reported where there is no terminal to draw a bar on.
const REPORT_EVERY: Duration = Duration::from_secs(10);
/// Before this, the time says more about setting up than about the search.
const FIRST_ESTIMATE: Duration = Duration::from_secs(3);
/// With more than this left, a proof draws a warning.
const LONG: Duration = Duration::from_secs(3600);
const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);

/// A bar on a terminal, and elsewhere a line now and then.
pub struct ProgressDisplay {
    bar: ProgressBar,
    widest: Option<usize>,
    state: Mutex<State>,
}

struct State {
    /// The share that was done at the last report. It falls when the search starts over, wider or within the turns.
    done: f64,
    started: Instant,
    reported: Instant,
    has_warned: bool,
}

impl ProgressDisplay {
    /// `widest` is the value of `--breadth`.
    pub fn start(widest: Option<usize>) -> Self {
        let bar = console::start_progress(STEPS as u64, "{bar:10} {elapsed}, {wide_msg}");
        bar.set_message("setting up");
        bar.enable_steady_tick(Duration::from_millis(250));
        let now = Instant::now();
        Self {
            bar,
            widest,
            state: Mutex::new(State { done: 0.0, started: now, reported: now, has_warned: false }),
        }
    }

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

        let is_long_proof = self.widest.is_none() && spent > REPORT_EVERY && left > Some(LONG);
        if is_long_proof && !state.has_warned {
            state.has_warned = true;
            let headline = format!("at this pace the proof takes {}", roughly(left.unwrap_or(LONG)));
            let advice = "Ctrl-C stops it; --breadth 2 finds a good strategy far sooner".to_owned();
            console::tell(console::DOUBTFUL, "warning", headline, &[advice]);
        }
    }

    /// What matters most comes first, for a narrow terminal.
    fn message(&self, progress: Progress, left: Option<Duration>) -> String {
        let breadths = progress.breadth.zip(self.widest);
        let parts = [
            breadths.map(|(breadth, widest)| format!("breadth {breadth} of {widest}")),
            left.map(|left| format!("{} left", roughly(left))),
            progress.best.map(|total| format!("best {total}")),
            Some(format!("trying {}", progress.guess)),
        ];
        join(parts.into_iter().flatten(), ", ")
    }
}

/// If the rest goes at the pace of the share that is `done`.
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
