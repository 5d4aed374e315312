//! One bot's run in one stage. It is played once, and kept with all that its author's page needs.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::folder::Folder;
use super::stage::Stage;
use crate::arena::review::Reviews;
use crate::arena::{Listener, Played, Run};
use crate::game::luck::Luck;
use crate::games::{Playable, with_game};
use crate::plan::Slot;
use crate::player::{Notice, Observer, Topic};
use crate::protocol::FaultKind;
use crate::record::{BotFault, GameRecord, Reader, Writer};
use crate::report::html::{Finding, GameSample, ShownGames};
use crate::report::{FaultList, FaultRow, REVIEWED_GAMES, Readers, Review};
use crate::stats::{By, Tally};
use crate::submission::{cache, is_for_want_of_a_tool};
use crate::util::error::{Attempt as _, Result, invalid};
use crate::util::files::{self, Replacement, write_json_line};
use crate::util::lock;
use crate::util::text::printable;

/// The bot's name in every kept run, so that a student's name may change. No BOT gets this one.
pub const PLAYER: &str = "the/bot";
/// Of each kind of fault, so many are shown in full if their messages differ.
const FINDINGS_PER_KIND: usize = 3;
/// A student's review does this share of the work of `keeper replay`, however large the class.
const REVIEW_SHARES: usize = 12;
const MAX_GAME_BYTES: usize = 1_500_000;

/// Where one run is kept.
#[derive(Clone)]
pub struct Attempt {
    /// Of the bot and the stage's terms.
    pub digest: String,
    folder: Folder,
}

/// What the grades need besides the record. It is written last, so a run that has it is whole.
#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub no_start: Option<Finding>,
    /// The warning that a part of the submission was passed over.
    pub doubt: Option<Finding>,
    /// Of each game, if the stage has skill. Measuring it again would take longer than all the rest.
    luck: Vec<Luck>,
}

/// What the private page needs.
#[derive(Serialize, Deserialize)]
pub struct Feedback {
    pub faults: Vec<FaultRow>,
    pub findings: Vec<Finding>,
    pub reviews: Vec<Review>,
    pub games: ShownGames,
}

impl Attempt {
    pub fn new(folder: &Folder, digest: String) -> Self {
        Self { digest, folder: folder.clone() }
    }

    fn path(&self, extension: &str) -> PathBuf {
        self.folder.played(&self.digest, extension)
    }

    fn load<T: DeserializeOwned>(&self, extension: &str) -> Result<T> {
        let path = self.path(extension);
        match serde_json::from_slice(&fs::read(&path).at("read", &path)?) {
            Ok(value) => Ok(value),
            Err(_) => invalid!("{} is damaged; delete it, and grade again", path.display()),
        }
    }

    pub fn outcome(&self) -> Result<Outcome> {
        self.load("json")
    }

    pub fn feedback(&self) -> Result<Feedback> {
        self.load("page.json")
    }

    /// `None` if it has yet to be played. So has a bot that lacked a tool, which may have been installed since.
    pub fn kept(&self) -> Option<Outcome> {
        let lacked_a_tool = |finding: &Finding| {
            finding.lines.iter().chain([&finding.headline]).any(|line| is_for_want_of_a_tool(line))
        };
        let is_whole = self.path("jsonl").is_file() && self.path("page.json").is_file();
        self.outcome()
            .ok()
            .filter(|outcome| is_whole && !outcome.no_start.as_ref().is_some_and(lacked_a_tool))
    }

    /// Shows `see` each game with its luck.
    pub fn read_games(
        &self,
        mut see: impl FnMut(Slot, GameRecord, Option<Luck>) -> Result<()>,
    ) -> Result<()> {
        let mut luck = self.outcome()?.luck.into_iter();
        let mut record = Reader::open(self.path("jsonl"))?;
        while let Some((slot, game)) = record.next_game()? {
            see(slot, game, luck.next())?;
        }
        Ok(())
    }

    /// Plays the run, whose first bot is named [`PLAYER`], and keeps it. A fault of the teacher's own bots is an
    /// error: of the opponent, and of the first bot if it is the `baseline` with that name.
    pub fn play(&self, stage: &Stage, run: &Run, baseline: Option<&str>) -> Result<()> {
        let path = self.path("jsonl");
        let _ = fs::remove_file(self.path("json"));
        let record = Writer::new(Replacement::create(&path)?, &path, &run.header)?;
        let mut clerk = Clerk { stage, baseline, record, faults: Vec::new() };
        let warnings = Arc::new(Warnings::default());
        run.play(warnings.clone(), &mut clerk)?;
        clerk.record.finish()?.commit()?;

        let no_start =
            clerk.faults.iter().find(|(kind, ..)| *kind == FaultKind::NoStart).map(|(.., it)| it.clone());
        let warnings = std::mem::take(&mut *lock(&warnings.0));
        let doubt = warnings.iter().find(|(topic, _)| *topic == Topic::Build).map(|(_, it)| it.clone());
        let findings = clerk
            .faults
            .into_iter()
            .map(|(.., finding)| finding)
            .chain(warnings.into_iter().map(|(_, it)| it));
        let (luck, feedback) = with_game!(&run.header.rules, game => study(game, &path, findings.collect()))?;
        files::replace(&self.path("page.json"), |out| write_json_line(&feedback, out))?;
        files::replace(&self.path("json"), |out| write_json_line(&Outcome { no_start, doubt, luck }, out))
    }
}

