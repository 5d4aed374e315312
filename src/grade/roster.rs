//! A gradebook's export, which comes back with one column filled in.
//!
//! Cells stay bytes, so that a sheet in any 8-bit encoding goes through as it is.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::download::{Student, System};
use crate::report::csv::as_text;
use crate::util::error::{Attempt, Error, Result, invalid};
use crate::util::files::decoded;
use crate::util::text::{self, excerpt, few};

const MAX_FILE: u64 = 32 << 20;
const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
/// The header is looked for among so many rows, as a title or `sep=;` may stand above it.
const MAX_HEADER_ROW: usize = 10;

type Row = Vec<Vec<u8>>;

/// A Canvas gradebook or a Moodle grading worksheet.
pub struct Roster {
    pub path: PathBuf,
    layout: Layout,
    rows: Vec<Row>,
    header: usize,
    system: System,
    id_column: usize,
    grade_column: usize,
    /// Whether the keeper has added the column for the grades.
    is_column_new: bool,
}

/// How the file was saved.
struct Layout {
    separator: u8,
    has_bom: bool,
    has_crlf: bool,
}

/// What the teacher should know of a roster that has been filled in.
#[derive(Default)]
pub struct Discrepancies {
    /// Those who had another grade there, with that grade.
    pub regraded: Vec<String>,
    /// The most points by the gradebook, if the contest has another maximum.
    pub other_maximum: Option<String>,
    pub not_on_roster: Vec<String>,
    pub without_submission: Vec<String>,
}

fn cell(row: &Row, column: usize) -> Cow<'_, str> {
    String::from_utf8_lossy(row.get(column).map_or(&[][..], |cell| cell.trim_ascii()))
}

/// `201` for that, and for `Participant 201`.
fn number_at_end(text: &str) -> Option<&str> {
    let start = text.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    Some(&text[start..]).filter(|number| !number.is_empty())
}

/// `Week 3` for Canvas's `Week 3 (1234)`.
fn without_number(title: &str) -> &str {
    let is_number = |text: &str| text.parse::<u64>().is_ok();
    let parts = title.strip_suffix(')').and_then(|title| title.rsplit_once('('));
    parts.filter(|(_, number)| is_number(number)).map_or(title, |(name, _)| name.trim_end())
}

fn split(bytes: &[u8], separator: u8) -> Vec<Row> {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(bytes);
    // Bytes in memory, in rows of any length, give no error.
    reader.into_byte_records().flatten().map(|row| row.iter().map(Vec::from).collect()).collect()
}

fn filled_cells(row: &Row) -> usize {
    row.iter().filter(|cell| !cell.trim_ascii().is_empty()).count()
}

/// The first row with several titles.
fn header_of(rows: &[Row]) -> Option<usize> {
    rows.iter().take(MAX_HEADER_ROW).position(|row| filled_cells(row) > 1)
}

impl Roster {
    /// The grades go in the `column` that was asked for, or else in the one for the contest's `title`.
    pub fn read(path: &Path, column: Option<&str>, title: &str) -> Result<Self> {
        let mut raw = Vec::new();
        File::open(path).and_then(|file| file.take(MAX_FILE + 1).read_to_end(&mut raw)).at("read", path)?;
        let name = path.display();
        if raw.len() as u64 > MAX_FILE {
            invalid!("{name} is over the limit of {}; check that it is the right file", text::size(MAX_FILE));
        }
        if raw.starts_with(b"PK\x03\x04") || raw.starts_with(b"\xd0\xcf\x11\xe0") {
            invalid!("{name} is a workbook; export the gradebook as CSV");
        }
        let mut bytes = Vec::new();
        decoded(&raw[..]).and_then(|mut text| text.read_to_end(&mut bytes)).at("read", path)?;

        let readings = SEPARATORS.iter().rev().filter_map(|&separator| {
            let rows = split(&bytes, separator);
            Some((header_of(&rows)?, separator, rows))
        });
        let Some((header, separator, rows)) = readings
            .max_by_key(|(header, _, rows)| (std::cmp::Reverse(*header), filled_cells(&rows[*header])))
        else {
            invalid!("{name} has no row of column titles; give the CSV that Canvas or Moodle exports");
        };
        // Only a BOM, or UTF-16, is changed by decoding.
        let layout = Layout { separator, has_bom: bytes != raw, has_crlf: bytes.contains(&b'\r') };
        let mut roster = Self {
            path: path.into(),
            layout,
            rows,
            header,
            system: System::Canvas,
            id_column: 0,
            grade_column: 0,
            is_column_new: false,
        };
        roster.find_ids()?;
        roster.find_grades(column, title)?;
        Ok(roster)
    }

    fn titles(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let header = &self.rows[self.header];
        (0..header.len()).map(|column| cell(header, column))
    }

    fn refusal(&self, problem: String) -> Error {
        let titles = few(self.titles().map(|title| excerpt(&*title)));
        Error::Invalid(format!("{}: {problem} (its columns are {titles})", self.path.display()))
    }

    /// In German, Moodle calls its first column `ID` too, but that has words before the numbers.
    fn find_ids(&mut self) -> Result<()> {
        let named = self.titles().position(|title| title.eq_ignore_ascii_case("id"));
        self.id_column = named.unwrap_or(0);
        let ids = || self.rows[self.header + 1..].iter().map(|row| cell(row, self.id_column));
        let is_labelled = |id: Cow<str>| number_at_end(&id).is_some_and(|number| number.len() < id.len());
        if self.id_column == 0 && ids().any(is_labelled) {
            self.system = System::Moodle;
        } else if named.is_none() {
            return Err(self.refusal(
                "it has no `ID` column as from Canvas, and no `Participant 201` in its first as from Moodle; export it again".into(),
            ));
        }
        Ok(())
    }

