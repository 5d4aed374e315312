//! Checks a secret-keeper: a program that picks the secret and answers a person's guesses. The program is built once
//! and started anew for each game.

use std::time::Duration;

use super::finding::{Finding, Status, Step};
use super::options::CheckOptions;
use crate::games::secret_keeper::{Examination, Findings, Problem, Screen, looks_like_a_keeper};
use crate::player::{Answer, BOTS_KEYWORD, BotContext, Console, Failure, build_with};
use crate::submission::spec::Bot;
use crate::submission::{BuildError, Program};
use crate::util::error::Result;
use crate::util::{lock, problem};

/// After this wait, a program that seeds its random numbers with the time in seconds gets other numbers.
pub const NEXT_SECOND: Duration = Duration::from_millis(1100);

/// The name and the title of each step.
const STEPS: [(&str, &str); 6] = [
    ("build", "builds and starts"),
    ("transcript", "prints the text of the transcript"),
    ("feedback", "gives answers that some secret fits"),
    ("win", "ends the game when all pegs are exact"),
    ("turns", "allows just as many turns as the rules"),
    ("secrets", "draws its secrets from all the codes"),
];

/// Plays `games` games against the program, and returns the result of every step.
pub fn check_secret_keeper(
    examination: Examination,
    bot: &Bot,
    games: u32,
    options: &CheckOptions,
) -> Result<Vec<Step>> {
    let (context, log) = options.for_bot(bot, &Default::default());
    let findings = match build_with(bot, &context, &|program| greet(program, &context), BOTS_KEYWORD)? {
        Ok(program) => examine(examination, &program, games, &context)?,
        Err(failure) => Err(failure),
    };
    let built = Finding::warning(lock(&log.passed_over).clone());
    let findings = findings.map_or_else(|failure| vec![Finding::failure(&failure)], |it| in_order(built, it));
    let findings = findings.into_iter().chain(std::iter::repeat_with(|| Finding::SKIP));
    Ok(STEPS
        .into_iter()
        .zip(findings)
        .map(|((name, title), finding)| finding.into_step(name, title))
        .collect())
}

/// Succeeds if the program prints something like a welcome or a first turn. This is how the secret-keeper is picked
/// from a folder that has several entry points.
fn greet(program: &Program, context: &BotContext) -> Result<(), BuildError> {
    let mut console = Console::start(&program.launch, context)?;
    console.end_input();
    while !looks_like_a_keeper(console.text()) {
        if !console.wait_for_more()? {
            return Err(problem::Problem::new("it does not welcome the player")
                .with_evidence(console.evidence())
                .into());
        }
    }
    Ok(())
}

/// Plays the games. If they showed only one secret, plays one more game a second later, in case the program takes its
/// seed from the clock.
fn examine(
    mut examination: Examination,
    program: &Program,
    games: u32,
    context: &BotContext,
) -> Result<Answer<Findings>> {
    for game in 0..=games {
        if examination.is_stuck() || game == games && !examination.has_seen_one_secret_only() {
            break;
        }
        if game == games {
            std::thread::sleep(NEXT_SECOND);
        }
        match Console::start(&program.launch, context) {
            Ok(mut console) => examination.play(&mut console)?,
            Err(error) => return Ok(Err(Failure::of_build(error.into())?)),
        }
    }
    Ok(Ok(examination.findings()))
}

/// Lists the findings in the order of [`STEPS`]. The list ends early at a failure that makes the later steps impossible
/// to judge.
fn in_order(built: Finding, findings: Findings) -> Vec<Finding> {
    let failure =
        |Problem { details, transcript }| Finding { status: Status::Fail, details, exchange: transcript };
    // A step with no problem passes only if the games put it to the test. Otherwise the step is skipped.
    let judged = |problem: Option<Problem>, was_tested| {
        problem.map_or(if was_tested { Finding::PASS } else { Finding::SKIP }, failure)
    };
    let Findings { start, transcript, feedback, win, turns, secrets, has_seen_a_win, has_seen_the_limit } =
        findings;
    let knows_secrets = feedback.is_none();
    match (start, transcript) {
        (Some(problem), _) => vec![failure(problem)],
        (None, Some(problem)) => vec![built, failure(problem)],
        (None, None) => vec![
            built,
            Finding::PASS,
            judged(feedback, true),
            judged(win, has_seen_a_win),
            judged(turns, has_seen_the_limit),
            judged(secrets, knows_secrets).failure_as_warning(),
        ],
    }
}
