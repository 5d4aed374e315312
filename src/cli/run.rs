use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::contest::resume::Earlier;
use super::contest::{self, Contest, Diagnostics, Recipe, Scoreboard};
use super::options::{Clocks, Confinement, GameChoice, Gates, PaceOptions, RuleOptions, SeedOptions};
use super::{Verdict, console};
use crate::arena::HeadStart;
use crate::game::{Rules, with_game};
use crate::player::Playable;
use crate::player::spec::{self, Bot};
use crate::record::Header;
use crate::report::{Readers, json};
use crate::util::error::{Error, Result};
use crate::util::text::shell_word;

/// Score bots on the same games: one bot is a test, several are a tournament
#[derive(clap::Args)]
#[command(after_help = "\
A BOT is a source file, a folder, a program, a quoted command line, a strategy file, or builtin:NAME. \
NAME=BOT gives it a name.
Built in for Mastermind: first, random, knuth, expected, entropy, parts, optimal.
Built in for tic-tac-toe: random, heuristic, perfect.

Examples:
  keeper run builtin:first builtin:knuth --seed 42
  keeper run mybot --all --out mybot.jsonl
  keeper run --game tictactoe builtin:random builtin:perfect --size 3")]
pub struct Args {
    /// The bots to score
    #[arg(value_name = "BOT", required = true, value_hint = clap::ValueHint::AnyPath)]
    bots: Vec<OsString>,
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
    confinement: Confinement,
    /// Start a new process for each game, so that a bot remembers nothing
    #[arg(long, help_heading = "Limits")]
    fresh: bool,
    /// Write the record of every game to FILE, replacing it
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Go on with the run in --out, under its seed and options
    #[arg(long, requires = "out", help_heading = "Output")]
    resume: bool,
    /// Print the results as one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,
    #[command(flatten)]
    diagnostics: Diagnostics,
    #[command(flatten)]
    gates: Gates,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let earlier = self.out.as_deref().filter(|_| self.resume).map_or(Ok(None), Earlier::open)?;
        let recorded = earlier.as_ref().map(Earlier::header);
        let rules = self.rules.rules(recorded.map(|header| &header.rules))?;
        self.gates.check(&rules)?;
        let mut bots = spec::parse_all(&self.bots)?;
        if bots.len() < rules.seats() {
            bots.push(contest::opponent(None, &bots[0].name)?);
        }
        let header = self.header(rules, &bots, recorded)?;
        if let Some(earlier) = &earlier {
            earlier.refuse_contradiction(&header)?;
        }
        header.check().map_err(Error::Invalid)?;
        with_game!(&header.rules, game => self.play(game, &header, &bots, earlier))
    }

    fn header(&self, rules: Rules, bots: &[Bot], recorded: Option<&Header>) -> Result<Header> {
        let seed = self.seed.for_games(&self.games, recorded.map(|header| &header.seed))?;
        let games = self.games.selection(&rules, recorded.map(|header| &header.games))?;
        let limits = self.clocks.limits(recorded.map(|header| header.limits).unwrap_or_default());
        let names = bots.iter().map(|bot| bot.name.clone()).collect();
        Ok(Header {
            fresh: self.fresh || recorded.is_some_and(|header| header.fresh),
            limits: self.confinement.limits(limits)?,
            ..Header::new(seed, rules, games, names)
        })
    }

    fn play<G: Playable>(
        &self,
        game: &G,
        header: &Header,
        bots: &[Bot],
        earlier: Option<Earlier>,
    ) -> Result<Verdict> {
        let (seed_file, secrets_file) = (self.seed.seed_file.as_deref(), self.games.secrets.as_deref());
        let inputs: Vec<&Path> = seed_file.into_iter().chain(secrets_file).collect();
        let mut contest = Contest::new(
            game,
            header,
            bots,
            self.pace.pace(),
            self.clocks.build_time(),
            self.diagnostics.trace,
        )?;
        contest.guard(&inputs, self.out.as_deref(), self.diagnostics.logs.as_deref())?;

        let entries = bots.iter().map(|bot| shell_word(&bot.argument)).collect();
        let recipe = Recipe { header, command: "run", entries, seed_file, secrets_file };
        let mut scoreboard = Scoreboard::new(recipe, self.out.as_deref());
        let head_start = match earlier {
            Some(earlier) => earlier.take_over(&mut scoreboard)?,
            None => scoreboard.start_record().map(|()| HeadStart::default())?,
        };
        self.pace.warn_of_crowding(&header.limits);
        if header.limits.sandbox && self.seed.seed.is_some() {
            console::warn(
                "other processes can see a --seed on the command line; use --seed-file for a contest",
            );
        }
        if !self.diagnostics.trace {
            scoreboard.show_progress();
        }

        let results = scoreboard.follow(contest, head_start)?;
        if self.json {
            results.memory_lines().for_each(console::say);
            console::print_data(|out| json::write(&results.standings, Readers::Owner, out))?;
        } else {
            console::print(|out| results.write_table(out))?;
        }
        Ok(self.gates.judge(&results.standings.bots, self.bots.len()))
    }
}
