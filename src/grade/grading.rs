//! A grading, from a plain description to the files in its folder.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::attempt::Attempt;
use super::class::{Class, Member, record_names};
use super::download::{Student, students_in};
use super::folder::{self, Folder};
use super::ledger::Ledger;
use super::playing::{Event, Playing};
use super::results::{Grade, sum};
use super::roster::{Discrepancies, Roster};
use super::sheet::{self, Row};
use super::stage::Stage;
use crate::submission::cache::{self, Key};
use crate::util::cancel::Cancel;
use crate::util::error::{Result, invalid};
use crate::util::files::{refuse_overwriting, resolve};
use crate::util::text::few;

/// All that says how a class is to be graded.
pub struct Grading {
    pub title: String,
    pub download: PathBuf,
    pub folder: Folder,
    pub stages: Vec<Stage>,
    pub contest_file: Option<PathBuf>,
    pub roster: Option<Roster>,
    pub previous: Option<Folder>,
    pub cancel: Cancel,
}

/// A class that has its grades.
pub struct Graded {
    /// In the order of their names.
    pub students: Vec<(Student, Grade)>,
    /// Absent if no stage has marks.
    pub most_points: Option<f64>,
    pub discrepancies: Discrepancies,
}

impl Grading {
    /// Refuses what it can before it touches a file.
    pub fn grade(&mut self, tell: &mut dyn FnMut(Event)) -> Result<Graded> {
        self.folder.refuse_holding(&self.download)?;
        let previous = self.previous_ledger()?;
        let teachers: Vec<PathBuf> = self.teachers_paths().iter().map(|path| resolve(path)).collect();
        let students = students_in(&self.download, &teachers, &self.cancel)?;
        self.roster.iter().try_for_each(|roster| roster.refuse_strangers(&Vec::from_iter(&students)))?;
        let outputs = self.outputs(&students)?;

        let _lock = self.folder.open()?;
        let mut ledger = Ledger::read(&self.folder.ledger())?;
        ledger.enrol(students.iter().map(|student| &student.key), &previous);
        let members = self.members(students, &mut ledger, tell);
        let has_everyone = self.has_everyone(&ledger, &outputs, tell);
        ledger.outputs.extend(outputs.iter().cloned());
        ledger.save(&self.folder.ledger())?;
        self.keep_seed()?;

        // The students' copies are in the cache, so a folder that holds it can only be left ungranted.
        let mut confidential = [teachers, vec![resolve(&self.download)]].concat();
        confidential.retain(|path| !cache::root().starts_with(path));
        let cancel = self.cancel.child();
        let playing = Playing { stages: &self.stages, folder: &self.folder, confidential, cancel: &cancel };
        let stages = playing.play_baselines(tell)?;
        let most_points = sum(stages.iter().map(|marked| marked.scale.most_points()));
        let class = Class {
            title: &self.title,
            folder: &self.folder,
            stages,
            members: &members,
            previous: &previous,
            cancel: &cancel,
        };
        playing.play_students(&class, tell)?;
        let grades = class.write_all()?;

        let baselines = playing.baselines();
        let attempts =
            members.iter().flat_map(|member| &member.attempts).chain(baselines.iter().map(|(.., it)| it));
        if has_everyone {
            self.folder.drop_other_runs(&attempts.map(|attempt| &*attempt.digest).collect());
        }
        let discrepancies = self.write_sheets(&members, &grades, most_points)?;
        self.close(ledger, outputs, &members, &grades)?;
        let students = members.into_iter().map(|member| member.student).zip(grades).collect();
        Ok(Graded { students, most_points, discrepancies })
    }

    fn previous_ledger(&self) -> Result<Ledger> {
        let Some(previous) = &self.previous else { return Ok(Ledger::default()) };
        if resolve(&previous.0) == resolve(&self.folder.0) {
            invalid!("--previous and --out are the same folder; give each week a folder of its own");
        }
        let ledger = Ledger::read(&previous.ledger())?;
        if !ledger.is_finished {
            invalid!(
                "--previous {} has no finished grading; name the --out of an earlier `keeper grade`, with its .state",
                previous.0.display()
            );
        }
        Ok(ledger)
    }

    fn input_files(&self) -> Vec<PathBuf> {
        let roster = self.roster.iter().map(|roster| &roster.path);
        let of_stages = self.stages.iter().flat_map(|stage| &stage.inputs);
        self.contest_file.iter().chain(roster).chain(of_stages).cloned().collect()
    }

    /// What is no submission even if it lies among them, and what no bot may read.
    fn teachers_paths(&self) -> Vec<PathBuf> {
        let folders = self.previous.iter().chain([&self.folder]).map(|folder| folder.0.clone());
        folders.chain(self.input_files()).collect()
    }

    /// The files that this grading writes, from its folder. None may replace an input.
    fn outputs(&self, students: &[Student]) -> Result<BTreeSet<PathBuf>> {
        let mut outputs = BTreeSet::from([folder::GRADES, folder::PUBLIC_PAGE].map(PathBuf::from));
        outputs.extend(record_names(&Vec::from_iter(&self.stages)).into_iter().flatten());
        outputs.extend(self.roster.as_ref().map(|_| folder::UPLOAD.into()));
        let inputs = self.input_files();
        for output in &outputs {
            refuse_overwriting(&self.folder.path(output), inputs.iter().map(PathBuf::as_path))?;
        }
        for Student { key, .. } in students {
            outputs.extend(["html", "json"].map(|extension| folder::of_student(key, extension)));
        }
        Ok(outputs)
    }

