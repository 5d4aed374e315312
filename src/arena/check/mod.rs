//! Tests a bot step by step. A step fails if the bot breaks the protocol, and warns of what merely limits it.

mod probes;
mod session;
mod steps;

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

pub use probes::Probes;
use session::Wiretap;
use steps::{Examiner, Finding};

use crate::player::pipe::Handle;
use crate::player::spec::Bot;
use crate::player::{Limits, Playable, Venue, launch};
use crate::util::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Warn,
    Fail,
    /// An earlier failure makes the step pointless.
    Skip,
}

#[derive(Serialize)]
pub struct Step {
    pub name: &'static str,
    pub title: &'static str,
    pub status: Status,
    /// What is wrong and how to mend it, in lines that are safe to print.
    pub details: Vec<String>,
    /// The last lines that were exchanged.
    pub exchange: Vec<String>,
}

type Test<G> = for<'a> fn(&mut Examiner<'a, G>) -> Result<Finding>;

/// What a failure of a step means for those after it.
#[derive(PartialEq)]
enum Then {
    Stop,
    GoOn,
}

fn checklist<G: Playable + Probes>() -> [(&'static str, &'static str, Test<G>, Then); 11] {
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
    ]
}

/// Hands over each step as soon as it is done.
pub fn check<G: Playable + Probes>(
    game: &G,
    bot: &Bot,
    limits: Limits,
    build_time: Option<Duration>,
    mut report: impl FnMut(Step) -> Result<()>,
) -> Result<()> {
    let wiretap = Arc::new(Wiretap::default());
    let venue = Venue {
        limits,
        fresh: false,
        build_time,
        may_spin: false,
        confidential: Vec::new(),
        observer: wiretap.clone(),
    };
    let handle = Handle::new(&bot.name, &venue);
    let launch = launch::prepare(&bot.spec, &handle, &venue, &[])?;
    let mut step = |name, title, Finding { status, details, exchange }| {
        report(Step { name, title, status, details, exchange })
    };
    step(
        "build",
        "has an entry point and builds",
        launch.as_ref().map_or_else(|failure| Finding::failure(failure), |_| Finding::PASS),
    )?;

    let mut examiner = launch.as_ref().ok().map(|launch| Examiner::new(game, launch, &handle, &wiretap));
    for (name, title, test, then) in checklist::<G>() {
        let finding = examiner.as_mut().map_or(Ok(Finding::SKIP), test)?;
        if finding.status == Status::Fail && then == Then::Stop {
            examiner = None;
        }
        step(name, title, finding)?;
    }
    Ok(())
}
