//! The arguments of `keeper solve`, and the printing and saving of its result.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::progress::ProgressDisplay;
use crate::cli::options::RuleOptions;
use crate::cli::{Verdict, console, ctrl_c, options, outputs};
use crate::game::deduction::solve::{Solution, SolveOptions, SolveRequest, Unsolved};
use crate::games::{GameName, OptionKind};
use crate::util::error::{Error, Result, invalid};
use crate::util::files;
use crate::util::interrupt;
use crate::util::text::{elapsed, shell_word};

/// Prove the best strategy for Mastermind or words
#[derive(clap::Args)]
#[command(mut_args = hide_unsolvable, after_help = "\
The best strategy always wins within --max-turns, with the least total of guesses over all secrets. It exits with 1 \
if there is none. Where a proof takes too long, --breadth finds a good strategy; Ctrl-C then keeps the best so far.

Example:
  keeper solve --colors 6 --max-turns 5 --out best.json
  keeper run best.json --colors 6 --all
  keeper solve --game words --first crane")]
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
    #[command(flatten)]
    rules: RuleOptions,
}

impl Args {
    pub fn run(self) -> Result<Verdict> {
        let rules = self.rules.rules(None)?;
        let Some(puzzle) = rules.puzzle() else {
            invalid!("{} has no solver; give --game mastermind or words", rules.profile().in_sentence);
        };
        let request = SolveRequest::new(puzzle, &self.problem)?;
        if let Some(out) = &self.out {
            files::refuse_overwriting(out, rules.files().iter().map(PathBuf::as_path))?;
            outputs::check(out)?;
        }
        // With --breadth, an interrupted search still has a strategy to save, so its cleanup has no time limit.
        let _finish_before_exit =
            if request.breadth().is_some() { interrupt::defer() } else { ctrl_c::defer_with_grace_period()? };
        let interrupt = interrupt::cancel();

        let started = Instant::now();
        let display = ProgressDisplay::start(request.breadth());
        let solved = request.solve(self.jobs, &interrupt, &|progress| display.show(progress));
        console::end_progress();
        let time = elapsed(started.elapsed());
        match solved {
            Ok(solution) if request.breadth().is_some() && interrupt.is_cancelled() => {
                console::say(format!("Stopped after {time}, with the best whole strategy so far."));
                self.print_and_save(
                    &solution,
                    self.out.as_deref().filter(|out| may_replace(out, &solution)),
                )?;
                Err(Error::Interrupted)
            }
            Ok(solution) => {
                let verb = if request.breadth().is_some() { "Searched" } else { "Solved" };
                console::say(format!("{verb} in {time}."));
                self.print_and_save(&solution, self.out.as_deref())?;
                Ok(Verdict::Passed)
            }
            Err(Unsolved::Stopped) => {
                console::say(format!("Stopped after {time}, with nothing to save."));
                if request.breadth().is_none() {
                    console::say("With --breadth, Ctrl-C keeps the best strategy so far.");
                }
                Err(Error::Interrupted)
            }
            Err(Unsolved::NoStrategy | Unsolved::OutOfWork) => {
                console::fail(request.why_unsolved());
                if self.json {
                    console::print_json(&request.unsolved_json())?;
                }
                Ok(Verdict::Failed)
            }
        }
    }

    /// Prints the solution, and saves the strategy to `out`. The strategy is saved even if printing fails.
    fn print_and_save(&self, solution: &Solution, out: Option<&Path>) -> Result<()> {
        let printed = if self.json {
            console::print_json(&solution.json())
        } else {
            console::print(|out| write!(out, "{solution}"))
        };
        if let Some(out) = out {
            files::replace(out, |file| files::write_json_line(&solution.file(), file))?;
            console::say(format!("Saved as {}.", shell_word(&out.to_string_lossy())));
            if out.is_file()
                && !out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
            {
                console::say("To play it as a BOT, give it a name that ends in .json.");
            }
        }
        printed
    }
}

/// Hides the options for games that have no solver.
fn hide_unsolvable(option: clap::Arg) -> clap::Arg {
    let owns_it =
        |game: &&GameName| game.options(OptionKind::Rules).iter().any(|own| own.get_id() == option.get_id());
    let owners: Vec<&GameName> = GameName::ALL.iter().filter(owns_it).collect();
    let is_unsolvable =
        !owners.is_empty() && owners.iter().all(|game| game.default_rules().puzzle().is_none());
    let is_hidden = option.is_hide_set() || is_unsolvable || option.get_id() == "referee";
    option.hide(is_hidden)
}

/// Whether the result of an interrupted search may replace the file `out`. If the file holds a better strategy, tells
/// the user so and returns false.
fn may_replace(out: &Path, solution: &Solution) -> bool {
    let better_total = if out.is_file() { solution.better_total_in(out) } else { None };
    if let Some(total) = better_total {
        let name = shell_word(&out.to_string_lossy());
        console::say(format!("{name} stays as it was: its strategy is better, with a total of {total}."));
    }
    better_total.is_none()
}
