//! The tic-tac-toe board, with its cells and marks.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::{RuleError, broken};
use crate::util::text::{count, excerpt};

/// The numbers of rows that a board can have.
pub const SIZES: RangeInclusive<usize> = 3..=15;

const EMPTY: u8 = b'*';

/// A player's piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum Mark {
    /// Moves first.
    X,
    /// Moves second.
    O,
}

impl Mark {
    /// Returns the opponent's mark.
    pub fn other(self) -> Self {
        match self {
            Self::X => Self::O,
            Self::O => Self::X,
        }
    }

    pub(crate) fn symbol(self) -> u8 {
        match self {
            Self::X => b'X',
            Self::O => b'O',
        }
    }

    pub(crate) fn seat(self) -> usize {
        self as usize
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        char::from(self.symbol()).fmt(f)
    }
}

/// A place on the board, and so the move in a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Cell {
    /// Counted from 0 at the top.
    pub row: u8,
    /// Counted from 0 at the left.
    pub col: u8,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.col)
    }
}

/// A square grid of `X`, `O` and `*`. As text, its rows are joined by `/`; as JSON, it is a list of rows.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Board {
    size: usize,
    cells: Vec<u8>,
}

impl Board {
    pub(super) fn empty(size: usize) -> Self {
        Self { size, cells: vec![EMPTY; size * size] }
    }

    /// Returns the number of rows, which is also the number of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Returns the piece in a cell, or `None` if the cell is empty or off the board.
    pub fn get(&self, cell: Cell) -> Option<Mark> {
        self.mark_at(self.index(cell)?)
    }

    /// Lists the empty cells, in row-major order.
    pub fn empty_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        (0..self.cells.len()).filter(|&index| self.cells[index] == EMPTY).map(|index| self.cell(index))
    }

    /// Returns the side whose turn it is.
    pub fn to_move(&self) -> Mark {
        if self.pieces(Mark::X) > self.pieces(Mark::O) { Mark::O } else { Mark::X }
    }

    /// Returns the board after the side to move has taken `cell`. Fails if the cell is taken or off the board.
    pub fn after(&self, cell: Cell) -> Result<Self, RuleError> {
        let mut next = self.clone();
        next.place(cell, self.to_move())?;
        Ok(next)
    }

    pub(super) fn place(&mut self, cell: Cell, mark: Mark) -> Result<(), RuleError> {
        let Some(index) = self.index(cell) else {
            broken!("rows and columns count from 0 to {}", self.size - 1)
        };
        if let Some(owner) = self.mark_at(index) {
            broken!("that cell is already taken by {owner}");
        }
        self.cells[index] = mark.symbol();
        Ok(())
    }

    /// Counts one side's pieces.
    pub(crate) fn pieces(&self, mark: Mark) -> usize {
        self.cells.iter().filter(|&&symbol| symbol == mark.symbol()).count()
    }

    /// Returns the symbol (`X`, `O` or `*`) of every cell, in row-major order.
    pub(crate) fn symbols(&self) -> &[u8] {
        &self.cells
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.chunks(self.size)
    }

    pub(crate) fn mark_at(&self, index: usize) -> Option<Mark> {
        [Mark::X, Mark::O].into_iter().find(|mark| mark.symbol() == self.cells[index])
    }

    /// Returns the cell at a row-major index.
    pub(crate) fn cell(&self, index: usize) -> Cell {
        Cell { row: (index / self.size) as u8, col: (index % self.size) as u8 }
    }

    /// Returns a cell's row-major index, or `None` if the cell is off the board.
    pub(crate) fn index(&self, cell: Cell) -> Option<usize> {
        let row = usize::from(cell.row);
        let col = usize::from(cell.col);
        (row < self.size && col < self.size).then_some(row * self.size + col)
    }
}

impl TryFrom<Vec<String>> for Board {
    type Error = RuleError;

    fn try_from(rows: Vec<String>) -> Result<Self, RuleError> {
        let size = rows.len();
        if let Some(unknown) = rows.iter().flat_map(|row| row.chars()).find(|c| !"XO*".contains(*c)) {
            broken!("'{}' is not a cell; use X, O, and * for an empty one", excerpt(unknown.to_string()));
        }
        if !SIZES.contains(&size) {
            broken!("a board has 3 to 15 rows, not {size}; separate them with /, as in XO*/*X*/**O");
        }
        if let Some(row) = rows.iter().position(|row| row.len() != size) {
            let cells = count(rows[row].len() as u64, "cell");
            broken!("a board is square, but this has {size} rows and row {row} has {cells}");
        }
        Ok(Self { size, cells: rows.concat().into_bytes() })
    }
}

impl From<Board> for Vec<String> {
    fn from(board: Board) -> Self {
        board.rows().map(|row| String::from_utf8_lossy(row).into()).collect()
    }
}

/// Parses a board such as `XO*/*X*/**O`. Lower case and extra spaces are accepted, and `.` also means an empty cell.
/// Rows may be separated by `/`, line breaks, commas or spaces.
impl FromStr for Board {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let tidy = text.to_ascii_uppercase().replace('.', "*");
        let rows = tidy.split(['/', '\n', ',']).map(|row| row.split_whitespace().collect::<String>());
        let mut rows: Vec<String> = rows.filter(|row| !row.is_empty()).collect();
        if let [all] = &rows[..]
            && let Some(size) = SIZES.into_iter().find(|size| size * size == all.len())
        {
            rows = all.as_bytes().chunks(size).map(|row| String::from_utf8_lossy(row).into()).collect();
        }
        rows.try_into()
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from(self.clone()).join("/"))
    }
}
