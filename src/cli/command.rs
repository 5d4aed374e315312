//! Parses the command line, runs the subcommand, and turns its result into an exit status.

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use super::{
    Verdict, bot, check, compare, console, diff, explain, grade, help, manual, merge, new, play, replay,
    report, run, schema, serve, solve, test, usage_error, verify,
};
use crate::process::os;
use crate::util::error::{Error, IoContext, Result};
use crate::util::interrupt;

/// The exit status for bad usage or bad input.
const BAD_INPUT: u8 = 2;

#[derive(Parser)]
#[command(about = format!(
    "A bot arena: seeded {}, or your own game, for programs in any language",
    help::games(|_| true)
))]
#[command(name = "keeper", bin_name = "keeper", version, max_term_width = 100, args_override_self = true)]
#[command(after_help = "\
Examples:
  keeper new python mybot
  keeper check mybot
  keeper run mybot builtin:knuth

Exit status: 0 all well; 1 a bot faulted, a grade is held, or a gate, check or comparison failed; 2 bad usage or input; \
130 interrupted.")]
enum Command {
    New(new::Args),
    Check(check::Args),
    Run(run::Args),
    Play(play::Args),
    Compare(compare::Args),
    Test(test::Args),
    Replay(replay::Args),
    Explain(explain::Args),
    Solve(solve::Args),
    Grade(grade::Args),
    Report(report::Args),
    Merge(merge::Args),
    Verify(verify::Args),
    Diff(diff::Args),
    Serve(serve::Args),
    Bot(bot::Args),
    Schema(schema::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    fn run(self) -> Result<Verdict> {
        interrupt::install().trying_to(|| "listen for Ctrl-C".into())?;
        os::raise_descriptor_limit();
        match self {
            Self::Run(args) => args.run(),
            Self::Serve(args) => args.run(),
            Self::Play(args) => args.run(),
            Self::New(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Compare(args) => args.run(),
            Self::Test(args) => args.run(),
            Self::Grade(args) => args.run(),
            Self::Verify(args) => args.run(),
            Self::Diff(args) => args.run(),
            Self::Merge(args) => args.run(),
            Self::Report(args) => args.run(),
            Self::Replay(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Solve(args) => args.run(),
            Self::Bot(args) => args.run(),
            Self::Schema(args) => args.run(),
            Self::Completions(args) => args.run(Self::command()),
            Self::Man(args) => args.run(Self::command()),
        }
    }
}

/// Runs the subcommand that the process's arguments name, and returns the exit status.
pub fn main() -> ExitCode {
    // On Windows the shell leaves wildcards to the program.
    let parsed = help::with_groups(Command::command()).try_get_matches_from(wild::args_os());
    let result = match parsed.and_then(|matches| Command::from_arg_matches(&matches)) {
        Ok(command) => command.run(),
        Err(error) if error.use_stderr() => {
            usage_error::report(error, &Command::command());
            return ExitCode::from(BAD_INPUT);
        }
        Err(help) => console::print(|out| write!(out, "{}", help.render().ansi())).map(|()| Verdict::Passed),
    };
    console::end_progress();
    ExitCode::from(match result {
        Ok(verdict) => verdict as u8,
        Err(Error::Interrupted) => interrupt::EXIT_STATUS,
        Err(Error::Referee(problem)) => {
            console::say_labelled(console::BAD, "error", &problem.message, &problem.details());
            BAD_INPUT
        }
        Err(error) => {
            console::error(error);
            BAD_INPUT
        }
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_command_is_consistent_and_has_an_example() {
        super::Command::command().debug_assert();
        let grouped = super::help::GROUPS.iter().flat_map(|(_, names)| *names).copied();
        assert!(grouped.eq(super::Command::command().get_subcommands().map(|command| command.get_name())));
        for command in super::Command::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains(&format!("keeper {}", command.get_name())), "{}", command.get_name());
        }
    }
}
