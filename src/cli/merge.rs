//! `keeper merge`: joins several records into one.

use std::path::PathBuf;

use super::{Verdict, console, outputs};
use crate::record::merge::{Input, merge};
use crate::submission::spec::is_name;
use crate::util::error::Result;
use crate::util::text::{count, printable};

/// Join shards, or different bots' records of the same games
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  keeper run builtin:first --seed 42 --shard 1/2 --out 1.jsonl
  keeper run builtin:first --seed 42 --shard 2/2 --out 2.jsonl
  keeper merge 1.jsonl 2.jsonl --out whole.jsonl")]
pub struct Args {
    /// Shards in any order; different bots in the order that they are to have. NAME=RECORD renames a record's one bot
    #[arg(value_name = "RECORD", required = true)]
    records: Vec<PathBuf>,
    /// The joined record
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        outputs::check_record(&self.out)?;
        let header = merge(&Vec::from_iter(self.records.into_iter().map(input)), &self.out)?;
        let games = count(header.schedule().len(), "game");
        let bots = count(header.bots.len() as u64, "bot");
        console::say(format!("Wrote {games} of {bots} to {}.", printable(&self.out.to_string_lossy())));
        Ok(Verdict::Passed)
    }
}

/// Reads an argument of the form `[NAME=]RECORD`. A path that exists is taken whole.
fn input(argument: PathBuf) -> Input {
    match argument.to_str().and_then(|text| text.split_once('=')) {
        Some((name, path)) if is_name(name) && !argument.exists() => {
            Input { path: path.into(), name: Some(name.into()) }
        }
        _ => Input { path: argument, name: None },
    }
}
