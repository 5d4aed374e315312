//! The game and its rules.

use super::refuse_foreign;
use crate::game::mastermind::{self, MAX_COLORS, PALETTE};
use crate::game::{Rules, tictactoe};
use crate::util::error::{Error, Result, invalid};
use crate::util::text::{join, shell_word};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum GameName {
    Mastermind,
    #[value(alias = "tic-tac-toe")]
    Tictactoe,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleOptions {
    /// The game [default: mastermind]
    #[arg(long, ignore_case = true)]
    pub game: Option<GameName>,
    #[command(flatten)]
    mastermind: MastermindOptions,
    /// Tic-tac-toe: rows and columns, 3 to 15 [default: 4]
    #[arg(long, value_name = "N")]
    pub size: Option<usize>,
    /// Tic-tac-toe: how many in a row win [default: the size]
    #[arg(long, value_name = "K")]
    line: Option<usize>,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct MastermindOptions {
    /// Mastermind: pegs in a code, 1 to 16 [default: 4]
    #[arg(long, value_name = "N")]
    pegs: Option<usize>,
    /// Mastermind: the first N colors of roygbivwkpcmtsal, 2 to 16 [default: 7]
    #[arg(long, value_name = "N", alias = "colours", conflicts_with = "symbols")]
    colors: Option<usize>,
    /// Mastermind: 2 to 16 letters or digits to use as the colors
    #[arg(long, value_name = "TEXT")]
    symbols: Option<String>,
    /// Mastermind: no code repeats a color (Bulls and Cows)
    #[arg(long)]
    no_repeats: bool,
    /// Mastermind: guesses allowed, 1 to 1000 [default: 10]
    #[arg(long, value_name = "N")]
    max_turns: Option<u32>,
}

impl MastermindOptions {
    pub fn rules(&self, base: &mastermind::Rules) -> Result<mastermind::Rules> {
        let colors = match (self.colors, &self.symbols) {
            (Some(count @ 2..=MAX_COLORS), _) => &PALETTE[..count],
            (Some(count), _) => invalid!("--colors must be 2 to {MAX_COLORS}, not {count}"),
            (None, symbols) => symbols.as_deref().unwrap_or(base.colors()),
        };
        let (pegs, turns) = (self.pegs.unwrap_or(base.pegs()), self.max_turns.unwrap_or(base.max_turns()));
        mastermind::Rules::new(pegs, colors, base.repeats() && !self.no_repeats, turns).map_err(|rule| {
            Error::Invalid(format!("{rule} (see --pegs, --colors, --symbols and --max-turns)"))
        })
    }

    fn given(&self) -> [(&str, bool); 5] {
        [
            ("--pegs", self.pegs.is_some()),
            ("--colors", self.colors.is_some()),
            ("--symbols", self.symbols.is_some()),
            ("--no-repeats", self.no_repeats),
            ("--max-turns", self.max_turns.is_some()),
        ]
    }
}

impl GameName {
    pub fn default_rules(self) -> Rules {
        match self {
            Self::Mastermind => Rules::Mastermind(mastermind::Rules::default()),
            Self::Tictactoe => Rules::TicTacToe(tictactoe::Rules::default()),
        }
    }
}

impl RuleOptions {
    pub fn rules(&self, recorded: Option<&Rules>) -> Result<Rules> {
        let plain = self.game.unwrap_or(GameName::Mastermind).default_rules();
        let base =
            recorded.filter(|rules| self.game.is_none() || rules.name() == plain.name()).unwrap_or(&plain);
        match base {
            Rules::Mastermind(rules) => {
                refuse_foreign(base, &[("--size", self.size.is_some()), ("--line", self.line.is_some())])?;
                self.mastermind.rules(rules).map(Rules::Mastermind)
            }
            Rules::TicTacToe(rules) => {
                refuse_foreign(base, &self.mastermind.given())?;
                let size = self.size.unwrap_or(rules.size());
                let line = self.line.unwrap_or(if size == rules.size() { rules.line() } else { size });
                tictactoe::Rules::new(size, line)
                    .map(Rules::TicTacToe)
                    .map_err(|rule| Error::Invalid(format!("{rule} (see --size and --line)")))
            }
        }
    }

    /// The arguments of a command that enter a bot under these rules.
    pub fn spell_with(bot: &str, rules: &Rules) -> String {
        join([shell_word(bot)].into_iter().chain(Self::spell(rules)), " ")
    }

    /// The options that give these rules, without those that are the default.
    pub fn spell(rules: &Rules) -> Vec<String> {
        let (usual, mut words) = (mastermind::Rules::default(), Vec::new());
        let mut add = |is_needed: bool, option: String| words.extend(is_needed.then_some(option));
        match rules {
            Rules::Mastermind(rules) => {
                let (colors, is_palette) = (rules.colors(), PALETTE.starts_with(rules.colors()));
                add(rules.pegs() != usual.pegs(), format!("--pegs {}", rules.pegs()));
                add(is_palette && colors != usual.colors(), format!("--colors {}", colors.len()));
                add(!is_palette, format!("--symbols {colors}"));
                add(!rules.repeats(), "--no-repeats".into());
                add(rules.max_turns() != usual.max_turns(), format!("--max-turns {}", rules.max_turns()));
            }
            Rules::TicTacToe(rules) => {
                add(true, "--game tictactoe".into());
                add(rules.size() != tictactoe::Rules::default().size(), format!("--size {}", rules.size()));
                add(rules.line() != rules.size(), format!("--line {}", rules.line()));
            }
        }
        words
    }
}
