//! Plays the runs that are not yet kept: the baselines', and then the students'.

use std::collections::{HashSet, VecDeque};
use std::io::ErrorKind;
use std::sync::Arc;

use super::attempt::Attempt;
use super::download::Student;
use super::feedback::{Notices, without_cache_paths};
use super::lanes::work_through;
use super::members::Member;
use super::results::Batch;
use super::stage::{PLAYER, Stage, Venue};
use crate::arena::Run;
use crate::game::builtins::Builtins;
use crate::games::with_game;
use crate::submission::spec::{Bot, Spec};
use crate::submission::{BuildError, EntryChoice};
use crate::util::error::{Error, Result};
use crate::util::lock;
use crate::util::problem::{Kind, Problem};

/// What the teacher hears while a class is graded. Its text may not be safe to print.
pub enum Event<'a> {
    /// The download has been read. Of those who do not play again, `unchanged` have files of their own.
    Found {
        students: usize,
        to_play: usize,
        unchanged: usize,
    },
    WillNotStart {
        student: &'a Student,
        why: &'a Problem,
    },
    /// Something in a submission was passed over, or was missing in a game.
    Remark {
        student: &'a Student,
        what: &'a Problem,
    },
    Warning(String),
    /// So many of those that are to play have finished.
    Progress(usize),
}

/// What comes of starting a student's bot, without playing.
#[derive(Default)]
pub struct Forecast {
    pub entry: Option<String>,
    /// Why it does not start.
    pub problem: Option<Problem>,
}

/// A student who has yet to play some stages, each of which comes with its run.
struct Turn<'a> {
    place: usize,
    stages: Vec<(&'a Stage, &'a Attempt)>,
}

enum Task<'a> {
    /// Find out whether the bot starts.
    Try(Turn<'a>),
    /// With what came of that.
    Play(Turn<'a>, Forecast),
}

enum Done<'a> {
    Tried(Turn<'a>, Forecast),
    Played(usize),
}

/// Plays bots, several at a time.
pub struct Playing<'a> {
    pub venue: &'a Venue,
    pub jobs: usize,
    pub members: &'a [Member],
}

