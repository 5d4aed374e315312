//! `keeper check`: tests one bot, or a referee, step by step, and prints the result of each step.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};

use serde_json::{Value, json};

use super::live::ABOUT_REVISIONS;
use super::options::{Clocks, EntryOption, Restrictions, RuleOptions, build_referee};
use super::{Verdict, console, ctrl_c};
use crate::arena::check::{CheckOptions, Status, Step, check, check_referee, check_secret_keeper};
use crate::games::secret_keeper::Examination;
use crate::games::{GameName, Rules, with_game};
use crate::player::Limits;
use crate::submission::spec::{self, Bot, Spec};
use crate::util::error::{Error, IoContext, Result, invalid};
use crate::util::interrupt;
use crate::util::text::{count, printable, shell_option};

/// Test a bot, or a referee, step by step, and say how to mend it
#[derive(clap::Args)]
#[command(after_help = "\
It exits with 1 if a step fails. What merely limits a bot is a warning.

Examples:
  keeper check mybot
  keeper check --secret-keeper 'keeper play'
  keeper new referee mygame
  keeper check --referee mygame/referee.py")]
pub struct Args {
    /// A source file, a folder, an archive, a program or a quoted command line; with none, --referee is tested
    #[arg(value_hint = clap::ValueHint::AnyPath, required_unless_present = "referee")]
    bot: Option<OsString>,
    #[command(flatten)]
    entry: EntryOption,
    /// Mastermind: the program keeps the secret, and prints the text of `keeper play`
    #[arg(long, conflicts_with = "referee")]
    secret_keeper: bool,
    /// The games to play with a secret-keeper
    #[arg(long, value_name = "N", requires = "secret_keeper", default_value = "30")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// Print the steps as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    clocks: Clocks,
    #[command(flatten)]
    restrictions: Restrictions,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        match (&self.bot, &self.rules.referee) {
            (Some(bot), _) => self.check_bot(bot),
            (None, Some(referee)) => self.check_referee(referee),
            (None, None) => unreachable!("clap requires one of the two"),
        }
    }

    fn check_referee(&self, argument: &OsStr) -> Result<Verdict> {
        self.rules.per_game.of(GameName::External)?;
        let _interrupt_guard = ctrl_c::defer_with_grace_period()?;
        let program = match build_referee(argument) {
            Err(error) if !matches!(error, Error::Referee(_)) => return Err(error),
            built => built,
        };
        let argument = argument.to_string_lossy();
        if !self.json {
            console::print(|out| writeln!(out, "Checking the referee {}\n", printable(&argument)))?;
        }
        let mut steps = Vec::new();
        let game = check_referee(program, |step| self.report(step, &mut steps))?;
        let next = format!(" To score a bot: keeper run BOT {}", shell_option("--referee", &argument));
        self.conclude(&steps, json!({"referee": argument, "game": game}), &next)
    }

    fn check_bot(&self, bot: &OsString) -> Result<Verdict> {
        let bot = self.entry.applied_to(spec::parse(bot)?);
        let rules = self.rules.rules_for(std::slice::from_ref(&bot))?;
        let options = CheckOptions {
            limits: self.restrictions.limits(self.clocks.limits(Limits::default()))?,
            build_time: self.clocks.build_time(),
            readable: self.restrictions.readable()?,
            cancel: interrupt::cancel(),
        };
        let examination =
            self.secret_keeper.then(|| with_game!(&rules, game => Examination::new(game))).transpose()?;
        if self.secret_keeper && matches!(bot.spec, Spec::Builtin(_) | Spec::Strategy(_)) {
            invalid!("{} guesses, and keeps no secret; name a program such as 'keeper play'", bot.argument);
        }
        let bot = as_process(&rules, bot)?;
        if !self.json {
            console::print(|out| writeln!(out, "Checking {} at {rules}\n", printable(&bot.name)))?;
        }
        let mut steps = Vec::new();
        let _interrupt_guard = ctrl_c::defer_with_grace_period()?;
        let report = |mut step: Step| {
            let may_lack_a_file = bot.revision.is_some() && step.status == Status::Fail;
            step.details.extend(may_lack_a_file.then(|| ABOUT_REVISIONS.into()));
            self.report(step, &mut steps)
        };
        match examination {
            Some(examination) => check_secret_keeper(examination, &bot, self.games, &options)?
                .into_iter()
                .try_for_each(report)?,
            None => check(&rules, &bot, &options, report)?,
        }
        let run = format!(" To score it: keeper run {}", RuleOptions::arguments_for_bot(&bot, &rules));
        let next = if self.secret_keeper { "" } else { &run };
        self.conclude(&steps, json!({"bot": bot.name, "game": rules.name()}), next)
    }

    /// Adds a finished step to `steps`, and prints it unless the output is JSON. The steps that are skipped after a
    /// failure are not printed, as they would push the failure off the screen.
    fn report(&self, step: Step, steps: &mut Vec<Step>) -> Result<()> {
        let is_quiet = step.status == Status::Skip
            && step.details.is_empty()
            && steps.iter().any(|step| step.status == Status::Fail);
        let shown = if self.json || is_quiet { Ok(()) } else { console::print(|out| write_step(&step, out)) };
        steps.push(step);
        shown
    }

    /// Prints the last line, which ends with `next` if no step failed. Under `--json`, prints the steps together with
    /// the keys of `subject`, which say what was checked.
    fn conclude(&self, steps: &[Step], mut subject: Value, next: &str) -> Result<Verdict> {
        let with_status = |status| steps.iter().filter(|step| step.status == status).count() as u64;
        let failures = with_status(Status::Fail);
        let warnings = with_status(Status::Warn);
        if self.json {
            subject["ok"] = json!(failures == 0);
            subject["failures"] = json!(failures);
            subject["warnings"] = json!(warnings);
            subject["steps"] = json!(steps);
            console::print_json(&subject)?;
        } else {
            console::print(|out| match (failures, warnings) {
                (0, 0) => writeln!(out, "\nAll is well.{next}"),
                (0, _) => writeln!(out, "\nIt works, with {}.{next}", count(warnings, "warning")),
                _ => {
                    let skipped = match with_status(Status::Skip) {
                        0 => String::new(),
                        skipped => format!(" ({skipped} skipped)"),
                    };
                    writeln!(
                        out,
                        "\n{} failed{skipped}. Mend the first, and check again.",
                        count(failures, "step")
                    )
                }
            })?;
        }
        Ok(Verdict::passed_if(failures == 0))
    }
}

