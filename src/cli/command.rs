//! Parses the command line, runs the subcommand, and turns its result into an exit status.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::builder::StyledStr;
use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches, Parser};

use super::{
    Verdict, bot, check, compare, console, diff, explain, grade, help, manual, merge, new, play, replay,
    report, run, schema, serve, solve, test, verify,
};
use crate::process::os;
use crate::util::error::{Error, IoContext, Result};
use crate::util::interrupt;
use crate::util::text::printable;

/// The exit status for bad usage or bad input.
const BAD_INPUT: u8 = 2;

/// The commands, grouped by who needs them.
const GROUPS: [(&str, &[&str]); 4] = [
    ("To write your first bot", &["new", "check", "run", "play"]),
    ("To improve a bot", &["compare", "test", "replay", "explain", "solve"]),
    ("For teachers and tournaments", &["grade", "report", "merge", "verify", "diff"]),
    ("For scripts and tools", &["serve", "bot", "schema", "completions", "man"]),
];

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
    let parsed = with_grouped_help(Command::command()).try_get_matches_from(wild::args_os());
    let result = match parsed.and_then(|matches| Command::from_arg_matches(&matches)) {
        Ok(command) => command.run(),
        Err(error) if error.use_stderr() => return report_usage_error(&with_tip_on_quotes(error)),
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

/// Replaces the help's one list of commands with the [`GROUPS`], which clap has no setting for.
fn with_grouped_help(keeper: clap::Command) -> clap::Command {
    let (heading, literal) = (keeper.get_styles().get_header(), keeper.get_styles().get_literal());
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (title, names) in GROUPS {
        template += &format!("\n{heading}{title}:{heading:#}\n");
        for command in names.iter().filter_map(|name| keeper.find_subcommand(name)) {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            template += &format!("  {literal}{:<11}{literal:#}  {about}\n", command.get_name());
        }
    }
    template += &format!("\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    keeper.help_template(template)
}

/// If a command that takes bots has an unknown option, adds that a bot's own options go in quotes.
fn with_tip_on_quotes(mut error: clap::Error) -> clap::Error {
    let takes_bots =
        |name: OsString| ["run", "compare", "test", "check", "verify"].iter().any(|known| name == *known);
    if error.kind() == clap::error::ErrorKind::UnknownArgument
        && std::env::args_os().nth(1).is_some_and(takes_bots)
        && let Some(ContextValue::String(option)) = error.get(ContextKind::InvalidArg)
        && !is_keepers_option(option)
    {
        let tip = format!("if it is meant for the bot, put both in quotes: 'mybot {option} ...'");
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![StyledStr::from(tip)]));
    }
    error
}

/// Whether any of the keeper's commands has an option such as `--out`.
fn is_keepers_option(option: &str) -> bool {
    let keeper = Command::command();
    let mut options = keeper.get_subcommands().flat_map(clap::Command::get_arguments);
    options.any(|known| known.get_long().is_some_and(|long| option.strip_prefix("--") == Some(long)))
}

/// Prints a usage error from clap, and returns the exit status. Clap quotes the bad argument, which may be the name of
/// a student's file, so the message is escaped if any argument has unprintable characters.
fn report_usage_error(error: &clap::Error) -> ExitCode {
    let is_printable = |word: &str| printable(word) == word;
    if std::env::args_os().all(|argument| is_printable(&argument.to_string_lossy())) {
        console::say(error.render().ansi().to_string().trim_end());
    } else {
        error.to_string().lines().for_each(|line| console::say(printable(line)));
    }
    ExitCode::from(BAD_INPUT)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_command_is_consistent_and_has_an_example() {
        super::Command::command().debug_assert();
        let grouped = super::GROUPS.iter().flat_map(|(_, names)| *names).copied();
        assert!(grouped.eq(super::Command::command().get_subcommands().map(|command| command.get_name())));
        for command in super::Command::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains(&format!("keeper {}", command.get_name())), "{}", command.get_name());
        }
    }
}
