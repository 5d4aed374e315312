use std::path::PathBuf;

use super::{Verdict, console};
use crate::record::Reader;
use crate::report::{Format, Readers, Report};
use crate::stats::By;
use crate::util::error::Result;
use crate::util::files::{self, Replacement};

/// Turn a record into a leaderboard, a spreadsheet or a web page
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  keeper run builtin:first builtin:knuth --out week3.jsonl
  keeper report week3.jsonl --format html --public --out week3.html")]
pub struct Args {
    /// A file that `keeper run --out` wrote
    record: PathBuf,
    /// The report's format
    #[arg(long, value_name = "F", default_value = "table", ignore_case = true)]
    format: Format,
    /// Write to FILE instead of stdout
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Leave out the seed, the secrets and the text of faults
    #[arg(long)]
    public: bool,
    /// What ranks and leads go by: the mean score, or skill, which has the luck taken out
    #[arg(long, value_name = "WHAT", default_value = "mean", ignore_case = true)]
    by: By,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        if let Some(out) = &self.out {
            files::refuse_overwriting(out, [&*self.record])?;
            Replacement::check(out)?;
        }
        let readers = if self.public { Readers::Public } else { Readers::Owner };
        let report = Report::read(Reader::open(&self.record)?, self.format, readers, self.by)?;
        match &self.out {
            Some(path) => files::replace(path, |out| report.write(out))?,
            None => console::print_data(|out| report.write(out))?,
        }
        Ok(Verdict::Passed)
    }
}
