//! Implements [`Coach`] for tic-tac-toe: parses typed boards, and passes boards and recorded games to the analysis in
//! `strategy`.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::options::RuleOptions;
use super::run_review::RunReviewer;
use super::strategy::coach::review;
use super::strategy::heuristic::Heuristic;
use super::strategy::perfect::Perfect;
use super::{Board, Cell, Mark, Rules, Settings, Transcript, commentary};
use crate::game::coach::{Coach, Commentary, Explanation, Reviewer};
use crate::game::options::GivenOptions;
use crate::game::{Outcome, RuleError};
use crate::util::error::{Error, Result};
use crate::util::text::printable;

/// Analyses tic-tac-toe positions, games and whole runs.
pub struct TicTacToeCoach;

impl Coach<Rules> for TicTacToeCoach {
    fn position_help(&self) -> Option<String> {
        Some("the rows, with / between them".into())
    }

    fn explain(&self, given: &GivenOptions, position: &[String]) -> Result<Explanation> {
        let refuse = |rule: RuleError| Error::Invalid(format!("this board is impossible: {rule}"));
        let typed: Option<Board> = match position {
            [] => None,
            rows => Some(rows.join(" ").parse().map_err(refuse)?),
        };
        let mut options: RuleOptions = given.read()?;
        options.size = options.size.or(typed.as_ref().map(Board::size));
        let rules = Rules::default().with_options(&options)?;
        let board = typed.unwrap_or_else(|| rules.empty_board());
        rules.check(&board).map_err(refuse)?;
        Ok(Explanation::of(&Analysis::of(&rules, board)))
    }

    fn comment(
        &self,
        rules: &Rules,
        deal: &Settings,
        transcript: &Transcript,
        names: &[String],
    ) -> Commentary {
        let remarks = review(rules, deal.opening.unwrap_or(0), transcript.cells());
        let sides = format!("X is {}, and O is {}.", printable(&names[0]), printable(&names[1]));
        Commentary { text: format!("{sides}\n\n{}", commentary::game(rules, &remarks)), json: json!(remarks) }
    }

    fn reviewer(&self, rules: &Rules, deal: &Settings) -> Option<Box<dyn Reviewer<Transcript>>> {
        Some(Box::new(RunReviewer::new(rules, deal.opening.unwrap_or(0))))
    }
}

/// The output of `keeper explain`: a position, analysed for the side to move.
#[derive(Serialize)]
struct Analysis {
    board: Board,
    to_move: Mark,
    winner: Option<Mark>,
    /// The heuristic's defensive value for each cell, row by row. `offensive` and `sum` have the same layout.
    defensive: Vec<Vec<u32>>,
    offensive: Vec<Vec<u32>>,
    sum: Vec<Vec<u32>>,
    /// The heuristic's best move, if there is one.
    #[serde(serialize_with = "row_and_column")]
    r#move: Option<Cell>,
    /// The outcome for the side to move under perfect play, or `None` if the board is too large to solve.
    value: Option<Outcome>,
    #[serde(serialize_with = "row_and_column")]
    perfect_move: Option<Cell>,
    #[serde(skip)]
    is_over: bool,
    #[serde(skip)]
    rules: Rules,
}

/// Serializes a cell as `[row, col]`, the form that a move has in a record.
fn row_and_column<S: Serializer>(cell: &Option<Cell>, serializer: S) -> Result<S::Ok, S::Error> {
    cell.map(|cell| [cell.row, cell.col]).serialize(serializer)
}

impl Analysis {
    fn of(rules: &Rules, board: Board) -> Self {
        let arrays = Heuristic::new(rules).arrays(&board);
        let winner = rules.winner(&board);
        let is_over = winner.is_some() || board.empty_cells().next().is_none();
        let perfect = if is_over { None } else { Perfect::new(rules) };
        let final_outcome = is_over.then_some(if winner.is_some() { Outcome::Loss } else { Outcome::Draw });
        let rows = |values: &[u32]| values.chunks(rules.size()).map(<[u32]>::to_vec).collect();
        Self {
            to_move: board.to_move(),
            winner,
            defensive: rows(&arrays.defensive),
            offensive: rows(&arrays.offensive),
            sum: rows(&arrays.sums().collect::<Vec<_>>()),
            r#move: arrays.best_move(&board).filter(|_| !is_over),
            value: perfect.as_ref().map(|perfect| perfect.value(&board)).or(final_outcome),
            perfect_move: perfect.and_then(|perfect| perfect.best_move(&board)),
            is_over,
            board,
            rules: rules.clone(),
        }
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = &self.rules;
        writeln!(out, "{rules}\n\n{}\n", commentary::board(&self.board))?;
        match self.winner {
            Some(winner) => return writeln!(out, "The game is over: {winner} has won."),
            None if self.is_over => return writeln!(out, "The game is over: it is a draw."),
            None => writeln!(out, "{} is to move.\n", self.to_move)?,
        }
        for (title, rows) in
            [("Defensive", &self.defensive), ("Offensive", &self.offensive), ("Sum", &self.sum)]
        {
            writeln!(out, "{title}\n{}\n", commentary::square(rules.size(), &rows.concat()))?;
        }
        match self.r#move {
            Some(cell) => writeln!(out, "The heuristic plays {cell}.")?,
            None => writeln!(
                out,
                "The heuristic has no best move: both arrays are zero. It takes the first empty cell."
            )?,
        }
        match self.value.zip(self.perfect_move) {
            Some((value, cell)) => {
                writeln!(
                    out,
                    "Under perfect play it is a {} for {}, who plays {cell}.",
                    value.as_str(),
                    self.to_move
                )
            }
            None => writeln!(out, "The value under perfect play is not known for a board of this size."),
        }
    }
}
