//! From the kept runs to standings and grades.

use super::attempt::{Attempt, seat_in};
use super::ledger::Account;
use super::marks::{Scale, rounded};
use super::stage::Stage;
use crate::game::coach::Optimum;
use crate::plan::Slot;
use crate::record::GameRecord;
use crate::stats::{Standing, Standings, Tally};
use crate::util::error::Result;

/// A stage whose baselines have played.
pub struct MarkedStage<'a> {
    pub stage: &'a Stage,
    pub scale: Scale,
    pub optimum: Option<Optimum>,
}

/// One student's grade.
pub struct Grade {
    pub stages: Vec<StageGrade>,
    /// Absent if no stage has marks.
    pub total: Option<f64>,
    /// Since `--previous`.
    pub change: Option<f64>,
    /// Why the bot did not start, or that it seems to know the secrets.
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
    pub seems_to_know_secrets: bool,
    pub note: Option<String>,
}

/// The leaderboard of some kept runs. Each comes with the place of its bot among the `names`, and `see` gets its
/// games with the run's place in the list.
pub fn standings(
    stage: &Stage,
    optimum: Option<Optimum>,
    names: Vec<String>,
    attempts: &[(usize, &Attempt)],
    mut see: impl FnMut(usize, Slot, GameRecord) -> Result<()>,
) -> Result<Standings> {
    let opponent = stage.against.as_ref().map(|bot| bot.name.clone());
    let mut tally = Tally::of_separate_runs(&stage.header_for(names), stage.by, opponent);
    for (place, &(bot, attempt)) in attempts.iter().enumerate() {
        attempt.read_games(|slot, game, luck| {
            tally.count(bot, seat_in(&game), slot.round, &game, luck);
            see(place, slot, game)
        })?;
    }
    Ok(tally.standings(optimum))
}

/// The same for one run.
pub fn standings_of_one(stage: &Stage, optimum: Option<Optimum>, attempt: &Attempt) -> Result<Standings> {
    standings(stage, optimum, vec![String::new()], &[(0, attempt)], |_, _, _| Ok(()))
}

/// What a bot is marked by.
pub fn result_of(stage: &Stage, bot: &Standing) -> f64 {
    bot.result(stage.by).expect("a stage has games, and a skill if it goes by that").value
}

impl MarkedStage<'_> {
    pub fn grade(&self, bot: &Standing, attempt: &Attempt, previous: Option<&Account>) -> Result<StageGrade> {
        let has_lost_all = bot.results.losses == bot.results.games();
        let result = result_of(self.stage, bot);
        let earlier = previous.and_then(|account| account.results.get(&self.stage.name));
        let earlier = earlier.filter(|(measure, _)| *measure == self.stage.measure());
        let seems_to_know_secrets = bot.skill.is_some_and(|skill| skill.seems_to_know_secrets);
        let note = match attempt.outcome()?.no_start {
            Some(finding) => Some(format!("did not start: {}", finding.headline)),
            None => seems_to_know_secrets.then(|| "seems to know the secrets".into()),
        };
        Ok(StageGrade {
            result,
            // The luck of its legal turns may have lifted its skill a little off the worst score.
            points: self.scale.points(result).map(|points| if has_lost_all { 0.0 } else { points }),
            faults: bot.fault_count(),
            change: earlier.map(|(_, earlier)| rounded(result - earlier, 6)),
            seems_to_know_secrets,
            note,
        })
    }
}

impl Grade {
    pub(super) fn new(marked: &[MarkedStage], stages: Vec<StageGrade>, previous: Option<&Account>) -> Self {
        let total = sum(stages.iter().map(|stage| stage.points));
        let change =
            total.zip(previous.and_then(|account| account.total)).map(|(now, then)| rounded(now - then, 2));
        let note = if stages.iter().all(|stage| stage.note == stages[0].note) {
            stages[0].note.clone().unwrap_or_default()
        } else {
            let notes = marked.iter().zip(&stages).filter_map(|(marked, grade)| {
                Some(format!("{}: {}", marked.stage.name, grade.note.as_ref()?))
            });
            notes.collect::<Vec<_>>().join("; ")
        };
        Self { stages, total, change, note }
    }
}

/// `None` if there are no points at all.
pub fn sum(points: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    points.flatten().reduce(|sum, points| sum + points).map(|sum| rounded(sum, 2))
}
