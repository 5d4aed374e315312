//! Plays the runs that are not yet kept: the baselines', and then the students'.

use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;

use super::attempt::{Attempt, PLAYER, finding};
use super::class::{Class, Member};
use super::download::Student;
use super::folder::Folder;
use super::lanes::work_through;
use super::marks::{Anchor, Mark, Scale, Target};
use super::results::{MarkedStage, result_of, standings_of_one};
use super::stage::Stage;
use crate::game::builtins::Builtins;
use crate::games::with_game;
use crate::player::{Deaf, Failure};
use crate::report::html::Finding;
use crate::submission::spec::{Bot, Spec};
use crate::submission::version;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};

/// What the teacher hears while a class is graded. Its text may not be safe to print.
pub enum Event<'a> {
    /// The download has been read.
    Found {
        students: usize,
        to_play: usize,
    },
    WillNotStart {
        student: &'a Student,
        why: &'a Finding,
    },
    /// Something in a submission was passed over.
    Doubt {
        student: &'a Student,
        what: &'a Finding,
    },
    Warning(String),
    /// So many of those that are to play have finished.
    Progress(usize),
}

/// What all of a grading's runs share.
pub struct Playing<'a> {
    pub stages: &'a [Stage],
    pub folder: &'a Folder,
    /// What no bot may read.
    pub confidential: Vec<PathBuf>,
    pub cancel: &'a Cancel,
}

