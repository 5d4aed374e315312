//! Reads the `--adjust` file, a CSV in which the teacher overrides students' entry points and totals.

use std::path::{Path, PathBuf};

use super::marks::rounded;
use super::table::{Row, Table, number};
use crate::util::error::{Error, Result, invalid};
use crate::util::text::excerpt;

const MAX_FILE: u64 = 4 << 20;
const MAX_NUMBER: f64 = 1e9;
const COLUMNS: [&str; 7] = ["student", "entry", "same_as", "factor", "add", "total", "note"];

/// The parsed `--adjust` file. Its rows have not been matched to members of the class.
#[derive(Default)]
pub struct Adjustments {
    pub path: PathBuf,
    /// The file's column titles, in lower case, and its separator.
    pub layout: (Vec<String>, u8),
    pub(super) rows: Vec<Adjustment>,
}

/// One row of the `--adjust` file.
pub struct Adjustment {
    pub line: u64,
    pub student: String,
    pub decision: Decision,
}

/// What the teacher has decided about one student.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decision {
    /// The entry point to play.
    pub entry: Option<String>,
    /// The id or name of a partner whose result the student gets.
    pub same_as: Option<String>,
    /// Multiplies the total, before `add` is applied.
    pub factor: Option<f64>,
    pub add: Option<f64>,
    pub total: Option<Total>,
    pub notes: Vec<String>,
}

/// A value that the teacher sets in place of a student's computed total.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Total {
    Points(f64),
    Excused,
}

impl Adjustments {
    pub fn read(path: &Path) -> Result<Self> {
        Self::of_table(path, Table::read(path, MAX_FILE, has_titles)?)
    }

    fn of_table(path: &Path, table: Option<Table>) -> Result<Self> {
        let Some(table) = table else {
            invalid!(
                "{} has no column `student`; start it with titles, such as: student,entry,total",
                path.display()
            );
        };
        let columns: Vec<String> =
            table.titles.iter().map(|title| title.to_lowercase().replace([' ', '-'], "_")).collect();
        for (index, title) in columns.iter().enumerate().filter(|(_, title)| !title.is_empty()) {
            if !COLUMNS.contains(&&**title) {
                let known = COLUMNS.join(", ");
                return Err(table.refusal(&format!("there is no column `{}`; use {known}", excerpt(title))));
            }
            if columns[..index].contains(title) {
                return Err(table.refusal(&format!("the column `{title}` is there twice; take one out")));
            }
        }
        let mut adjustments =
            Self { path: path.into(), layout: (columns.clone(), table.separator), rows: Vec::new() };
        for row in table.rows().filter(|row| row.filled_cells() > 0) {
            let line = table.line_of(&row);
            let (student, decision) =
                read_row(&row, &columns).map_err(|why| adjustments.error_at(line, &why))?;
            adjustments.rows.push(Adjustment { line, student, decision });
        }
        Ok(adjustments)
    }

    /// Returns an error that points to a line of the file.
    pub(super) fn error_at(&self, line: u64, problem: &str) -> Error {
        Error::Invalid(format!("{}, line {line}: {problem}", self.path.display()))
    }
}

fn has_titles(row: &Row) -> bool {
    row.cells().any(|cell| cell.eq_ignore_ascii_case(COLUMNS[0]))
}

/// Returns the student whom a row names, and the decision about them.
fn read_row(row: &Row, columns: &[String]) -> Result<(String, Decision), String> {
    let mut student = None;
    let mut decision = Decision::default();
    for (column, cell) in row.cells().enumerate().filter(|(_, cell)| !cell.trim().is_empty()) {
        let cell = cell.trim();
        let title = columns.get(column).map_or("", String::as_str);
        let checked = |value: Option<f64>, lowest: f64, example: &str| {
            let value = value.filter(|value| (lowest..=MAX_NUMBER).contains(value));
            value.ok_or_else(|| format!("`{title}` takes {example}, not \"{}\"", excerpt(cell)))
        };
        // Names are matched by their ASCII letters, so they survive a wrong encoding. These cells are used verbatim.
        if ["entry", "note"].contains(&title) && cell.contains(char::REPLACEMENT_CHARACTER) {
            return Err(format!("the `{title}` is not UTF-8 text; save the file as CSV UTF-8"));
        }
        if ["add", "total"].contains(&title) && may_be_thousands(cell) {
            return Err(format!(
                "{cell} could have a comma for thousands or for decimals; write it with no comma"
            ));
        }
        match title {
            "student" => student = Some(cell.to_owned()),
            "entry" => decision.entry = Some(cell.replace('\\', "/").trim_start_matches("./").into()),
            "same_as" => decision.same_as = Some(cell.into()),
            "factor" => {
                decision.factor = Some(checked(parse_factor(cell), 0.0, "a number such as 0.9 or 90%")?)
            }
            "add" => decision.add = Some(checked(number(cell), -MAX_NUMBER, "points, such as 2 or -1.5")?),
            "total" if cell.eq_ignore_ascii_case("EX") => decision.total = Some(Total::Excused),
            "total" => {
                decision.total = Some(Total::Points(checked(number(cell), 0.0, "0 or more points, or EX")?))
            }
            "note" => decision.notes.push(cell.into()),
            _ => {
                return Err(format!(
                    "\"{}\" is under no title; add the title, or put quotes around a cell that has a comma",
                    excerpt(cell)
                ));
            }
        }
    }
    Ok((student.ok_or("this row names no student; write the id or the name")?, decision))
}

