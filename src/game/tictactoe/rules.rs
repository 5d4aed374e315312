//! Tic-tac-toe's rules: the board's size, winning lines, which boards are possible, and random openings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::board::SIZES;
use super::{Board, Cell, Mark};
use crate::game::{RuleError, broken};
use crate::seed::Stream;

/// The directions that a line can take, as (row, column) steps: across, down, and the two diagonals.
const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// The options of a tic-tac-toe game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Unchecked")]
#[schemars(rename = "TicTacToeRules")]
pub struct Rules {
    size: usize,
    line: usize,
}

#[derive(Deserialize, JsonSchema)]
struct Unchecked {
    size: usize,
    line: usize,
}

impl TryFrom<Unchecked> for Rules {
    type Error = RuleError;

    fn try_from(rules: Unchecked) -> Result<Self, RuleError> {
        Self::new(rules.size, rules.line)
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self { size: 4, line: 4 }
    }
}

impl Rules {
    /// Creates rules for a board of `size` by `size` cells, on which `line` marks in a row win.
    pub fn new(size: usize, line: usize) -> Result<Self, RuleError> {
        if !SIZES.contains(&size) {
            broken!(["size"] "the board's size must be 3 to 15, not {size}");
        }
        if !(3..=size).contains(&line) {
            broken!(["size", "line"] "the line to win must be from 3 to the board's size, {size}, not {line}");
        }
        Ok(Self { size, line })
    }

    /// Returns the number of rows, which is also the number of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Returns the number of marks in a row that win.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Returns the board before the first move.
    pub(crate) fn empty_board(&self) -> Board {
        Board::empty(self.size)
    }

    /// Returns the side that has a winning line, if any.
    pub(crate) fn winner(&self, board: &Board) -> Option<Mark> {
        let mut cells = (0..board.symbols().len()).map(|index| board.cell(index));
        cells.find(|&cell| self.is_in_line(board, cell)).and_then(|cell| board.get(cell))
    }

    /// Refuses a board that no game under these rules can reach.
    pub(crate) fn check(&self, board: &Board) -> Result<(), RuleError> {
        if board.size() != self.size {
            broken!("the board is {0}x{0}, but the rules say {1}x{1}", board.size(), self.size);
        }
        let xs = board.pieces(Mark::X);
        let os = board.pieces(Mark::O);
        if xs != os && xs != os + 1 {
            broken!(
                "X moves first, so it has as many pieces as O or one more, but here X has {xs} and O has {os}"
            );
        }
        let paths = self.paths();
        let lines = |mark| {
            paths
                .iter()
                .filter(|path| path.iter().all(|&at| board.mark_at(at) == Some(mark)))
                .collect::<Vec<_>>()
        };
        let next = board.to_move();
        let last = board.to_move().other();
        match (&lines(next)[..], &lines(last)[..]) {
            ([], []) => Ok(()),
            // The last move may complete several lines, but then they all share that move's cell.
            ([], won @ [first, ..]) if first.iter().any(|at| won.iter().all(|path| path.contains(at))) => {
                Ok(())
            }
            ([], _) => {
                broken!("{last} has lines that no single move completes, but the game ends with the first")
            }
            (_, []) => broken!("{next} has a line, so the game was over before {last}'s last move"),
            _ => broken!("both X and O have a line, but the game ends with the first"),
        }
    }

    /// Returns the largest number of opening moves in which neither side can complete a line.
    pub(crate) fn max_opening(&self) -> usize {
        2 * self.line - 2
    }

    /// Draws an opening of `moves` different random cells from `stream`.
    pub(crate) fn draw_opening(&self, stream: &mut Stream, moves: usize) -> Vec<Cell> {
        let mut empty: Vec<Cell> = self.empty_board().empty_cells().collect();
        (0..moves).map(|_| empty.remove(stream.index(empty.len()))).collect()
    }

    /// Lists every path: a run of `line` cells along a row, column or diagonal. Cells are given as row-major indices.
    pub(crate) fn paths(&self) -> Vec<Vec<usize>> {
        let board = self.empty_board();
        let starts = board.empty_cells().flat_map(|cell| DIRECTIONS.map(|direction| (cell, direction)));
        let paths =
            starts.map(|(cell, direction)| ray(&board, cell, direction).take(self.line).collect::<Vec<_>>());
        paths.filter(|path| path.len() == self.line).collect()
    }

    /// Whether the mark in `cell` is part of a winning line.
    pub(super) fn is_in_line(&self, board: &Board, cell: Cell) -> bool {
        let Some(mark) = board.get(cell) else { return false };
        let run =
            |direction| ray(board, cell, direction).take_while(|&at| board.mark_at(at) == Some(mark)).count();
        // Both runs count `cell` itself, so their sum is one more than the length of the line.
        DIRECTIONS.into_iter().any(|(down, across)| run((down, across)) + run((-down, -across)) > self.line)
    }
}

/// Yields the index of each cell in one direction, starting with `from` and ending at the edge of the board.
fn ray(board: &Board, from: Cell, (down, across): (isize, isize)) -> impl Iterator<Item = usize> {
    (0..).map_while(move |steps| {
        let row = u8::try_from(isize::from(from.row) + steps * down).ok()?;
        let col = u8::try_from(isize::from(from.col) + steps * across).ok()?;
        board.index(Cell { row, col })
    })
}
