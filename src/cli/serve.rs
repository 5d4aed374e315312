use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::contest::{self, Contest, Recipe, Scoreboard};
use super::options::{self, Clocks, Confinement, GameChoice, Gates, RuleOptions, SeedOptions, Window};
use super::{Verdict, console};
use crate::arena::HeadStart;
use crate::game::with_game;
use crate::player::os::OwnPipes;
use crate::player::spec::{self, Bot};
use crate::player::{Entrant, Limits, Playable};
use crate::protocol::wire::write_ascii_json;
use crate::record::{Header, Line};
use crate::util::error::{Attempt, Error, Result, invalid};
use crate::util::text::shell_word;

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
    /// Tic-tac-toe: its opponent [default: builtin:heuristic]
    #[arg(long, value_name = "BOT")]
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
    confinement: Confinement,
    /// Write the record of every game to FILE, replacing it
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Show on stderr every line to and from the bot
    #[arg(long, help_heading = "Output")]
    trace: bool,
    #[command(flatten)]
    gates: Gates,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let rules = self.rules.rules(None)?;
        self.gates.check(&rules)?;
        options::only_for("tictactoe", &rules, &[("--against", self.against.is_some())])?;
        self.confinement.only_for_opponent(self.against.is_some())?;
        if !spec::is_name(&self.name) {
            invalid!("--name takes 1 to {} letters, digits, dots, dashes and underscores", spec::MAX_NAME);
        }
        let opponents = (1..rules.seats()).map(|_| contest::opponent(self.against.as_ref(), &self.name));
        let opponents = opponents.collect::<Result<Vec<Bot>>>()?;
        let names = [&self.name].into_iter().chain(opponents.iter().map(|bot| &bot.name)).cloned().collect();

        let seed = self.seed.for_games(&self.games, None)?;
        let games = self.games.selection(&rules, None)?;
        let untimed = Limits { move_time_ms: 0, start_time_ms: 0, ..Limits::default() };
        let limits = self.clocks.limits(if io::stdin().is_terminal() { untimed } else { Limits::default() });
        let header =
            Header { limits: self.confinement.limits(limits)?, ..Header::new(seed, rules, games, names) };
        header.check().map_err(Error::Invalid)?;
        with_game!(&header.rules, game => self.serve(game, &header, &opponents))
    }

    fn serve<G: Playable>(&self, game: &G, header: &Header, opponents: &[Bot]) -> Result<Verdict> {
        let (seed_file, secrets_file) = (self.seed.seed_file.as_deref(), self.games.secrets.as_deref());
        let inputs: Vec<&Path> = seed_file.into_iter().chain(secrets_file).collect();
        let pace = self.window.pace(1);
        let mut contest = Contest::new(game, header, opponents, pace, self.clocks.build_time(), self.trace)?;
        contest.guard(&inputs, self.out.as_deref(), None)?;
        let pipes = OwnPipes::new(io::stdin(), io::stdout()).attempt(|| "start a thread".into())?;
        contest.entrants.insert(0, Entrant::served(&self.name, pipes.clone(), &contest.venue));

        let against = opponents.iter().map(|bot| format!("--against {}", shell_word(&bot.argument)));
        let entries = [String::new()].into_iter().chain(against).collect();
        let recipe = Recipe { header, command: "serve", entries, seed_file, secrets_file };
        let mut scoreboard = Scoreboard::new(recipe, self.out.as_deref());
        scoreboard.start_record()?;
        if io::stdin().is_terminal() {
            console::say(
                r#"You are the bot: answer hello with {"ready":true}. For a plain game, try `keeper play`."#,
            );
        }
        let results = scoreboard.follow(contest, HeadStart::default())?;

        let mut line = Vec::new();
        write_ascii_json(&Line::Summary(&results.standings.summary()), &mut line);
        line.push(b'\n');
        console::unless_reader_left(
            pipes.write_last(&line, header.limits.move_time().unwrap_or(Duration::MAX)),
        )?;
        let _ = results.write_table(&mut anstream::stderr());
        Ok(self.gates.judge(&results.standings.bots, 1))
    }
}
