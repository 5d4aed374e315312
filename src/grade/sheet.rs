//! `grades.csv`.

use std::io::{self, Write};

use super::download::Student;
use super::results::Grade;
use super::stage::Stage;
use crate::report::csv::{Dialect, as_text};

/// One line of the sheet.
pub struct Row<'a> {
    pub student: &'a Student,
    pub alias: &'a str,
    pub grade: &'a Grade,
}

fn number(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// `has_changes` adds the columns for `--previous`.
pub fn write(stages: &[Stage], rows: &[Row], has_changes: bool, out: &mut dyn Write) -> io::Result<()> {
    let title = |stage: &Stage, column| as_text(&format!("{} {column}", stage.name));
    let mut titles = Vec::from(["name", "id", "late", "alias"].map(String::from));
    titles.extend(
        stages.iter().flat_map(|stage| ["result", "points", "faults"].map(|column| title(stage, column))),
    );
    titles.extend(["total".into(), "note".into()]);
    if has_changes {
        titles.extend(stages.iter().map(|stage| title(stage, "change")).chain(["change".into()]));
    }
    let mut sheet = Dialect::Excel.start(out)?;
    sheet.write_record(titles)?;
    for Row { student, alias, grade } in rows {
        let mut cells =
            vec![as_text(&student.name), student.id.clone(), student.is_late.to_string(), alias.to_string()];
        for stage in &grade.stages {
            cells.extend([stage.result.to_string(), number(stage.points), stage.faults.to_string()]);
        }
        cells.extend([number(grade.total), as_text(&grade.note)]);
        if has_changes {
            cells.extend(grade.stages.iter().map(|stage| stage.change).chain([grade.change]).map(number));
        }
        sheet.write_record(cells)?;
    }
    sheet.flush()
}