enum Task<'m> {
    /// Find out whether the bot starts.
    Try(&'m Member),
    /// With the `no_start` of its first stage, if it got one.
    Play(&'m Member, Option<Box<Failure>>),
}

enum Done<'m> {
    Tried(&'m Member, Option<Box<Failure>>),
    Played(&'m Member),
}

impl Member {
    pub fn has_to_play(&self) -> bool {
        self.attempts.iter().any(|attempt| attempt.kept().is_none())
    }

    fn tell_doubt(&self, tell: &mut dyn FnMut(Event)) {
        if let Some(what) = self.attempts.iter().find_map(|attempt| attempt.outcome().ok()?.doubt) {
            tell(Event::Doubt { student: &self.student, what: &what });
        }
    }
}

impl<'a> Playing<'a> {
    fn jobs(&self) -> usize {
        self.stages.iter().map(|stage| stage.pace.jobs).min().unwrap_or(1)
    }

    fn baseline_attempt(&self, stage: &Stage, bot: &Bot) -> Attempt {
        let mut key = stage.terms();
        key.add(("baseline", version::digest(bot)));
        Attempt::new(self.folder, key.name())
    }

    /// Each baseline of each stage.
    pub fn baselines(&self) -> Vec<(&'a Stage, &'a Bot, Attempt)> {
        let marks =
            self.stages.iter().flat_map(|stage| stage.marks.iter().map(move |mark| (stage, &mark.target)));
        let baseline = |(stage, target): (&'a Stage, &'a Target)| match target {
            Target::Baseline(bot) => Some((stage, bot, self.baseline_attempt(stage, bot))),
            Target::Number(_) => None,
        };
        marks.filter_map(baseline).collect()
    }

    pub fn play_baselines(&self, tell: &mut dyn FnMut(Event)) -> Result<Vec<MarkedStage<'a>>> {
        let mut seen = HashSet::new();
        let mut queue = VecDeque::from(self.baselines());
        queue.retain(|(.., attempt)| seen.insert(attempt.digest.clone()) && attempt.kept().is_none());
        let play = |(stage, bot, attempt): (&Stage, &Bot, Attempt)| {
            let run = stage.run(Bot { name: PLAYER.into(), ..bot.clone() }, &self.confidential, self.cancel);
            attempt.play(stage, &run, Some(&bot.name))
        };
        work_through(queue, self.jobs(), self.cancel, play, |_| Ok(None))?;
        self.stages.iter().map(|stage| self.marked(stage, tell)).collect()
    }

    fn marked(&self, stage: &'a Stage, tell: &mut dyn FnMut(Event)) -> Result<MarkedStage<'a>> {
        let anchor = |&Mark { ref target, points }: &Mark| match target {
            Target::Number(result) => Ok(Anchor { baseline: String::new(), result: *result, points }),
            Target::Baseline(bot) => {
                let standings = standings_of_one(stage, None, &self.baseline_attempt(stage, bot))?;
                Ok(Anchor {
                    baseline: bot.name.clone(),
                    result: result_of(stage, &standings.bots[0]),
                    points,
                })
            }
        };
        let anchors = stage.marks.iter().map(anchor).collect::<Result<_>>()?;
        let (scale, warnings) = Scale::new(anchors, &stage.header.rules);
        warnings
            .iter()
            .for_each(|warning| tell(Event::Warning(format!("in the stage {}, {warning}", stage.name))));
        Ok(MarkedStage { stage, scale, optimum: stage.header.rules.optimum() })
    }

    /// All are tried before any plays, so that the teacher hears first who will not start.
    pub fn play_students(&self, class: &Class, tell: &mut dyn FnMut(Event)) -> Result<()> {
        let (to_play, others): (Vec<&Member>, Vec<&Member>) =
            class.members.iter().partition(|member| member.has_to_play());
        tell(Event::Found { students: class.members.len(), to_play: to_play.len() });
        for member @ Member { student, attempts, .. } in others {
            member.tell_doubt(tell);
            if let Some(why) = attempts.iter().find_map(|attempt| attempt.kept()?.no_start) {
                tell(Event::WillNotStart { student, why: &why });
            }
        }
        let work = |task| match task {
            Task::Try(member) => Ok(Done::Tried(member, self.try_to_start(member)?)),
            Task::Play(member, no_start) => self.play(member, no_start).map(|()| Done::Played(member)),
        };
        let mut finished = 0;
        let done = |done| match done {
            Done::Tried(member, no_start) => {
                if let Some(Failure { fault, evidence }) = no_start.as_deref() {
                    tell(Event::WillNotStart {
                        student: &member.student,
                        why: &finding(&fault.message, None, evidence),
                    });
                }
                Ok(Some(Task::Play(member, no_start)))
            }
            Done::Played(member) => {
                member.tell_doubt(tell);
                finished += 1;
                tell(Event::Progress(finished));
                class.write_early(member).map(|()| None)
            }
        };
        work_through(to_play.into_iter().map(Task::Try).collect(), self.jobs(), self.cancel, work, done)
    }

    /// A stage is looked at only when its turn comes, since an earlier one may have been the same run.
    fn unplayed<'m>(&self, member: &'m Member) -> impl Iterator<Item = (&'a Stage, &'m Attempt)> {
        self.stages.iter().zip(&member.attempts).filter(|(_, attempt)| attempt.kept().is_none())
    }

    fn bot(&self, student: &Student, stage: &Stage) -> Result<Bot> {
        let spec = student.files.spec(&student.key, self.cancel)?;
        // In a run this is the user's mistake and stops it. Here it is one student's.
        if let Spec::Strategy(path) = &spec
            && let Some(Error::Invalid(problem)) =
                with_game!(&stage.header.rules, game => game.load_strategy(path).err())
        {
            let message = "its strategy file is not for this game and these rules".into();
            return Ok(Bot::named(PLAYER, Spec::Broken { message, evidence: vec![problem] }));
        }
        Ok(Bot::named(PLAYER, spec))
    }

    fn try_to_start(&self, member: &Member) -> Result<Option<Box<Failure>>> {
        let Some((stage, _)) = self.unplayed(member).next() else { return Ok(None) };
        stage
            .run(self.bot(&member.student, stage)?, &self.confidential, self.cancel)
            .try_first_bot(Arc::new(Deaf))
    }

    fn play(&self, member: &Member, mut no_start: Option<Box<Failure>>) -> Result<()> {
        for (stage, attempt) in self.unplayed(member) {
            let bot = match no_start.take().map(|failure| *failure) {
                Some(Failure { fault, evidence }) => {
                    Bot::named(PLAYER, Spec::Broken { message: fault.message, evidence })
                }
                None => self.bot(&member.student, stage)?,
            };
            attempt.play(stage, &stage.run(bot, &self.confidential, self.cancel), None)?;
        }
        Ok(())
    }
}
