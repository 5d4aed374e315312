//! `keeper run`: turns the options into a [`Run`], plays the run, and prints the results.

use std::ffi::OsString;
use std::path::PathBuf;

use super::live::{Progress, ReplayCommand, Scoreboard, Subcommand};
use super::options::{GameSource, Gates, RunOptions};
use super::{Verdict, console, help, outputs};
use crate::arena::Run;
use crate::arena::origin::Origin;
use crate::arena::resume::UnfinishedRecord;
use crate::report::{Details, json, usage};
use crate::util::error::Result;
use crate::util::{files, text};

/// Score one bot, or several on the same games
#[derive(clap::Args)]
#[command(after_help = after_help())]
pub struct Args {
    /// The bots to score
    #[arg(value_name = "BOT", required = true, value_hint = clap::ValueHint::AnyPath)]
    bots: Vec<OsString>,
    #[command(flatten)]
    options: RunOptions,
    /// Write the record of every game to FILE, which may replace an older record
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Go on with the run in --out, under its seed and options
    #[arg(long, requires = "out", help_heading = "Output")]
    resume: bool,
    /// Print the results as one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Write each bot's times and peak memory to FILE, as JSON
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    usage: Option<PathBuf>,
    #[command(flatten)]
    gates: Gates,
}

fn after_help() -> String {
    let builtins =
        help::builtins().map(|(game, names)| format!("Built in for {}: {names}.", game.in_sentence));
    format!(
        "\
A BOT is a source file, a folder, an archive, a program, a quoted command line, a strategy file, or builtin:NAME. \
PATH@REVISION is a bot as git has it, and FILE:FUNCTION a function in Python. NAME=BOT gives a bot a name, and \
'mybot --depth 2' arguments.
{}

Examples:
  keeper run builtin:first builtin:knuth --seed 42
  keeper run mybot --all --out mybot.jsonl
  keeper run --game tictactoe builtin:random builtin:perfect --size 3
  keeper run --game tictactoe builtin:heuristic --against builtin:random",
        text::join(builtins, "\n")
    )
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        self.out.as_deref().map_or(Ok(()), outputs::check_record)?;
        let unfinished = match &self.out {
            Some(path) if self.resume => UnfinishedRecord::open(path)?,
            _ => None,
        };
        let is_resumed = unfinished.is_some();
        let run = self.build_run(unfinished)?;
        if let Some(path) = &self.usage {
            run.refuse_further_output(path)?;
            outputs::check(path)?;
        }
        let deal_file = self.options.games.file(&run.header.rules)?;
        // A resumed run's seed may have come from a private file. Unless the seed was typed, refer to the record
        // instead of printing the seed.
        let has_recorded_seed = is_resumed && self.options.seed.seed.is_none();
        let replay = ReplayCommand {
            run: &run,
            subcommand: Subcommand::Run,
            seed_file: self
                .options
                .seed
                .seed_file
                .as_deref()
                .or(self.out.as_deref().filter(|_| has_recorded_seed)),
            deal_file: deal_file.as_deref(),
            record: self.out.as_deref(),
        };
        let is_tracing = self.options.diagnostics.trace;
        let scoreboard = Scoreboard::new(replay, Progress::of(&self.options, &run.header), self.gates.by)?;
        let scores = scoreboard.play_run(is_tracing, !self.json)?;
        if self.json {
            scores.memory_lines().for_each(console::say);
            let details = Details {
                seed: Some(run.header.seed.clone()),
                gates: scores.standings.check_gates(&self.gates.given(), self.bots.len()),
                ..Details::default()
            };
            console::print_data(|out| json::write(&scores.standings, &details, out))?;
        } else {
            console::print(|out| scores.write_table(console::width(), out))?;
        }
        scores.hints(&run, is_tracing).for_each(console::say);
        scores.explain_faults();
        if let Some(path) = &self.usage {
            files::replace(path, |out| usage::write_json(&run.header.bots, &scores.usage, out))?;
        }
        Ok(self.gates.judge(&scores.standings, self.bots.len()))
    }

    /// Builds the run that the options describe. When resuming, the `unfinished` record supplies the options that were
    /// left out, and an option that contradicts the record is refused.
    fn build_run(&self, unfinished: Option<UnfinishedRecord>) -> Result<Run> {
        let recorded = unfinished.as_ref().map(UnfinishedRecord::header);
        let bots = self.options.bots(&self.bots)?;
        let rules = self.options.rules(&bots, recorded)?;
        self.gates
            .check(&rules, if recorded.is_some() { GameSource::Recorded } else { GameSource::Chosen })?;
        let mut run = self.options.build_run(bots, self.bots.len(), rules, recorded)?;
        if let Some((unfinished, path)) = unfinished.as_ref().zip(self.out.as_deref()) {
            run.header = run.header.in_format_of(unfinished.header());
            unfinished.refuse_other_run(&run.header)?;
            if run.header.limits.sandbox {
                run.readable
                    .extend(Origin::of(path, &run.header).into_iter().flat_map(|origin| origin.readable));
            }
        }
        Ok(Run { out: self.out.clone(), resume: self.resume, ..run })
    }
}
