//! A class whose baselines are known: it makes each student's grade, and writes the outputs.

use std::path::PathBuf;

use super::attempt::Attempt;
use super::download::Student;
use super::folder::{self, Folder};
use super::ledger::Ledger;
use super::pages::{self, PrivateReport, PrivateStage};
use super::results::{self, Grade, MarkedStage};
use super::{Stage, gradescope};
use crate::plan::Slot;
use crate::record::{GameRecord, Writer};
use crate::stats::Standings;
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::files::{Replacement, stems_for};

/// A student, with the run of each stage.
pub struct Member {
    pub student: Student,
    pub alias: String,
    pub attempts: Vec<Attempt>,
}

/// All that the outputs are made from.
pub struct Class<'a> {
    pub title: &'a str,
    pub folder: &'a Folder,
    pub stages: Vec<MarkedStage<'a>>,
    /// In the order of their names.
    pub members: &'a [Member],
    pub previous: &'a Ledger,
    pub cancel: &'a Cancel,
}

/// For each stage the record of all students, from the folder. A duel has none, as students do not meet.
pub fn record_names(stages: &[&Stage]) -> Vec<Option<PathBuf>> {
    let names: Vec<String> = stages.iter().map(|stage| stage.name.clone()).collect();
    let stems = stems_for(&names).into_iter().zip(stages);
    stems.map(|(stem, stage)| stage.against.is_none().then(|| format!("{stem}.jsonl").into())).collect()
}

impl Class<'_> {
    /// Writes a student's files as soon as their own games are over, with no place yet.
    pub fn write_early(&self, member: &Member) -> Result<()> {
        let alone = self.stages.iter().zip(&member.attempts);
        let alone =
            alone.map(|(marked, attempt)| results::standings_of_one(marked.stage, marked.optimum, attempt));
        self.write_private(member, alone.collect::<Result<_>>()?, false).map(drop)
    }

    /// Writes the records and all pages. The grades are in the order of the members.
    pub fn write_all(&self) -> Result<Vec<Grade>> {
        // On the public page not even the order of a tie may follow the names.
        let mut aliases: Vec<String> = self.members.iter().map(|member| member.alias.clone()).collect();
        aliases.sort();
        let entries: Vec<usize> = self
            .members
            .iter()
            .map(|member| aliases.partition_point(|alias| *alias < member.alias))
            .collect();
        let records = record_names(&Vec::from_iter(self.stages.iter().map(|marked| marked.stage)));
        let mut standings = Vec::new();
        for (number, record) in records.into_iter().enumerate() {
            standings.push(self.tally_stage(number, &aliases, &entries, record)?);
        }

        let mut grades = Vec::new();
        for (member, &entry) in self.members.iter().zip(&entries) {
            self.cancel.check()?;
            grades.push(self.write_private(
                member,
                standings.iter().map(|all| all.of_one(entry)).collect(),
                true,
            )?);
        }
        standings.iter_mut().for_each(Standings::forget_single_games);
        let mut by_alias: Vec<(&usize, &Grade)> = entries.iter().zip(&grades).collect();
        by_alias.sort_by_key(|(entry, _)| **entry);
        let by_alias: Vec<&Grade> = by_alias.into_iter().map(|(_, grade)| grade).collect();
        self.folder.write(folder::PUBLIC_PAGE, |out| {
            pages::write_public(self.title, &self.stages, &standings, &by_alias, out)
        })?;
        Ok(grades)
    }

    /// The leaderboard under the `aliases`, among which each member has its entry. The `record` has real names.
    fn tally_stage(
        &self,
        number: usize,
        aliases: &[String],
        entries: &[usize],
        record: Option<PathBuf>,
    ) -> Result<Standings> {
        let MarkedStage { stage, optimum, .. } = self.stages[number];
        let header =
            stage.header_for(self.members.iter().map(|member| member.student.label.clone()).collect());
        let path = record.map(|record| self.folder.path(record));
        let mut writer =
            path.map(|path| Writer::new(Replacement::create(&path)?, &path, &header)).transpose()?;
        let copy = |member: usize, slot: Slot, mut game: GameRecord| {
            self.cancel.check()?;
            let Some(writer) = &mut writer else { return Ok(()) };
            let name = &header.bots[member];
            game.bots = [name.clone()].into();
            game.faults.iter_mut().for_each(|entry| entry.bot.clone_from(name));
            writer.game(Slot { lineup: member, ..slot }, &game)
        };
        let attempts: Vec<_> = entries
            .iter()
            .zip(self.members)
            .map(|(&entry, member)| (entry, &member.attempts[number]))
            .collect();
        let standings = results::standings(stage, optimum, aliases.into(), &attempts, copy)?;
        writer.map(|writer| writer.finish()?.commit()).transpose()?;
        Ok(standings)
    }

    /// The `standings` have the member's line in each stage.
    fn write_private(&self, member: &Member, standings: Vec<Standings>, has_place: bool) -> Result<Grade> {
        let Member { student, alias, attempts } = member;
        let previous = self.previous.students.get(&student.key);
        let mut grades = Vec::new();
        let mut stages = Vec::new();
        for ((marked, attempt), standings) in self.stages.iter().zip(attempts).zip(standings) {
            grades.push(marked.grade(&standings.bots[0], attempt, previous)?);
            stages.push(PrivateStage::new(marked, standings, attempt.feedback()?, &student.name));
        }
        let grade = Grade::new(&self.stages, grades, previous);
        let report =
            PrivateReport { title: self.title, name: &student.name, alias, grade: &grade, stages, has_place };
        self.folder.write(folder::of_student(&student.key, "html"), |out| report.write_page(out))?;
        self.folder.write(folder::of_student(&student.key, "json"), |out| gradescope::write(&report, out))?;
        Ok(grade)
    }
}
