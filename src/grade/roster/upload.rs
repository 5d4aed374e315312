//! Writes `upload.csv`, the roster with the grades filled in, and collects the warnings to read before importing it.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::matching::Owners;
use super::sheet::Roster;
use crate::grade::table::{Row, number};
use crate::grade::{ClassMember, Grade, Status, System};
use crate::report::csv::escape_formula;

/// A warning names no more people than this.
const MAX_NAMED: usize = 100;

/// The kinds of warning, in the order in which they are printed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Warning {
    NotOnRoster,
    NoSubmission,
    Replaced,
    NotAssigned,
    CannotExcuse,
    Locked,
    OverMaximum,
}

impl Warning {
    fn text(&self) -> &'static str {
        match self {
            Self::NotOnRoster => "not on the roster, and so not in upload.csv",
            Self::NoSubmission => "on the roster with no submission, and left as they were",
            Self::Replaced => "upload.csv replaces grades that were there",
            Self::NotAssigned => "Canvas has not assigned this work to them, so their N/A stays",
            Self::CannotExcuse => "a worksheet cannot excuse anyone, so do that in Moodle's gradebook for",
            Self::Locked => "Moodle will skip these rows until you unlock their grades",
            Self::OverMaximum => "Moodle will skip these rows until you raise the assignment's maximum grade",
        }
    }
}

/// For each kind of warning, the first [`MAX_NAMED`] people it applies to, and how many there are in all.
#[derive(Default)]
struct Warnings(BTreeMap<Warning, (Vec<String>, usize)>);

impl Warnings {
    fn add(&mut self, warning: Warning, person: impl FnOnce() -> String) {
        let (named, count) = self.0.entry(warning).or_default();
        named.extend((*count < MAX_NAMED).then(person));
        *count += 1;
    }

    fn messages(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(warning, (named, count))| {
            let more = if *count > named.len() {
                format!("; and {} more", count - named.len())
            } else {
                String::new()
            };
            format!("{}: {}{more}", warning.text(), named.join("; "))
        })
    }
}

impl Roster {
    /// Writes the roster with each member's grade filled in. `max_total` is the contest's maximum total. Returns the
    /// warnings.
    pub(in crate::grade) fn write_upload(
        &self,
        owners: &Owners,
        members: &[ClassMember],
        grades: &[Grade],
        max_total: Option<f64>,
        out: &mut dyn Write,
    ) -> io::Result<Vec<String>> {
        let mut sheet = self.table.writer(out)?;
        let mut head = self.table.head();
        if let Some((titles, title)) = head.last_mut().zip(self.new_title.as_ref()) {
            *titles = titles.with_cell(self.grade_column, &escape_formula(title));
        }
        head.iter().try_for_each(|row| sheet.write_byte_record(&row.0))?;

        let mut warnings = Warnings::default();
        let mut is_listed = vec![false; members.len()];
        let mut other_maximum = None;
        let maximum_column = self.table.column("Maximum grade");
        for row in self.table.rows() {
            let is_maximum_row = row.cell(0).eq_ignore_ascii_case("points possible");
            let maximum = if is_maximum_row { Some(self.grade_column) } else { maximum_column };
            if let Some(theirs) =
                maximum.map(|column| row.cell(column)).filter(|theirs| differs(theirs, max_total))
            {
                other_maximum = Some(theirs.into_owned());
            }
            let id = self.id_in(&row);
            let mut cell = max_total
                .filter(|_| is_maximum_row && self.new_title.is_some())
                .map(|max_total| max_total.to_string());
            if let Some(&owner) = owners.get(&id) {
                is_listed[owner] = true;
                cell = self.cell_for(&grades[owner], &row, &mut warnings);
            } else if !id.is_empty() {
                warnings.add(Warning::NoSubmission, || self.name_and_id(&row));
            }
            match cell.or(self.new_title.as_ref().map(|_| String::new())) {
                Some(cell) => sheet.write_byte_record(&row.with_cell(self.grade_column, &cell).0)?,
                None => sheet.write_byte_record(&row.0)?,
            }
        }
        sheet.flush()?;

        for (member, _) in members.iter().zip(is_listed).filter(|(_, is_listed)| !is_listed) {
            warnings.add(Warning::NotOnRoster, || member.student.name_and_id());
        }
        let about_maximum = other_maximum.zip(max_total).map(|(theirs, max_total)| {
            format!(
                "the gradebook's maximum is {theirs}, and the contest's {max_total}; change one before you import"
            )
        });
        Ok(warnings.messages().chain(about_maximum).collect())
    }

    fn name_and_id(&self, row: &Row) -> String {
        format!("{} ({})", self.name_in(row), self.id_in(row))
    }

    /// Returns the new text of a row's grade cell, or `None` to leave the cell unchanged. Adds to `warnings` whatever
    /// the teacher should know about the row.
    fn cell_for(&self, grade: &Grade, row: &Row, warnings: &mut Warnings) -> Option<String> {
        let before = row.cell(self.grade_column);
        let person = || self.name_and_id(row);
        let in_moodle = |title| {
            self.table.column(title).filter(|_| self.system == System::Moodle).map(|column| row.cell(column))
        };
        if before.eq_ignore_ascii_case("N/A") {
            warnings.add(Warning::NotAssigned, person);
            return None;
        }
        let cell = match grade.status {
            Status::Excused if before.eq_ignore_ascii_case("EX") => return None,
            Status::Excused if self.system == System::Moodle => {
                warnings.add(Warning::CannotExcuse, person);
                return None;
            }
            Status::Excused => "EX".into(),
            Status::Graded | Status::Held => grade.total?.to_string(),
        };
        if !before.is_empty() && (grade.total.is_none() || differs(&before, grade.total)) {
            warnings.add(Warning::Replaced, || format!("{} had {before}", person()));
        }
        if in_moodle("Grade can be changed").is_some_and(|answer| answer.eq_ignore_ascii_case("no")) {
            warnings.add(Warning::Locked, person);
        }
        if in_moodle("Maximum grade")
            .and_then(|maximum| number(&maximum))
            .is_some_and(|maximum| grade.total > Some(maximum))
        {
            warnings.add(Warning::OverMaximum, person);
        }
        Some(cell)
    }
}

/// Whether `cell` and `value` are both present, and are not the same number.
fn differs(cell: &str, value: Option<f64>) -> bool {
    !cell.is_empty() && value.is_some() && number(cell) != value
}
