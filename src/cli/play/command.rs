//! The arguments of `keeper play`, and the game from start to end.

use std::ffi::OsString;

use super::person::Person;
use crate::arena::Run;
use crate::arena::guest_game::GuestGame;
use crate::cli::live::{NoticePrinter, explain_fault};
use crate::cli::options::{self, Clocks, ForPlay, PerGame, Restrictions, RuleOptions, SeedOptions};
use crate::cli::{Verdict, console, ctrl_c, help};
use crate::game::options::GivenOptions;
use crate::games::{DealSettings, Playable, Rules, with_game};
use crate::player::Limits;
use crate::record::{Header, Selection};
use crate::seed::Seed;
use crate::submission::spec;
use crate::util::error::{Error, Result};
use crate::util::interrupt;

/// The name under which the person plays.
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
    #[arg(long, value_name = "BOT", help = help::against("your opponent"))]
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
        let rules = self.rules.rules_for(&spec::parse_all(self.against.as_slice())?)?;
        let given = self.per_game.of(rules.game())?;
        options::refuse_against_in_solo_game(self.against.is_some(), &rules)?;
        self.restrictions.refuse_without_opponent(self.against.is_some())?;
        let seed = self.seed.given()?.unwrap_or_else(Seed::random);
        with_game!(&rules, game => self.play(game, given, seed))
    }

    /// Builds a run of one game. The run's bots are only the person's opponents, so a solo game has none.
    fn build_run(&self, rules: Rules, deal: DealSettings, seed: Seed) -> Result<Run> {
        let opponents = spec::opponents(&rules.profile(), self.against.as_ref(), PERSON)?;
        let games = Selection { deal, ..Selection::first(1, &rules) };
        let header = Header {
            limits: self.restrictions.limits(self.clocks.limits(Limits::default()))?,
            ..Header::new(seed, rules, games).with_bots([], &opponents)
        };
        Ok(Run {
            build_time: self.clocks.build_time(),
            readable: self.restrictions.readable()?,
            inputs: self.seed.seed_file.iter().cloned().collect(),
            cancel: interrupt::cancel(),
            ..Run::new(header, opponents)
        })
    }

    /// Builds the opponents, plays the game, and prints the ending. With `--coach`, also prints a review.
    fn play<G: Playable>(&self, game: &G, given: &GivenOptions, seed: Seed) -> Result<Verdict> {
        let dialogue = G::CONVERSE.dialogue(game, given, &seed)?;
        let seat = dialogue.seat();
        let run = self.build_run(game.rules(), G::wrap_settings(dialogue.deal_settings()), seed)?;
        let interrupt_guard = ctrl_c::defer_with_grace_period()?;
        let guest_game = GuestGame::build(game, &run, NoticePrinter::shared(false))?;
        drop(interrupt_guard);

        let mut person = Person { dialogue, opponents: &run.header.bots, has_started: false };
        let (last_lines, verdict) = match guest_game.play(&mut person, PERSON, seat) {
            Ok(played) => {
                for (fault, problem) in played.game.faults.iter().zip(&played.problems) {
                    explain_fault(played.game.id, fault, &problem.details());
                }
                let ending = person.dialogue.ending(game.profile().scoring.outcome(played.game.scores[seat]));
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
