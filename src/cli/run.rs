//! `keeper run`: turns the options into a [`Run`], plays the run, and prints the results.

use std::ffi::OsString;
use std::path::PathBuf;

use super::live::{Diagnostics, Progress, ReplayCommand, Scoreboard, Subcommand};
use super::options::{
    self, Clocks, EntryOption, GameChoice, GameSource, Gates, PaceOptions, Restrictions, RuleOptions,
    SeedOptions,
};
use super::{Verdict, console, help, outputs};
use crate::arena::Run;
use crate::arena::origin::Origin;
use crate::arena::resume::UnfinishedRecord;
use crate::games::Rules;
use crate::record::Header;
use crate::report::{Details, json, usage};
use crate::submission::spec::{self, Bot};
use crate::util::error::{Error, Result};
use crate::util::{files, interrupt, text};

/// Score bots on the same games: one bot is a test, several are a tournament
#[derive(clap::Args)]
#[command(after_help = after_help())]
pub struct Args {
    /// The bots to score
    #[arg(value_name = "BOT", required = true, value_hint = clap::ValueHint::AnyPath)]
    bots: Vec<OsString>,
    /// In a game for two: each BOT plays this one, and not the other BOTs; may be repeated
    #[arg(long, value_name = "BOT", value_hint = clap::ValueHint::AnyPath, action = clap::ArgAction::Append)]
    against: Vec<OsString>,
    #[command(flatten)]
    entry: EntryOption,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    seed: SeedOptions,
    #[command(flatten)]
    games: GameChoice,
    #[command(flatten)]
    pace: PaceOptions,
    #[command(flatten)]
    clocks: Clocks,
    #[command(flatten)]
    restrictions: Restrictions,
    /// Start a new process for each game, so that a bot remembers nothing
    #[arg(long, help_heading = "Limits")]
    fresh: bool,
    /// Ask a bot about each position once, and play that answer whenever the position comes again
    #[arg(long, help_heading = "Speed")]
    ask_once: bool,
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
    diagnostics: Diagnostics,
    #[command(flatten)]
    gates: Gates,
}

fn after_help() -> String {
    let builtins =
        help::builtins().map(|(game, names)| format!("Built in for {}: {names}.", game.in_sentence));
    format!(
        "\
A BOT is a source file, a folder, an archive, a program, a quoted command line, a strategy file, or builtin:NAME. \
NAME=BOT gives it a name, and 'mybot --depth 2' arguments.
{}

Examples:
  keeper run builtin:first builtin:knuth --seed 42
  keeper run mybot --all --out mybot.jsonl
  keeper run --game tictactoe builtin:random builtin:perfect --size 3
  keeper run --game tictactoe builtin:heuristic builtin:perfect --against builtin:random",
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
        let deal_file = self.games.file(&run.header.rules)?;
        // A resumed run's seed may have come from a private file. Unless the seed was typed, refer to the record
        // instead of printing the seed.
        let has_recorded_seed = is_resumed && self.seed.seed.is_none();
        let replay = ReplayCommand {
            run: &run,
            subcommand: Subcommand::Run,
            seed_file: self.seed.seed_file.as_deref().or(self.out.as_deref().filter(|_| has_recorded_seed)),
            deal_file: deal_file.as_deref(),
            record: self.out.as_deref(),
        };
        let progress = Progress::new(&run.header, !self.diagnostics.trace, self.warnings(&run.header));
        let scores = Scoreboard::new(replay, progress, self.gates.by)?.play_run(self.diagnostics.trace)?;
        if self.json {
            scores.memory_lines().for_each(console::say);
            let details = Details {
                seed: Some(run.header.seed.clone()),
                gates: scores.standings.check_gates(&self.gates.given(), self.bots.len()),
                ..Details::default()
            };
            console::print_data(|out| json::write(&scores.standings, &details, out))?;
        } else {
            console::print(|out| scores.write_table(out))?;
        }
        scores.hints(&run, self.diagnostics.trace).for_each(console::say);
        if let Some(path) = &self.usage {
            files::replace(path, |out| usage::write_json(&run.header.bots, &scores.usage, out))?;
        }
        Ok(self.gates.judge(&scores.standings, self.bots.len()))
    }

    /// Builds the run that the options describe. When resuming, the `unfinished` record supplies the options that were
    /// left out, and an option that contradicts the record is refused.
    fn build_run(&self, unfinished: Option<UnfinishedRecord>) -> Result<Run> {
        let recorded = unfinished.as_ref().map(UnfinishedRecord::header);
        let typed = spec::parse_all(&[&self.bots[..], &self.against].concat())?;
        let mut bots = Vec::from_iter(typed.into_iter().map(|bot| self.entry.applied_to(bot)));
        let rules = match recorded {
            Some(header) => self.rules.rules(Some(&header.rules))?,
            None => self.rules.rules_for(&bots)?,
        };
        self.gates
            .check(&rules, if recorded.is_some() { GameSource::Recorded } else { GameSource::Chosen })?;
        options::refuse_against_in_solo_game(!self.against.is_empty(), &rules)?;
        if let [lone] = &bots[..] {
            bots.extend(spec::opponents(&rules.profile(), None, &lone.name)?);
        }
        let header = self.header(rules, &bots, recorded)?;
        if let Some(unfinished) = &unfinished {
            unfinished.refuse_other_run(&header)?;
        }
        header.check().map_err(Error::Invalid)?;
        let mut readable = self.restrictions.readable()?;
        if let Some(path) = self.out.as_deref().filter(|_| recorded.is_some() && header.limits.sandbox) {
            readable.extend(Origin::of(path, &header).into_iter().flat_map(|origin| origin.readable));
        }
        Ok(Run {
            pace: self.pace.pace(),
            build_time: self.clocks.build_time(),
            readable,
            inputs: self.seed.seed_file.iter().cloned().chain(self.games.file(&header.rules)?).collect(),
            out: self.out.clone(),
            resume: self.resume,
            logs: self.diagnostics.logs.clone(),
            cancel: interrupt::cancel(),
            ..Run::new(header, bots)
        })
    }

    /// Builds the run's header from the options. `recorded` is the header of the record that is being resumed, if any.
    fn header(&self, rules: Rules, bots: &[Bot], recorded: Option<&Header>) -> Result<Header> {
        let seed = self.seed.for_games(&self.games, recorded.map(|header| &header.seed))?;
        let games = self.games.selection(&rules, recorded.map(|header| &header.games))?;
        let limits = self.clocks.limits(recorded.map(|header| header.limits).unwrap_or_default());
        let (named, opponents) = bots.split_at(self.bots.len());
        let header = Header::new(seed, rules, games).with_bots(named.iter().map(|bot| &*bot.name), opponents);
        let format = recorded.map_or(header.format, |recorded| recorded.format);
        // Two bots play the same games whether or not one is an --against opponent, so keep the record's value.
        let opponents = recorded.filter(|_| bots.len() == 2).map_or(header.opponents, |old| old.opponents);
        Ok(Header {
            format,
            opponents,
            fresh: self.fresh || recorded.is_some_and(|header| header.fresh),
            ask_once: self.ask_once || recorded.is_some_and(|header| header.ask_once),
            limits: self.restrictions.limits(limits)?,
            ..header
        })
    }

    /// Lists the warnings about the options, to be printed when the run starts.
    fn warnings(&self, header: &Header) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.pace.too_many_jobs_warning(&header.limits));
        if header.limits.sandbox && self.seed.seed.is_some() {
            warnings.push(
                "other processes can see a --seed on the command line; use --seed-file for a contest".into(),
            );
        }
        warnings
    }
}
