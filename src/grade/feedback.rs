//! Gathers what a student is to be told about one run.

use std::path::Path;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::stage::{PLAYER, Stage, seat_in};
use crate::arena::review::Reviews;
use crate::game::luck::Luck;
use crate::games::Playable;
use crate::player::{Notice, Observer, Topic};
use crate::protocol::FaultKind;
use crate::record::Reader;
use crate::report::html::{Finding, GameSample, ShownGames};
use crate::report::{FaultList, FaultRow, REVIEWED_GAMES, Readers, Review};
use crate::stats::{By, Tally};
use crate::submission::cache;
use crate::util::error::Result;
use crate::util::lock;
use crate::util::problem::{Fixer, Problem};
use crate::util::text::printable;

/// A student's review does this share of the work of `keeper replay`, however large the class.
const REVIEW_SHARES: usize = 12;
const MAX_GAME_BYTES: usize = 1_500_000;

/// What the private page needs.
#[derive(Serialize, Deserialize)]
pub struct Feedback {
    pub faults: Vec<FaultRow>,
    /// Faults in games, and then warnings.
    pub findings: Vec<Finding>,
    pub reviews: Vec<Review>,
    /// Absent if the stage hides its games.
    pub games: Option<ShownGames>,
}

/// What a finished run shows.
pub struct Study {
    /// Of each game, if the stage has skill.
    pub luck: Vec<Luck>,
    pub seems_to_know_secrets: bool,
    pub feedback: Feedback,
}

/// Measures a finished run's luck, and has the coach go through it.
pub fn study<G: Playable>(rules: &G, stage: &Stage, record: &Path, findings: Vec<Finding>) -> Result<Study> {
    let mut record = Reader::open(record)?;
    let header = record.header().clone();
    let mut meter = header.rules.luck_meter(&header.games);
    let mut luck = Vec::new();
    let mut tally = Tally::of_separate_runs(&header, By::Mean, Some(String::new()));
    let mut has_started = false;
    let mut faults = FaultList::default();
    let mut reviews = Reviews::new(rules, &header, REVIEWED_GAMES, |bot| bot == 0);
    let mut sample = GameSample::new(&header, Readers { is_public: false, author: Some(0) });
    while let Some((slot, game)) = record.next_game()? {
        let own_luck = meter.as_mut().map(|measure| measure(&game.transcript));
        luck.extend(own_luck);
        tally.count(0, seat_in(&game), slot.round, &game, own_luck);
        if !stage.hides_its_games() {
            faults.add(&game);
            has_started |= game.fault_at(seat_in(&game)).is_none_or(|fault| fault.kind != FaultKind::NoStart);
            reviews.add(slot, &game, record.line());
            sample.add(slot, game);
        }
    }
    let reviews = if has_started { reviews.finish(REVIEW_SHARES) } else { Vec::new() };
    let standings = tally.standings(None);
    let feedback = Feedback {
        faults: faults.rows(&standings),
        findings,
        games: (!stage.hides_its_games()).then(|| sample.into_games(MAX_GAME_BYTES, &reviews)),
        reviews: reviews.iter().map(Review::from).collect(),
    };
    let seems_to_know_secrets =
        standings.bots.iter().any(|bot| bot.skill.is_some_and(|skill| skill.seems_to_know_secrets));
    Ok(Study { luck, seems_to_know_secrets, feedback })
}

/// The problem without the places in the cache where the student's files were.
pub fn without_cache_paths(problem: &Problem) -> Problem {
    let cache = cache::root();
    let cache = cache.to_string_lossy();
    problem.clone().rewrite(|line| {
        let mut parts = line.split(&*cache);
        let start = parts.next().unwrap_or_default().to_owned();
        let in_build = |part: &'_ str| {
            part.split_once("build").map_or(part, |(_, rest)| rest.trim_start_matches(['/', '\\'])).to_owned()
        };
        parts.map(in_build).fold(start, |line, part| line + &part)
    })
}

/// A problem as its student sees it: the cause first, and only the fixes that a student can make.
pub fn finding(lead: &str, game: Option<u32>, problem: &Problem) -> Finding {
    let problem = without_cache_paths(problem).for_fixer(Fixer::Author);
    let headline = printable(&format!("{lead}: {}", problem.headline())).into();
    let mut lines = if problem.cause.is_some() { problem.lines() } else { problem.details() };
    lines.retain(|line| line != problem.headline());
    Finding { headline, game, lines }
}

/// Hears which of the student's files plays, and the first warning on each topic.
#[derive(Default)]
pub struct Notices {
    pub entry: Mutex<Option<String>>,
    pub warnings: Mutex<Vec<(Topic, Problem)>>,
}

impl Observer for Notices {
    fn notice(&self, bot: &str, notice: Notice) {
        match notice {
            Notice::Chosen(entry) if bot == PLAYER => *lock(&self.entry) = Some(entry.into()),
            Notice::Warning { topic, problem } if bot == PLAYER => {
                let mut warnings = lock(&self.warnings);
                if warnings.iter().all(|(known, _)| *known != topic) {
                    warnings.push((topic, problem));
                }
            }
            _ => {}
        }
    }

    fn is_tracing(&self) -> bool {
        false
    }
}