    fn find_grades(&mut self, column: Option<&str>, title: &str) -> Result<()> {
        let wanted = column.unwrap_or(if self.system == System::Moodle { "Grade" } else { title }).trim();
        let is_wanted = |title: &str| title.to_lowercase() == wanted.to_lowercase();
        let columns = self
            .titles()
            .enumerate()
            .filter(|(_, title)| is_wanted(title) || is_wanted(without_number(title)));
        let columns: Vec<usize> = columns.map(|(column, _)| column).collect();
        match columns[..] {
            [column] if column == self.id_column => {
                return Err(
                    self.refusal(format!("`{wanted}` holds the students' ids; choose another --column"))
                );
            }
            [column] => self.grade_column = column,
            [] if self.system == System::Canvas => {
                self.grade_column = self.rows[self.header..].iter().map(Vec::len).max().unwrap_or(0);
                self.is_column_new = true;
                self.set(self.header, as_text(wanted));
            }
            [] => {
                return Err(self.refusal(format!(
                    "it has no column `{wanted}`; name the one for the grades with --column"
                )));
            }
            _ => {
                return Err(self.refusal(format!(
                    "several columns are called `{wanted}`; give --column the whole title of one"
                )));
            }
        }
        Ok(())
    }

    fn set(&mut self, row: usize, text: String) {
        let row = &mut self.rows[row];
        row.resize(row.len().max(self.grade_column + 1), Vec::new());
        row[self.grade_column] = text.into();
    }

    /// The title of the column for the grades, and whether it is new.
    pub fn column(&self) -> (String, bool) {
        (cell(&self.rows[self.header], self.grade_column).into(), self.is_column_new)
    }

    fn id_in(&self, row: &Row) -> String {
        let id = cell(row, self.id_column);
        if self.system == System::Moodle { number_at_end(&id).unwrap_or_default().into() } else { id.into() }
    }

    /// The place among the students of the one that a row is about.
    fn owner_of(&self, row: &Row, students: &[&Student]) -> Option<usize> {
        let id = self.id_in(row);
        let has_id =
            |student: &Student| id == *if student.id.is_empty() { &student.name } else { &student.id };
        // The two systems count their students apart.
        (0..students.len())
            .filter(|&place| has_id(students[place]))
            .min_by_key(|&place| students[place].system != self.system)
    }

    pub(super) fn refuse_strangers(&self, students: &[&Student]) -> Result<()> {
        if self.rows[self.header + 1..].iter().all(|row| self.owner_of(row, students).is_none()) {
            invalid!(
                "{} has none of the download's students, such as {}; export it from the same course",
                self.path.display(),
                students[0].name_and_id()
            );
        }
        Ok(())
    }

    /// Fills in the students' `totals`, out of the `most` that there are.
    pub(super) fn fill(
        &mut self,
        students: &[&Student],
        totals: &[Option<f64>],
        most: Option<f64>,
    ) -> Discrepancies {
        let maximum_column = self.titles().position(|title| title.eq_ignore_ascii_case("maximum grade"));
        let differs = |text: &str, value: Option<f64>| {
            !text.is_empty() && value.is_some() && text.replace(',', ".").parse().ok() != value
        };
        let mut found = Discrepancies::default();
        let mut is_listed = vec![false; students.len()];
        for place in self.header + 1..self.rows.len() {
            let row = &self.rows[place];
            let before = cell(row, self.grade_column);
            let is_of_maximum = cell(row, 0).eq_ignore_ascii_case("points possible");
            let maximum = if is_of_maximum { Some(self.grade_column) } else { maximum_column };
            if let Some(maximum) = maximum.map(|column| cell(row, column)).filter(|text| differs(text, most))
            {
                found.other_maximum = Some(maximum.into());
            }
            let mut value = most.filter(|_| is_of_maximum && self.is_column_new);
            if let Some(owner) = self.owner_of(row, students) {
                is_listed[owner] = true;
                value = totals[owner];
                if differs(&before, value) {
                    found.regraded.push(format!("{} had {before}", students[owner].name_and_id()));
                }
            } else if !self.id_in(row).is_empty() {
                let name = cell(row, usize::from(self.id_column == 0));
                found.without_submission.push(format!("{name} ({})", self.id_in(row)));
            }
            if value.is_some() || self.is_column_new {
                self.set(place, value.map(|value| value.to_string()).unwrap_or_default());
            }
        }
        let strangers = students.iter().zip(is_listed).filter(|(_, is_listed)| !is_listed);
        found.not_on_roster = strangers.map(|(student, _)| student.name_and_id()).collect();
        found
    }

    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Layout { separator, has_bom, has_crlf } = self.layout;
        if has_bom {
            out.write_all("\u{feff}".as_bytes())?;
        }
        let line_end = if has_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let mut sheet = csv::WriterBuilder::new()
            .delimiter(separator)
            .terminator(line_end)
            .flexible(true)
            .from_writer(out);
        self.rows.iter().try_for_each(|row| sheet.write_record(row))?;
        sheet.flush()
    }
}
