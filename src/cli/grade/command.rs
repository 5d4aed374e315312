use std::path::PathBuf;

use indicatif::ProgressBar;

use super::stage::{self, TypedSettings};
use super::summary;
use crate::cli::{Verdict, console, ctrl_c};
use crate::grade::contest::Contest;
use crate::grade::{Event, Folder, Grading, Roster, Student};
use crate::report::html::Finding;
use crate::util::error::{Error, Result, invalid};
use crate::util::interrupt;
use crate::util::text::{count, thousands};

const DEFAULT_TITLE: &str = "Keeper";
/// The rest of a fault's evidence is on the student's page.
const SHOWN_LINES: usize = 3;

/// Grade a class: from a download of submissions to a gradebook, a private page each and a public page
#[derive(clap::Args)]
#[command(after_help = "\
Its defaults differ from those of `keeper run`: 500 games, --jobs auto, --sandbox, --total-memory 512M, \
--processes 512, --scratch 256M, --move-time 2s, --run-time 5m, --by skill where there is one, and a random seed that \
is kept in DIR. The same command again plays only what has changed.

Example:
  keeper new python submissions/team-1
  keeper grade submissions --out results --games 20 --no-sandbox")]
pub struct Args {
    /// A folder or a zip from Canvas or Moodle, or with a file or a folder for each student
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    submissions: PathBuf,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A TOML file with the title, the stages and their marks
    #[arg(long, value_name = "FILE")]
    contest: Option<PathBuf>,
    /// A gradebook from Canvas or a grading worksheet from Moodle, to fill in as DIR/upload.csv
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's column for the total [default: the contest's title, or Grade]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// An earlier week's results, to keep its aliases and show each student's change
    #[arg(long, value_name = "DIR")]
    previous: Option<PathBuf>,
    #[command(flatten)]
    typed: TypedSettings,
}

impl Args {
    pub(in crate::cli) fn run(self) -> Result<Verdict> {
        let mut grading = self.describe()?;
        let tidying = ctrl_c::allow_tidying()?;
        let mut bar = ProgressBar::hidden();
        let graded = grading.grade(&mut |event| show(event, &mut bar));
        drop(tidying);
        console::end_progress();
        if let Err(Error::Interrupted) = graded {
            console::say("Interrupted. The students who have finished are kept: the same command goes on.");
        }
        let graded = graded?;
        summary::warn(&grading, &graded);
        console::print(|out| summary::write(&grading, &graded, out))?;
        Ok(Verdict::Passed)
    }

    fn describe(self) -> Result<Grading> {
        let contest = self.contest.as_deref().map(|path| Contest::read(path, &stage::spellings()));
        let contest = contest.transpose()?.unwrap_or_default();
        let folder = Folder(self.out);
        let stages = stage::all(&contest, &self.typed, folder.seed()?)?;
        let title = contest.title.unwrap_or(DEFAULT_TITLE.into());
        let column = self.column.or(contest.column);
        let roster =
            self.roster.or(contest.roster).map(|path| Roster::read(&path, column.as_deref(), &title));
        if column.is_some() && roster.is_none() {
            invalid!("--column names a column of the roster; add --roster FILE, or drop it");
        }
        Ok(Grading {
            title,
            download: self.submissions,
            folder,
            stages,
            contest_file: self.contest,
            roster: roster.transpose()?,
            previous: self.previous.or(contest.previous).map(Folder),
            cancel: interrupt::cancel(),
        })
    }
}

fn show(event: Event, bar: &mut ProgressBar) {
    let about = |student: &Student, finding: &Finding| {
        format!("{}: {}", student.label, finding.headline.trim_start_matches("Warning: "))
    };
    match event {
        Event::Found { students, to_play } => {
            let found = count(students as u64, "student");
            console::say(match students - to_play {
                0 => format!("Grading {found}."),
                kept => format!(
                    "Grading {found}: {} to play, and {} unchanged.",
                    thousands(to_play as u64),
                    thousands(kept as u64)
                ),
            });
            *bar = console::start_progress(
                to_play as u64,
                "{bar:30} {human_pos}/{human_len} students, {elapsed}",
            );
            bar.enable_steady_tick(std::time::Duration::from_secs(1));
        }
        Event::WillNotStart { student, why } => {
            console::tell(console::BAD, "will not start", about(student, why), &gist(&why.lines));
        }
        Event::Doubt { student, what } => console::warn(about(student, what)),
        Event::Warning(text) => console::warn(text),
        Event::Progress(finished) => bar.set_position(finished as u64),
    }
}

/// The errors and the fix, or else the first lines.
fn gist(lines: &[String]) -> Vec<String> {
    if lines.len() <= SHOWN_LINES {
        return lines.into();
    }
    let is_telling = |line: &&String| line.starts_with("fix:") || line.to_lowercase().contains("error");
    let telling: Vec<String> = lines.iter().filter(is_telling).take(SHOWN_LINES).cloned().collect();
    if telling.is_empty() { lines[..SHOWN_LINES].into() } else { telling }
}
