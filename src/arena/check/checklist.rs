//! The list of the check's steps, and the loop that runs them.

use super::finding::{Finding, Status, Step};
use super::options::CheckOptions;
use super::session::BotUnderTest;
use super::steps::StepRunner;
use crate::games::Rules;
use crate::player::build;
use crate::submission::spec::Bot;
use crate::util::error::Result;
use crate::util::lock;

type Test = for<'a> fn(&mut StepRunner<'a>) -> Result<Finding>;

/// Whether the later steps still run after a step fails.
#[derive(PartialEq)]
enum OnFailure {
    Stop,
    Continue,
}

/// Lists the steps that follow the build: each step's name, title and test, and what to do if it fails.
fn checklist() -> [(&'static str, &'static str, Test, OnFailure); 13] {
    use OnFailure::{Continue, Stop};
    [
        ("start", "starts and answers hello", |runner| runner.start(), Stop),
        ("reply", "flushes a reply that echoes id and turn", |runner| runner.reply(), Stop),
        ("legal", "plays a game with legal moves", |runner| runner.first_game(), Stop),
        ("more_games", "plays a second game, and more", |runner| runner.more_games(), Stop),
        ("quiet", "prints only replies on stdout", |runner| runner.quiet(), Continue),
        ("exit", "exits at the end of input", |runner| runner.exit(), Continue),
        ("resources", "uses little memory and stderr", |runner| runner.resources(), Continue),
        ("unknown", "ignores unknown keys and types", |runner| runner.unknown(), Continue),
        ("rules", "follows other rules", |runner| runner.other_rules(), Continue),
        ("history", "copes with the longest history", |runner| runner.longest(), Continue),
        ("repeatable", "answers the same line the same way", |runner| runner.repeatable(), Continue),
        ("sandbox", "plays in the sandbox", |runner| runner.sandbox(), Continue),
        ("ask_once", "is fit for --ask-once", |runner| runner.ask_once(), Continue),
    ]
}

/// Builds the bot and runs every step on it. Calls `report` with each step as soon as that step is done.
pub fn check(
    rules: &Rules,
    bot: &Bot,
    options: &CheckOptions,
    mut report: impl FnMut(Step) -> Result<()>,
) -> Result<()> {
    let (context, log) = options.for_bot(bot, &rules.referee_files());
    let program = build(rules, bot, &context)?;
    let mut step = |name, title, finding: Finding| report(finding.into_step(name, title));
    step(
        "build",
        "has an entry point and builds",
        match &program {
            Ok(_) => Finding::warning(lock(&log.passed_over).clone()),
            Err(failure) => Finding::failure(failure),
        },
    )?;

    let mut runner = program.as_ref().ok().map(|program| {
        StepRunner::new(rules, bot, &options.readable, BotUnderTest { program, context: &context, log: &log })
    });
    for (name, title, test, on_failure) in checklist() {
        let finding = runner.as_mut().map_or(Ok(Finding::SKIP), test)?;
        if finding.status == Status::Fail && on_failure == OnFailure::Stop {
            runner = None;
        }
        step(name, title, finding)?;
    }
    Ok(())
}
