//! The steps, in order.

use super::finding::{Finding, Status, Step};
use super::session::Subject;
use super::setting::Setting;
use super::steps::Examiner;
use crate::games::Rules;
use crate::player::build;
use crate::submission::spec::Bot;
use crate::util::error::Result;
use crate::util::lock;

type Test = for<'a> fn(&mut Examiner<'a>) -> Result<Finding>;

/// What a failure of a step means for those after it.
#[derive(PartialEq)]
enum Then {
    Stop,
    GoOn,
}

fn checklist() -> [(&'static str, &'static str, Test, Then); 13] {
    [
        ("start", "starts and answers hello", |examiner| examiner.start(), Then::Stop),
        ("reply", "flushes a reply that echoes id and turn", |examiner| examiner.reply(), Then::Stop),
        ("legal", "plays a game with legal moves", |examiner| examiner.first_game(), Then::Stop),
        ("more_games", "plays a second game, and more", |examiner| examiner.more_games(), Then::Stop),
        ("quiet", "prints only replies on stdout", |examiner| examiner.quiet(), Then::GoOn),
        ("exit", "exits at the end of input", |examiner| examiner.exit(), Then::GoOn),
        ("resources", "uses little memory and stderr", |examiner| examiner.resources(), Then::GoOn),
        ("unknown", "ignores unknown keys and types", |examiner| examiner.unknown(), Then::GoOn),
        ("rules", "follows other rules", |examiner| examiner.other_rules(), Then::GoOn),
        ("history", "copes with the longest history", |examiner| examiner.longest(), Then::GoOn),
        ("repeatable", "answers the same line the same way", |examiner| examiner.repeatable(), Then::GoOn),
        ("sandbox", "plays in the sandbox", |examiner| examiner.sandbox(), Then::GoOn),
        ("ask_once", "is fit for --ask-once", |examiner| examiner.ask_once(), Then::GoOn),
    ]
}

/// Hands over each step as soon as it is done.
pub fn check(
    rules: &Rules,
    bot: &Bot,
    setting: &Setting,
    mut report: impl FnMut(Step) -> Result<()>,
) -> Result<()> {
    let (context, wiretap) = setting.for_bot(bot);
    let program = build(rules, bot, &context)?;
    let mut step = |name, title, Finding { status, details, exchange }| {
        report(Step { name, title, status, details, exchange })
    };
    step(
        "build",
        "has an entry point and builds",
        match &program {
            Ok(_) => Finding::warning(lock(&wiretap.passed_over).clone()),
            Err(failure) => Finding::failure(failure),
        },
    )?;

    let mut examiner = program.as_ref().ok().map(|program| {
        Examiner::new(
            rules,
            bot,
            &setting.readable,
            Subject { program, context: &context, wiretap: &wiretap },
        )
    });
    for (name, title, test, then) in checklist() {
        let finding = examiner.as_mut().map_or(Ok(Finding::SKIP), test)?;
        if finding.status == Status::Fail && then == Then::Stop {
            examiner = None;
        }
        step(name, title, finding)?;
    }
    Ok(())
}