pub fn seat_in(game: &GameRecord) -> usize {
    game.bots.iter().position(|name| name == PLAYER).unwrap_or_default()
}

/// Measures a finished run's luck, and has the coach go through it.
fn study<G: Playable>(rules: &G, record: &Path, findings: Vec<Finding>) -> Result<(Vec<Luck>, Feedback)> {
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
        luck.extend(meter.as_mut().map(|measure| measure(&game.transcript)));
        tally.count(0, seat_in(&game), slot.round, &game, None);
        faults.add(&game);
        has_started |= game.fault_at(seat_in(&game)).is_none_or(|fault| fault.kind != FaultKind::NoStart);
        reviews.add(slot, &game, record.line());
        sample.add(slot, game);
    }
    let reviews = if has_started { reviews.finish(REVIEW_SHARES) } else { Vec::new() };
    let feedback = Feedback {
        faults: faults.rows(&tally.standings(None)),
        findings,
        games: sample.into_games(MAX_GAME_BYTES, &reviews),
        reviews: reviews.iter().map(Review::from).collect(),
    };
    Ok((luck, feedback))
}

/// The words of a fault or a warning, without the places in the cache where the student's files were.
pub fn finding(headline: &str, game: Option<u32>, lines: &[String]) -> Finding {
    let cache = cache::root();
    let cache = cache.to_string_lossy();
    let plain = |line: &str| {
        let mut parts = line.split(&*cache);
        let start = parts.next().unwrap_or_default().to_owned();
        let in_build = |part: &'_ str| {
            part.split_once("build").map_or(part, |(_, rest)| rest.trim_start_matches(['/', '\\'])).to_owned()
        };
        printable(&parts.map(in_build).fold(start, |line, part| line + &part)).into_owned()
    };
    Finding { headline: plain(headline), game, lines: lines.iter().map(|line| plain(line)).collect() }
}

/// Writes a run's record, and keeps the evidence of its faults.
struct Clerk<'a> {
    stage: &'a Stage,
    baseline: Option<&'a str>,
    record: Writer<Replacement>,
    /// Each with its message.
    faults: Vec<(FaultKind, String, Finding)>,
}

impl Listener for Clerk<'_> {
    fn game(&mut self, Played { slot, game, evidence }: &Played) -> Result<ControlFlow<()>> {
        for (BotFault { bot, fault }, lines) in game.faults.iter().zip(evidence) {
            let teachers = if bot == PLAYER {
                self.baseline.map(|name| format!("the baseline {name}"))
            } else {
                Some(format!("the opponent {bot}"))
            };
            if let Some(whose) = teachers {
                invalid!(
                    "in the stage {}, {whose} has a fault in game {}: {}: {}; marks cannot rest on that, so mend it \
                     (`keeper check` helps) or choose another",
                    self.stage.name,
                    game.id,
                    fault.kind,
                    fault.message
                );
            }
            let alike = || self.faults.iter().filter(|(kind, ..)| *kind == fault.kind);
            if alike().count() < FINDINGS_PER_KIND && alike().all(|(_, message, _)| *message != fault.message)
            {
                let was_played = !matches!(fault.kind, FaultKind::NoStart | FaultKind::GivenUp);
                let headline = match fault.kind {
                    FaultKind::NoStart => fault.message.clone(),
                    kind => format!("Game {}: {kind}: {}", game.id, fault.message),
                };
                // The advice for a game that was given up is about the teacher's options.
                let lines = if fault.kind == FaultKind::GivenUp { &[][..] } else { lines };
                self.faults.push((
                    fault.kind,
                    fault.message.clone(),
                    finding(&headline, was_played.then_some(game.id), lines),
                ));
            }
        }
        self.record.game(*slot, game).map(ControlFlow::Continue)
    }
}

/// Keeps the first warning on each topic about the student's bot.
#[derive(Default)]
struct Warnings(Mutex<Vec<(Topic, Finding)>>);

impl Observer for Warnings {
    fn notice(&self, bot: &str, notice: Notice) {
        let mut warnings = lock(&self.0);
        if let Notice::Warning { topic, lines } = notice
            && let Some((headline, details)) = lines.split_first()
            && bot == PLAYER
            && warnings.iter().all(|(known, _)| *known != topic)
        {
            warnings.push((topic, finding(&format!("Warning: {headline}"), None, details)));
        }
    }

    fn is_tracing(&self) -> bool {
        false
    }
}
