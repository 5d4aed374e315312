//! Finds a roster's columns, and reads its people.

use std::path::Path;

use crate::grade::System;
use crate::grade::table::{Row, Table};
use crate::util::error::{Result, invalid};

const MAX_FILE: u64 = 32 << 20;

/// Canvas's importer ignores a column whose title contains any of these.
const COMPUTED_BY_CANVAS: [&str; 9] = [
    "Current Score",
    "Current Points",
    "Current Grade",
    "Final Score",
    "Final Points",
    "Final Grade",
    "Override Score",
    "Override Grade",
    "Override Status",
];
/// The titles of the columns that say who a student is.
const ABOUT_THE_STUDENT: [&str; 9] = [
    "Student",
    "LastName",
    "FirstName",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Section",
    "Integration ID",
    "Root Account",
];

/// A roster file, and which of its columns hold the ids and the grades.
pub struct Roster {
    pub(super) table: Table,
    pub system: System,
    id_column: usize,
    pub(super) grade_column: usize,
    /// The title of the column for the grades, if the keeper is to add it.
    pub(super) new_title: Option<String>,
}

/// A row of the roster that has an id.
pub struct Person {
    pub id: String,
    pub name: String,
    pub(super) row: Row,
}

/// Returns the digits at the end of `text`: `201` for both `201` and `Participant 201`.
fn number_at_end(text: &str) -> &str {
    &text[text.trim_end_matches(|c: char| c.is_ascii_digit()).len()..]
}

/// Strips Canvas's assignment number from a column title: `Week 3 (1234)` becomes `Week 3`.
fn without_number(title: &str) -> &str {
    let is_number = |text: &str| text.parse::<u64>().is_ok();
    let parts = title.strip_suffix(')').and_then(|title| title.rsplit_once('('));
    parts.filter(|(_, number)| is_number(number)).map_or(title, |(name, _)| name.trim_end())
}

impl Roster {
    /// Reads a roster. The grades will go in `column` if that is given. The default is `Grade` for Moodle, and the
    /// contest's `title` for Canvas.
    pub fn read(path: &Path, column: Option<&str>, title: &str) -> Result<Self> {
        let Some(table) = Table::read(path, MAX_FILE, |row| row.filled_cells() > 1)? else {
            invalid!(
                "{} has no row of column titles; give the CSV that Canvas or Moodle exports",
                path.display()
            );
        };
        let (system, id_column) = find_ids(&table)?;
        let mut roster = Self { table, system, id_column, grade_column: 0, new_title: None };
        roster
            .find_grades(column.unwrap_or(if system == System::Moodle { "Grade" } else { title }).trim())?;
        roster.refuse_what_is_not_imported()?;
        Ok(roster)
    }

    pub fn path(&self) -> &Path {
        &self.table.path
    }

    /// Sets the grade column to the one titled `wanted`. A Canvas gradebook that has no such column gets a new one.
    fn find_grades(&mut self, wanted: &str) -> Result<()> {
        let is_wanted = |title: &str| title.to_lowercase() == wanted.to_lowercase();
        let titles = self.table.titles.iter().enumerate();
        let columns = titles.filter(|(_, title)| is_wanted(title) || is_wanted(without_number(title)));
        let problem = match columns.map(|(column, _)| column).collect::<Vec<_>>()[..] {
            [column] if column == self.id_column => {
                format!("`{wanted}` holds the students' ids; choose another --column")
            }
            [column] => {
                self.grade_column = column;
                return Ok(());
            }
            [] if self.system == System::Canvas => {
                self.grade_column =
                    self.table.rows().map(|row| row.0.len()).fold(self.table.titles.len(), usize::max);
                self.new_title = Some(wanted.into());
                return Ok(());
            }
            [] => format!("it has no column `{wanted}`; name the one for the grades with --column"),
            _ => format!("several columns are called `{wanted}`; give --column the whole title of one"),
        };
        Err(self.table.refusal(&problem))
    }

    /// Fails if Canvas or Moodle would ignore the grades on import.
    fn refuse_what_is_not_imported(&self) -> Result<()> {
        let (name, (title, _)) = (self.path().display(), self.column());
        let is_ignored =
            ABOUT_THE_STUDENT.contains(&title) || COMPUTED_BY_CANVAS.iter().any(|part| title.contains(part));
        if self.system == System::Canvas && is_ignored {
            invalid!(
                "{name}: Canvas imports no grades from a column called `{title}`; give the assignment another title, \
                 and name that with --column"
            );
        }
        let scale = self.table.column("Scale").filter(|_| self.system == System::Moodle);
        if scale.is_some_and(|column| self.table.rows().any(|row| !row.cell(column).is_empty())) {
            invalid!(
                "{name}: the assignment is graded on a scale, so Moodle would skip every row that has points; set its \
                 grade type to Point and download the worksheet again, or drop --roster"
            );
        }
        Ok(())
    }

    /// Returns the title of the grade column, and whether Keeper adds that column.
    pub fn column(&self) -> (&str, bool) {
        match &self.new_title {
            Some(title) => (title, true),
            None => (&self.table.titles[self.grade_column], false),
        }
    }

    pub(super) fn id_in(&self, row: &Row) -> String {
        let id = row.cell(self.id_column);
        if self.system == System::Moodle { number_at_end(&id).into() } else { id.into() }
    }

    pub(super) fn name_in(&self, row: &Row) -> String {
        let names = || Some([self.table.column("FirstName")?, self.table.column("LastName")?]);
        match (self.system, self.table.column("Full name").or(self.table.column("Student"))) {
            (_, Some(column)) => row.cell(column).into(),
            // Under blind marking the worksheet has no names.
            (System::Moodle, None) if self.grade_column == 1 || self.table.column("Status") == Some(1) => {
                row.cell(0).into()
            }
            _ => match names() {
                Some([first, last]) => format!("{} {}", row.cell(first), row.cell(last)),
                None => row.cell(usize::from(self.id_column == 0)).into(),
            },
        }
    }

    pub fn people(&self) -> impl Iterator<Item = Person> {
        let person = |row| Person { id: self.id_in(&row), name: self.name_in(&row), row };
        self.table.rows().map(person).filter(|person| !person.id.is_empty())
    }

    /// Whether the gradebook marks the person as excused (`EX`) from this assignment.
    pub fn is_excused(&self, person: &Person) -> bool {
        person.row.cell(self.grade_column).eq_ignore_ascii_case("EX")
    }

    /// Whether the person submitted late, according to a Moodle status such as `Submitted for grading - 2 days late`.
    /// Returns `None` if the status is missing or not understood. Only English is understood.
    pub fn is_late(&self, person: &Person) -> Option<bool> {
        let status = person.row.cell(self.table.column("Status").filter(|_| self.system == System::Moodle)?);
        let is_late = status.split(" - ").any(|part| part.ends_with(" late"));
        (is_late || status.starts_with("Submitted") || status.starts_with("Draft")).then_some(is_late)
    }
}

/// Detects which system wrote the roster, and returns it with the index of the id column. A German Moodle also titles
/// its first column `ID`, but differs from Canvas in having a word before each number.
fn find_ids(table: &Table) -> Result<(System, usize)> {
    let is_labelled = |id: &str| (1..id.len()).contains(&number_at_end(id).len());
    match table.column("id") {
        None | Some(0) if table.rows().any(|row| is_labelled(&row.cell(0))) => Ok((System::Moodle, 0)),
        Some(column) => Ok((System::Canvas, column)),
        None => Err(table.refusal(
            "it has no `ID` column as from Canvas, and no `Participant 201` in its first as from Moodle; export it again",
        )),
    }
}
