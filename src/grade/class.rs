//! A class whose baselines are known: it makes each student's grade, and writes the records and the pages.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::attempt::Outcome;
use super::folder::{self, Folder};
use super::gradescope;
use super::marks::rounded;
use super::members::{Member, partners};
use super::outputs::Outputs;
use super::pages::{self, PrivateReport, PrivateStage};
use super::previous::Previous;
use super::results::{self, Grade, MarkedStage};
use super::stage::{Stage, seat_in};
use crate::plan::Slot;
use crate::record::Writer;
use crate::stats::{Standing, Standings, Tally};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::files::stems_for;

/// All that the outputs are made from.
pub struct Class<'a> {
    pub title: &'a str,
    pub folder: &'a Folder,
    pub contest: &'a [Stage],
    pub most_points: Option<f64>,
    /// The stages of each batch that anyone is in.
    pub batches: BTreeMap<usize, Vec<MarkedStage<'a>>>,
    pub members: &'a [Member],
    pub previous: &'a Previous,
    pub cancel: &'a Cancel,
}

/// The record of each batch and stage, from the folder. A duel has none, as students do not meet.
pub fn record_names(
    stages: &[Stage],
    batches: impl Iterator<Item = usize>,
) -> BTreeMap<(usize, usize), PathBuf> {
    let alone = || stages.iter().enumerate().filter(|(_, stage)| stage.against.is_none());
    let records: Vec<(usize, usize)> =
        batches.flat_map(|batch| alone().map(move |(number, _)| (batch, number))).collect();
    let stems = stems_for(&Vec::from_iter(stages.iter().map(|stage| stage.name.clone())));
    let name = |&(batch, number): &(usize, usize)| match batch {
        0 => stems[number].clone(),
        _ => format!("{}.{}", stems[number], batch + 1),
    };
    // A stage may be called `main.2`.
    let distinct = stems_for(&Vec::from_iter(records.iter().map(name)));
    records.into_iter().zip(distinct).map(|(record, stem)| (record, format!("{stem}.jsonl").into())).collect()
}

/// Whether a grade and a rank can rest on these runs.
fn count(outcomes: &[Outcome]) -> bool {
    !outcomes.is_empty() && outcomes.iter().all(|outcome| outcome.doubt().is_none())
}

