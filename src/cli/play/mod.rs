//! A person plays, as one more kind of player before the same referee.

mod keyboard;
mod mastermind;
mod tictactoe;

use std::ffi::OsString;

use super::Verdict;
use super::contest;
use super::options::{self, Clocks, Confinement, RuleOptions, SeedOptions};
use crate::game::Rules;
use crate::game::tictactoe::Mark;
use crate::player::Limits;
use crate::record::{Header, Selection};
use crate::seed::Seed;
use crate::util::error::Result;

/// The person's name, where the referee needs one.
const PERSON: &str = "you";

/// Play a game yourself
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  keeper play --coach
  keeper play --game tictactoe --size 3 --as O --against builtin:perfect")]
pub struct Args {
    /// Review your moves after the game
    #[arg(long)]
    coach: bool,
    /// Mastermind: fix the secret
    #[arg(long, value_name = "CODE")]
    secret: Option<String>,
    /// Tic-tac-toe: your opponent [default: builtin:heuristic]
    #[arg(long, value_name = "BOT")]
    against: Option<OsString>,
    /// Tic-tac-toe: your side, X or O; X moves first [default: X]
    #[arg(long = "as", alias = "side", value_name = "SIDE", value_parser = side)]
    side: Option<Mark>,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    seed: SeedOptions,
    #[command(flatten)]
    clocks: Clocks,
    #[command(flatten)]
    confinement: Confinement,
}

fn side(text: &str) -> Result<Mark, &'static str> {
    match text {
        "X" | "x" => Ok(Mark::X),
        "O" | "o" => Ok(Mark::O),
        _ => Err("write the letter X or O"),
    }
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let rules = self.rules.rules(None)?;
        options::only_for("mastermind", &rules, &[("--secret", self.secret.is_some())])?;
        options::only_for(
            "tictactoe",
            &rules,
            &[("--against", self.against.is_some()), ("--as", self.side.is_some())],
        )?;
        self.confinement.only_for_opponent(self.against.is_some())?;
        let seed = self.seed.given()?.unwrap_or_else(Seed::random);
        match &rules {
            Rules::Mastermind(game) => {
                let chosen =
                    self.secret.as_deref().map(|text| options::typed_secret(game, text)).transpose()?;
                mastermind::play(game, chosen.unwrap_or_else(|| game.secret(&seed, 1)), self.coach)
            }
            Rules::TicTacToe(game) => {
                let opponent = contest::opponent(self.against.as_ref(), PERSON)?;
                let header =
                    Header::new(seed, rules.clone(), Selection::default(), vec![opponent.name.clone()]);
                let header = Header {
                    limits: self.confinement.limits(self.clocks.limits(Limits::default()))?,
                    ..header
                };
                let side = self.side.unwrap_or(Mark::X);
                let seed_file = self.seed.seed_file.as_deref();
                tictactoe::play(
                    game,
                    &header,
                    opponent,
                    seed_file,
                    self.clocks.build_time(),
                    side,
                    self.coach,
                )
            }
        }
    }
}
