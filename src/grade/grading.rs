//! A grading, from its plan to the files in its folder.

use std::collections::BTreeMap;

use super::attempt::Attempt;
use super::class::Class;
use super::folder;
use super::ledger::Ledger;
use super::members::{Member, author_of};
use super::plan::{Grading, Plan, batches_of};
use super::playing::{Event, Forecast, Playing};
use super::results::{Batch, Grade};
use super::stage::Stage;
use super::{first_format, sheet};
use crate::submission::cache;
use crate::util::error::Result;

/// A class that has its grades.
pub struct Graded {
    pub students: Vec<(Member, Grade)>,
    /// What the teacher should know before importing `upload.csv`.
    pub warnings: Vec<String>,
}

impl Grading {
    /// Refuses what a grading would, and starts each student's bot. Nothing is written in the folder.
    pub fn dry_run(&self, tell: &mut dyn FnMut(Event)) -> Result<Vec<(Member, Forecast)>> {
        let Plan { members, venue, .. } = self.plan(tell)?;
        let forecasts =
            Playing { venue: &venue, jobs: self.jobs(), members: &members }.forecast_all(&self.stages[0])?;
        Ok(members.into_iter().zip(forecasts).collect())
    }

    /// Refuses what it can before it touches a file.
    pub fn grade(&self, tell: &mut dyn FnMut(Event)) -> Result<Graded> {
        let early_lock = self.folder.path(folder::STATE).is_dir().then(|| self.folder.lock()).transpose()?;
        let mut plan = self.plan(tell)?;
        let _lock = early_lock.map_or_else(|| self.folder.lock(), Ok)?;
        self.folder.prepare()?;
        self.folder.keep_seed(&self.seed)?;
        if plan.ledger.is_of_first_format {
            first_format::upgrade(&self.folder, &plan.old_sheets, &plan.ledger)?;
        } else {
            plan.ledger.save(&self.folder)?;
        }

        let batches = self.batches(&mut plan);
        let grades = self.play(&mut plan, &batches, tell)?;
        let warnings = self.write_sheets(&mut plan, &grades)?;
        if plan.has_everyone {
            let baselines = batches.values().flat_map(Batch::baselines).map(|(.., attempt)| attempt);
            let attempts = plan.members.iter().flat_map(|member| &member.attempts).chain(baselines);
            self.folder.drop_other_runs(&attempts.map(|attempt| &*attempt.digest).collect());
        }
        cache::drop_stale_builds();
        let members = self.close(plan, &grades)?;
        Ok(Graded { students: members.into_iter().zip(grades).collect(), warnings })
    }

    fn jobs(&self) -> usize {
        self.stages.iter().map(|stage| stage.pace.jobs).min().unwrap_or(1)
    }

    /// Makes each batch that anyone is in, and gives each member their runs.
    fn batches(
        &self,
        Plan { members, ledger, venue, fingerprints, .. }: &mut Plan,
    ) -> BTreeMap<usize, Batch> {
        let batch = |number: usize| {
            let mut stages = self.stages.clone();
            stages
                .iter_mut()
                .for_each(|stage| stage.header.seed = ledger.batches.seed_for(number, &stage.header.seed));
            (number, Batch::new(stages, &self.folder, venue, fingerprints))
        };
        let batches: BTreeMap<usize, Batch> = batches_of(members).into_iter().map(batch).collect();
        for place in 0..members.len() {
            let author = author_of(members, place);
            let Batch { stages, terms, .. } = &batches[&author.batch];
            let attempt = |(stage, terms): (&Stage, &cache::Key)| {
                let mut key = terms.clone();
                key.add((&author.student.key, author.digests.as_ref().map(|digests| &digests.whole)));
                key.add((&author.decision.entry, &stage.usual_entry));
                Attempt::new(&self.folder, key.name())
            };
            members[place].attempts =
                stages.iter().zip(terms).filter(|_| author.plays()).map(attempt).collect();
        }
        batches
    }

    /// Plays what is not kept, and writes the records and the pages.
    fn play(
        &self,
        plan: &mut Plan,
        batches: &BTreeMap<usize, Batch>,
        tell: &mut dyn FnMut(Event),
    ) -> Result<Vec<Grade>> {
        let Plan { members, ledger, previous, outputs, venue, .. } = plan;
        let playing = Playing { venue, jobs: self.jobs(), members };
        playing.play_baselines(batches.values())?;
        let mut marked = BTreeMap::new();
        for (&number, batch) in batches {
            marked.insert(number, batch.marked(|warning| tell(Event::Warning(warning)))?);
        }
        let class = Class {
            title: &self.title,
            folder: &self.folder,
            contest: &self.stages,
            most_points: self.most_points(),
            batches: marked,
            members,
            previous,
            cancel: &venue.cancel,
        };
        let mut before_a_page = || {
            if std::mem::replace(&mut ledger.batches.is_latest_shown, true) {
                Ok(())
            } else {
                ledger.save(&self.folder)
            }
        };
        let stages_of = |member: &Member| &batches[&member.batch].stages[..];
        playing.play_students(stages_of, tell, |place| {
            before_a_page().and_then(|()| class.write_early(place, outputs))
        })?;
        before_a_page()?;
        class.write_all(outputs)
    }

    /// Returns the warnings about the roster.
    fn write_sheets(
        &self,
        Plan { members, owners, outputs, .. }: &mut Plan,
        grades: &[Grade],
    ) -> Result<Vec<String>> {
        outputs.write(folder::GRADES, |out| {
            sheet::write(&self.stages, members, grades, self.previous.is_some(), out)
        })?;
        let Some(roster) = &self.roster else { return Ok(Vec::new()) };
        outputs.write(folder::UPLOAD, |out| {
            roster.write_upload(owners, members, grades, self.most_points(), out)
        })
    }

    /// Removes the outputs of earlier gradings that this one has not rewritten, and notes its results.
    fn close(
        &self,
        Plan { members, mut ledger, outputs, .. }: Plan,
        grades: &[Grade],
    ) -> Result<Vec<Member>> {
        outputs.remove_stale(&self.input_files())?;
        for account in ledger.students.values_mut() {
            (account.results, account.total) = Default::default();
        }
        for (member, grade) in members.iter().zip(grades) {
            let account = ledger.students.entry(member.student.key.clone()).or_default();
            let results = self.stages.iter().zip(&grade.stages);
            account.results =
                results.map(|(stage, grade)| (stage.name.clone(), (stage.measure(), grade.result))).collect();
            account.total = grade.total;
        }
        ledger.adjust_file = self.adjustments.as_ref().map(|file| file.path.to_string_lossy().into());
        outputs.close(|outputs| {
            Ledger { outputs, most_points: self.most_points(), is_finished: true, ..ledger }
                .save(&self.folder)
        })?;
        Ok(members)
    }
}