impl Class<'_> {
    /// Writes a student's files as soon as their own games are over, with no place yet.
    pub fn write_early(&self, place: usize, outputs: &mut Outputs) -> Result<()> {
        let member = &self.members[place];
        let outcomes = member.outcomes()?;
        let runs = self.batches[&member.batch].iter().zip(&member.attempts).filter(|_| count(&outcomes));
        let alone =
            runs.map(|(marked, attempt)| results::standings_of_one(marked.stage, marked.optimum, attempt));
        self.write_private(place, &outcomes, alone.collect::<Result<_>>()?, false, outputs).map(drop)
    }

    /// Writes the records and all pages. The grades are in the order of the members.
    pub fn write_all(&self, outputs: &mut Outputs) -> Result<Vec<Grade>> {
        let outcomes = self.members.iter().map(Member::outcomes).collect::<Result<Vec<_>>>()?;
        // On the public page not even the order of a tie may follow the names.
        let mut ranked: Vec<usize> =
            (0..self.members.len()).filter(|&place| count(&outcomes[place])).collect();
        ranked.sort_by_key(|&place| &self.members[place].alias);
        let mut boards = Vec::new();
        let mut own_lines: Vec<Vec<Standings>> = self.members.iter().map(|_| Vec::new()).collect();
        for number in 0..self.contest.len() {
            let Some(board) = self.tally_stage(number, &ranked, &outcomes, outputs)? else { continue };
            board
                .bots
                .iter()
                .for_each(|bot| own_lines[ranked[bot.entry]].push(self.own_line(number, &board, bot)));
            boards.push(board);
        }

        let mut grades = Vec::new();
        for (place, lines) in own_lines.into_iter().enumerate() {
            self.cancel.check()?;
            grades.push(self.write_private(place, &outcomes[place], lines, true, outputs)?);
        }
        boards.iter_mut().for_each(Standings::forget_scores);
        let by_alias: Vec<&Grade> = ranked.iter().map(|&place| &grades[place]).collect();
        let batches: BTreeSet<usize> = ranked.iter().map(|&place| self.members[place].batch).collect();
        let stages = batches.first().map_or(&[][..], |first| &self.batches[first]);
        outputs.write(folder::PUBLIC_PAGE, |out| {
            pages::write_public(self.title, stages, &boards, &by_alias, batches.len() > 1, out)
        })?;
        Ok(grades)
    }

    /// One bot's line of a leaderboard, with nothing about the others.
    fn own_line(&self, number: usize, board: &Standings, bot: &Standing) -> Standings {
        let header = self.contest[number].header_for(vec![bot.name.clone()]);
        Standings { header, bots: vec![bot.clone()], opponent: board.opponent.clone(), ..*board }
    }

    /// Writes a stage's records, under real names. Returns the leaderboard of the `ranked` members under their aliases,
    /// unless there are none.
    fn tally_stage(
        &self,
        number: usize,
        ranked: &[usize],
        outcomes: &[Vec<Outcome>],
        outputs: &mut Outputs,
    ) -> Result<Option<Standings>> {
        let aliases = ranked.iter().map(|&place| self.members[place].alias.clone()).collect();
        let mut tally = (!ranked.is_empty()).then(|| results::tally_for(&self.contest[number], aliases));
        let mut entries = vec![None; self.members.len()];
        ranked.iter().enumerate().for_each(|(entry, &place)| entries[place] = Some(entry));
        let mut records = record_names(self.contest, self.batches.keys().copied());

        for (&batch, stages) in &self.batches {
            let has_games = |&place: &usize| {
                let is_no_verdict = |outcome: &Outcome| !outcome.has_started && outcome.doubt().is_some();
                self.members[place].batch == batch
                    && outcomes[place].get(number).is_some_and(|it| !is_no_verdict(it))
            };
            let runs: Vec<_> = (0..self.members.len())
                .filter(has_games)
                .map(|place| (&self.members[place], entries[place]))
                .collect();
            self.read_runs(
                stages[number].stage,
                number,
                &runs,
                &mut tally,
                records.remove(&(batch, number)),
                outputs,
            )?;
        }
        let optimum = self.batches.values().next().and_then(|stages| stages[number].optimum);
        Ok(tally.map(|tally| tally.standings(optimum)))
    }

    /// Counts one batch's games for each member who has an entry in the `tally`, and copies those of each member whose
    /// own files played into the `record`.
    fn read_runs(
        &self,
        stage: &Stage,
        number: usize,
        runs: &[(&Member, Option<usize>)],
        tally: &mut Option<Tally>,
        record: Option<PathBuf>,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let players = runs.iter().filter(|(member, _)| member.plays());
        let header = stage.header_for(players.map(|(member, _)| member.student.label.clone()).collect());
        let start =
            |record: PathBuf| Writer::new(outputs.start(&record)?, &self.folder.path(&record), &header);
        let mut writer = record.filter(|_| !header.bots.is_empty()).map(start).transpose()?;
        let mut lineup = 0;
        for &(member, entry) in runs {
            self.cancel.check()?;
            let name = &member.student.label;
            member.attempts[number].read_games(|slot, mut game, luck| {
                if let Some((tally, entry)) = tally.as_mut().zip(entry) {
                    tally.count(entry, seat_in(&game), slot.round, &game, luck);
                }
                let Some(writer) = writer.as_mut().filter(|_| member.plays()) else { return Ok(()) };
                game.bots = [name.clone()].into();
                game.faults.iter_mut().for_each(|fault| fault.bot.clone_from(name));
                writer.game(Slot { lineup, ..slot }, &game)
            })?;
            lineup += usize::from(member.plays());
        }
        writer.map_or(Ok(()), |writer| outputs.finish(writer.finish()?))
    }

    /// The `lines` are the member's in each stage, if their games count.
    fn write_private(
        &self,
        place: usize,
        outcomes: &[Outcome],
        lines: Vec<Standings>,
        has_place: bool,
        outputs: &mut Outputs,
    ) -> Result<Grade> {
        let member = &self.members[place];
        let previous = self.previous.accounts[place].as_ref();
        let mut grades = Vec::new();
        let mut stages = Vec::new();
        for (number, standings) in lines.into_iter().enumerate() {
            let marked = &self.batches[&member.batch][number];
            grades.push(marked.grade(&standings.bots[0], previous));
            stages.push(PrivateStage::new(
                marked,
                standings,
                member.attempts[number].feedback()?,
                &member.student.name,
            ));
        }
        let chain: Vec<&Member> = partners(self.members, place).map(|place| &self.members[place]).collect();
        let mut grade = Grade::new(&chain, self.contest, outcomes, grades);
        // Totals out of different maximums cannot be compared.
        let earlier_total = previous
            .and_then(|account| account.total)
            .filter(|_| self.previous.most_points == self.most_points);
        grade.change = grade.total.zip(earlier_total).map(|(now, then)| rounded(now - then, 2));

        let partner = chain.get(1).map(|partner| &*partner.student.name);
        let report = PrivateReport {
            title: self.title,
            member,
            partner,
            grade: &grade,
            most_points: self.most_points,
            stages,
            has_place,
        };
        outputs.write(folder::of_student(&member.student.key, "html"), |out| report.write_page(out))?;
        outputs
            .write(folder::of_student(&member.student.key, "json"), |out| gradescope::write(&report, out))?;
        Ok(grade)
    }
}
