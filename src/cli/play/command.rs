use std::ffi::OsString;

use super::person::Person;
use crate::arena::Run;
use crate::arena::exhibition::Exhibition;
use crate::cli::live::{NoticePrinter, explain_fault};
use crate::cli::options::{self, Clocks, ForPlay, PerGame, Restrictions, RuleOptions, SeedOptions};
use crate::cli::{Verdict, console, ctrl_c};
use crate::game::person::Dialogue;
use crate::games::{Playable, with_game};
use crate::player::Limits;
use crate::record::Header;
use crate::seed::Seed;
use crate::submission::spec;
use crate::util::error::{Error, Result};
use crate::util::interrupt;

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
    /// Tic-tac-toe: your opponent [default: builtin:heuristic]
    #[arg(long, value_name = "BOT")]
    against: Option<OsString>,
    #[command(flatten)]
    per_game: PerGame<ForPlay>,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    seed: SeedOptions,
    #[command(flatten)]
    clocks: Clocks,
    #[command(flatten)]
    restrictions: Restrictions,
}

impl Args {
    pub(in crate::cli) fn run(self) -> Result<Verdict> {
        with_game!(&self.rules.rules_for(&spec::parse_all(self.against.as_slice())?)?, game => self.play(game))
    }

    fn play<G: Playable>(&self, game: &G) -> Result<Verdict> {
        let options = self.per_game.of(game)?;
        options::refuse_against_alone(self.against.is_some(), &game.rules())?;
        self.restrictions.only_for_opponent(self.against.is_some())?;
        let seed = self.seed.given()?.unwrap_or_else(Seed::random);
        let dialogue = game.dialogue(&options, &seed)?;
        let seat = dialogue.seat();

        let opponents = spec::opponents(&G::PROFILE, self.against.as_ref(), PERSON)?;
        let names = opponents.iter().map(|bot| bot.name.clone()).collect();
        let limits = self.restrictions.limits(self.clocks.limits(Limits::default()))?;
        let header = Header { limits, ..Header::new(seed.clone(), game.rules(), dialogue.games(), names) };
        let run = Run {
            build_time: self.clocks.build_time(),
            readable: self.restrictions.readable()?,
            inputs: self.seed.seed_file.iter().cloned().collect(),
            cancel: interrupt::cancel(),
            ..Run::new(header, opponents)
        };
        let tidying = ctrl_c::allow_tidying()?;
        let exhibition = Exhibition::build(game, &run, NoticePrinter::shared(false))?;
        drop(tidying);

        let mut person = Person { dialogue, opponents: &run.header.bots, has_started: false };
        let (last_lines, verdict) = match exhibition.play(&mut person, PERSON, seat) {
            Ok(played) => {
                for (fault, problem) in played.game.faults.iter().zip(&played.problems) {
                    explain_fault(played.game.id, fault, &problem.details());
                }
                let ending = person.dialogue.ending(game.outcome(played.game.scores[seat]));
                (ending, Verdict::passed_if(played.game.faults.is_empty()))
            }
            Err(Error::PlayerLeft) => (person.dialogue.farewell(), Verdict::Passed),
            Err(error) => return Err(error),
        };
        if person.has_started {
            console::print(|out| write!(out, "{last_lines}"))?;
        }
        if self.coach
            && let Some(remarks) = person.dialogue.review()
        {
            console::print(|out| write!(out, "\n{remarks}"))?;
        }
        Ok(verdict)
    }
}
