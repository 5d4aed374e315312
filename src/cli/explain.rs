//! `keeper explain`: prints the coach's analysis of a position that is typed on the command line.

use super::options::RuleOptions;
use super::{Verdict, console, help};
use crate::game::Parts;
use crate::games::{GameName, with_game};
use crate::util::error::{Result, invalid};

/// Analyse a position: what is still possible, and what to play
#[derive(clap::Args)]
#[command(mut_arg("referee", |option| option.hide(true)))]
#[command(after_help = "\
Examples:
  keeper explain rroo=1,0 ygbb=0,2
  keeper explain --game tictactoe '*XOX/*O**/*X**/***O'")]
pub struct Args {
    #[arg(help = help::positions())]
    position: Vec<String>,
    /// Print the analysis as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        if self.rules.referee.is_some() {
            invalid!("a referee's game has no coach to analyse a position; drop --referee");
        }
        let game = self.rules.game.unwrap_or(GameName::DEFAULT);
        let given = self.rules.per_game.of(game)?;
        let analysis = with_game!(game.default_rules(), _: G => G::COACH.explain(given, &self.position))?;
        if self.json {
            console::print_data(|out| writeln!(out, "{}", analysis.json))?;
        } else {
            console::print(|out| write!(out, "{}", analysis.text))?;
        }
        Ok(Verdict::Passed)
    }
}
