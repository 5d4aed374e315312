//! From the kept runs to standings and grades.

use super::adjust::Total;
use super::attempt::{Attempt, Outcome};
use super::fingerprint::Fingerprints;
use super::folder::Folder;
use super::ledger::Account;
use super::marks::{Anchor, Mark, Performance, Scale, Target, rounded};
use super::members::Member;
use super::stage::{Stage, Venue, seat_in};
use crate::game::coach::Optimum;
use crate::stats::{Standing, Standings, Tally};
use crate::submission::cache::Key;
use crate::submission::spec::Bot;
use crate::util::error::Result;
use crate::util::problem::Problem;
use crate::util::text::join;

/// The contest as one batch of students plays it: each stage has that batch's seed.
pub struct Batch {
    pub stages: Vec<Stage>,
    /// For each stage, a digest of all that decides a run but the bot.
    pub terms: Vec<Key>,
    /// For each mark of each stage, the run of its baseline if it has one.
    baselines: Vec<Vec<Option<Attempt>>>,
}

/// A stage whose baselines have played.
pub struct MarkedStage<'a> {
    pub stage: &'a Stage,
    pub scale: Scale,
    pub optimum: Option<Optimum>,
}

/// The column `status`.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Graded,
    /// The keeper cannot know the grade.
    Held,
    Excused,
}

/// One student's grade.
pub struct Grade {
    pub status: Status,
    /// Empty if no games count.
    pub stages: Vec<StageGrade>,
    /// Absent unless the student is graded, in a contest that has marks or by the teacher.
    pub total: Option<f64>,
    /// The points that the teacher has added or taken.
    pub adjusted: Option<f64>,
    /// Since `--previous`.
    pub change: Option<f64>,
    /// The entry point.
    pub played: String,
    /// Why the games do not count, or else why the bot did not start.
    pub problem: Option<Problem>,
    pub note: String,
}

/// One student's grade in one stage.
pub struct StageGrade {
    /// The mean or the skill.
    pub result: f64,
    pub points: Option<f64>,
    pub faults: u64,
    /// Of the result, since `--previous`.
    pub change: Option<f64>,
}

impl Batch {
    pub fn new(stages: Vec<Stage>, folder: &Folder, venue: &Venue, fingerprints: &mut Fingerprints) -> Self {
        let terms: Vec<Key> = stages.iter().map(|stage| stage.terms(venue, fingerprints)).collect();
        let mut baseline = |mark: &Mark, mut key: Key| {
            let Target::Baseline(bot) = &mark.target else { return None };
            key.add(("baseline", fingerprints.of_bot(bot)));
            Some(Attempt::new(folder, key.name()))
        };
        let of_stage = |(stage, terms): (&Stage, &Key)| {
            stage.marks.iter().map(|mark| baseline(mark, terms.clone())).collect()
        };
        let baselines = stages.iter().zip(&terms).map(of_stage).collect();
        Self { stages, terms, baselines }
    }

    /// Each baseline of each stage.
    pub fn baselines(&self) -> impl Iterator<Item = (&Stage, &Bot, &Attempt)> {
        self.stages.iter().zip(&self.baselines).flat_map(|(stage, attempts)| {
            stage.marks.iter().zip(attempts).filter_map(move |(mark, attempt)| {
                match (&mark.target, attempt) {
                    (Target::Baseline(bot), Some(attempt)) => Some((stage, bot, attempt)),
                    _ => None,
                }
            })
        })
    }

    /// For a batch whose baselines have played. `warn` hears of marks that are out of order.
    pub fn marked(&self, mut warn: impl FnMut(String)) -> Result<Vec<MarkedStage<'_>>> {
        let mut marked = Vec::new();
        for (stage, attempts) in self.stages.iter().zip(&self.baselines) {
            let anchor = |(&Mark { ref target, points }, attempt): (&Mark, &Option<Attempt>)| match (
                target, attempt,
            ) {
                (Target::Baseline(bot), Some(attempt)) => {
                    let result = performance(stage, &standings_of_one(stage, None, attempt)?.bots[0]).result;
                    Ok(Anchor { baseline: bot.name.clone(), result, points })
                }
                (Target::Number(result), _) => Ok(Anchor { result: *result, points, ..Anchor::default() }),
                (Target::Baseline(_), None) => unreachable!("each baseline has a run"),
            };
            let anchors = stage.marks.iter().zip(attempts).map(anchor).collect::<Result<_>>()?;
            let (scale, warnings) = Scale::new(anchors, &stage.header.rules);
            warnings.into_iter().for_each(|warning| warn(format!("in the stage {}, {warning}", stage.name)));
            marked.push(MarkedStage { stage, scale, optimum: stage.header.rules.optimum() });
        }
        Ok(marked)
    }
}

