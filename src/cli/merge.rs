//! `keeper merge`: joins several records into one.

use std::path::PathBuf;

use super::{Verdict, console, outputs};
use crate::record::merge::merge;
use crate::util::error::Result;
use crate::util::text::{count, printable};

/// Join shards, or different bots' records of the same games for one player
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  keeper run builtin:first --seed 42 --shard 1/2 --out 1.jsonl
  keeper run builtin:first --seed 42 --shard 2/2 --out 2.jsonl
  keeper merge 1.jsonl 2.jsonl --out whole.jsonl")]
pub struct Args {
    /// Shards in any order; different bots in the order that they are to have
    #[arg(value_name = "RECORD", required = true)]
    records: Vec<PathBuf>,
    /// The joined record
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        outputs::check_record(&self.out)?;
        let header = merge(&self.records, &self.out)?;
        let games = count(header.schedule().len(), "game");
        let bots = count(header.bots.len() as u64, "bot");
        console::say(format!("Wrote {games} of {bots} to {}.", printable(&self.out.to_string_lossy())));
        Ok(Verdict::Passed)
    }
}
