//! Puts typed positions and recorded games before the coach.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::options::RuleOptions;
use super::run_review::Habits;
use super::strategy::coach::review;
use super::strategy::heuristic::Heuristic;
use super::strategy::perfect::Perfect;
use super::{Board, Cell, Mark, Rules, Transcript, commentary};
use crate::game::coach::{Coach, Commentary, Optimum, Reviewer};
use crate::game::options::Configure;
use crate::game::selection::Selection;
use crate::game::{Outcome, RuleError};
use crate::util::error::{Error, Result};
use crate::util::text::printable;

impl Coach for Rules {
    fn explain(mut options: RuleOptions, position: &[String]) -> Result<impl fmt::Display + Serialize> {
        let refuse = |rule: RuleError| Error::Invalid(format!("this board is impossible: {rule}"));
        let typed: Option<Board> = match position {
            [] => None,
            rows => Some(rows.join(" ").parse().map_err(refuse)?),
        };
        options.size = options.size.or(typed.as_ref().map(Board::size));
        let rules = Self::default().with_options(&options)?;
        let board = typed.unwrap_or_else(|| rules.empty_board());
        rules.check(&board).map_err(refuse)?;
        Ok(Analysis::of(&rules, board))
    }

    fn comment(&self, transcript: &Transcript, names: &[String], games: &Selection) -> Commentary {
        let remarks = review(self, games.opening.unwrap_or(0), transcript.cells());
        let sides = format!("X is {}, and O is {}.", printable(&names[0]), printable(&names[1]));
        Commentary { text: format!("{sides}\n\n{}", commentary::game(self, &remarks)), json: json!(remarks) }
    }

    /// A score depends on the opponent, so there is no one best total.
    fn optimum(&self) -> Option<Optimum> {
        None
    }

    fn reviewer(&self, games: &Selection) -> Option<Box<dyn Reviewer<Transcript>>> {
        Some(Box::new(Habits::new(self, games.opening.unwrap_or(0))))
    }
}

/// A tic-tac-toe position as the side to move sees it.
#[derive(Serialize)]
struct Analysis {
    board: Board,
    to_move: Mark,
    winner: Option<Mark>,
    defensive: Vec<Vec<u32>>,
    offensive: Vec<Vec<u32>>,
    sum: Vec<Vec<u32>>,
    #[serde(serialize_with = "row_and_column")]
    r#move: Option<Cell>,
    value: Option<Outcome>,
    #[serde(serialize_with = "row_and_column")]
    perfect_move: Option<Cell>,
    #[serde(skip)]
    is_over: bool,
    #[serde(skip)]
    rules: Rules,
}

/// As a record writes a move.
fn row_and_column<S: Serializer>(cell: &Option<Cell>, serializer: S) -> Result<S::Ok, S::Error> {
    cell.map(|cell| [cell.row, cell.col]).serialize(serializer)
}

impl Analysis {
    fn of(rules: &Rules, board: Board) -> Self {
        let arrays = Heuristic::new(rules).arrays(&board);
        let winner = rules.winner(&board);
        let is_over = winner.is_some() || board.empty_cells().next().is_none();
        let perfect = if is_over { None } else { Perfect::new(rules) };
        let result = is_over.then_some(if winner.is_some() { Outcome::Loss } else { Outcome::Draw });
        let rows = |values: &[u32]| values.chunks(rules.size()).map(<[u32]>::to_vec).collect();
        Self {
            to_move: board.to_move(),
            winner,
            defensive: rows(&arrays.defensive),
            offensive: rows(&arrays.offensive),
            sum: rows(&arrays.sums().collect::<Vec<_>>()),
            r#move: arrays.best_move(&board).filter(|_| !is_over),
            value: perfect.as_ref().map(|perfect| perfect.value(&board)).or(result),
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
