//! `keeper serve`: plays a run against a bot that the user connects to the keeper's own stdin and stdout.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use super::live::{Progress, ReplayCommand, Scoreboard, Subcommand};
use super::options::{self, Clocks, GameChoice, Gates, Restrictions, RuleOptions, SeedOptions, Window};
use super::{Verdict, console, help, outputs};
use crate::arena::Run;
use crate::plan::MAX_NAME;
use crate::player::Limits;
use crate::process::os::OwnPipes;
use crate::protocol::wire::write_ascii_json;
use crate::record::{Header, Line};
use crate::submission::spec;
use crate::util::error::{Error, IoContext, Result, invalid};
use crate::util::interrupt;

/// Speak the protocol on stdin and stdout, to a bot that you wire up
#[derive(clap::Args)]
#[command(after_help = "\
The last line on stdout is the summary; the table goes to stderr. At a terminal there are no time limits, so \
you can be the bot yourself.

Example:
  mkfifo turns
  keeper bot first < turns | keeper serve --seed 42 > turns")]
pub struct Args {
    /// The bot's name in the results
    #[arg(long, default_value = "bot")]
    name: String,
    #[arg(long, value_name = "BOT", help = help::against("its opponent"))]
    against: Option<OsString>,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    seed: SeedOptions,
    #[command(flatten)]
    games: GameChoice,
    #[command(flatten)]
    window: Window,
    #[command(flatten)]
    clocks: Clocks,
    #[command(flatten)]
    restrictions: Restrictions,
    /// Write the record of every game to FILE, which may replace an older record
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Show on stderr every line to and from the bot
    #[arg(long, help_heading = "Output")]
    trace: bool,
    #[command(flatten)]
    gates: Gates,
}

const GREETING: &str =
    r#"You are the bot: answer hello with {"ready":true}. For a plain game, try `keeper play`."#;

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        self.out.as_deref().map_or(Ok(()), outputs::check_record)?;
        let run = self.build_run()?;
        let pipes = OwnPipes::new(io::stdin(), io::stdout()).trying_to(|| "start a thread".into())?;
        let run = Run { served: Some(pipes.clone()), ..run };
        let deal_file = self.games.file(&run.header.rules)?;
        let replay = ReplayCommand {
            run: &run,
            subcommand: Subcommand::Serve,
            seed_file: self.seed.seed_file.as_deref(),
            deal_file: deal_file.as_deref(),
            record: None,
        };
        if io::stdin().is_terminal() {
            console::say(GREETING);
        }
        let scores = Scoreboard::new(replay, Progress::new(&run.header, false, None), self.gates.by)?
            .play_run(self.trace, false)?;

        let mut line = Vec::new();
        write_ascii_json(&Line::Summary(&scores.standings.summary()), &mut line);
        line.push(b'\n');
        let timeout = run.header.limits.move_time().unwrap_or(Duration::MAX);
        console::ignore_broken_pipe(pipes.write_last(&line, timeout))?;
        console::say_written(|width, out| scores.write_table(width, out));
        scores.explain_faults();
        if scores.standings.finished_games.is_some() {
            console::fail("the bot left long before the last game, so the run is unfinished");
            return Ok(Verdict::Failed);
        }
        Ok(self.gates.judge(&scores.standings, 1))
    }

    /// Builds the run that the options describe, without the pipes to the served bot.
    fn build_run(&self) -> Result<Run> {
        let rules = self.rules.rules_for(&spec::parse_all(self.against.as_slice())?)?;
        self.gates.check(&rules, options::GameSource::Chosen)?;
        options::refuse_against_in_solo_game(self.against.is_some(), &rules)?;
        self.restrictions.refuse_without_opponent(self.against.is_some())?;
        if !spec::is_name(&self.name) {
            invalid!("--name takes 1 to {MAX_NAME} letters, digits, dots, dashes and underscores");
        }
        let opponents = spec::opponents(&rules.profile(), self.against.as_ref(), &self.name)?;

        let seed = self.seed.for_games(&self.games, None)?;
        let games = self.games.selection(&rules, None)?;
        let untimed = Limits { move_time_ms: 0, start_time_ms: 0, ..Limits::default() };
        let limits = self.clocks.limits(if io::stdin().is_terminal() { untimed } else { Limits::default() });
        let header = Header {
            limits: self.restrictions.limits(limits)?,
            ..Header::new(seed, rules, games).with_bots([&*self.name], &opponents)
        };
        header.check().map_err(Error::Invalid)?;
        Ok(Run {
            pace: self.window.pace(1),
            build_time: self.clocks.build_time(),
            readable: self.restrictions.readable()?,
            inputs: self.seed.seed_file.iter().cloned().chain(self.games.file(&header.rules)?).collect(),
            out: self.out.clone(),
            cancel: interrupt::cancel(),
            ..Run::new(header, opponents)
        })
    }
}
