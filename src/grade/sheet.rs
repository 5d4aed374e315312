//! Writes `grades.csv`, the teacher's spreadsheet with a row for each student.

use std::io::{self, Write};

use super::members::ClassMember;
use super::results::Grade;
use super::stage::Stage;
use crate::report::csv::{Dialect, escape_formula};
use crate::util::sort::Arrange;

/// Formats an optional value as a cell, which is empty for `None`.
fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Writes the spreadsheet, sorted by name. `has_changes` adds the columns that compare with `--previous`.
pub fn write(
    stages: &[Stage],
    members: &[ClassMember],
    grades: &[Grade],
    has_changes: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let title = |stage: &Stage, column| escape_formula(&format!("{} {column}", stage.name));
    let mut titles = Vec::from(["name", "id", "late", "alias"].map(String::from));
    titles.extend(
        stages.iter().flat_map(|stage| ["result", "points", "faults"].map(|column| title(stage, column))),
    );
    titles.extend(["total".into(), "note".into()]);
    if has_changes {
        titles.extend(stages.iter().map(|stage| title(stage, "change")).chain(["change".into()]));
    }
    titles.extend(["played", "status", "adjusted"].map(String::from));
    let mut sheet = Dialect::Excel.start(out)?;
    sheet.write_record(titles)?;
    let mut rows: Vec<(&ClassMember, &Grade)> = members.iter().zip(grades).collect();
    rows.arrange_by_key(|(member, _)| member.student.name.to_lowercase());
    for (ClassMember { student, alias, .. }, grade) in rows {
        let stage_grades = || (0..stages.len()).map(|stage_index| grade.stages.get(stage_index));
        let mut cells = vec![
            escape_formula(&student.name),
            escape_formula(&student.id),
            cell(student.is_late),
            alias.clone(),
        ];
        for stage in stage_grades() {
            let points = stage.and_then(|stage| stage.points);
            cells.extend([
                cell(stage.map(|stage| stage.result)),
                cell(points),
                cell(stage.map(|stage| stage.faults)),
            ]);
        }
        cells.extend([cell(grade.total), escape_formula(&grade.note)]);
        if has_changes {
            cells.extend(stage_grades().map(|stage| stage?.change).chain([grade.change]).map(cell));
        }
        cells.extend([escape_formula(&grade.played), grade.status.name().into(), cell(grade.adjusted)]);
        sheet.write_record(cells)?;
    }
    sheet.flush()
}
