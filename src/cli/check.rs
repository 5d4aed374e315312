//! `keeper check`: tests one bot step by step, and prints the result of each step.

use std::ffi::OsString;
use std::io::{self, Write};

use serde_json::json;

use super::options::{Clocks, EntryOption, Restrictions, RuleOptions};
use super::{Verdict, console, ctrl_c};
use crate::arena::check::{CheckOptions, Status, Step, check, check_secret_keeper};
use crate::games::secret_keeper::Examination;
use crate::games::{Rules, with_game};
use crate::player::Limits;
use crate::submission::spec::{self, Bot, Spec};
use crate::util::error::{IoContext, Result, invalid};
use crate::util::interrupt;
use crate::util::text::{count, printable};

/// Test a bot step by step, and say how to mend it
#[derive(clap::Args)]
#[command(after_help = "\
It exits with 1 if a step fails. What merely limits a bot is a warning.

Examples:
  keeper check mybot
  keeper check --secret-keeper 'keeper play'")]
pub struct Args {
    /// A source file, a folder, an archive, a program or a quoted command line
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    bot: OsString,
    #[command(flatten)]
    entry: EntryOption,
    /// Mastermind: the program keeps the secret, and prints the text of `keeper play`
    #[arg(long)]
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
        let bot = self.entry.applied_to(spec::parse(&self.bot)?);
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
        let report = |step| {
            let shown = if self.json { Ok(()) } else { console::print(|out| write_step(&step, out)) };
            steps.push(step);
            shown
        };
        match examination {
            Some(examination) => check_secret_keeper(examination, &bot, self.games, &options)?
                .into_iter()
                .try_for_each(report)?,
            None => check(&rules, &bot, &options, report)?,
        }

        let with_status = |status| steps.iter().filter(|step| step.status == status).count() as u64;
        let failures = with_status(Status::Fail);
        let warnings = with_status(Status::Warn);
        if self.json {
            let name = &bot.name;
            let game = rules.name();
            let ok = failures == 0;
            console::print_json(&json!({
                "bot": name, "game": game, "ok": ok, "failures": failures, "warnings": warnings, "steps": steps
            }))?;
        } else {
            let run = format!(" To score it: keeper run {}", RuleOptions::arguments_for_bot(&bot, &rules));
            let next = if self.secret_keeper { "" } else { &run };
            console::print(|out| match (failures, warnings) {
                (0, 0) => writeln!(out, "\nAll is well.{next}"),
                (0, _) => writeln!(out, "\nIt works, with {}.{next}", count(warnings, "warning")),
                _ => writeln!(out, "\n{} failed. Mend the first, and check again.", count(failures, "step")),
            })?;
        }
        Ok(Verdict::passed_if(failures == 0))
    }
}

/// Turns a built-in bot or a strategy file into a `keeper bot` command, because the checks test a process and its
/// pipes. Returns any other bot unchanged.
fn as_process(rules: &Rules, bot: Bot) -> Result<Bot> {
    let name = match &bot.spec {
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
