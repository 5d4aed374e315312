//! One bot's run in one stage. It is played once, and kept with all that its author's page needs.

use std::fs::{self, File};
use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::feedback::{Feedback, Notices, Study, finding, study, without_cache_paths};
use super::folder::Folder;
use super::outputs::digest_of;
use super::sealed;
use super::stage::{PLAYER, Stage};
use crate::arena::{Listener, Played, Run};
use crate::game::luck::Luck;
use crate::games::with_game;
use crate::plan::Slot;
use crate::player::Topic;
use crate::process::os;
use crate::protocol::FaultKind;
use crate::record::{BotFault, GameRecord, Reader, Writer};
use crate::report::html::Finding;
use crate::util::error::{IoContext, Result, invalid};
use crate::util::lock;
use crate::util::problem::{Fixer, Kind, Problem};

/// Of each kind of fault, so many are shown in full if their messages differ.
const FINDINGS_PER_KIND: usize = 3;

/// The extensions of the files that are kept of a run.
const RECORD: &str = "jsonl";
const LUCK: &str = "luck";
const FEEDBACK: &str = "feedback";
const OUTCOME: &str = "outcome";
const PARTS: [&str; 3] = [RECORD, LUCK, FEEDBACK];

/// Where one run is kept.
#[derive(Clone)]
pub struct Attempt {
    /// Of the bot and the stage's terms.
    pub digest: String,
    folder: Folder,
}

/// What the grades need besides the record. It is written last.
#[derive(Serialize, Deserialize)]
pub struct Outcome {
    /// The entry point that played.
    pub entry: Option<String>,
    /// The first thing that leaves doubt; or else why the bot did not start, or what an installation may mend.
    pub problem: Option<Problem>,
    pub has_started: bool,
    /// The first fault, for the teacher, if no game went without one.
    pub fault_in_every_game: Option<String>,
    /// The warning that a part of the submission was passed over.
    pub passed_over: Option<Problem>,
    /// The digests of the run's other files.
    parts: [Option<String>; 3],
}

impl Outcome {
    /// Why no grade can rest on this run.
    pub fn doubt(&self) -> Option<&Problem> {
        self.problem.as_ref().filter(|problem| problem.kind.leaves_doubt())
    }
}

impl Attempt {
    pub fn new(folder: &Folder, digest: String) -> Self {
        Self { digest, folder: folder.clone() }
    }

    fn path(&self, extension: &str) -> PathBuf {
        self.folder.played(&self.digest, extension)
    }

    fn load<T: DeserializeOwned>(&self, extension: &str) -> Result<T> {
        match sealed::read(&self.path(extension)) {
            Some(value) => Ok(value),
            None => {
                invalid!("{} was changed during the grading; grade again", self.path(extension).display())
            }
        }
    }

    /// No draft is needed, as a file that a kill has cut short fails its digest.
    fn create(&self, extension: &str) -> Result<File> {
        let path = self.path(extension);
        let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        os::private_file().create_new(true).open(&path).at("write", &path)
    }

    fn save(&self, extension: &str, value: &impl Serialize) -> Result<()> {
        self.create(extension)?
            .write_all(sealed::text_of(value).as_bytes())
            .at("write", &self.path(extension))
    }

    pub fn outcome(&self) -> Result<Outcome> {
        self.load(OUTCOME)
    }

    pub fn feedback(&self) -> Result<Feedback> {
        self.load(FEEDBACK)
    }

    /// For a run whose bot was known not to start, and so was not looked for again.
    pub fn note_entry(&self, entry: Option<String>) -> Result<()> {
        self.save(OUTCOME, &Outcome { entry, ..self.outcome()? })
    }

    fn parts(&self) -> [Option<String>; 3] {
        PARTS.map(|extension| digest_of(&self.path(extension)))
    }

    /// False if it has yet to be played, is damaged, or lacked something that may be there by now.
    pub fn is_kept(&self) -> bool {
        self.outcome().is_ok_and(|outcome| {
            !outcome.problem.is_some_and(|problem| problem.kind.may_pass()) && outcome.parts == self.parts()
        })
    }

    /// Shows `see` each game with its luck, which would take longer to measure again than all the rest.
    pub fn read_games(
        &self,
        mut see: impl FnMut(Slot, GameRecord, Option<Luck>) -> Result<()>,
    ) -> Result<()> {
        let mut luck = self.load::<Vec<Luck>>(LUCK)?.into_iter();
        let mut record = Reader::open(self.path(RECORD))?;
        while let Some((slot, game)) = record.next_game()? {
            see(slot, game, luck.next())?;
        }
        Ok(())
    }

