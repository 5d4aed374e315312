use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{Verdict, console, options};
use crate::games::solve::{Problem, Progress, SolveOptions};
use crate::util::error::Result;
use crate::util::files::{self, Replacement};
use crate::util::lock;
use crate::util::text::{elapsed, shell_word};

/// How often progress is reported where there is no terminal to draw a bar on.
const REPORT_EVERY: Duration = Duration::from_secs(10);

/// Prove the best Mastermind strategy that always wins within --max-turns
#[derive(clap::Args)]
#[command(after_help = "\
The best strategy has the least total of guesses over all secrets. It exits with 1 if none always wins in time.

Example:
  keeper solve --colors 6 --max-turns 5 --out best.json
  keeper run best.json --colors 6 --all")]
pub struct Args {
    /// Save the strategy as JSON; the file is itself a BOT
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Threads to search with; or auto
    #[arg(long, value_name = "N", value_parser = options::jobs, default_value = "1")]
    jobs: usize,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    problem: SolveOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let problem = Problem::new(&self.problem)?;
        self.out.as_deref().map_or(Ok(()), Replacement::check)?;
        problem.caution().into_iter().for_each(console::warn);

        let started = Instant::now();
        let solution = problem.solve(self.jobs, &progress());
        console::end_progress();
        let Some(solution) = solution else {
            console::fail(problem.why_unsolved());
            if self.json {
                console::print_json(&problem.unsolved_json())?;
            }
            return Ok(Verdict::Failed);
        };
        console::say(format!("Solved in {}.", elapsed(started.elapsed())));
        if self.json {
            console::print_json(&solution.json())?;
        } else {
            console::print(|out| write!(out, "{solution}"))?;
        }
        if let Some(out) = &self.out {
            files::replace(out, |file| files::write_json_line(&solution.0, file))?;
            console::say(format!("Saved as {}.", shell_word(&out.to_string_lossy())));
        }
        Ok(Verdict::Passed)
    }
}

fn progress() -> impl Fn(Progress) + Sync {
    const STEPS: f64 = 1000.0;
    let bar = console::start_progress(STEPS as u64, "{bar:30} {elapsed}, {msg}");
    bar.enable_steady_tick(Duration::from_millis(250));
    let reported = std::sync::Mutex::new(Instant::now());
    move |Progress { guess, guesses_done, guesses, settled, best }| {
        let best = best.map(|total| format!(", best total so far {total}")).unwrap_or_default();
        let message = format!(
            "first guess {guess} ({} of {guesses}), {:.0}% done{best}",
            guesses_done + 1,
            100.0 * settled
        );
        let mut reported = lock(&reported);
        if bar.is_hidden() && reported.elapsed() > REPORT_EVERY {
            *reported = Instant::now();
            console::say(format!("Trying {message}"));
        }
        bar.set_position((STEPS * (guesses_done as f64 + settled) / guesses as f64) as u64);
        bar.set_message(message);
    }
}
