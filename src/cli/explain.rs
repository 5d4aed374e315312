use super::options::RuleOptions;
use super::{Verdict, console};
use crate::games::{GameName, Playable, with_game};
use crate::util::error::Result;

/// Analyse a position: what is still possible, and what to play
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  keeper explain rroo=1,0 ygbb=0,2
  keeper explain --game tictactoe '*XOX/*O**/*X**/***O'")]
pub struct Args {
    /// Mastermind: GUESS=EXACT,MISPLACED for each turn. Tic-tac-toe: the rows, with / between them
    position: Vec<String>,
    /// Print the analysis as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let game = self.rules.game.unwrap_or(GameName::DEFAULT);
        with_game!(&game.default_rules(), game => self.explain(game))?;
        Ok(Verdict::Passed)
    }

    fn explain<G: Playable>(&self, game: &G) -> Result<()> {
        let analysis = G::explain(self.rules.per_game.of(game)?, &self.position)?;
        if self.json {
            console::print_json(&analysis)
        } else {
            console::print(|out| write!(out, "{analysis}"))
        }
    }
}