    /// Plays the run, whose first bot is named [`PLAYER`], and keeps it. A fault of the teacher's own bots is an
    /// error: of the opponent, and of the first bot if it is the `baseline` with that name.
    pub fn play(&self, stage: &Stage, run: &Run, baseline: Option<&str>) -> Result<()> {
        let path = self.path(RECORD);
        let _ = fs::remove_file(self.path(OUTCOME));
        let record = Writer::new(self.create(RECORD)?, &path, &run.header)?;
        let mut scribe = Scribe {
            stage,
            baseline,
            record,
            faults: Vec::new(),
            problem: None,
            has_started: true,
            first_fault: None,
            has_clean_game: false,
        };
        let notices = Arc::new(Notices::default());
        run.play(notices.clone(), &mut scribe)?;
        scribe.record.finish()?;

        let mut warnings = std::mem::take(&mut *lock(&notices.warnings));
        warnings.retain(|(topic, _)| *topic == Topic::Build || !stage.hides_its_games());
        let findings = scribe.faults.into_iter().map(|(.., finding)| finding);
        let findings =
            findings
                .chain(warnings.iter().map(|(_, problem)| {
                    finding("Warning", None, &Problem { cause: None, ..problem.clone() })
                }))
                .collect();
        let Study { luck, seems_to_know_secrets, feedback } =
            with_game!(&run.header.rules, game => study(game, stage, &path, findings))?;
        self.save(LUCK, &luck)?;
        self.save(FEEDBACK, &feedback)?;

        let passed_over = warnings.iter().find(|(topic, _)| *topic == Topic::Build);
        let outcome = Outcome {
            entry: lock(&notices.entry).take(),
            problem: seems_to_know_secrets.then(knows_secrets).or(scribe.problem),
            has_started: scribe.has_started,
            fault_in_every_game: scribe.first_fault.filter(|_| !scribe.has_clean_game),
            passed_over: passed_over.map(|(_, problem)| without_cache_paths(problem)),
            parts: self.parts(),
        };
        self.save(OUTCOME, &outcome)
    }
}

fn knows_secrets() -> Problem {
    Problem::new("it seems to know the secrets")
        .of_kind(Kind::KnowsSecrets)
        .with_evidence(["its guesses were luckier than chance allows"])
        .author_can("show your teacher how it chooses its guesses")
        .operator_can("read its code")
}

/// Writes a run's record, and keeps the evidence of its faults.
struct Scribe<'a> {
    stage: &'a Stage,
    baseline: Option<&'a str>,
    record: Writer<File>,
    /// Each with its message.
    faults: Vec<(FaultKind, String, Finding)>,
    problem: Option<Problem>,
    has_started: bool,
    first_fault: Option<String>,
    has_clean_game: bool,
}

impl Scribe<'_> {
    fn note(&mut self, id: u32, kind: FaultKind, problem: &Problem) {
        self.has_started &= kind != FaultKind::NoStart;
        self.first_fault
            .get_or_insert_with(|| format!("{kind}: {}", without_cache_paths(problem).headline()));
        let is_hidden = self.has_started && self.stage.hides_its_games();
        let matters_more = match &self.problem {
            None => !self.has_started || problem.kind.may_pass(),
            Some(kept) => problem.kind.leaves_doubt() && !kept.kind.leaves_doubt(),
        };
        if matters_more {
            let mut problem = without_cache_paths(problem);
            if is_hidden {
                // All else may be the bot's own words.
                problem = Problem { cause: None, evidence: Vec::new(), ..problem }
                    .for_fixer(Fixer::Operator)
                    .with_message("it lacked something in a game");
            }
            self.problem = Some(problem);
        }
        let alike = || self.faults.iter().filter(|(own, ..)| *own == kind);
        let is_new =
            alike().count() < FINDINGS_PER_KIND && alike().all(|(_, message, _)| *message != problem.message);
        if self.has_started && !is_hidden && is_new {
            let was_played = kind != FaultKind::GivenUp;
            let finding = finding(&format!("Game {id}: {kind}"), was_played.then_some(id), problem);
            self.faults.push((kind, problem.message.clone(), finding));
        }
    }
}

impl Listener for Scribe<'_> {
    fn game(&mut self, Played { slot, game, problems }: &Played) -> Result<ControlFlow<()>> {
        for (BotFault { bot, fault }, problem) in game.faults.iter().zip(problems) {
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
                    problem.headline()
                );
            }
            self.note(game.id, fault.kind, problem);
        }
        self.has_clean_game |= game.faults.is_empty();
        self.record.game(*slot, game).map(ControlFlow::Continue)
    }
}
