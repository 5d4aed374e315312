//! A tiny course: one peg and three colours, so that each grade is known in advance.
#![cfg(unix)]

use std::collections::BTreeMap;

use super::grades;
use crate::desk::{Desk, Ran};
use crate::submissions::bots::python;
use crate::submissions::pack::{Member, zip};

pub const RULES: &str = "title = 'HW 3'\npegs = 1\ncolors = 3\nmax-turns = 3\n\
    sandbox = false\nmove-time = 0\nstart-time = '60s'\n";
pub const MARKS: &str = "all = true\nmarks = { '3' = 5, '2' = 10 }\n";

/// Returns a bot that tries each colour in turn. Its mean is 2, which earns 10 points.
pub fn good() -> String {
    python("", r#""roy"[m["turn"] - 1]"#)
}

/// Returns a bot that always guesses `r`. Its mean is 3, which earns 5 points.
pub fn stuck() -> String {
    python("", r#""r""#)
}

/// Returns a bot that reads its guesses from `file`. It plays like [`good`] if the file holds `roy`, and like [`stuck`]
/// if the file holds `rrr`.
pub fn reading(file: &str) -> String {
    python("", &format!(r#"open("{file}").read()[m["turn"] - 1]"#))
}

/// Returns a zip of these files, each given as a name and its content.
pub fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    zip(&Vec::from_iter(files.iter().map(|(name, content)| Member::File(name, content))))
}

/// A desk with a contest in `contest.toml` and submissions in `class`. Gradings go to `out`.
pub struct Course {
    pub desk: Desk,
}

impl Course {
    /// Returns a course whose folder `class` holds these files, each given as a name and its content.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let course = Self { desk: Desk::new() };
        course.contest(MARKS);
        files.iter().for_each(|(name, content)| course.hand_in(name, content));
        course
    }

    /// Replaces the contest with [`RULES`] followed by `more`.
    pub fn contest(&self, more: &str) {
        self.desk.write("contest.toml", format!("{RULES}{more}"));
    }

    pub fn hand_in(&self, name: &str, content: impl AsRef<[u8]>) {
        self.desk.write(&format!("class/{name}"), content);
    }

    pub fn grade(&self, options: &str) -> Ran {
        self.desk.keeper(&format!("grade class --out out --contest contest.toml {options}"))
    }

    /// Grades the class, and asserts the students' `totals`, which are written as `ann=10 bob=held`. The exit status
    /// must be 1 if a grade is held, and 0 otherwise.
    #[track_caller]
    pub fn gives(&self, options: &str, totals: &str) -> Ran {
        let ran = self.grade(options).exits(totals.contains("=held").into());
        let outcome = |(key, row): (&String, &BTreeMap<String, String>)| match &*row["status"] {
            "graded" => format!("{key}={}", row["total"]),
            status => format!("{key}={status}{}", row["total"]),
        };
        let found = Vec::from_iter(grades(&self.desk, "out").iter().map(outcome));
        assert_eq!(found.join(" "), totals, "\n{}\n{}", ran.out, ran.err);
        ran
    }

    /// Calls [`Self::gives`] with `--adjust` and a file that holds `decisions`.
    #[track_caller]
    pub fn adjusted_gives(&self, decisions: &str, options: &str, totals: &str) -> Ran {
        self.desk.write("adjust.csv", decisions);
        self.gives(&format!("--adjust adjust.csv {options}"), totals)
    }

    /// Returns one cell of `grades.csv`.
    pub fn cell(&self, student: &str, column: &str) -> String {
        grades(&self.desk, "out")[student][column].clone()
    }

    /// Returns the feedback for a student: the JSON for Gradescope, and the HTML page.
    pub fn told(&self, student: &str) -> [String; 2] {
        ["json", "html"].map(|kind| self.desk.read(&format!("out/students/{student}.{kind}")))
    }

    /// Returns the column of `upload.csv` that has this title.
    pub fn uploaded(&self, title: &str) -> Vec<String> {
        let sheet = self.desk.read("out/upload.csv");
        let rows = csv::Reader::from_reader(sheet.as_bytes()).into_deserialize::<BTreeMap<String, String>>();
        rows.map(|row| row.unwrap()[title].clone()).collect()
    }
}