/// For runs that each have one of these bots.
pub fn tally_for(stage: &Stage, names: Vec<String>) -> Tally {
    Tally::of_separate_runs(
        &stage.header_for(names),
        stage.by,
        stage.against.as_ref().map(|bot| bot.name.clone()),
    )
}

/// The leaderboard of one kept run.
pub fn standings_of_one(stage: &Stage, optimum: Option<Optimum>, attempt: &Attempt) -> Result<Standings> {
    let mut tally = tally_for(stage, vec![String::new()]);
    attempt.read_games(|slot, game, luck| {
        tally.count(0, seat_in(&game), slot.round, &game, luck);
        Ok(())
    })?;
    Ok(tally.standings(optimum))
}

fn performance(stage: &Stage, bot: &Standing) -> Performance {
    Performance {
        result: bot.result(stage.by).expect("a stage has games, and a skill if it goes by that").value,
        has_faulted_in_all: bot.fault_count() == bot.results.games(),
    }
}

impl MarkedStage<'_> {
    pub fn grade(&self, bot: &Standing, previous: Option<&Account>) -> StageGrade {
        let performance = performance(self.stage, bot);
        let earlier = previous.and_then(|account| account.results.get(&self.stage.name));
        let earlier = earlier.filter(|(measure, _)| *measure == self.stage.measure());
        StageGrade {
            result: performance.result,
            points: self.scale.points(performance),
            faults: bot.fault_count(),
            change: earlier.map(|(_, earlier)| rounded(performance.result - earlier, 6)),
        }
    }
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::Held => "held",
            Self::Excused => "excused",
        }
    }
}

impl Grade {
    /// `chain` is a member, then their partner, and so on to the one whose runs had these `outcomes`. If those leave no
    /// doubt, the member has earned the points of the `stages`.
    pub(super) fn new(
        chain: &[&Member],
        contest: &[Stage],
        outcomes: &[Outcome],
        stages: Vec<StageGrade>,
    ) -> Self {
        let doubt = outcomes.iter().find_map(Outcome::doubt);
        let has_marks = contest.iter().any(|stage| !stage.marks.is_empty());
        let earned =
            sum(stages.iter().map(|stage| stage.points)).or((has_marks && doubt.is_none()).then_some(0.0));
        let decisions = || chain.iter().rev().map(|member| &member.decision);
        let total = decisions().fold(earned, |total, decision| decision.applied_to(total));
        let status = match chain[0].decision.total {
            Some(Total::Excused) => Status::Excused,
            None if chain[0].is_excused_on_roster => Status::Excused,
            _ if doubt.is_some() && total.is_none() => Status::Held,
            _ => Status::Graded,
        };
        let total = total.filter(|_| status == Status::Graded);
        let is_adjusted = decisions()
            .any(|it| it.factor.or(it.add).is_some() || matches!(it.total, Some(Total::Points(_))));
        let no_start =
            outcomes.iter().find(|outcome| !outcome.has_started).and_then(|outcome| outcome.problem.as_ref());
        let mut entries: Vec<&String> =
            outcomes.iter().filter_map(|outcome| outcome.entry.as_ref()).collect();
        entries.dedup();
        Self {
            status,
            stages,
            total,
            adjusted: total.filter(|_| is_adjusted).map(|total| rounded(total - earned.unwrap_or(0.0), 2)),
            change: None,
            played: join(entries, "; "),
            problem: doubt.or(no_start).cloned(),
            note: note(chain, contest, outcomes),
        }
    }
}

/// Whose result it is, why it is in doubt or the bot failed, and which uploads were taken.
fn note(chain: &[&Member], contest: &[Stage], outcomes: &[Outcome]) -> String {
    let about = |outcome: &Outcome| match (outcome.doubt(), &outcome.problem) {
        (Some(problem), _) => Some(problem.headline().into()),
        (None, Some(problem)) if !outcome.has_started => {
            Some(format!("did not start: {}", problem.headline()))
        }
        _ => outcome
            .fault_in_every_game
            .clone()
            .or_else(|| Some(outcome.passed_over.as_ref()?.message.clone())),
    };
    let of_stages: Vec<Option<String>> = outcomes.iter().map(about).collect();
    let mut notes = Vec::from_iter(chain.get(1).map(|partner| format!("same as {}", partner.student.label)));
    if of_stages.is_empty() {
        notes.push("handed in nothing".into());
    } else if of_stages.iter().all(|note| *note == of_stages[0]) {
        notes.extend(of_stages[0].clone());
    } else {
        notes.extend(
            contest
                .iter()
                .zip(of_stages)
                .filter_map(|(stage, note)| Some(format!("{}: {}", stage.name, note?))),
        );
    }
    notes.extend_from_slice(chain[0].resubmissions());
    notes.join("; ")
}

/// `None` if there are no points at all.
pub fn sum(points: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    points.flatten().reduce(|sum, points| sum + points).map(|sum| rounded(sum, 2))
}
