//! What a finished grading prints.

use std::io::{self, Write};

use crate::cli::console;
use crate::grade::{Grade, Graded, Grading, Student};
use crate::report::sections::signed;
use crate::util::grid::Grid;
use crate::util::text::{count, join, or_dash, printable};

/// Of a larger class only the first are in the table.
const MAX_ROWS: usize = 50;
const ROWS_OF_LARGE_CLASS: usize = 10;
const MAX_NOTE: usize = 50;

pub fn warn(grading: &Grading, Graded { students, most_points, discrepancies }: &Graded) {
    let suspects =
        students.iter().filter(|(_, grade)| grade.stages.iter().any(|stage| stage.seems_to_know_secrets));
    for (student, _) in suspects {
        console::warn(format!(
            "{} seems to know the secrets: it was luckier than chance allows",
            student.label
        ));
    }
    for (names, side) in [
        (&discrepancies.not_on_roster, "not on the roster, and so not in upload.csv"),
        (&discrepancies.without_submission, "on the roster with no submission, and left as they were"),
        (&discrepancies.regraded, "upload.csv replaces grades that were there"),
    ] {
        if !names.is_empty() {
            console::warn(format!("{side}: {}", join(names, "; ")));
        }
    }
    if let Some((theirs, most)) = discrepancies.other_maximum.as_ref().zip(*most_points) {
        console::warn(format!(
            "the gradebook's maximum is {theirs}, and the contest's {most}; change one before you import"
        ));
    }
    if grading.roster.is_some() && most_points.is_none() {
        console::warn("no stage has marks, so upload.csv has no grades; add `marks` to a --contest file");
    }
}

pub fn write(grading: &Grading, graded: &Graded, out: &mut dyn Write) -> io::Result<()> {
    let mut rows: Vec<&(Student, Grade)> = graded.students.iter().collect();
    let sign = if grading.stages[0].header.rules.lower_is_better() { 1.0 } else { -1.0 };
    let badness = |grade: &Grade| [-grade.total.unwrap_or(0.0), sign * grade.stages[0].result];
    rows.sort_by(|(_, a), (_, b)| badness(a).partial_cmp(&badness(b)).expect("a grade is a number"));
    if rows.len() > MAX_ROWS {
        rows.truncate(ROWS_OF_LARGE_CLASS);
    }
    writeln!(out, "\n{}", table(grading, &rows))?;
    if rows.len() < graded.students.len() {
        writeln!(out, "... and {} more.", graded.students.len() - rows.len())?;
    }
    let with_faults =
        graded.students.iter().filter(|(_, grade)| grade.stages.iter().any(|stage| stage.faults > 0));
    let out_of = graded.most_points.map(|most| format!(", out of {most} points"));
    writeln!(
        out,
        "\nGraded {}{}; {} had faults or did not start.\n",
        count(graded.students.len() as u64, "student"),
        out_of.unwrap_or_default(),
        with_faults.count()
    )?;
    next_steps(grading, graded).iter().try_for_each(|step| writeln!(out, "{}", printable(step)))
}

fn table(grading: &Grading, rows: &[&(Student, Grade)]) -> Grid {
    let grades = || rows.iter().map(|(_, grade)| grade);
    let mut grid = Grid::default();
    grid.words("Student", rows.iter().map(|(student, _)| &student.label));
    for (number, stage) in grading.stages.iter().enumerate() {
        let title = format!("{} {}", stage.name, stage.by.name());
        grid.numbers(title, grades().map(|grade| format!("{:.3}", grade.stages[number].result)));
    }
    grid.numbers("Faults", grades().map(|grade| grade.stages.iter().map(|stage| stage.faults).sum::<u64>()));
    if grades().any(|grade| grade.total.is_some()) {
        grid.numbers("Total", grades().map(|grade| or_dash(grade.total.map(|total| format!("{total:.2}")))));
    }
    if grades().any(|grade| grade.change.is_some()) {
        grid.numbers("Change", grades().map(|grade| or_dash(grade.change.map(|change| signed(change, 2)))));
    }
    let note = |(student, grade): &&(Student, Grade)| {
        let late = student.is_late.then_some("late");
        let note = join(late.into_iter().chain(Some(&*grade.note).filter(|note| !note.is_empty())), "; ");
        match note.char_indices().nth(MAX_NOTE) {
            Some((cut, _)) => format!("{}...", &note[..cut]),
            None => note,
        }
    };
    grid.words("", rows.iter().map(note));
    grid
}

fn next_steps(grading: &Grading, graded: &Graded) -> Vec<String> {
    let path = |output: &str| grading.folder.path(output).display().to_string();
    let gradebook = match (&grading.roster, graded.most_points) {
        (_, None) => "For points, give --contest a file with marks.".into(),
        (None, Some(_)) => "To fill in a gradebook, add --roster with its export.".into(),
        (Some(roster), Some(_)) => {
            let (column, is_new) = roster.column();
            let new = if is_new { "new " } else { "" };
            format!(
                "Import {} into the gradebook: the totals are in the {new}column \"{column}\".",
                path("upload.csv")
            )
        }
    };
    vec![
        format!("Look over {}. {gradebook}", path("grades.csv")),
        format!(
            "Post {}, and give each student only their own page from {}.",
            path("public/index.html"),
            path("students")
        ),
        "After a resubmission, the same command plays only what has changed.".into(),
    ]
}
