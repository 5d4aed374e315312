use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::json;

use super::options::{self, MastermindOptions};
use super::{Verdict, console};
use crate::game::mastermind::Rules;
use crate::game::mastermind::strategy::solver::{self, Options, Progress};
use crate::game::mastermind::strategy::tree::StrategyFile;
use crate::report::grid::Grid;
use crate::util::error::{Error, Result};
use crate::util::files::{self, Replacement};
use crate::util::lock;
use crate::util::text::{count, elapsed, shell_word, thousands};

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
    /// Consider only strategies that open with this guess
    #[arg(long, value_name = "CODE")]
    first: Option<String>,
    /// Threads to search with; or auto
    #[arg(long, value_name = "N", value_parser = options::jobs, default_value = "1")]
    jobs: usize,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[arg(long, hide = true, value_parser = ["mastermind"])]
    game: Option<String>,
    #[command(flatten)]
    rules: MastermindOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let rules = self.rules.rules(&Rules::default())?;
        solver::check_size(&rules)?;
        let opening = self.first.as_deref().map(|code| rules.typed_code(code)).transpose();
        let opening = opening.map_err(|rule| Error::Invalid(format!("--first is not a code: {rule}")))?;
        self.out.as_deref().map_or(Ok(()), Replacement::check)?;
        if may_take_hours(&rules) {
            let codes = thousands(rules.code_count() as u64);
            console::warn(format!("with {codes} codes the search may take hours or more; Ctrl-C stops it"));
        }

        let started = Instant::now();
        let solved = solver::solve(
            &rules,
            &Options { opening, jobs: self.jobs, progress: &progress(), ..Options::default() },
        );
        console::end_progress();
        let Ok(strategy) = solved else { return self.report_none(&rules) };
        console::say(format!("Solved in {}.", elapsed(started.elapsed())));
        if self.json {
            let (total, worst, secrets) = (strategy.total, strategy.worst, rules.code_count() as u64);
            let (mean, first) = (total as f64 / secrets as f64, strategy.tree.guess);
            console::print_json(&json!({
                "rules": rules, "secrets": secrets, "total": total, "worst": worst, "mean": mean, "first": first
            }))?;
        } else {
            console::print(|out| write(&rules, &strategy, out))?;
        }
        if let Some(out) = &self.out {
            files::replace(out, |file| files::write_json_line(&strategy, file))?;
            console::say(format!("Saved as {}.", shell_word(&out.to_string_lossy())));
        }
        Ok(Verdict::Passed)
    }

    fn report_none(&self, rules: &Rules) -> Result<Verdict> {
        let turns = count(rules.max_turns().into(), "turn");
        console::fail(format!("no strategy always wins within {turns}; allow more --max-turns"));
        if self.json {
            console::print_json(&json!({"rules": rules, "total": null, "worst": null}))?;
        }
        Ok(Verdict::Failed)
    }
}

/// Where feedback tells little, as with two colours or with every colour in every code, games are long and
/// small rules are already hard.
fn may_take_hours(rules: &Rules) -> bool {
    let colors = rules.colors().len();
    let tells_little = colors == 2 || !rules.repeats() && colors <= rules.pegs() + 1;
    rules.code_count() > if tells_little { 2000 } else { 6000 }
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

fn write(rules: &Rules, strategy: &StrategyFile, out: &mut dyn Write) -> io::Result<()> {
    let (StrategyFile { total, worst, tree, .. }, secrets) = (strategy, rules.code_count());
    writeln!(out, "{rules}\n")?;
    writeln!(
        out,
        "Total: {total} guesses over {secrets} secrets, a mean of {:.3}",
        *total as f64 / secrets as f64
    )?;
    writeln!(out, "Worst: {worst}\nFirst guess: {}\n", tree.guess)?;
    let (counts, mut grid) = (strategy.guess_counts(), Grid::default());
    let secrets_with = |guesses| counts.iter().filter(|&&count| count == Ok(guesses)).count();
    writeln!(
        out,
        "{}",
        grid.numbers("Guesses", 1..=*worst).numbers("Secrets", (1..=*worst).map(secrets_with))
    )
}
