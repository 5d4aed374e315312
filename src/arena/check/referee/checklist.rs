//! The list of the steps that check a referee, and the loop that runs them.

use super::steps::{Examination, Test};
use crate::arena::check::finding::{Finding, Status, Step};
use crate::arena::referee_program::{ProcessLink, RefereeProgram};
use crate::games::refereed::{Rules, Terms};
use crate::util::error::{Error, Result};

/// The steps that follow a good start: each step's name, title and test. Each runs even if an earlier one has failed.
const STEPS: [(&str, &str, Test); 6] = [
    ("games", "plays games to an end, with scores in range", Examination::games),
    ("repeatable", "answers the same line the same way", Examination::repeatable),
    ("listed", "accepts every move that it lists", Examination::listed),
    ("wrong_moves", "survives moves of any type and size", Examination::wrong_moves),
    ("fair", "shows no sign of an unfair game", Examination::fair),
    ("quiet", "prints only answers on stdout", Examination::quiet),
];

/// Runs every step on a referee, given the result of its build. Calls `report` with each step as soon as that step is
/// done. Returns the name of the referee's game, if the referee got as far as giving it.
pub fn check_referee(
    built: Result<RefereeProgram>,
    mut report: impl FnMut(Step) -> Result<()>,
) -> Result<Option<String>> {
    let mut step = |name, title, finding: Finding| report(finding.into_step(name, title));

    let (finding, program) = judge(Some(built))?;
    step("build", "has an entry point and builds", finding)?;

    let chatter = program.as_ref().map(|program| program.first_chatter.clone()).unwrap_or_default();
    let greet = |program| ProcessLink::open(program).and_then(|link| Ok((Terms::read(&link.hello)?, link)));
    let (finding, greeted) = judge(program.map(greet))?;
    step("hello", "starts and describes its game", finding)?;
    let game = greeted.as_ref().map(|(hello, _)| hello.game.clone());

    let deal = |(hello, link)| Rules::connect(hello, &link).map(|rules| Examination::new(rules, chatter));
    let (finding, mut examination) = judge(greeted.map(deal))?;
    step("deal", "deals a first turn that bots can read", finding)?;

    for (name, title, test) in STEPS {
        let (failure_or_skip, finding) =
            judge(examination.as_mut().map(|examination| examination.run(test)))?;
        step(name, title, finding.unwrap_or(failure_or_skip))?;
    }
    Ok(game)
}

/// Turns the result of a step into its finding, and its value if it passed. A step with no result was skipped. An error
/// that is not the referee's ends the check.
fn judge<T>(result: Option<Result<T>>) -> Result<(Finding, Option<T>)> {
    match result {
        None => Ok((Finding::SKIP, None)),
        Some(Ok(value)) => Ok((Finding::PASS, Some(value))),
        Some(Err(Error::Referee(problem))) => {
            Ok((Finding { status: Status::Fail, details: problem.lines(), exchange: Vec::new() }, None))
        }
        Some(Err(error)) => Err(error),
    }
}
