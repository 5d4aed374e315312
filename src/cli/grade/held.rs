//! Explains why each held grade is held, and prints the `--adjust` lines that would settle it.

use std::io::{self, Write};

use crate::grade::{ClassMember, Grading};
use crate::util::problem::{Fixer, Kind, Problem};
use crate::util::text::printable;

/// The columns that the suggested lines need. Any that the teacher's `--adjust` file lacks are added after its own.
const TITLES: [&str; 3] = ["student", "entry", "total"];
/// The most lines that are suggested for one student. The teacher can write a line for any other entry point in the
/// same way.
const MAX_LINES: usize = 10;
/// A placeholder for the total, which the teacher must fill in.
const SOME_POINTS: &str = "POINTS";

pub fn write(grading: &Grading, held: &[(&ClassMember, &Problem)], out: &mut dyn Write) -> io::Result<()> {
    if held.is_empty() {
        return Ok(());
    }
    let (mut titles, separator) =
        grading.adjustments.as_ref().map_or((Vec::new(), b','), |file| file.layout.clone());
    let missing: Vec<&str> =
        TITLES.into_iter().filter(|title| !titles.iter().any(|own| own == title)).collect();
    titles.extend(missing.iter().map(|title| title.to_string()));
    let line = |cells: Vec<&str>| {
        let mut line = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        line.write_record(cells)?;
        let bytes = line.into_inner().map_err(|error| error.into_error())?;
        io::Result::Ok(printable(String::from_utf8_lossy(&bytes).trim_end_matches('\n')).into_owned())
    };
    let decision = |member: &ClassMember, column: &str, value: &str| {
        let cell = |title: &String| match &**title {
            "student" => &*member.adjust_name,
            _ if title == column => value,
            _ => "",
        };
        line(titles.iter().map(cell).collect())
    };

    let file = match &grading.adjustments {
        Some(file) => printable(&file.path.to_string_lossy()).into_owned(),
        None => "a file for --adjust".into(),
    };
    writeln!(
        out,
        "\nTo settle a held grade, put one of its lines in {file},\nand grade again. Its first line must be:"
    )?;
    writeln!(out, "    {}", line(titles.iter().map(String::as_str).collect())?)?;
    for (member, problem) in held {
        writeln!(
            out,
            "\n{}",
            printable(&format!("{} is held: {}", member.student.name_and_id(), problem.headline()))
        )?;
        // Skip a program's output, which is indented below a line that ends in a colon. The student's page has it.
        for line in problem
            .evidence
            .iter()
            .filter(|line| *line != problem.headline() && !line.starts_with(' ') && !line.ends_with(':'))
        {
            writeln!(out, "  ({line})")?;
        }
        if member.has_chosen_entry() {
            writeln!(out, "  First take their present entry out of the file.")?;
        }
        for fix in problem.fixes.iter().filter(|fix| fix.by == Fixer::Operator) {
            match fix.lines.split_first() {
                Some((advice, lines)) if problem.kind == Kind::RefereeFailed => {
                    lines.iter().try_for_each(|line| writeln!(out, "  {line}"))?;
                    writeln!(out, "  You can {advice}; or else:")?;
                }
                _ => writeln!(out, "  You can {}; or else:", fix.lines.join(" "))?,
            }
        }
        if problem.kind == Kind::NeedsJupyter {
            writeln!(out, "  You can mend the notebook in the download; or else:")?;
        }
        match &problem.kind {
            Kind::Ambiguous(entries) if !entries.is_empty() => entries
                .iter()
                .take(MAX_LINES)
                .try_for_each(|entry| writeln!(out, "    {}", decision(member, "entry", entry)?))?,
            _ => writeln!(out, "    {}", decision(member, "total", SOME_POINTS)?)?,
        }
    }
    Ok(())
}