impl Playing<'_> {
    pub fn play_baselines<'b>(&self, batches: impl Iterator<Item = &'b Batch>) -> Result<()> {
        let mut seen = HashSet::new();
        let mut queue: VecDeque<_> = batches.flat_map(Batch::baselines).collect();
        queue.retain(|(.., attempt)| seen.insert(&attempt.digest) && !attempt.is_kept());
        let play = |(stage, bot, attempt): (&Stage, &Bot, &Attempt)| {
            attempt.play(
                stage,
                &stage.run(Bot { name: PLAYER.into(), ..bot.clone() }, self.venue),
                Some(&bot.name),
            )
        };
        work_through(queue, self.jobs, &self.venue.cancel, play, |_| Ok(None))
    }

    /// All are tried before any plays, so that the teacher hears first who will not start. `finished` gets the place
    /// of each member whose games are over.
    pub fn play_students<'b>(
        &'b self,
        stages_of: impl Fn(&Member) -> &'b [Stage],
        tell: &mut dyn FnMut(Event),
        mut finished: impl FnMut(usize) -> Result<()>,
    ) -> Result<()> {
        let turn = |(place, member): (usize, &'b Member)| {
            // Two stages that differ only in their marks are one run.
            let mut seen = HashSet::new();
            let stages = stages_of(member).iter().zip(&member.attempts);
            Turn {
                place,
                stages: stages
                    .filter(|(_, attempt)| seen.insert(&attempt.digest) && !attempt.is_kept())
                    .collect(),
            }
        };
        let turns = self.members.iter().enumerate().filter(|(_, member)| member.plays()).map(turn);
        let (unchanged, to_play): (Vec<Turn>, Vec<Turn>) = turns.partition(|turn| turn.stages.is_empty());
        tell(Event::Found {
            students: self.members.len(),
            to_play: to_play.len(),
            unchanged: unchanged.len(),
        });
        unchanged.iter().try_for_each(|turn| self.tell_problems(turn.place, true, tell))?;

        let work = |task| match task {
            Task::Try(turn) => {
                let forecast = self.forecast(&self.members[turn.place], turn.stages[0].0)?;
                Ok(Done::Tried(turn, forecast))
            }
            Task::Play(turn, forecast) => self.play(&turn, forecast).map(|()| Done::Played(turn.place)),
        };
        let mut count = 0;
        let done = |done| match done {
            Done::Tried(turn, forecast) => {
                if let Some(why) = &forecast.problem {
                    tell(Event::WillNotStart { student: &self.members[turn.place].student, why });
                }
                Ok(Some(Task::Play(turn, forecast)))
            }
            Done::Played(place) => {
                self.tell_problems(place, false, tell)?;
                count += 1;
                tell(Event::Progress(count));
                finished(place).map(|()| None)
            }
        };
        work_through(to_play.into_iter().map(Task::Try).collect(), self.jobs, &self.venue.cancel, work, done)
    }

    /// For each member, in the first stage. It is empty for one whose own files do not play.
    pub fn forecast_all(&self, stage: &Stage) -> Result<Vec<Forecast>> {
        let mut forecasts: Vec<Forecast> = self.members.iter().map(|_| Forecast::default()).collect();
        let queue = (0..self.members.len()).filter(|&place| self.members[place].plays()).collect();
        let work = |place: usize| Ok((place, self.forecast(&self.members[place], stage)?));
        work_through(queue, self.jobs, &self.venue.cancel, work, |(place, forecast)| {
            forecasts[place] = forecast;
            Ok(None)
        })?;
        Ok(forecasts)
    }

    fn tell_problems(&self, place: usize, with_no_start: bool, tell: &mut dyn FnMut(Event)) -> Result<()> {
        let member = &self.members[place];
        let (student, outcomes) = (&member.student, member.outcomes()?);
        if let Some(what) = outcomes.iter().find_map(|outcome| outcome.passed_over.as_ref()) {
            tell(Event::Remark { student, what });
        }
        match outcomes.iter().find_map(|outcome| Some((outcome.problem.as_ref()?, outcome.has_started))) {
            Some((why, false)) if with_no_start => tell(Event::WillNotStart { student, why }),
            Some((what, true)) if !what.kind.leaves_doubt() => tell(Event::Remark { student, what }),
            _ => {}
        }
        Ok(())
    }

    fn forecast(&self, member: &Member, stage: &Stage) -> Result<Forecast> {
        self.with_run(member, stage, |run| {
            let notices = Arc::new(Notices::default());
            let failure = run.try_first_bot(notices.clone())?;
            let entry = lock(&notices.entry).take();
            Ok(Forecast { entry, problem: failure.map(|failure| without_cache_paths(&failure.problem)) })
        })
    }

    /// A bot that has not started for the first stage is not waited for again.
    fn play(&self, turn: &Turn, forecast: Forecast) -> Result<()> {
        let mut forecast = Some(forecast).filter(|forecast| forecast.problem.is_some());
        for &(stage, attempt) in &turn.stages {
            match forecast.take() {
                Some(Forecast { entry, problem: Some(problem) }) => {
                    attempt.play(stage, &self.broken_run(stage, problem), None)?;
                    attempt.note_entry(entry)?;
                }
                _ => self.with_run(&self.members[turn.place], stage, |run| attempt.play(stage, run, None))?,
            }
        }
        Ok(())
    }

    fn broken_run(&self, stage: &Stage, problem: Problem) -> Run {
        stage.run(Bot::named(PLAYER, Spec::Broken(problem.into())), self.venue)
    }

    /// Gives `act` the run of a new copy of the student's files. What goes wrong with those is that student's alone.
    fn with_run<T>(&self, member: &Member, stage: &Stage, act: impl Fn(&Run) -> Result<T>) -> Result<T> {
        let Member { student, decision, digests, .. } = member;
        let files = student.files.as_ref().expect("a member who plays has files");
        let with_copy = || -> Result<T, BuildError> {
            let owner = format!("{} {}", student.key, digests.as_ref().map_or("", |digests| &digests.whole));
            let copy = files.copy(&owner, &self.venue.cancel)?;
            let spec = files.spec(&copy.folder, decision.entry.as_deref());
            refuse_strategy_for_other_rules(&spec, stage)?;
            let choice = EntryChoice {
                entry: decision.entry.clone(),
                usual_entry: stage.usual_entry.clone(),
                set_aside: files.set_aside.clone(),
            };
            Ok(act(&stage.run(Bot { choice, ..Bot::named(PLAYER, spec) }, self.venue))?)
        };
        let problem = match with_copy().map_err(BuildError::into_problem) {
            Ok(result) => return Ok(result),
            Err(Ok(problem)) => problem,
            Err(Err(error)) if is_about_a_path(&error) => {
                Problem::new("its files cannot be used on this machine")
                    .because(format!("the keeper {error}"))
                    .of_kind(Kind::Unreadable)
                    .author_can("give the files short and plain names, and hand them in again")
            }
            Err(Err(error)) => return Err(error),
        };
        act(&self.broken_run(stage, problem))
    }
}

/// In a run this is the user's mistake and stops it. Here it is one student's.
fn refuse_strategy_for_other_rules(spec: &Spec, stage: &Stage) -> Result<(), Problem> {
    if let Spec::Strategy(path) = spec
        && let Some(Error::Invalid(why)) =
            with_game!(&stage.header.rules, game => game.load_strategy(path).err())
    {
        return Err(
            Problem::new("its strategy file is not for this game and these rules").with_evidence([why])
        );
    }
    Ok(())
}

/// Whether a file's name or place could be to blame, and not the machine.
fn is_about_a_path(error: &Error) -> bool {
    use ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory, NotFound};
    matches!(error, Error::Io { cause, .. }
        if matches!(cause.kind(), AlreadyExists | InvalidFilename | InvalidInput | IsADirectory | NotADirectory | NotFound))
}