/// Turns a built-in bot or a strategy file into a `keeper bot` command, because the checks test a process and its
/// pipes. Returns any other bot unchanged.
fn as_process(rules: &Rules, bot: Bot) -> Result<Bot> {
    let name = match &bot.spec {
        Spec::Builtin(_) | Spec::Strategy(_) if rules.as_refereed().is_some() => {
            invalid!(
                "{} is no program that could be checked; to check the referee, name no bot",
                bot.argument
            )
        }
        Spec::Builtin(name) => rules.check_builtin(name).map(|()| name.clone())?,
        Spec::Strategy(path) => path.to_string_lossy().into(),
        _ => return Ok(bot),
    };
    let keeper = std::env::current_exe().trying_to(|| "find the keeper's own program".into())?;
    Ok(Bot {
        spec: Spec::Command(vec![keeper.to_string_lossy().into(), "bot".into(), "--".into(), name]),
        ..bot
    })
}

/// Writes a step's status and title, followed by its details and the last lines exchanged with the bot.
fn write_step(step: &Step, out: &mut dyn Write) -> io::Result<()> {
    let (style, label) = match step.status {
        Status::Pass => (console::GOOD, "ok"),
        Status::Warn => (console::WARNING, "warn"),
        Status::Fail => (console::BAD, "FAIL"),
        Status::Skip => (anstyle::Style::new().dimmed(), "skip"),
    };
    writeln!(out, "  {style}{label:<4}{style:#}  {}", step.title)?;
    step.details.iter().try_for_each(|line| writeln!(out, "          {line}"))?;
    if !step.exchange.is_empty() {
        writeln!(out, "          the last lines exchanged:")?;
    }
    step.exchange.iter().try_for_each(|line| writeln!(out, "            {line}"))
}