    fn keep_seed(&self) -> Result<()> {
        let seed = &self.stages[0].header.seed;
        if self.folder.seed()? == *seed {
            Ok(())
        } else {
            self.folder.write(folder::SEED, |out| writeln!(out, "{seed}"))
        }
    }

    /// Notes in the ledger which files are graded, and warns of those whose authors may have seen the secrets.
    fn members(
        &self,
        students: Vec<Student>,
        ledger: &mut Ledger,
        tell: &mut dyn FnMut(Event),
    ) -> Vec<Member> {
        let terms: Vec<Key> = self.stages.iter().map(Stage::terms).collect();
        let with_secrets = self.stages.iter().filter(|stage| stage.header.rules.profile().has_secrets);
        let seeds: BTreeSet<&str> = with_secrets.map(|stage| stage.header.seed.as_str()).collect();
        let mut seeds_key = Key::default();
        seeds_key.add(&seeds);
        let mut forewarned = Vec::new();
        let mut members = Vec::new();
        for student in students {
            let files = student.files.digest();
            let account = ledger.students.entry(student.key.clone()).or_default();
            let has_page = self.folder.path(folder::of_student(&student.key, "html")).exists();
            if has_page && account.files != files && account.seeds == seeds_key.name() && !seeds.is_empty() {
                forewarned.push(student.label.clone());
            }
            let attempt = |mut key: Key| {
                key.add((&student.key, &files));
                Attempt::new(&self.folder, key.name())
            };
            let attempts = terms.iter().cloned().map(attempt).collect();
            (account.files, account.seeds) = (files, seeds_key.name());
            members.push(Member { student, alias: account.alias.clone(), attempts });
        }
        if !forewarned.is_empty() {
            tell(Event::Warning(format!(
                "{} resubmitted after the private pages for this seed were written, and those show its secrets. If \
                 they were handed out, draw a new seed: delete {}, give no --seed, and grade again",
                few(forewarned),
                self.folder.path(folder::SEED).display()
            )));
        }
        members
    }

    /// Warns if students of the last grading are missing, since that may be a mistake.
    fn has_everyone(
        &self,
        ledger: &Ledger,
        outputs: &BTreeSet<PathBuf>,
        tell: &mut dyn FnMut(Event),
    ) -> bool {
        let has_left = |key: &&String| {
            let page = folder::of_student(key, "html");
            ledger.outputs.contains(&page) && !outputs.contains(&page)
        };
        let missing: Vec<&String> = ledger.students.keys().filter(has_left).collect();
        if !missing.is_empty() {
            tell(Event::Warning(format!(
                "no longer in the download, so their grades and pages go: {}. To keep them, grade the whole class's \
                 download; their games need not be played again",
                few(&missing)
            )));
        }
        missing.is_empty()
    }

    fn write_sheets(
        &mut self,
        members: &[Member],
        grades: &[Grade],
        most_points: Option<f64>,
    ) -> Result<Discrepancies> {
        let graded = || members.iter().zip(grades);
        let rows: Vec<Row> = graded()
            .map(|(member, grade)| Row { student: &member.student, alias: &member.alias, grade })
            .collect();
        self.folder
            .write(folder::GRADES, |out| sheet::write(&self.stages, &rows, self.previous.is_some(), out))?;
        let Some(roster) = &mut self.roster else { return Ok(Discrepancies::default()) };
        let students = Vec::from_iter(members.iter().map(|member| &member.student));
        let discrepancies =
            roster.fill(&students, &Vec::from_iter(grades.iter().map(|grade| grade.total)), most_points);
        self.folder.write(folder::UPLOAD, |out| roster.write(out))?;
        Ok(discrepancies)
    }

    /// Removes the outputs of earlier gradings that this one has not rewritten, and notes its results.
    fn close(
        &self,
        mut ledger: Ledger,
        outputs: BTreeSet<PathBuf>,
        members: &[Member],
        grades: &[Grade],
    ) -> Result<()> {
        let inputs: Vec<PathBuf> = self.input_files().iter().map(|path| resolve(path)).collect();
        let stale = ledger.outputs.difference(&outputs);
        self.folder
            .remove(stale.filter(|output| !inputs.contains(&resolve(&self.folder.path(output)))).collect())?;
        ledger.outputs = outputs;
        ledger.is_finished = true;
        for account in ledger.students.values_mut() {
            account.results.clear();
            account.total = None;
        }
        for (member, grade) in members.iter().zip(grades) {
            let account = ledger.students.entry(member.student.key.clone()).or_default();
            let results = self.stages.iter().zip(&grade.stages);
            account.results =
                results.map(|(stage, grade)| (stage.name.clone(), (stage.measure(), grade.result))).collect();
            account.total = grade.total;
        }
        ledger.save(&self.folder.ledger())
    }
}