/// Whether the comma in a number could be a thousands separator, as in `1,500`.
fn may_be_thousands(cell: &str) -> bool {
    let has_three_decimals = cell.split_once(',').is_some_and(|(_, decimals)| decimals.len() == 3);
    has_three_decimals && number(cell).is_some_and(|number| number.abs() >= 1.0)
}

/// Parses a factor, written either as `0.9` or as `90%`.
fn parse_factor(cell: &str) -> Option<f64> {
    match cell.strip_suffix('%') {
        Some(percent) => Some(number(percent.trim())? / 100.0),
        None => number(cell),
    }
}

impl Decision {
    /// Merges in another row about the same student. If both rows fill the same column, the error is that column's
    /// title. Notes never conflict.
    pub fn merge(&mut self, other: &Self) -> Result<(), &'static str> {
        fn fill<T: Clone>(
            own: &mut Option<T>,
            other: &Option<T>,
            title: &'static str,
        ) -> Result<(), &'static str> {
            if own.is_some() && other.is_some() {
                return Err(title);
            }
            *own = own.take().or(other.clone());
            Ok(())
        }
        self.notes.extend_from_slice(&other.notes);
        fill(&mut self.entry, &other.entry, "entry")?;
        fill(&mut self.same_as, &other.same_as, "same_as")?;
        fill(&mut self.factor, &other.factor, "factor")?;
        fill(&mut self.add, &other.add, "add")?;
        fill(&mut self.total, &other.total, "total")
    }

    /// Returns `total` with this decision applied. A penalty never takes the total below 0.
    pub fn applied_to(&self, total: Option<f64>) -> Option<f64> {
        match self.total {
            Some(Total::Points(points)) => Some(rounded(points, 2)),
            _ => Some(rounded((total? * self.factor.unwrap_or(1.0) + self.add.unwrap_or(0.0)).max(0.0), 2)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn read(bytes: &[u8]) -> Result<Vec<(String, Decision)>> {
        let path = Path::new("a.csv");
        let adjustments = Adjustments::of_table(path, Table::parse(path, bytes, has_titles)?)?;
        Ok(adjustments.rows.into_iter().map(|row| (row.student, row.decision)).collect())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn excel_saves_the_same_decisions(name in "[a-z]{1,6}", factor in 0..300u32, add in -999..999i32) {
            let [factor, add] = [f64::from(factor) / 100.0, f64::from(add) / 4.0];
            let clean = format!("student,factor,add\n{name},{factor},{add}\n");
            let cells = format!("{name} ;{factor};{add}").replace('.', ",");
            let saved = format!("\u{feff}sep=;\r\n;;\r\nStudent;FACTOR;Add;\r\n;;\r\n{cells};\r\n\r\n");
            let expected = Decision { factor: Some(factor), add: Some(add), ..Decision::default() };
            prop_assert_eq!(read(clean.as_bytes()).unwrap(), [(name.clone(), expected.clone())]);
            prop_assert_eq!(read(saved.as_bytes()).unwrap(), [(name, expected)]);
        }

        #[test]
        fn any_rows_are_read_or_refused_by_their_line(rows in "[a1,;\"%.\r\né-]{0,40}") {
            if let Err(error) = read(format!("student,factor,total\n{rows}").as_bytes()) {
                prop_assert!(error.to_string().starts_with("a.csv, line "), "{}", error);
            }
        }
    }
}
